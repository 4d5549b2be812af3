"""Reads each product's sales history: in full, or from only the totals that agents may see at the strict level."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from enclave.periods import Period
from enclave.privacy import group_sizes
from enclave.store import Reader, masks
from enclave.store.columns import IS_SOLD

if TYPE_CHECKING:
    import pyarrow as pa

RECENT_DAYS, YEAR_DAYS = 90, 365
_MOST_WEEKS = 157
# A product that sold on fewer days than this in the last `RECENT_DAYS` has its sales reported for a year instead.
_SLOW_BELOW = 10


@dataclass(frozen=True)
class SalesHistory:
    span: Period
    weeks: int
    # The reporting window for a product without any sales, as in "No sales in 365 days".
    window_days: int
    # A row for each product that has sold. `place` is its row number.
    products: pa.Table
    # The columns are place, week and units. The last week ends with the newest order's day.
    weekly: pa.Table


def whole(db: Reader, span: Period) -> SalesHistory:
    lines = f"""
        SELECT product_id, order_date, quantity::DOUBLE AS units, amount::DOUBLE AS value, {masks.quickest(db)} AS mask
        FROM orders WHERE {IS_SOLD} AND product_id IS NOT NULL
    """
    recent, year = min(RECENT_DAYS, span.days), min(YEAR_DAYS, span.days)
    facts = f"""
        if(bit_count(bitstring_agg(least(ago, {recent}), 0, {recent}) FILTER (is_sale AND ago < {recent}))
           >= {_SLOW_BELOW}, {recent}, {year}) AS window_days,
        greatest(if(window_days = {recent}, sum(units) FILTER (ago < {recent}), sum(units) FILTER (ago < {year})), 0)
            AS window_units,
        max(order_date) FILTER (is_sale) AS last_sale, bit_count(bit_or(mask) FILTER (ago < {year})) AS customers,
        sum(value) FILTER (is_sale) / sum(units) FILTER (is_sale) AS average_price
    """
    return _read(db, span, lines, facts, year)


def of_plain_cells(db: Reader, span: Period, group_size: int) -> SalesHistory:
    """The history that agents may know at the strict level.

    It has only the months in which enough customers bought a product, each spread evenly over its days.
    """
    lines = f"""
        SELECT product_id, unnest(generate_series(start, stop, INTERVAL 1 DAY))::DATE AS order_date,
               units / (stop - start + 1) AS units, value / (stop - start + 1) AS value
        FROM (
            SELECT product_id, date_trunc('month', order_date)::DATE AS month,
                   sum(quantity)::DOUBLE AS units, sum(amount)::DOUBLE AS value,
                   greatest(month, DATE '{span.first}') AS start, least(last_day(month), DATE '{span.last}') AS stop
            FROM orders WHERE {IS_SOLD} AND product_id IS NOT NULL AND quantity <> 0
            GROUP BY product_id, month HAVING {group_sizes.has_enough(f"bit_or({masks.quickest(db)})", group_size)}
        )
    """
    start = db.value("SELECT (date_trunc('month', ?) - INTERVAL 2 MONTH)::DATE", [span.last])
    window = min((span.last - start).days + 1, span.days)
    facts = f"""
        {window} AS window_days,
        if(count(*) FILTER (ago < {window}) = {window}, greatest(sum(units) FILTER (ago < {window}), 0), NULL)
            AS window_units,
        NULL::DATE AS last_sale, {group_size} AS customers, NULL::DOUBLE AS average_price
    """
    return _read(db, span, lines, facts, window)


def _read(db: Reader, span: Period, lines: str, facts: str, window_days: int) -> SalesHistory:
    """`lines` is a query for the sales, and `facts` is SQL for further aggregates to compute for each product."""
    weeks = min(-(-span.days // 7), _MOST_WEEKS)
    start = _days_before(span.last, 7 * weeks - 1)
    dated = f"""(
        SELECT *, (DATE '{span.last}' - order_date)::INTEGER AS ago, value >= 0 AND coalesce(units, 1) > 0 AS is_sale
        FROM ({lines})
    )"""
    products = db.arrow(f"""
        SELECT sold.*, row_number() OVER (ORDER BY product_id) - 1 AS place,
               dense_rank() OVER (ORDER BY category) - 1 AS category, if(is_goods IS FALSE, 0, price_of_one) AS weight
        FROM (
            SELECT product_id, {facts},
                   {weeks} - (max(ago) FILTER (is_sale) + 1) / 7 AS first_sale,
                   {weeks} - min(ago) FILTER (is_sale) / 7 AS sales_end,
                   bit_count(bitstring_agg(least(ago, {7 * weeks}), 0, {7 * weeks}) FILTER (is_sale)) AS selling_days,
                   coalesce(nullif(sum(value) FILTER (is_sale), 0) / sum(units) FILTER (is_sale), 0) AS price_of_one
            FROM {dated} GROUP BY product_id HAVING bool_or(is_sale)
        ) sold LEFT JOIN product_records USING (product_id) ORDER BY place
    """)
    db.cursor.register("forecast_places", products.select(["product_id", "place"]))
    weekly = db.arrow(f"""
        SELECT place::INTEGER AS place, week::SMALLINT AS week, units::FLOAT AS units
        FROM (SELECT product_id, {weeks - 1} - ago // 7 AS week, sum(units) AS units
              FROM {dated} WHERE order_date >= DATE '{start}' AND units IS NOT NULL GROUP BY ALL)
        JOIN forecast_places USING (product_id)
    """)
    db.cursor.unregister("forecast_places")
    return SalesHistory(span, weeks, window_days, products, weekly)


def _days_before(day: date, days: int) -> date:
    return day - timedelta(min(days, (day - date.min).days))
