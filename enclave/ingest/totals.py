"""A batch's totals, which the operator can check against the system that exported it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Self

from enclave.base import formats
from enclave.ingest.batch import Batch
from enclave.store.columns import IS_SOLD

Facts = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class ImportTotals:
    currency: str | None
    lines: int
    orders: int
    amount: Decimal
    revenue: Decimal
    first_day: date | None
    last_day: date | None
    units: float | None
    cost: float | None
    products: int
    stock: float | None
    customers: int
    offers: int
    suppliers: int

    @classmethod
    def of(cls, batch: Batch, keyed_lines: str) -> Self:
        staging = batch.staging
        lines, orders, amount, revenue, first_day, last_day, units, cost = staging.row(f"""
            SELECT count(*), count(DISTINCT key), coalesce(sum(amount::DECIMAL(18, 4)), 0),
                   coalesce(sum(amount::DECIMAL(18, 4)) FILTER ({IS_SOLD}), 0), min(order_date), max(order_date),
                   sum(quantity) FILTER ({IS_SOLD}), sum(cost) FILTER ({IS_SOLD})
            FROM {keyed_lines}
        """)
        return cls(
            *(batch.currency, lines, orders, amount, revenue, first_day, last_day, units, cost),
            products=staging.count(batch.products) + staging.count(batch.unlisted),
            stock=staging.value(f"SELECT sum(stock) FROM {batch.counts}"),
            customers=staging.count(batch.customers),
            offers=staging.count(batch.offers),
            suppliers=staging.count(batch.suppliers),
        )

    @property
    def rows(self) -> int:
        return self.lines + self.products + self.customers + self.offers + self.suppliers

    def in_short(self) -> str:
        counts = {"order line": self.lines, "product": self.products, "customer": self.customers, "offer": self.offers}
        counts["supplier"] = self.suppliers
        return ", ".join(formats.counted(count, noun) for noun, count in counts.items() if count)

    def outcome(self) -> str:
        """The figures that an answer to a question about the columns can change."""
        figures = [f"revenue {formats.money(self.revenue, self.currency)}"]
        figures += [f"cost {formats.money(self.cost, self.currency)}"] if self.cost else []
        figures += [formats.counted(round(self.units), "piece")] if self.units else []
        days = f"{formats.day(self.first_day)} to {formats.day(self.last_day)}"
        return ", ".join([*figures, days]) if self.lines else self.in_short()

    def facts(self) -> Facts:
        not_earned = self.amount - self.revenue
        return present(
            ("Order lines", self.lines, formats.number(self.lines)),
            ("Orders", self.orders, formats.number(self.orders)),
            ("Days", self.lines, f"{formats.day(self.first_day)} to {formats.day(self.last_day)}"),
            ("Revenue", self.lines, formats.money(self.revenue, self.currency)),
            ("Cancelled or returned", not_earned, formats.money(not_earned, self.currency)),
            ("Products", self.products, formats.number(self.products)),
            ("Units in stock", self.stock is not None, formats.number(self.stock)),
            ("Customers", self.customers, formats.number(self.customers)),
            ("Suppliers", self.suppliers, formats.number(self.suppliers)),
            ("Suppliers' offers", self.offers, formats.number(self.offers)),
        )


def present(*facts: tuple[str, object, str]) -> Facts:
    """Takes triples of a label, a condition and a text. Returns the label and text of those whose condition is true."""
    return tuple((label, text) for label, is_present, text in facts if is_present)
