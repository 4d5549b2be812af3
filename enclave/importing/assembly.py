"""Puts typed parts together as the rows of a batch, and accounts for each row of the files on the way."""

from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

from enclave.base import clock, formats
from enclave.importing.choices import Choices
from enclave.importing.columns import extras
from enclave.importing.columns.layouts import Layout
from enclave.importing.log import Log, note
from enclave.importing.orders import lines
from enclave.importing.products import catalogue, parent_tables, suppliers
from enclave.importing.rows.parts import Part
from enclave.ingest import batch
from enclave.ingest.identities import customers
from enclave.ingest.identities.products import ProductIndex
from enclave.ingest.staging import Staging
from enclave.ingest.totals import Facts
from enclave.store import Reader, quote

_VARIANTS = "Variants and repeated products"


class Contents(NamedTuple):
    # The arguments for `Batch.of` that hold rows.
    rows: dict[str, Any]
    log: Log
    row_counts: Facts


def contents(
    parts: Sequence[Part], log: Log, seen: Set[str], choices: Choices, db: Reader, source: Callable[[Layout], str]
) -> Contents:
    """`log` is that of the earlier stages, and `seen` names the tables that were imported before."""

    def of_kind(kind: str) -> list[Part]:
        return [part for part in parts if part.layout.kind == kind]

    def files(kind: str) -> list[Part]:
        return [file for part in of_kind(kind) for file in part.each_file()]

    def has_new(kind: str) -> bool:
        return any(table.name not in seen for part in of_kind(kind) for table in part.loaded.tables.values())

    staging, index = parts[0].staging, ProductIndex(db)
    vendors = [row for part in files("suppliers") for row in part.records() if "supplier" in row]
    terms, stored = suppliers.for_products(vendors), set(index.products)
    listed_goods = [file for part in parent_tables.joined(of_kind("products")) for file in part.each_file()]
    goods = catalogue.of(listed_goods, index, terms, seen, choices.counted_on or clock.today())
    priced = index.priced
    price_lists = [file for file in files("offers") if file.name not in seen]
    offered, of_offers = suppliers.offers(price_lists, terms, choices.supplier)
    listed, of_customers = _customers(of_kind("customers"), customers.Known(db))
    references = lines.References(index, customers.Known(db, listed), source)
    found, details = lines.of(parts, references, choices.overlap)
    log += goods.log + of_offers + of_customers + (found.log if found else Log())
    sold = found.relation if found else None
    in_lines = f"SELECT DISTINCT product_id FROM {sold}"
    sold_ids = set(staging.values(in_lines)) if sold and (priced or goods.products) else set()
    if priced and priced.isdisjoint(sold_ids) and any(part.layout.has_product for part in details):
        log += note("None of these sales is of a product in the catalogue. If they should be, the ids or names differ.")
    needs_prices = bool({each["product_id"] for each in goods.products} - priced - stored - sold_ids)
    log += extras.about_gaps([part.layout for part in of_kind("products")], needs_prices)

    counted = _accounted(log, details, "order", found.count(), "Left out") if found else ()
    if has_new("products"):
        counted += _accounted(log, of_kind("products"), "product", len(goods.products), _VARIANTS)
    counted += _accounted(log, price_lists, "price list", len(offered), _VARIANTS)
    if has_new("customers"):
        people = staging.value(f"SELECT count(DISTINCT customer_id) FROM {listed}")
        counted += _accounted(log, of_kind("customers"), "customer", people, "Further rows of a customer")

    everyone = customers.gathered(staging, listed if found or has_new("customers") else None, sold)
    sold = customers.placed(staging, sold, listed) if sold and listed else sold
    rows = {
        "lines": sold and _without_working_columns(staging, sold),
        "products": batch.table(goods.products, batch.PRODUCTS),
        "listings": batch.table(goods.listings, batch.LISTINGS),
        "customers": everyone,
        "counts": batch.table(goods.counts, batch.COUNTS),
        "suppliers": batch.table(suppliers.records(vendors if has_new("suppliers") else ()), batch.SUPPLIERS),
        "offers": batch.table(offered, batch.OFFERS),
        "private_attributes": goods.private,
    }
    return Contents(rows, log, counted)


def _customers(parts: Sequence[Part], known: customers.Known) -> tuple[str | None, Log]:
    """The rows of the customer files, each with an id."""
    given = (replace(p, relation=customers.identified(p.staging, p.relation, known, by_name=False)) for p in parts)
    fault = "the row has no customer id, name or email"
    found = [part.rejecting("customer_id IS NULL", "", "NULL", fault) for part in given]
    relation = parts[0].staging.stacked([part.relation for part in found]) if parts else None
    return relation, sum((part.log for part in found), Log())


def _accounted(log: Log, parts: Sequence[Part], subject: str, result: int, rest: str) -> Facts:
    """Lists how the files' rows become `result` rows. `rest` labels the difference that the log does not explain."""
    rows = sum(part.rows_in_files for part in parts)
    changes = log.changes_to({name for part in parts for name in part.names})
    changes[rest] += result - rows - changes.total()
    steps = [(reason, formats.signed(change)) for reason, change in changes.items() if change]
    return ((f"Rows in the {subject} files", formats.number(rows)), *steps) if steps else ()


def _without_working_columns(staging: Staging, relation: str) -> str:
    kept = [name for name in staging.types(relation) if name in batch.LINES or name.startswith(batch.EXTRA)]
    return staging.view(f"SELECT {', '.join(map(quote, kept))} FROM {relation}")
