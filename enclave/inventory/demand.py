"""How fast each product sells on the days when it can be bought."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from enclave.privacy import crowd
from enclave.privacy.limits import Limits
from enclave.store import Reader, masks
from enclave.store.columns import STANDS

# Gives SQL for a relation of products with one more column, `demand`.
Estimate = Callable[[Reader, str], str]

RECENT_DAYS = 90
YEAR_DAYS = 365
# With sales on fewer days than this, the recent window says too little, and the year is used.
_SLOW_BELOW = 10
# Nothing shorter counts as a stock-out, so that weekends and holidays do not.
_SHORTEST_GAP = 7
_GAP_BY_CHANCE = 0.01
# One sale just before a stock-out is not a sale every day.
_FEWEST_SLOW_DAYS = 28


@dataclass(frozen=True)
class Demand:
    """`units` sold in the last `window` days, of which the product was on sale for `days`."""

    window: int
    days: int
    # None where it is hidden from an agent.
    units: float | None
    last_sale: date | None
    # It has been on the shelf for `RECENT_DAYS` without a sale, so the year's rate says nothing of how long it lasts.
    is_idle: bool
    # Each for one day on sale.
    rate: float
    variance: float
    revenue: float


def with_demand(db: Reader, products: str) -> str:
    """The shop's own estimate. Today is the newest order's day.

    A product was not on sale since its last sale if it is sold out, nor in a silence too long to be chance: that is a
    past stock-out, or the time before its launch. A silence until today with stock on the shelf is a lack of demand.
    """
    first, newest = db.row("SELECT min(order_date), max(order_date) FROM orders")
    today, history = (newest, (newest - first).days + 1) if newest else (date.min, 0)
    recent, year = min(RECENT_DAYS, history), min(YEAR_DAYS, history)
    # A delivery to an empty shelf must not turn the weeks without stock into weeks without demand.
    refilled = (
        f"SELECT product_id FROM product_changes WHERE kind = 'received' AND before <= 0 AND changed_at >= '{today}'"
    )
    return f"""
        WITH steady AS (FROM ({_sales(products, today, recent)}) WHERE selling_days >= {_SLOW_BELOW}),
        slow AS (FROM {products} ANTI JOIN steady USING (product_id)),
        silences AS (
            SELECT *, [length(gap) FOR gap IN string_split(calendar, '1')] AS gaps,
                   length(calendar) - if(stock <= 0 OR product_id IN ({refilled}), gaps[1], 0) AS span
            FROM (FROM steady UNION ALL {_sales("slow", today, year)}) JOIN {products} USING (product_id)
        ),
        on_sale AS (
            SELECT product_id, length(calendar) AS window_days, gaps[1] AS quiet_days, units, revenue, squares,
                   span = length(calendar) AND quiet_days >= {RECENT_DAYS} AS is_idle, CASE
                WHEN selling_days < {_SLOW_BELOW} THEN greatest(span, least({_FEWEST_SLOW_DAYS}, length(calendar)))
                ELSE span - coalesce(list_sum([
                    gap FOR gap IN gaps[2:] IF gap >= {_SHORTEST_GAP}
                    AND selling_days * pow(1 - selling_days / (span - gap), gap) < {_GAP_BY_CHANCE}
                ]), 0)
            END::INTEGER AS days
            FROM silences
        )
        SELECT p.*, {{
            'window': coalesce(window_days, {year}), 'days': coalesce(days, {year}), 'units': coalesce(units, 0),
            'last_sale': DATE '{today}' - quiet_days::INTEGER, 'is_idle': is_idle IS TRUE,
            'rate': coalesce(units / days, 0),
            'variance': coalesce(squares / days, 0), 'revenue': coalesce(revenue / days, 0)
        }} AS demand
        FROM {products} p LEFT JOIN on_sale USING (product_id)
    """


def for_agents(db: Reader, products: str) -> str:
    """At the strict level it rests on plain cells alone: those of the last three months that have enough customers."""
    limits = db.load(Limits)
    first, today = db.row("SELECT min(order_date), max(order_date) FROM orders")
    if not (limits.is_strict and today):
        return with_demand(db, products)
    start = max(first, db.value("SELECT (date_trunc('month', ?) - INTERVAL 2 MONTH)::DATE", [today]))
    window = (today - start).days + 1
    return f"""
        WITH months AS (
            SELECT product_id, date_trunc('month', order_date)::DATE AS month, count(*) AS lines,
                   sum(quantity)::DOUBLE AS units,
                   least(last_day(month), DATE '{today}') - greatest(month, DATE '{start}') + 1 AS days
            FROM orders SEMI JOIN {products} USING (product_id)
            WHERE order_date >= DATE '{start}' AND {STANDS} AND quantity <> 0
            GROUP BY product_id, month HAVING {crowd.is_crowd(f"bit_or({masks.quickest(db)})", limits.group_size)}
        ),
        shown AS (
            SELECT product_id, sum(days)::INTEGER AS days, greatest(sum(units), 0) AS units, sum(lines) AS lines
            FROM months GROUP BY product_id
        )
        SELECT p.*, {{
            'window': {window}, 'days': coalesce(days, {window}), 'units': if(days = {window}, units, NULL),
            'last_sale': NULL::DATE, 'is_idle': false, 'rate': coalesce(units / days, 0),
            'variance': coalesce(units * units / lines / days, 0), 'revenue': 0::DOUBLE
        }} AS demand
        FROM {products} p LEFT JOIN shown USING (product_id)
    """


def _sales(products: str, today: date, days: int) -> str:
    """`calendar` has a character for each day, the newest first: "1" if the product sold on it.

    If orders arrive independently, the sum of their quantities squared is the variance of what sells.
    """
    return f"""
        SELECT product_id, bitstring_agg(days_ago, 0, {max(days - 1, 0)}) FILTER (quantity > 0) AS sold,
               sold::VARCHAR AS calendar, bit_count(sold) AS selling_days,
               sum(quantity) AS units, sum(revenue)::DOUBLE AS revenue, sum(quantity * quantity) AS squares
        FROM (
            SELECT product_id, (DATE '{today}' - order_date)::INTEGER AS days_ago, quantity::DOUBLE AS quantity, revenue
            FROM orders WHERE order_date > DATE '{today}' - {days} AND {STANDS}
        ) SEMI JOIN {products} USING (product_id)
        GROUP BY product_id HAVING units > 0
    """
