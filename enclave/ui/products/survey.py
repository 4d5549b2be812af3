"""What the Products view knows of every product.

Sales need the orders, which are too many to read for every page and keystroke. So they are worked out once after each
change, kept as Arrow, and joined to the live products.
"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING

from enclave.base import clock
from enclave.inventory import not_goods, price_files, sales
from enclave.inventory.stock import BY_URGENCY, positions_query
from enclave.periods import Period, rolling, trading_span
from enclave.store import Reader

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Survey:
    figures: pa.Table
    # None for a shop without orders.
    span: Period | None
    # The chosen days, as far as the orders go.
    period: Period
    suppliers: list[str]
    categories: list[str]
    has_variants: bool
    needing_attention: int
    proposed_levels: int
    unexported_prices: int
    # The names of the products that look like postage or fees.
    charges: list[str]
    # The oldest and the newest count.
    counted: tuple[date | None, date | None]
    # What no product has.
    missing: list[str]
    has_margins: bool

    @property
    def values_at_cost(self) -> bool:
        """Without costs, the selling price is all that there is to value stock by."""
        return "costs" not in self.missing


def take_survey(db: Reader, written_period: str) -> Survey:
    span = trading_span(db)
    newest = span.last if span else clock.today()
    period = rolling.resolve(written_period, newest)
    if span and period.days_within(span):
        period = Period(max(period.first, span.first), min(period.last, span.last))
    figures = _figures(db, period, newest, has_orders=span is not None)
    db.cursor.register("figures", figures)
    attention, proposed, oldest_count, newest_count, has_variants, has_margins, known = db.row("""
        SELECT count(*) FILTER (needs_attention), count(*) FILTER (reorder_level IS NULL AND proposed_level > 0),
               min(counted_on), max(counted_on), count(parent) > 0, count(margin) > 0,
               {'stock counts': count(stock), 'costs': count(unit_cost), 'suppliers': count(supplier),
                'lead times': count(lead_time_days)}
        FROM products JOIN figures USING (product_id)
    """)
    suppliers, categories = (
        db.values(f"SELECT DISTINCT {name} FROM product_records WHERE {name} IS NOT NULL ORDER BY 1")
        for name in ("supplier", "category")
    )
    return Survey(
        figures,
        span,
        period,
        suppliers,
        categories,
        has_variants,
        attention,
        proposed,
        price_files.unexported(db),
        charges=[each.name for each in not_goods.proposed(db)],
        counted=(oldest_count, newest_count),
        missing=[figure for figure, count in known.items() if not count],
        has_margins=has_margins,
    )


def _figures(db: Reader, period: Period, newest: date, *, has_orders: bool) -> pa.Table:
    return db.arrow(f"""
        WITH positions AS MATERIALIZED ({positions_query(db)}),
             -- The others' last sale is known from their rate, which spares most shops a scan of all their years.
             unsold AS (SELECT product_id FROM positions WHERE demand.last_sale IS NULL)
        SELECT product_id, counted_on, price_unexported, suggested_quantity, round(demand.rate, 4) AS daily_rate,
               round(days_of_cover) AS days_of_cover, nullif(proposed_level, 0) AS proposed_level,
               is_low OR is_running_out AS needs_attention,
               row_number() OVER (ORDER BY needs_attention DESC, {BY_URGENCY}) AS urgency,
               CASE WHEN is_out AND (needs_attention OR arriving = 0) THEN 'Out'
                    WHEN is_low THEN 'Low'
                    WHEN is_running_out THEN 'Running out'
                    WHEN {has_orders} AND {sales.is_dead(newest)} THEN 'Not selling'
                    WHEN on_order > 0 THEN 'On order'
                    WHEN stock IS NOT NULL THEN 'In stock' END AS status,
               {has_orders} AND {sales.is_dead(newest)} AS is_dead, last_sold,
               coalesce(units, if(revenue IS NULL, 0, NULL))::DECIMAL(28, 4) AS units,
               coalesce(revenue, 0)::DECIMAL(28, 4) AS revenue, margin, revenue_with_cost, trend
        FROM (
            SELECT positions.*, coalesce(demand.last_sale, last_sold) AS last_sold
            FROM positions LEFT JOIN ({sales.last_sold_query("unsold")}) USING (product_id)
        ) LEFT JOIN ({sales.sales_query(period)}) USING (product_id)
    """)
