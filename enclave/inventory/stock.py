"""Where each product stands: what is there, what is coming, what sells, and so what to order.

It is all one query, so that a catalogue of any size is judged without a Python object for each product.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from enclave.base import clock
from enclave.inventory.demand import Demand, Estimate, with_demand
from enclave.inventory.lookup import PUBLIC_PRODUCTS
from enclave.inventory.restock import IS_OPEN
from enclave.store import Reader
from enclave.store.bulk import ONE_OF, as_json

ASSUMED_LEAD_DAYS = 14
# An order brings this many days of sales on top of the reorder level.
CYCLE_DAYS = 30
# Standard deviations of safety stock: enough for 95% of lead times.
_SAFETY = 1.645

BY_URGENCY = "lost_per_day DESC, revenue_per_day DESC, is_out DESC, product_id"


@dataclass(frozen=True)
class Position:
    product_id: str
    name: str
    # As an agent may know them.
    public_id: str
    public_name: str
    public_price: Decimal | None
    category: str | None
    supplier: str | None
    price: Decimal | None
    price_unexported: bool
    unit_cost: Decimal | None
    pack_size: Decimal | None
    lead_time_days: int | None
    # Assumed where the product has none.
    lead_days: int

    stock: Decimal | None
    # Of the newest count at any location.
    counted_on: date | None
    on_order: Decimal
    # The part of it that is due later than twice the lead time from now, and the rest.
    due_too_late: Decimal
    arriving: Decimal

    demand: Demand
    safety_stock: float
    reorder_level: Decimal | None
    # What sells in the lead time, plus the safety stock.
    proposed_level: Decimal
    # The reorder level, or else the proposed one.
    level: Decimal
    # What an order fills up to. Without a count, the shelf is taken to be empty.
    target: Decimal
    suggested_quantity: Decimal

    is_out: bool
    is_low: bool
    # It will be out before an order placed today arrives, whatever its reorder level says.
    is_running_out: bool
    days_of_cover: float | None
    # What a day without stock loses, and what an average day loses until an order placed today arrives.
    revenue_per_day: float
    lost_per_day: float

    def margin_at(self, price: Decimal | None) -> Decimal | None:
        return (price - self.unit_cost) / price if price and self.unit_cost is not None else None


def positions(db: Reader, product_ids: Iterable[str], estimate: Estimate = with_demand) -> dict[str, Position]:
    """Unknown ids are left out."""
    found = _select(db, f"product_id {ONE_OF}", "true", [as_json(product_ids)], estimate)
    return {position.product_id: position for position in found}


def low_stock(db: Reader, supplier: str | None = None) -> list[Position]:
    return [product for product in needing_attention(db, supplier) if product.is_low]


def needing_attention(db: Reader, supplier: str | None = None, estimate: Estimate = with_demand) -> list[Position]:
    """The products that are low or running out, costliest first. One without a reorder level has its proposed one."""
    counted = "stock IS NOT NULL AND (supplier = $1 OR $1 IS NULL)"
    return _select(db, counted, "is_low OR is_running_out", [supplier], estimate)


def positions_query(db: Reader, among: str = "true", estimate: Estimate = with_demand) -> str:
    """SQL with a column for each field of a `Position`. `among` picks products before their orders are read."""
    return f"""
        WITH records AS (
            SELECT product_id, public_id, public_name, public_price, counted_on, price_unexported,
                   greatest(coalesce(lead_time_days, {ASSUMED_LEAD_DAYS}), 0) AS lead_days
            FROM product_records JOIN ({PUBLIC_PRODUCTS}) USING (product_id)
            LEFT JOIN (SELECT product_id, max(counted_on) AS counted_on FROM stock_balances GROUP BY 1)
            USING (product_id)
        ),
        late AS (
            SELECT product_id, sum(quantity - received) AS late_units
            FROM restock_orders JOIN records USING (product_id)
            WHERE {IS_OPEN} AND due_on - DATE '{clock.today()}' > 2 * lead_days::BIGINT GROUP BY product_id
        ),
        chosen AS (
            SELECT * EXCLUDE (attributes, parent, is_goods, late_units),
                   coalesce(late_units, 0) AS due_too_late, on_order - due_too_late AS arriving
            FROM products JOIN records USING (product_id) LEFT JOIN late USING (product_id) WHERE {among}
        ),
        levels AS (
            SELECT *, {_SAFETY} * sqrt(demand.variance * lead_days) AS safety_stock,
                   -- To the nearest unit, or a product that sells once a year would be low whenever it is out.
                   if(demand.is_idle, 0, round(demand.rate * lead_days + safety_stock))::DECIMAL(28, 4)
                       AS proposed_level,
                   coalesce(reorder_level, proposed_level) AS level,
                   greatest(level, proposed_level) + round(demand.rate * {CYCLE_DAYS})::DECIMAL(28, 4) AS target,
                   if(pack_size > 0, pack_size, 1) AS pack,
                   (target - coalesce(stock, 0) - arriving) / pack AS packs_needed,
                   if(stock IS NULL OR demand.is_idle, NULL, nullif(demand.rate, 0)) AS counted_rate,
                   greatest(lead_days - greatest(stock + arriving, 0) / counted_rate, 0) AS days_short
            FROM ({estimate(db, "chosen")})
        )
        SELECT * EXCLUDE (archived, pack, packs_needed, counted_rate, days_short),
               greatest(ceil(round(packs_needed, 9)), 0)::BIGINT * pack AS suggested_quantity,
               coalesce(stock <= 0, false) AS is_out,
               coalesce(stock + arriving < level, false) AND archived IS NOT TRUE AS is_low,
               days_short > 0 AND archived IS NOT TRUE AS is_running_out,
               greatest(stock, 0) / counted_rate AS days_of_cover,
               coalesce(demand.rate * price, demand.revenue) AS revenue_per_day,
               revenue_per_day * if(lead_days > 0, days_short / lead_days, is_out::INTEGER) AS lost_per_day
        FROM levels
    """


def _select(db: Reader, among: str, where: str, parameters: Sequence[object], estimate: Estimate) -> list[Position]:
    def position(demand: dict[str, Any], **figures: Any) -> Position:
        return Position(demand=Demand(**demand), **figures)

    query = f"FROM ({positions_query(db, among, estimate)}) WHERE {where} ORDER BY {BY_URGENCY}"
    return db.records(position, query, parameters)
