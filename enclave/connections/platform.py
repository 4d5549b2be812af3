"""The interface that each platform's connector implements, and the platform-neutral records that it returns."""

from collections.abc import AsyncGenerator, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Literal, Protocol

from enclave.importing.choices import Status

# What became of a stock change that got no reply. "unknown" can still be resolved later, and "lost" never can.
Fate = Literal["applied", "not_applied", "unknown", "lost"]


@dataclass(frozen=True)
class Account:
    name: str
    currency: str | None
    # Today's date in the shop's time zone.
    today: date
    # A warning for the operator if the key cannot read everything.
    notice: str | None = None


@dataclass(slots=True)
class RemoteLine:
    """An order line. A negative amount makes it a credit."""

    amount: float
    # The remote id of the product or variant. None if that was deleted, or for a refund that names no goods.
    item: str | None = None
    sku: str | None = None
    name: str | None = None
    supplier: str | None = None
    quantity: float | None = None
    unit_price: float | None = None
    cost: float | None = None


@dataclass(slots=True)
class Buyer:
    # Set only if the platform gives neither an email nor a name. Otherwise the id is made from those, as for files.
    customer_id: str | None
    email: str | None
    customer_name: str | None
    phone: str | None
    address: str | None
    country: str | None
    region: str | None


@dataclass(slots=True)
class RemoteOrder:
    """An order that must not be counted, such as a test order, has no lines."""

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
    # The id that the platform's product export uses for an item without a SKU.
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
    # For Shopify, the inventory item's id. For WooCommerce, the key of the last stock change that Enclave sent.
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
    """One page of a sync's results. `position` is the cursor from which the sync can resume after this page."""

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
    # The idempotency key. It is stored before the first attempt, and is the same for every retry.
    key: str
    is_count: bool
    before: int
    after: int
    started_at: datetime


class ChangeReader(Protocol):
    """Reads a shop incrementally. It starts from a saved position, and advances that as it reads."""

    async def catalogue(self, known: Collection[str]) -> Page:
        """The products that have changed or gone. `known` has the ids of those that were read before."""

    def orders(self, known: Mapping[str, date | None]) -> AsyncGenerator[Page, None]:
        """The orders that have changed or gone. `known` has the days of those that were read before, by id."""

    async def families(self, ids: Collection[str]) -> list[Family]:
        """The current state of these products. Deleted ones are left out."""


class Platform(Protocol):
    """A connector to one shop."""

    # Whether the platform ignores a stock change that is sent again with the same key.
    repeats_safely: bool
    # Usable once `account` has returned.
    reader: ChangeReader

    async def account(self) -> Account:
        """Checks the key, and raises if it cannot read what a sync needs. Call it before anything else."""

    async def set_prices(self, prices: Sequence[NewPrice]) -> dict[str, str]:
        """Returns the reason for each refused price, by item. Only reading back proves that the others were applied."""

    async def set_stock(self, change: NewStock, item: RemoteItem) -> str | None:
        """Returns the reason if the platform refused the change. Raises `Unanswered` if the outcome is unknown."""

    def fate(self, change: NewStock, item: RemoteItem) -> Fate:
        """Infers from the item's current state whether a change that got no reply was applied."""

    async def aclose(self) -> None: ...


def with_credits(sales: list[RemoteLine], returned: list[RemoteLine], money_alone: float) -> list[RemoteLine]:
    """An order's lines, with a credit for `money_alone`, which was refunded without naming any goods.

    As in a file import, that credit is capped at what is left of the order's value.
    """
    lines = [*sales, *returned]
    if (rest := round(min(money_alone, sum(line.amount for line in lines)), 2)) > 0:
        lines.append(RemoteLine(-rest, cost=0 if any(line.cost is not None for line in sales) else None))
    return lines
