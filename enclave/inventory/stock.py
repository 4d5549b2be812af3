"""Each product's stock position: what is in stock, on order and expected to sell, and so what to order.

It is computed in one query, so that a large catalogue needs no Python object for each product. docs/stock.md gives the
formulas.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from enclave.base import clock
from enclave.forecasting.curves import days_to_sell, safety, units_within
from enclave.inventory.demand import Demand, with_demand
from enclave.inventory.lookup import PUBLIC_PRODUCTS
from enclave.inventory.restock import IS_OPEN
from enclave.store import Reader
from enclave.store.bulk import ONE_OF, as_json

ASSUMED_LEAD_DAYS = 14
# The days allowed between a product running low and the order being placed, such as a weekend.
ORDERING_DAYS = 2
# On top of the reorder level, an order covers as many days of sales as its lead time, within these bounds.
_CYCLE_DAYS = 14, 30
# An erratic product would need many times its forecast to reach the 95% level, and most of that would never sell. So
# safety stock is capped at these multiples of the forecast. The first is for the wait for a delivery. The second is for
# a plan up to a given day, which can be topped up with another order.
_MOST_SAFETY, _MOST_SAFETY_AHEAD = 1.5, 0.5
# The cap on safety stock is never below this many units.
_FEW_UNITS = 3
# Stock that lasts longer than this has no day on which it runs out.
_FURTHEST_DAYS = 3650

IS_EMPTY_SHELF = "stock <= 0 AND archived IS NOT TRUE"
BY_URGENCY = "lost_per_day DESC, revenue_per_day DESC, is_out DESC, product_id"


@dataclass(frozen=True)
class Position:
    product_id: str
    name: str
    # The product's id, name and price as agents see them.
    public_id: str
    public_name: str
    public_price: Decimal | None
    category: str | None
    archived: bool
    price: Decimal | None
    # The average cost of the units in stock.
    unit_cost: Decimal | None

    # These six come from the view `buying_terms`.
    supplier: str | None
    cost: Decimal | None
    has_price_list: bool
    pack_size: Decimal | None
    minimum_quantity: Decimal | None
    lead_time_days: int | None
    # The lead time, or `ASSUMED_LEAD_DAYS` if the product has none.
    lead_days: int

    stock: Decimal | None
    # The day of the newest count at any location.
    counted_on: date | None
    on_order: Decimal
    # `on_order` is the sum of these two. An order is too late if it is due after `until`, or without that day, more
    # than twice the lead time from today.
    due_too_late: Decimal
    arriving: Decimal

    demand: Demand
    # The forecast for the wait (`ORDERING_DAYS` plus the lead time), and the safety stock for that time.
    wait_units: float
    wait_safety: float
    reorder_level: Decimal | None
    proposed_level: Decimal
    # The reorder level, or else the proposed one.
    level: Decimal

    # The day until which the stock should last. If None, it should last for the wait plus `cycle_days`.
    until: date | None
    cycle_days: int
    expected: float
    safety_stock: float
    # The level that an order fills the stock up to. An uncounted product is assumed to have no stock.
    target: Decimal
    suggested_quantity: Decimal
    # The revenue of the expected sales that neither the stock nor arriving orders cover.
    at_stake: float

    is_out: bool
    is_low: bool
    # It will be out before an order placed today arrives, whatever its reorder level says.
    is_running_out: bool
    days_of_cover: float | None
    # Both include the arriving units. An order placed by `order_by` arrives before the safety stock is needed.
    runs_out_on: date | None
    order_by: date | None
    # The revenue of one day's expected sales, and the average daily revenue lost until an order placed today arrives.
    revenue_per_day: float
    lost_per_day: float

    @property
    def smallest_order(self) -> Decimal:
        pack = self.pack_size or Decimal(1)
        return max(math.ceil((self.minimum_quantity or 0) / pack), 1) * pack

    def margin_at(self, price: Decimal | None) -> Decimal | None:
        cost = self.cost if self.unit_cost is None else self.unit_cost
        return (price - cost) / price if price and cost is not None else None


def positions(
    db: Reader, product_ids: Iterable[str], *, until: date | None = None, for_agent: bool = False
) -> dict[str, Position]:
    """Unknown ids are left out."""
    query = positions_query(db, f"product_id {ONE_OF}", until=until, for_agent=for_agent)
    return {position.product_id: position for position in _select(db, query, "true", [as_json(product_ids)])}


def low_stock(db: Reader, supplier: str | None = None) -> list[Position]:
    return [product for product in needing_attention(db, supplier) if product.is_low]


def needing_attention(
    db: Reader, supplier: str | None = None, *, until: date | None = None, for_agent: bool = False
) -> list[Position]:
    """The counted products that are low or running out, or with `until`, those that may not last until that day.

    Those with the most revenue at risk come first.
    """
    counted = "stock IS NOT NULL AND NOT archived AND (lower(supplier) = lower($1) OR $1 IS NULL)"
    query = positions_query(db, counted, until=until, for_agent=for_agent)
    if until is None:
        return _select(db, query, "is_low OR is_running_out", [supplier])
    return _select(db, query, "suggested_quantity > 0", [supplier], f"at_stake DESC, {BY_URGENCY}")


def positions_query(db: Reader, among: str = "true", *, until: date | None = None, for_agent: bool = False) -> str:
    """SQL with a column for each field of a `Position`. `among` picks products before anything is worked out."""
    if until:
        days, too_late = f"greatest(DATE '{until}' - demand.as_of, 0)", f"due_on > DATE '{until}'"
        safety_stock = f"least({safety('expected', 'days')}, greatest({_MOST_SAFETY_AHEAD} * expected, wait_safety))"
        # Rounded to the nearest unit. Rounding up would suggest one more of everything that has ever sold.
        target = "if(expected < 0.5, 0, round(expected + safety_stock))"
        latest_useful = f"if(needed > 0, greatest({days} - wait_days, 0), NULL)"
    else:
        days, too_late = "wait_days + cycle_days", f"due_on - DATE '{clock.today()}' > 2 * lead_days::BIGINT"
        safety_stock = "wait_safety"
        target = "greatest(level, proposed_level) + if(demand.is_idle, 0, round(expected - wait_units))"
        latest_useful = "NULL"
    return f"""
        WITH terms AS MATERIALIZED (
            SELECT * EXCLUDE (supplier_sku),
                   least(greatest(coalesce(lead_time_days, {ASSUMED_LEAD_DAYS}), 0), {_FURTHEST_DAYS}) AS lead_days,
                   lead_days + {ORDERING_DAYS} AS wait_days,
                   least(greatest(lead_days, {_CYCLE_DAYS[0]}), {_CYCLE_DAYS[1]}) AS cycle_days
            FROM buying_terms
        ),
        late AS (
            SELECT product_id, sum(quantity - received) AS late_units
            FROM restock_orders JOIN terms USING (product_id) WHERE {IS_OPEN} AND {too_late} GROUP BY product_id
        ),
        chosen AS (
            FROM (
                SELECT terms.*, name, category, price, unit_cost, stock, reorder_level, on_order, counted_on,
                       archived IS TRUE AS archived, public_id, public_name, public_price,
                       coalesce(late_units, 0) AS due_too_late, on_order - due_too_late AS arriving
                FROM ({PUBLIC_PRODUCTS}) JOIN terms USING (product_id) JOIN products USING (product_id)
                LEFT JOIN (SELECT product_id, max(counted_on) AS counted_on FROM stock_balances GROUP BY 1)
                USING (product_id)
                LEFT JOIN late USING (product_id)
            ) WHERE {among}
        ),
        selling AS (
            SELECT *, {units_within("lead_days")} AS lead_units, {units_within("wait_days")} AS wait_units,
                   {units_within("days")} AS expected,
                   if(stock IS NULL OR demand.is_idle, NULL, {days_to_sell("greatest(stock, 0)")}) AS days_of_cover,
                   if(stock IS NULL, NULL, {days_to_sell("available")}) AS days_left
            FROM (SELECT *, {days} AS days, greatest(coalesce(stock, 0) + arriving, 0) AS available
                  FROM ({with_demand(db, "chosen", for_agent=for_agent)}))
        ),
        margins AS (
            SELECT *, {_wait_safety("wait_units")} AS wait_safety,
                   {safety_stock} AS safety_stock,
                   greatest(available - {units_within("last_call")}, wait_units) AS last_wait_units
            FROM (SELECT *, least(greatest(days_left - wait_days, 0), {_FURTHEST_DAYS})::INTEGER AS last_call
                  FROM selling)
        ),
        levels AS (
            -- Not rounded up, or a product that sells once a year would be low whenever it is out of stock.
            SELECT *, if(demand.is_idle OR wait_units + expected < 0.5, 0, round(wait_units + wait_safety))
                          ::DECIMAL(28, 4) AS proposed_level,
                   coalesce(reorder_level, proposed_level) AS level, ({target})::DECIMAL(28, 4) AS target,
                   target - coalesce(stock, 0) - arriving AS needed, if(pack_size > 0, pack_size, 1) AS pack,
                   greatest(available - {_wait_safety("last_wait_units")}, available / 2) AS spare,
                   greatest(lead_days - days_left, 0) AS days_short, coalesce(price, average_price, 0) AS each
            FROM margins
        )
        SELECT product_id, name, public_id, public_name, public_price, category, archived, price,
               unit_cost, supplier, cost, has_price_list, pack_size, minimum_quantity, lead_time_days, lead_days,
               stock, counted_on, on_order, due_too_late, arriving, demand, wait_units, wait_safety, reorder_level,
               cycle_days, proposed_level, level,
               {f"DATE '{until}'" if until else "NULL"} AS until, expected, safety_stock, target,
               if(needed > 0, ceil(round(greatest(needed, minimum_quantity) / pack, 9)), 0)::BIGINT * pack
                   AS suggested_quantity,
               greatest(expected - available, 0) * each AS at_stake,
               coalesce(stock <= 0, false) AS is_out,
               coalesce(stock + arriving < level, false) AND NOT archived AS is_low,
               days_short > 0 AND lead_units >= 0.5 AND NOT (archived OR demand.is_idle) AS is_running_out,
               days_of_cover,
               demand.as_of + if(days_left > {_FURTHEST_DAYS}, NULL, ceil(days_left))::INTEGER AS runs_out_on,
               demand.as_of + least({latest_useful}, CASE
                   WHEN is_low AND ({until is None} OR available < proposed_level) THEN 0
                   WHEN days_left <= {_FURTHEST_DAYS} THEN greatest(floor({days_to_sell("spare")}) - wait_days, 0)
               END)::INTEGER AS order_by,
               demand.rate * each AS revenue_per_day,
               if(lead_days > 0, if(days_short > 0, greatest(lead_units - available, 0), 0) * each / lead_days,
                  revenue_per_day * is_out::INTEGER) AS lost_per_day
        FROM levels
    """


def _wait_safety(units: str) -> str:
    return f"least({safety(units, 'wait_days')}, greatest({_MOST_SAFETY} * {units}, {_FEW_UNITS}))"


def _select(
    db: Reader, query: str, where: str, parameters: Sequence[object], order: str = BY_URGENCY
) -> list[Position]:
    def position(demand: dict[str, Any], **figures: Any) -> Position:
        return Position(demand=Demand(**demand), **figures)

    return db.records(position, f"FROM ({query}) WHERE {where} ORDER BY {order}", parameters)
