"""The steps of a plan: which tables are used, and what rows they give."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from enclave.base import formats
from enclave.importing import catalogue, customers, kinds, layouts, orders, row_counts
from enclave.importing.catalogue import Catalogue
from enclave.importing.fields import AMOUNT_FIELDS, PRODUCT_FIELDS
from enclave.importing.findings import Findings, Part
from enclave.importing.layouts import Layout
from enclave.ingest import batch
from enclave.ingest.staging import Staging
from enclave.ingest.totals import Facts
from enclave.store import Reader, quote

_MAIN_KINDS = ("orders", "products", "customers", "offers", "returns")


def usable(findings: Findings, every: Sequence[Layout]) -> list[Layout]:
    whole = [layout for layout in every if layout.kind != "unused" and not kinds.lacking(layout.kind, layout.reading)]
    used = []
    for layout in every:
        lacking = kinds.lacking(layout.kind, layout.reading)
        # Beside the sheet with the data, a workbook often has sheets of sums.
        if lacking and not any(other.table.file == layout.table.file for other in whole):
            raise layouts.missing_column(layout, lacking)
        # Shipments, payments and the like name an order, and say nothing of what was sold.
        aside = layout.kind == "orders" and not layout.has("order_date", "quantity", *PRODUCT_FIELDS, *AMOUNT_FIELDS)
        if lacking:
            findings.notes.append(f"{layout.table.name} is not used: it has no {lacking}.")
        elif layout.kind == "unused" or (aside and len(every) > 1):
            findings.notes.append(f"{layout.table.name} is not used: it holds no orders, products or customers.")
        else:
            used.append(layout)
            if layout.kind == "orders" and kinds.is_named_no_sales(layout.table.name, layout.reading):
                findings.notes.append(f"{layout.table.name} is read as sales, though its name suggests something else.")
    if not any(layout.kind in _MAIN_KINDS for layout in used):
        widest = max(every, key=lambda layout: len(layout.table.header))
        raise layouts.missing_column(widest, "order date or the product")
    return used


def still_needed(
    findings: Findings, used: Sequence[Layout], fingerprints: Mapping[str, str], seen: Collection[str]
) -> list[Layout]:
    """Drops duplicate tables, and orders that the store has had unless a new table is joined to them."""
    by_content = {fingerprints[layout.table.name]: layout for layout in used}
    if copies := [each.table.name for each in used if by_content[fingerprints[each.table.name]] is not each]:
        findings.notes.append(f"{formats.several(copies, 'file')}: passed over, as another file has the same content.")
    distinct = list(by_content.values())
    of_orders = [layout for layout in distinct if layout.kind in ("orders", "returns")]
    joined = len({(layout.has("order_date"), layout.has(*PRODUCT_FIELDS)) for layout in of_orders}) > 1
    if joined and any(layout.table.name not in seen for layout in of_orders):
        return distinct
    return [layout for layout in distinct if not (layout.kind in ("orders", "returns") and layout.table.name in seen)]


@dataclass(frozen=True)
class Contents:
    """The parts of a batch, and how the files' rows come to those."""

    lines: batch.Rows
    products: batch.Rows
    customers: batch.Rows
    counts: batch.Rows
    suppliers: batch.Rows
    offers: batch.Rows
    row_counts: Facts


def contents(
    findings: Findings, parts: Sequence[Part], seen: Collection[str], db: Reader, source: Callable[[Layout], str]
) -> Contents:
    staging = findings.staging
    goods = Catalogue(findings, parts, catalogue.known_products(db))
    products = goods.products(seen)
    listed = customers.listed(findings, parts, customers.Known(db))
    found = orders.lines(
        findings, parts, orders.References(goods.with_known(products), customers.Known(db, listed), source)
    )
    offers = goods.offers(seen)

    def of_kind(kind: str) -> list[Part]:
        """Without those that the store has had."""
        return [p for p in parts if p.layout.kind == kind and any(t.name not in seen for t in p.loaded.tables.values())]

    explained: Facts = ()
    lines = found.relation if found else None
    if found:
        explained += row_counts.explained(findings, found.parts, "order", staging.count(found.relation), "Left out")
    for kind, subject, rows, rest in (
        ("products", "product", products, "Further rows of a product"),
        ("offers", "price list", offers, "Further rows of a product"),
        ("customers", "customer", f"(SELECT DISTINCT customer_id FROM {listed})", "Further rows of a customer"),
    ):
        if of_kind(kind):
            every = [part for part in parts if part.layout.kind == kind] if kind != "offers" else of_kind(kind)
            explained += row_counts.explained(findings, every, subject, staging.count(rows), rest)
    everyone = customers.gathered(staging, listed if found or of_kind("customers") else None, lines)
    if lines and listed:
        lines = customers.placed(staging, lines, listed)
    return Contents(
        lines=lines and _within(staging, lines, batch.LINES),
        products=products,
        customers=everyone and _within(staging, everyone, batch.CUSTOMERS, customer_name="name"),
        counts=goods.counts.table(),
        suppliers=goods.suppliers(),
        offers=offers,
        row_counts=explained,
    )


def _within(staging: Staging, relation: str, schema: batch.Schema, **renamed: str) -> str:
    """Without the columns that only served to work the rows out."""
    names = {name: renamed.get(name, name) for name in staging.types(relation)}
    kept = [
        f"{quote(old)} AS {quote(new)}" for old, new in names.items() if new in schema or new.startswith(batch.EXTRA)
    ]
    return staging.view(f"SELECT {', '.join(kept)} FROM {relation}")
