"""A selection of order lines, as both the Orders view and an agent ask for one."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import chain
from typing import Literal

from pydantic import BaseModel

from enclave.store import Reader, literals, masks

Status = Literal["completed", "pending", "cancelled", "returned"]

Condition = tuple[str, dict[str, object]]

# A text is looked for in these, and in the customer's id, name and email.
_SEARCHED = ("order_id", "product_id", "product", "category", "supplier", "country")
# A longer list of values costs DuckDB more than it saves.
_LISTED_CUSTOMERS, _LISTED_DAYS = 1000, 100


class Selection(BaseModel, frozen=True, defer_build=True):
    region: str | None = None
    channel: str | None = None
    source: str | None = None
    status: Status | None = None
    product_id: str | None = None
    date_from: date | None = None
    date_to: date | None = None
    # Only the operator selects by these, since they single out an order or a customer.
    order_id: str | None = None
    customer_id: str | None = None
    text: str | None = None

    def condition(self) -> Condition:
        """SQL over `orders`, and its parameters."""
        given = self.model_dump(exclude_none=True)
        special = {
            "date_from": "order_date >= $date_from",
            "date_to": "order_date <= $date_to",
            "text": f"({' OR '.join(self._text_tests(f'customer_id IN ({self._customers_found()})'))})",
        }
        return " AND ".join(special.get(name, f"{name} = ${name}") for name in given) or "true", given

    def narrowed(self, db: Reader) -> Condition:
        """A condition for the same lines that is quicker to use several times, until the orders change.

        It names only the columns and the days in which the text occurs. DuckDB finds those far faster column by column
        than it evaluates one OR of them all.
        """
        others, given = self.model_copy(update={"text": None}).condition()
        if self.text is None:
            return others, given
        customers = db.values(f"{self._customers_found()} LIMIT {_LISTED_CUSTOMERS + 1}", {"text": self.text})
        listed = literals(customers) if len(customers) <= _LISTED_CUSTOMERS else self._customers_found()
        given = {**given, "text": self.text}
        days_by_test = {
            test: db.values(f"SELECT DISTINCT order_date FROM orders WHERE {others} AND ({test})", given)
            for test in self._text_tests(f"customer_id IN ({listed})" if customers else "false")
        }
        if not (tests := [test for test, days in days_by_test.items() if days]):
            return "false", {}
        days = [f"DATE '{day}'" for day in sorted(set(chain(*days_by_test.values())))]
        on_those_days = f"order_date IN ({', '.join(days)})" if len(days) <= _LISTED_DAYS else "true"
        return f"{others} AND {on_those_days} AND ({' OR '.join(tests)})", given

    def _text_tests(self, is_of_found_customer: str) -> list[str]:
        return [f"{self._found_in('customer_id')} OR {is_of_found_customer}", *map(self._found_in, _SEARCHED)]

    def _customers_found(self) -> str:
        return f"SELECT customer_id FROM customers WHERE {self._found_in('name')} OR {self._found_in('email')}"

    def _found_in(self, column: str) -> str:
        if {"%", "_"} & set(self.text or ""):  # ILIKE is faster, but only without ESCAPE
            return f"contains(lower({column}), lower($text))"
        return f"{column} ILIKE '%' || $text || '%'"


@dataclass(frozen=True)
class Totals:
    """Each mask has the customers behind its figure: see store/masks.py."""

    lines: int
    orders: int
    units: Decimal | None
    revenue: Decimal
    lines_mask: int | None
    units_mask: int | None
    revenue_mask: int | None


def totals(db: Reader, selection: Selection) -> Totals:
    condition, parameters = selection.condition()
    query = f"""
        SELECT count(*), count(DISTINCT order_id) + count(*) FILTER (order_id IS NULL),
               if(count(*) = 0, 0, sum(quantity)), coalesce(sum(revenue), 0),
               bit_or(mask), bit_or(mask) FILTER (quantity <> 0), bit_or(mask) FILTER (revenue <> 0)
        FROM (SELECT order_id, quantity, revenue, {masks.quickest(db)} AS mask FROM orders WHERE {condition})
    """
    return Totals(*db.row(query, parameters))
