"""The buying plan: what to order from whom, so that the stock lasts."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.inventory import stock, suppliers
from enclave.inventory.stock import Position
from enclave.inventory.suppliers import Supplier
from enclave.periods import trading_span
from enclave.store import Reader

MOST_DAYS = 730


@dataclass(frozen=True)
class PlannedOrder:
    """One supplier's part of the plan."""

    supplier: Supplier | None
    products: Sequence[Position]

    @property
    def order_by(self) -> date | None:
        return min((each.order_by for each in self.products if each.order_by and each.suggested_quantity), default=None)

    @property
    def at_stake(self) -> float:
        return sum(each.at_stake for each in self.products)

    def cost(self, quantities: Mapping[str, Decimal]) -> Decimal:
        """The total cost. Products without a cost count as 0."""
        return Decimal(sum(quantities.get(each.product_id, 0) * (each.cost or 0) for each in self.products))

    def short_of_minimum(self, quantities: Mapping[str, Decimal]) -> Decimal:
        """How far the order's cost is below the supplier's minimum. It is 0 if nothing is ordered."""
        is_ordered = any(quantities.get(each.product_id) for each in self.products)
        return self.supplier.short_of_minimum(self.cost(quantities)) if self.supplier and is_ordered else Decimal(0)


def first_day(db: Reader) -> date:
    """The day that plans count from, which is the newest order's."""
    return span.last if (span := trading_span(db)) else clock.today()


def require_plannable(db: Reader, until: date) -> None:
    start = first_day(db)
    if not start < until <= start + timedelta(MOST_DAYS):
        raise EnclaveError(
            f"The newest order is of {formats.day(start)}, and plans count from it. "
            f"Give a day from {start + timedelta(1)} to {start + timedelta(MOST_DAYS)}."
        )


def make(db: Reader, until: date | None, product_ids: Collection[str] | None = None) -> list[PlannedOrder]:
    """Plans orders for the given products, or else for all that need restocking.

    With `until`, the stock is to last until that day. Without it, each product is filled up to its usual level.
    """
    if until:
        require_plannable(db, until)
    if product_ids is None:
        return by_supplier(db, stock.needing_attention(db, until=until))
    return by_supplier(db, list(stock.positions(db, product_ids, until=until).values()))


def by_supplier(db: Reader, products: Sequence[Position]) -> list[PlannedOrder]:
    """The supplier with the most at stake comes first."""
    known = {supplier.name.lower(): supplier for supplier in suppliers.everyone(db)}
    groups: dict[str, list[Position]] = {}
    for product in products:
        groups.setdefault((product.supplier or "").lower(), []).append(product)
    orders = [PlannedOrder(known.get(name), group) for name, group in groups.items()]
    return sorted(orders, key=lambda order: -order.at_stake)
