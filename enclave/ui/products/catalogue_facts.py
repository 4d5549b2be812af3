"""The sales and stock figures of every product, for the Products view.

Sales need the orders, which are too many to read for every page and keystroke. So they are worked out once after each
change, kept as Arrow, and joined to the live products.
"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from enclave.base import clock
from enclave.inventory import not_goods, sales
from enclave.inventory.stock import BY_URGENCY, positions_query
from enclave.periods import Period, rolling, trading_span
from enclave.store import Reader
from enclave.store.listings import PRICE_WAITS

if TYPE_CHECKING:
    import pyarrow as pa

_FACTS = """
    SELECT count(*) FILTER (needs_attention) AS needing_attention,
           count(*) FILTER (reorder_level IS NULL AND proposed_level > 0) AS proposed_levels,
           (min(counted_on), max(counted_on)) AS counted, count(parent) > 0 AS has_variants,
           count(margin) > 0 AS has_margins,
           {'stock counts': (SELECT count(*) FROM stock_balances), 'costs': count(unit_cost),
            'suppliers': count(supplier),
            'lead times': count(lead_time_days) + (SELECT count(lead_time_days) FROM supplier_records)} AS known,
           coalesce(list_sort(list_distinct(list(supplier))), []) AS suppliers,
           coalesce(list_sort(list_distinct(list(category))), []) AS categories
    FROM product_records JOIN figures USING (product_id)
"""
_WITHOUT_STOCK = f"""
    SELECT product_id, NULL::DATE AS counted_on, {PRICE_WAITS} AS price_waits, 0 AS suggested_quantity, 0 AS daily_rate,
           NULL::DOUBLE AS days_of_cover, NULL::DECIMAL AS proposed_level, false AS needs_attention, 0 AS urgency,
           false AS is_dead, last_sale AS last_sold, NULL::VARCHAR AS status
    FROM product_records LEFT JOIN (FROM forecast_records WHERE NOT is_plain) USING (product_id)
"""


@dataclass(frozen=True)
class CatalogueFacts:
    # A row for each product.
    figures: pa.Table
    # The days that the orders cover. None for a shop without orders.
    span: Period | None
    # The chosen days, as far as the orders go.
    period: Period
    suppliers: list[str]
    categories: list[str]
    has_variants: bool
    needing_attention: int
    proposed_levels: int
    # The names of the products that look like postage or fees.
    charges: list[str]
    # The oldest and the newest count.
    counted: tuple[date | None, date | None]
    # The kinds of data that no product has, such as "costs" or "lead times".
    missing: list[str]
    has_margins: bool
    # False for the quick first read, which has only what the Sales tab shows.
    includes_stock: bool

    @property
    def values_at_cost(self) -> bool:
        """Without costs, the selling price is all that there is to value stock by."""
        return "costs" not in self.missing


def read_facts(db: Reader, written_period: str, *, includes_stock: bool = True) -> CatalogueFacts:
    span = trading_span(db)
    newest = span.last if span else clock.today()
    period = rolling.resolve(written_period, newest)
    if span and period.days_within(span):
        period = Period(max(period.first, span.first), min(period.last, span.last))
    includes_stock = includes_stock or span is None  # such a shop starts on the Stock tab
    figures = db.arrow(f"""
        SELECT positions.*, coalesce(units, if(revenue IS NULL, 0, NULL))::DECIMAL(28, 4) AS units,
               coalesce(revenue, 0)::DECIMAL(28, 4) AS revenue, margin, revenue_with_cost, trend
        FROM ({_stock_query(db, newest, has_orders=span is not None) if includes_stock else _WITHOUT_STOCK}) positions
        LEFT JOIN ({sales.sales_query(period)}) USING (product_id)
    """)
    db.cursor.register("figures", figures)
    facts: list[dict[str, Any]] = db.records(dict, _FACTS)
    known = facts[0].pop("known")
    return CatalogueFacts(
        figures,
        span,
        period,
        charges=[each.name for each in not_goods.proposed(db)] if includes_stock else [],
        missing=[figure for figure, count in known.items() if not count],
        includes_stock=includes_stock,
        **facts[0],
    )


def _stock_query(db: Reader, newest: date, *, has_orders: bool) -> str:
    return f"""
        SELECT product_id, counted_on, {PRICE_WAITS} AS price_waits,
               suggested_quantity, round(demand.rate, 4) AS daily_rate,
               round(days_of_cover) AS days_of_cover, nullif(proposed_level, 0) AS proposed_level,
               is_low OR is_running_out AS needs_attention,
               row_number() OVER (ORDER BY needs_attention DESC, {BY_URGENCY}) AS urgency,
               is_dead, last_sold,
               CASE WHEN is_out AND (needs_attention OR arriving = 0) THEN 'Out'
                    WHEN is_low THEN 'Low'
                    WHEN is_running_out THEN 'Running out'
                    WHEN is_dead THEN 'Not selling'
                    WHEN on_order > 0 THEN 'On order'
                    WHEN stock IS NOT NULL THEN 'In stock' END AS status
        FROM (SELECT *, {has_orders} AND {sales.is_dead(newest)} AS is_dead
              FROM (SELECT *, demand.last_sale AS last_sold FROM ({positions_query(db)})))
    """
