"""The rows of the Products view.

Sales rates need the orders, which are too many to read for every page and keystroke. So they are worked out once after
each change, kept as Arrow, and joined to the live products.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING, Any

from enclave.inventory import price_files
from enclave.inventory.stock import BY_URGENCY, positions_query
from enclave.store import Reader
from enclave.store.bulk import as_json
from enclave.ui.table import Listing, Sort

if TYPE_CHECKING:
    import pyarrow as pa

SHOWN = {
    "All products": "true",
    "Need attention": "needs_attention",
    "Out of stock": "stock <= 0",
    "On order": "on_order > 0",
    "Proposed level": "level_is_proposed",
    "Price not exported": "price_unexported",
}
_ROWS = """
    SELECT * EXCLUDE (attributes) REPLACE (if(archived, 'Archived', status) AS status),
           coalesce(reorder_level, proposed_level) AS level,
           reorder_level IS NULL AND proposed_level IS NOT NULL AS level_is_proposed
    FROM products JOIN forecast USING (product_id)
"""


@dataclass(frozen=True)
class Survey:
    forecast: pa.Table
    suppliers: list[str]
    categories: list[str]
    needing_attention: int
    proposed_levels: int
    unexported_prices: int
    # The oldest and the newest count.
    counted: tuple[date | None, date | None]
    # What no product has.
    missing: list[str]


@dataclass(frozen=True)
class Filter:
    text: str = ""
    shown: str = "All products"
    supplier: str | None = None
    category: str | None = None
    product_ids: tuple[str, ...] | None = None


@dataclass(frozen=True)
class ProductListing(Listing):
    """Empty until there is a forecast."""

    forecast: pa.Table | None = None

    def count(self, db: Reader) -> int:
        return super().count(db) if self._lend(db) else 0

    def page(self, db: Reader, sort: Sort, start: int, size: int) -> pa.Table:
        return super().page(db, _ranked(sort), start, size) if self._lend(db) else db.arrow("SELECT 1 LIMIT 0")

    def stream(self, db: Reader, sort: Sort, names: list[str]) -> Iterator[tuple[Any, ...]]:
        return super().stream(db, _ranked(sort), names) if self._lend(db) else iter(())

    def _lend(self, db: Reader) -> bool:
        if self.forecast is not None:
            db.cursor.register("forecast", self.forecast)
        return self.forecast is not None


def take_survey(db: Reader) -> Survey:
    forecast = db.arrow(f"""
        SELECT product_id, counted_on, price_unexported, suggested_quantity, round(demand.rate, 4) AS daily_rate,
               round(days_of_cover) AS days_of_cover, nullif(proposed_level, 0) AS proposed_level,
               is_low OR is_running_out AS needs_attention,
               row_number() OVER (ORDER BY needs_attention DESC, {BY_URGENCY}) AS urgency,
               CASE WHEN is_out AND (needs_attention OR arriving = 0) THEN 'Out'
                    WHEN is_low THEN 'Low'
                    WHEN is_running_out THEN 'Running out'
                    WHEN on_order > 0 THEN 'On order'
                    WHEN stock IS NOT NULL THEN 'In stock' END AS status
        FROM ({positions_query(db)})
    """)
    db.cursor.register("forecast", forecast)
    attention, proposed, oldest, newest, known = db.row(f"""
        SELECT count(*) FILTER (needs_attention), count(*) FILTER (level_is_proposed), min(counted_on), max(counted_on),
               {{'stock counts': count(stock), 'costs': count(unit_cost), 'suppliers': count(supplier),
                 'lead times': count(lead_time_days)}}
        FROM ({_ROWS})
    """)
    suppliers, categories = (
        db.values(f"SELECT DISTINCT {name} FROM product_records WHERE {name} IS NOT NULL ORDER BY 1")
        for name in ("supplier", "category")
    )
    missing = [figure for figure, count in known.items() if not count]
    unexported = price_files.unexported(db)
    return Survey(forecast, suppliers, categories, attention, proposed, unexported, (oldest, newest), missing)


def listing(survey: Survey | None, wanted: Filter) -> ProductListing:
    conditions = [SHOWN[wanted.shown]]
    parameters: dict[str, object] = {}
    for place, word in enumerate(wanted.text.split()):
        text = "concat_ws(' ', product_id, name, supplier, category)"
        conditions.append(f"contains(strip_accents(lower({text})), strip_accents(lower($word{place})))")
        parameters[f"word{place}"] = word
    for name, value in (("supplier", wanted.supplier), ("category", wanted.category)):
        if value is not None:
            conditions.append(f"{name} = ${name}")
            parameters[name] = value
    if wanted.product_ids is not None:
        conditions.append("product_id IN (SELECT unnest($ids::JSON::VARCHAR[]))")
        parameters["ids"] = as_json(wanted.product_ids)
    query = f"FROM ({_ROWS}) WHERE {' AND '.join(conditions)}"
    return ProductListing(query, "product_id", parameters, survey.forecast if survey else None)


def _ranked(sort: Sort) -> Sort:
    """A status sorts by what it costs, not by its letters."""
    return replace(sort, column="urgency") if sort.column == "status" else sort
