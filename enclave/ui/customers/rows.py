"""The rows of the Customers view. Their figures are worked out once after each change, and kept as Arrow."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from enclave.customers.names import OWN_ID, SHOWN_NAME
from enclave.customers.standings import LAPSED_GAPS, RECENT_DAYS, SLIPPING_GAPS, standings_query
from enclave.store import Reader
from enclave.ui.table import Listing, Sort

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class CustomerGroup:
    condition: str
    meaning: str = ""
    sort: Sort = Sort("spend", descending=True)  # noqa: RUF009  (it is frozen)


ALL, STOPPED = "All customers", "Stopped buying"
SHOWN = {
    ALL: CustomerGroup("true"),
    STOPPED: CustomerGroup(
        "has_stopped",
        f"who were good regulars, and lapsed in the last {RECENT_DAYS} days",
        Sort("monthly_spend", descending=True),
    ),
    "New": CustomerGroup("standing = 'new'", "in their first month, or whose second order is not late yet"),
    "Loyal": CustomerGroup("standing = 'loyal'", "who keep to their rhythm"),
    "Slipping": CustomerGroup("standing = 'slipping'", f"silent for {SLIPPING_GAPS} times their usual gap"),
    "Lapsed": CustomerGroup("standing = 'lapsed'", f"silent for {LAPSED_GAPS} times their usual gap"),
}
_OPTIONAL = ("email", "segment", "country")


@dataclass(frozen=True)
class CustomerFigures:
    customers: pa.Table

    @classmethod
    def read(cls, db: Reader) -> CustomerFigures:
        query = f"""
            SELECT customer_id, {SHOWN_NAME} AS customer, email, segment, country,
                   coalesce(spend, 0) AS spend, coalesce(orders, 0) AS orders, first_order, last_order, usual_gap,
                   monthly_spend, standing, has_stopped
            FROM ({standings_query(db)}) FULL JOIN customers USING (customer_id)
        """
        return cls(db.arrow(query))

    @property
    def blank(self) -> list[str]:
        """The columns that no customer has anything in."""
        return [name for name in _OPTIONAL if self.customers[name].null_count == len(self.customers)]


@dataclass(frozen=True)
class CustomerListing(Listing):
    """Has no rows until `figures` has been read."""

    figures: CustomerFigures | None = None

    def count(self, db: Reader) -> int:
        return super().count(db) if self._register(db) else 0

    def page(self, db: Reader, sort: Sort, start: int, size: int) -> pa.Table:
        return super().page(db, sort, start, size) if self._register(db) else db.arrow("SELECT 1 LIMIT 0")

    def stream(self, db: Reader, sort: Sort, names: list[str]) -> Iterator[tuple[Any, ...]]:
        rows = Listing(f"FROM {_with_contacts(f'({self.sql})')}", self.key, self.parameters)
        return rows.stream(db, sort, names) if self._register(db) else iter(())

    def totals(self, db: Reader) -> tuple[int, Decimal, Decimal] | None:
        """How many they are, what they have spent, and what they usually spend in a month."""
        query = f"SELECT count(*), coalesce(sum(spend), 0), coalesce(sum(monthly_spend), 0) FROM ({self.sql})"
        return db.row(query, self.parameters) if self._register(db) else None

    def _register(self, db: Reader) -> bool:
        """Makes the Arrow table available to this reader's SQL. False if it has not been read yet."""
        if self.figures:
            db.cursor.register("figures", self.figures.customers)
        return self.figures is not None


def listing(figures: CustomerFigures | None, shown: str, text: str) -> CustomerListing:
    searched = "strip_accents(lower(concat_ws(' ', customer, email, phone, number, country, segment)))"
    words = {f"word{place}": word for place, word in enumerate(text.split())}
    conditions = [SHOWN[shown].condition, *(f"contains({searched}, strip_accents(lower(${name})))" for name in words)]
    rows = f"SELECT * EXCLUDE (number, phone, address) FROM {_with_contacts('figures')}" if words else "FROM figures"
    return CustomerListing(f"{rows} WHERE {' AND '.join(conditions)}", "customer_id", words, figures)


def _with_contacts(customers: str) -> str:
    """Joins the contact details, which only a search and an export need, so `CustomerFigures` leaves them out."""
    contacts = "SELECT customer_id, phone, address FROM customers"
    return f"(SELECT *, {OWN_ID} AS number FROM {customers} LEFT JOIN ({contacts}) USING (customer_id))"
