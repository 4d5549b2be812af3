"""A selection of order lines, as both the Orders view and an agent ask for one."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from pydantic import BaseModel

from enclave.store import Reader, masks

Status = Literal["completed", "pending", "cancelled", "returned"]

_SEARCHED = ("order_id", "customer_id", "product_id", "product", "category", "supplier", "country")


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

    def condition(self) -> tuple[str, dict[str, object]]:
        """SQL over `orders`, and its parameters."""
        given = self.model_dump(exclude_none=True)
        # ILIKE is twice as fast, but only without ESCAPE.
        has_wildcards = {"%", "_"} & set(self.text or "")
        found_in = ("contains(lower({}), lower($text))" if has_wildcards else "{} ILIKE '%' || $text || '%'").format
        in_line = " OR ".join(map(found_in, _SEARCHED))
        customers = f"SELECT customer_id FROM customers WHERE {found_in('name')} OR {found_in('email')}"
        special = {
            "date_from": "order_date >= $date_from",
            "date_to": "order_date <= $date_to",
            "text": f"({in_line} OR customer_id IN ({customers}))",
        }
        return " AND ".join(special.get(name, f"{name} = ${name}") for name in given) or "true", given


@dataclass(frozen=True)
class Totals:
    """Each mask has the bits of the customers that its figure stands on."""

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
