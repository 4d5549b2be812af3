"""Where each product stands: what is there, what is coming, what sells, and so what to order."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cached_property
from typing import Any

from enclave import clock
from enclave.inventory import demand
from enclave.inventory.batches import ONE_OF, as_json
from enclave.inventory.demand import Demand
from enclave.inventory.restock import IS_OPEN
from enclave.store import Reader

ASSUMED_LEAD_DAYS = 14
# An order brings this many days of sales on top of the reorder level.
CYCLE_DAYS = 30
# Standard deviations of safety stock: enough for 95% of lead times.
_SAFETY = 1.645

_FIGURES = f"""
    SELECT p.* EXCLUDE (attributes), r.counted_on, r.name_private, r.price_unexported,
           coalesce(late.quantity, 0) AS due_too_late
    FROM products p JOIN product_records r USING (product_id)
    LEFT JOIN (
        SELECT product_id, sum(quantity - received) AS quantity
        FROM restock_orders JOIN product_records USING (product_id)
        WHERE {IS_OPEN} AND due_on - ?::DATE > 2 * coalesce(lead_time_days, {ASSUMED_LEAD_DAYS})
        GROUP BY product_id
    ) late USING (product_id)
"""


@dataclass(frozen=True)
class Position:
    product_id: str
    name: str
    category: str | None
    supplier: str | None
    price: Decimal | None
    unit_cost: Decimal | None
    stock: Decimal | None
    reorder_level: Decimal | None
    on_order: Decimal
    lead_time_days: int | None
    pack_size: Decimal | None
    counted_on: date | None
    name_private: bool
    price_unexported: bool
    # The part of `on_order` that is due later than twice the lead time from now.
    due_too_late: Decimal
    demand: Demand

    @property
    def public_name(self) -> str:
        """The name as an agent may know it."""
        return self.product_id if self.name_private else self.name

    @property
    def lead_days(self) -> int:
        return ASSUMED_LEAD_DAYS if self.lead_time_days is None else max(self.lead_time_days, 0)

    @property
    def arriving(self) -> Decimal:
        return self.on_order - self.due_too_late

    @property
    def safety_stock(self) -> float:
        return _SAFETY * self.demand.spread(self.lead_days)

    @cached_property
    def proposed_level(self) -> Decimal:
        """What sells while a delivery is on its way, plus the safety stock."""
        return _whole(self.demand.rate * self.lead_days + self.safety_stock)

    @property
    def level(self) -> Decimal:
        return self.proposed_level if self.reorder_level is None else self.reorder_level

    @property
    def target(self) -> Decimal:
        """What an order fills up to."""
        return max(self.level, self.proposed_level) + round(self.demand.rate * CYCLE_DAYS)

    @property
    def suggested_quantity(self) -> Decimal:
        """Without a count, the shelf is taken to be empty."""
        return in_packs(self.target - (self.stock or 0) - self.arriving, self.pack_size)

    @property
    def days_of_cover(self) -> float | None:
        """How long the stock on the shelf lasts."""
        if self.stock is None or not self.demand.rate:
            return None
        return max(float(self.stock), 0) / self.demand.rate

    @property
    def is_out(self) -> bool:
        return self.stock is not None and self.stock <= 0

    @property
    def is_low(self) -> bool:
        return self.stock is not None and self.stock + self.arriving < self.level

    @property
    def days_short(self) -> float:
        """The days without stock before an order placed today arrives."""
        if self.stock is None or not self.demand.rate:
            return 0
        return max(self.lead_days - max(float(self.stock + self.arriving), 0) / self.demand.rate, 0)

    @property
    def is_running_out(self) -> bool:
        """Whatever its reorder level says."""
        return self.days_short > 0

    @property
    def revenue_per_day(self) -> float:
        """What each day without stock loses."""
        if self.price is not None:
            return self.demand.rate * float(self.price)
        return self.demand.revenue / self.demand.days if self.demand.days else 0

    @property
    def lost_per_day(self) -> float:
        """The revenue lost on an average day until an order placed today arrives."""
        return self.revenue_per_day * (self.days_short / self.lead_days if self.lead_days else self.is_out)

    def margin_at(self, price: Decimal | None) -> Decimal | None:
        return (price - self.unit_cost) / price if price and self.unit_cost is not None else None


def in_packs(need: Decimal, pack_size: Decimal | None) -> Decimal:
    """The fewest whole packs that meet a need, in units."""
    pack = pack_size if pack_size and pack_size > 0 else Decimal(1)
    return max(math.ceil(need / pack), 0) * pack


def positions(db: Reader, product_ids: Iterable[str] | None = None) -> dict[str, Position]:
    """Of the given products, or of all. Unknown ids are left out."""
    found = _select(db, "true") if product_ids is None else _select(db, f"product_id {ONE_OF}", [as_json(product_ids)])
    return {position.product_id: position for position in found}


def low_stock(db: Reader, supplier: str | None = None) -> list[Position]:
    """The low products, costliest first. One without a reorder level is judged by its proposed level."""
    may_be_low = "stock IS NOT NULL AND (reorder_level IS NULL OR stock + on_order - due_too_late < reorder_level)"
    found = _select(db, f"{may_be_low} AND supplier = ?", [supplier]) if supplier else _select(db, may_be_low)
    return by_urgency(position for position in found if position.is_low)


def needing_attention(db: Reader) -> list[Position]:
    """The products that are low or will run out before a delivery could arrive, costliest first."""
    return by_urgency(p for p in _select(db, "stock IS NOT NULL") if p.is_low or p.is_running_out)


def by_urgency(found: Iterable[Position]) -> list[Position]:
    return sorted(found, key=lambda p: (-p.lost_per_day, -p.revenue_per_day, not p.is_out, p.product_id))


def _select(db: Reader, condition: str, parameters: Sequence[object] = ()) -> list[Position]:
    query = f"FROM ({_FIGURES}) WHERE {condition} ORDER BY product_id"
    rows: list[dict[str, Any]] = db.records(dict, query, [clock.today(), *parameters])
    refilled = _refilled_since_the_newest_order(db)
    sold_out = {
        row["product_id"]: (row["stock"] is not None and row["stock"] <= 0) or row["product_id"] in refilled
        for row in rows
    }
    demands = demand.measure(db, sold_out)
    return [Position(**row, demand=demands[row["product_id"]]) for row in rows]


def _refilled_since_the_newest_order(db: Reader) -> set[str]:
    """A delivery to an empty shelf must not turn the weeks without stock into weeks without demand."""
    query = "SELECT product_id FROM product_changes WHERE kind = 'received' AND before <= 0 AND changed_at >= ?"
    return set(db.values(query, [demand.newest_day(db)]))


def _whole(units: float) -> Decimal:
    # To the nearest unit rather than up, or a product that sells once a year would always be low at zero.
    return Decimal(round(units))
