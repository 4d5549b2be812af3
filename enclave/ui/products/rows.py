"""The rows of the Products view: those that match its filters, with variants under their product."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any, Literal

from enclave.forecasting.history import RECENT_DAYS
from enclave.inventory.sales import OVERSTOCK_DAYS, Steps
from enclave.inventory.stock import IS_EMPTY_SHELF
from enclave.store import Reader, quote
from enclave.store.bulk import as_json
from enclave.ui.products.catalogue_facts import CatalogueFacts
from enclave.ui.table import Listing, Sort

if TYPE_CHECKING:
    import pyarrow as pa

Tab = Literal["Sales", "Stock"]


@dataclass(frozen=True)
class ProductGroup:
    """An entry of the "Shown" filter. Choosing it also switches to its tab and its sort order."""

    condition: str
    tab: Tab | None = None
    sort: Sort | None = None
    meaning: str = ""


ALL = "All products"
URGENT_FIRST, BEST_FIRST = Sort("status"), Sort("revenue", descending=True)
_LARGEST_STOCK_FIRST = Sort("stock_value", descending=True)
SHOWN = {
    ALL: ProductGroup("true"),
    "Best sellers": ProductGroup("is_goods AND revenue > 0", "Sales", BEST_FIRST),
    "Worst sellers": ProductGroup(
        "is_goods AND NOT archived AND (stock > 0 OR trend IS NOT NULL)",
        "Sales",
        Sort("revenue"),
        "in stock or sold in the period, the least revenue first",
    ),
    "Sold at a loss": ProductGroup("is_goods AND margin < 0 AND revenue > 0", "Sales", Sort("margin")),
    "Need attention": ProductGroup("needs_attention", "Stock", URGENT_FIRST),
    "Out of stock": ProductGroup(IS_EMPTY_SHELF, "Stock", URGENT_FIRST),
    "Dead stock": ProductGroup(
        "is_dead", "Stock", _LARGEST_STOCK_FIRST, f"in stock, and unsold for {RECENT_DAYS} days"
    ),
    "Overstocked": ProductGroup(
        f"days_of_cover > {OVERSTOCK_DAYS}", "Stock", _LARGEST_STOCK_FIRST, f"stock for over {OVERSTOCK_DAYS} days"
    ),
    "On order": ProductGroup("on_order > 0", "Stock"),
    "Proposed level": ProductGroup("level_is_proposed", "Stock"),
    "Price not sent": ProductGroup("price_waits", "Stock"),
    "Archived": ProductGroup("archived"),
    "Not goods": ProductGroup("NOT is_goods", "Sales"),
}
_SUMMED = ("units", "revenue", "margin", "revenue_with_cost", "stock", "stock_value", "on_order")
_SHARED = ("category", "supplier", "price", "unit_cost")
# Status sorts by urgency rather than by its text, and a trend by its rise from first to last.
_SORTED_BY = {"status": "urgency", "trend": "trend[-1] - trend[1]"}


@dataclass(frozen=True)
class Filter:
    text: str = ""
    shown: str = ALL
    supplier: str | None = None
    category: str | None = None
    product_ids: tuple[str, ...] | None = None
    with_variants: bool = True


@dataclass(frozen=True)
class ProductTotals:
    products: int
    revenue: Decimal
    stock_value: Decimal | None
    # In stock, but with nothing to value it by.
    unvalued: int


@dataclass(frozen=True)
class ProductListing(Listing):
    """`sql` selects the products and variants. Pages add a heading row, with no `product_id`, above variants."""

    facts: CatalogueFacts | None = None
    with_variants: bool = True

    def count(self, db: Reader) -> int:
        return self._with_headings(BEST_FIRST).count(db) if self._register(db) else 0

    def page(self, db: Reader, sort: Sort, start: int, size: int) -> pa.Table:
        if not self._register(db):
            return db.arrow("SELECT 1 LIMIT 0")
        return self._with_headings(sort).page(db, Sort("place"), start, size)

    def stream(self, db: Reader, sort: Sort, names: list[str]) -> Iterator[tuple[Any, ...]]:
        """The rows for an export: every variant, and no headings."""
        if not self._register(db):
            return iter(())
        rows = replace(self, with_variants=True)._with_headings(sort)
        return replace(rows, sql=f"FROM ({rows.sql}) WHERE product_id IS NOT NULL").stream(db, Sort("place"), names)

    def totals(self, db: Reader) -> ProductTotals | None:
        figures = """count(*), coalesce(sum(revenue), 0), sum(stock_value),
                     count(*) FILTER (stock > 0 AND stock_value IS NULL)"""
        return (
            ProductTotals(*db.row(f"SELECT {figures} FROM ({self.sql})", self.parameters))
            if self._register(db)
            else None
        )

    def _register(self, db: Reader) -> bool:
        """Makes the Arrow table available to this reader's SQL. False if it has not been read yet."""
        if self.facts:
            db.cursor.register("figures", self.facts.figures)
        return self.facts is not None

    def _with_headings(self, sort: Sort) -> Listing:
        """Adds the headings, and numbers the rows in `place`. Variants stay under their heading, which sorts first."""
        assert self.facts
        value, order = _SORTED_BY.get(sort.column, quote(sort.column)), "DESC" if sort.descending else "ASC"
        rows = f"SELECT *, [product_id] AS product_ids, false AS is_variant FROM ({self.sql})"
        place = f"{value} {order} NULLS LAST, name, product_id"
        if self.facts.has_variants:
            rows = f"""
                WITH found AS MATERIALIZED ({self.sql})
                SELECT *, [product_id] AS product_ids, parent IS NOT NULL AS is_variant FROM found
                WHERE parent IS NULL OR {self.with_variants}
                UNION ALL BY NAME {_headings("found", Steps.within(self.facts.period).count)}
            """
            place = f"family_value {order} NULLS LAST, family, is_variant, {place}"
        rows = f"""
            SELECT *, margin / nullif(greatest(revenue_with_cost, 0), 0) AS margin_share,
                   coalesce('family ' || parent, 'product ' || product_id) AS family,
                   coalesce('product ' || product_id, family) AS {self.key}
            FROM ({rows})
        """
        if self.facts.has_variants:
            rows = (
                f"SELECT *, max(if(is_variant, NULL, {value})) OVER (PARTITION BY family) AS family_value FROM ({rows})"
            )
        return Listing(
            f"SELECT *, row_number() OVER (ORDER BY {place}) AS place FROM ({rows})", self.key, self.parameters
        )


def listing(facts: CatalogueFacts | None, wanted: Filter) -> ProductListing:
    conditions = [SHOWN[wanted.shown].condition]
    if wanted.shown == ALL and not wanted.text and wanted.product_ids is None:
        conditions.append("(archived IS NOT TRUE OR revenue <> 0 OR stock > 0)")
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
    each = "unit_cost" if facts and facts.values_at_cost else "price"
    query = f"""
        FROM (
            SELECT * EXCLUDE (attributes, status),
                   CASE WHEN archived THEN 'Archived' WHEN NOT is_goods THEN 'Not goods' ELSE status END AS status,
                   if(stock IS NULL, NULL, greatest(stock, 0)::DECIMAL(28, 4) * {each})::DECIMAL(28, 2) AS stock_value,
                   coalesce(reorder_level, proposed_level) AS level,
                   reorder_level IS NULL AND proposed_level IS NOT NULL AS level_is_proposed
            FROM products JOIN figures USING (product_id)
        ) WHERE {" AND ".join(conditions)}
    """
    return ProductListing(query, "row_key", parameters, facts, wanted.with_variants)


def _headings(variants: str, steps: int) -> str:
    """SQL for the heading rows. Each has its variants' sums, the values they all share, and the most urgent status."""
    sums = ", ".join(f"sum({name}) AS {name}" for name in _SUMMED)
    shared = ", ".join(f"if(min({name}) = max({name}), min({name}), NULL) AS {name}" for name in _SHARED)
    trend = ", ".join(f"sum(trend[{step}])" for step in range(1, steps + 1))
    return f"""
        SELECT parent, parent AS name, list(product_id ORDER BY product_id) AS product_ids, false AS is_variant,
               {sums}, {shared}, if(count(trend) > 0, [{trend}], NULL)::FLOAT[] AS trend, max(last_sold) AS last_sold,
               arg_min(status, urgency) AS status, bool_or(needs_attention) AS needs_attention, min(urgency) AS urgency
        FROM {variants} WHERE parent IS NOT NULL GROUP BY parent
    """
