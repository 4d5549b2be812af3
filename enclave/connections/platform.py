"""What Enclave asks of a platform, and the form in which every platform answers."""

from collections.abc import AsyncGenerator, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, Protocol

from enclave.importing.choices import Status

# "unknown" may still become either. "lost" can no longer be found out.
Fate = Literal["applied", "not_applied", "unknown", "lost"]


@dataclass(frozen=True)
class Account:
    name: str
    currency: str | None
    # The day that it is where the shop is.
    today: date
    # What the operator should know about what the key can see.
    notice: str | None = None


@dataclass(slots=True)
class RemoteLine:
    """One with a negative amount is a credit."""

    amount: float
    # The remote id of what was sold. None once that is deleted, and for a refund of money alone.
    item: str | None = None
    sku: str | None = None
    name: str | None = None
    supplier: str | None = None
    quantity: float | None = None
    unit_price: float | None = None
    cost: float | None = None


@dataclass(slots=True)
class Buyer:
    # For one of whom the platform tells neither the email nor the name.
    customer_id: str | None
    email: str | None
    customer_name: str | None
    phone: str | None
    address: str | None
    country: str | None
    region: str | None


@dataclass(slots=True)
class RemoteOrder:
    """One that does not count, such as a test, has no lines."""

    remote_id: str
    number: str
    day: date
    status: Status
    currency: str | None
    channel: str | None
    buyer: Buyer
    lines: list[RemoteLine]


@dataclass(frozen=True, kw_only=True)
class RemoteItem:
    """A product without variants, or a variant."""

    remote_id: str
    name: str
    sku: str | None
    # What the platform's product export has for an id, where there is no SKU.
    file_id: str | None = None
    parent: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    category: str | None = None
    supplier: str | None = None
    price: Decimal | None = None
    sale_price: Decimal | None = None
    unit_cost: float | None = None
    reorder_level: float | None = None
    archived: bool = False
    is_goods: bool = True
    # By location, with None for a platform that has only one. Empty if it is not tracked.
    stock: Mapping[str | None, float]
    # As in the store's platform_listings.
    cells: Mapping[str, str]
    price_column: str
    # What the platform needs to change its stock, or has kept of the last change.
    stock_reference: str | None = None

    def stock_at(self, location: str | None) -> float | None:
        here = (None, (location or "").lower())
        return next((units for name, units in self.stock.items() if (name and name.lower()) in here), None)


@dataclass(frozen=True)
class Family:
    """A product with all its variants."""

    remote_id: str
    items: Sequence[RemoteItem]


@dataclass
class Page:
    """What was read, and the position after it."""

    position: str
    orders: list[RemoteOrder] = field(default_factory=list)
    families: list[Family] = field(default_factory=list)
    deleted_orders: list[str] = field(default_factory=list)
    deleted_families: list[str] = field(default_factory=list)
    # Orders that the platform no longer shows, though they may exist.
    hidden_orders: list[str] = field(default_factory=list)
    # How many orders are still to come, if that is known.
    remaining: int | None = None
    remarks: list[str] = field(default_factory=list)

    @property
    def has_changes(self) -> bool:
        return any((self.orders, self.families, self.deleted_orders, self.deleted_families, self.hidden_orders))

    def add(self, later: "Page") -> None:
        self.position, self.remaining = later.position, later.remaining
        for name in ("orders", "families", "deleted_orders", "deleted_families", "hidden_orders", "remarks"):
            getattr(self, name).extend(getattr(later, name))


@dataclass(frozen=True)
class NewPrice:
    family: str
    item: str
    price: str


@dataclass(frozen=True)
class NewStock:
    family: str
    item: str
    location: str
    # The same for every try, and stored before the first.
    key: str
    is_count: bool
    before: int
    after: int
    started_at: datetime


class Platform(Protocol):
    """It keeps its own position, from the one that it was made with."""

    # Whether sending a change of stock again, under its key, is harmless.
    repeats_safely: bool

    async def account(self) -> Account:
        """Comes first. It refuses a key that cannot read what a sync needs."""

    async def catalogue(self, known: Collection[str]) -> Page:
        """The products that have changed or gone. `known` has the ids of those that were read before."""

    def orders(self, known: Mapping[str, date | None]) -> AsyncGenerator[Page, None]:
        """The same for orders. `known` has their days."""

    async def families(self, ids: Collection[str]) -> list[Family]:
        """As they are now, without those that are gone."""

    async def set_prices(self, prices: Sequence[NewPrice]) -> dict[str, str]:
        """Why it refused some, by item. That it refused none does not prove that it took them."""

    async def set_stock(self, change: NewStock, item: RemoteItem) -> str | None:
        """Why it refused the change, if it did. Raises `Unanswered` where that is not known."""

    def fate(self, change: NewStock, item: RemoteItem) -> Fate:
        """What became of an unanswered change, going by the item as it is now."""

    async def aclose(self) -> None: ...


def with_credits(sales: list[RemoteLine], returned: list[RemoteLine], money_alone: float) -> list[RemoteLine]:
    """A refund that names no goods takes off no more than is left of the order, as it does in a file."""
    lines = [*sales, *returned]
    if (rest := round(min(money_alone, sum(line.amount for line in lines)), 2)) > 0:
        lines.append(RemoteLine(-rest, cost=0 if any(line.cost is not None for line in sales) else None))
    return lines
