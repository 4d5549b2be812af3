"""An import that has been read and checked, and has changed nothing yet."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from enclave.base import formats
from enclave.importing.choices import Choices
from enclave.importing.findings import EXTRA
from enclave.importing.memory import Memory
from enclave.importing.overlaps import Replaced
from enclave.importing.problems import BadRow
from enclave.importing.staging import Staging
from enclave.store.columns import Relation

# A cancelled or returned line earns nothing, and costs nothing.
STANDS = "status IN ('completed', 'pending')"


@dataclass(frozen=True)
class Totals:
    """Figures to check against the source."""

    currency: str | None = None
    lines: int = 0
    orders: int = 0
    amount: Decimal = Decimal(0)
    revenue: Decimal = Decimal(0)
    first_day: date | None = None
    last_day: date | None = None
    replaced_lines: int = 0
    products: int = 0
    stock: float | None = None
    customers: int = 0
    offers: int = 0

    def in_short(self) -> str:
        counts = {"order line": self.lines, "product": self.products, "customer": self.customers, "offer": self.offers}
        return ", ".join(formats.counted(count, noun) for noun, count in counts.items() if count)

    def facts(self) -> tuple[tuple[str, str], ...]:
        not_earned = self.amount - self.revenue
        every = (
            ("Order lines", self.lines, formats.number(self.lines)),
            ("Orders", self.orders, formats.number(self.orders)),
            ("Days", self.lines, f"{formats.day(self.first_day)} to {formats.day(self.last_day)}"),
            ("Revenue", self.lines, formats.money(self.revenue, self.currency)),
            ("Cancelled or returned", not_earned, formats.money(not_earned, self.currency)),
            ("Lines that these replace", self.replaced_lines, formats.number(self.replaced_lines)),
            ("Products", self.products, formats.number(self.products)),
            ("Units in stock", self.stock is not None, formats.number(self.stock)),
            ("Customers", self.customers, formats.number(self.customers)),
            ("Suppliers' offers", self.offers, formats.number(self.offers)),
        )
        return tuple((label, text) for label, present, text in every if present)


@dataclass(frozen=True)
class Rows:
    """The staging relations that hold what will be stored."""

    lines: str | None
    customers: str | None
    products: str
    # Products known only from the lines.
    unlisted: str | None
    offers: str


@dataclass(frozen=True)
class Plan:
    staging: Staging
    choices: Choices
    # None where the store has had every file before.
    rows: Rows | None
    totals: Totals
    notes: tuple[str, ...]
    skipped: tuple[BadRow, ...] = ()
    replaced: Replaced | None = None
    # How many prices that were changed here differ from the files', and how many tables the store has had before.
    unexported_prices: int = 0
    known_tables: int = 0
    # What the store remembered when this was planned, and what it will afterwards.
    memory_before: Memory = field(default_factory=Memory)
    memory_after: Memory = field(default_factory=Memory)

    def extra_columns(self, relation: Relation) -> dict[str, str]:
        """The names and types of the columns that are no field."""
        rows = self.rows and (self.rows.lines if relation == "orders" else self.rows.customers)
        types = self.staging.types(rows) if rows else {}
        return {name.removeprefix(EXTRA): kind for name, kind in types.items() if name.startswith(EXTRA)}
