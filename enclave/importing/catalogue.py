"""Gathers products and suppliers' offers from their files, joined to the lists of suppliers and categories."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from pathlib import PurePath
from typing import Any

import pyarrow as pa

from enclave.base import formats
from enclave.base.formats import shown
from enclave.importing import items
from enclave.importing.counts import Counts
from enclave.importing.findings import Findings, Part
from enclave.importing.items import Cells, Item
from enclave.importing.kinds import PRICE_LIST
from enclave.importing.problems import BadRow
from enclave.ingest import identities
from enclave.store import Reader

# The attribute that holds a file's own id for a product that is stored under its SKU. Order files refer to it.
SOURCE_ID = "source_id"

_ATTRIBUTES = pa.map_(pa.string(), pa.list_(pa.string()))
_TEXTS = ("product_id", "name", "category", "supplier")
_FIGURES = ("price", "unit_cost", "reorder_level", "on_order", "lead_time_days", "pack_size")
_PRODUCT = pa.schema(
    {name: pa.string() for name in _TEXTS}
    | {name: pa.float64() for name in _FIGURES}
    | {"attributes": _ATTRIBUTES, "fills_only": pa.bool_()}
    | {"platform": pa.string(), "cells": pa.map_(pa.string(), pa.string()), "price_column": pa.string()}
)
_OFFER = pa.schema(
    {name: pa.string() for name in (*_TEXTS, "brand")}
    | {name: pa.float64() for name in ("price", "pack_size", "lead_time_days")}
    | {"attributes": _ATTRIBUTES}
)
_KNOWN = (*_TEXTS, "price", "unit_cost")


def known_products(db: Reader) -> pa.Table:
    """What the store already has, for files that refer to it."""
    return db.arrow(f"""
        SELECT product_id, name, category, supplier, attributes['{SOURCE_ID}'][1] AS {SOURCE_ID},
               price::DOUBLE AS price, unit_cost::DOUBLE AS unit_cost
        FROM product_records WHERE listed OR unit_cost IS NOT NULL OR product_id <> {identities.product_id_sql("name")}
    """)


class Catalogue:
    def __init__(self, findings: Findings, parts: Sequence[Part], known: pa.Table) -> None:
        self._findings, self._staging, self._parts, self._known = findings, findings.staging, parts, known
        self.counts = Counts(findings.choices.counted_on)
        self._suppliers = self._list("suppliers", "supplier_id", "supplier")
        self._categories = self._list("categories", "category_id", "category")

    def products(self, seen_before: Collection[str]) -> str:
        """A table of the products in the files. Those of tables `seen_before` only fill what the store lacks."""
        parts = self._files("products")
        # The fullest description comes first, so that stock counts and price files find their products.
        parts.sort(
            key=lambda part: (not part.layout.has("sku"), not part.layout.has("product"), not part.layout.has("price"))
        )
        ids = _Ids(self._known.to_pylist() if parts else [])
        products: dict[str, Cells] = {}
        for part in parts:
            fills_only = part.name in seen_before
            found = _latest_counts([(ids.of(item.cells), item) for item in self._items(part)])
            if not fills_only:
                self.counts.read(part.layout, found)
            for product_id, product in self._products_of(part, found).items():
                earlier = products.get(product_id, {"attributes": {}, "fills_only": fills_only})
                if earlier["fills_only"] == fills_only:
                    products[product_id] = (
                        earlier | product | {"attributes": earlier["attributes"] | product["attributes"]}
                    )
                elif not fills_only:
                    products[product_id] = product | {"fills_only": False}
        return self._table(products.values(), _PRODUCT)

    def offers(self, seen_before: Collection[str]) -> str:
        offers = []
        for part in self._files("offers"):
            if part.name not in seen_before:
                default = self._findings.choices.supplier or _supplier_in_name(part.name)
                if not part.layout.has("supplier", "supplier_id") and not self._findings.choices.supplier:
                    self._findings.notes.append(
                        f"{part.name} names no supplier, so it is filed under {shown(default)} (see --supplier)."
                    )
                offers += [_offer(item, default) for item in self._items(part)]
        return self._table(offers, _OFFER)

    def suppliers(self) -> pa.Table | None:
        rows = {each["supplier"]: each.get("lead_time_days") for each in self._suppliers.values()}
        return pa.table({"name": list(rows), "lead_time_days": pa.array(rows.values(), pa.float64())}) if rows else None

    def with_known(self, products: str) -> str:
        """A table of every product that an order line may refer to."""
        known = self._staging.table_of(self._known)
        merged = [f"coalesce(new.{name}, old.{name}) AS {name}" for name in _KNOWN]
        return self._staging.table(f"""
            SELECT {", ".join(merged)}, coalesce(new.attributes['{SOURCE_ID}'][1], old.{SOURCE_ID}) AS {SOURCE_ID}
            FROM {products} new FULL JOIN {known} old ON new.product_id = old.product_id
        """)

    def _files(self, kind: str) -> list[Part]:
        return [file for part in self._parts if part.layout.kind == kind for file in part.each_file(self._staging)]

    def _products_of(self, part: Part, found: Sequence[tuple[str, Item]]) -> dict[str, Cells]:
        products: dict[str, Cells] = {}
        repeated = []
        listings = items.identities(self._findings, part)
        stocks: dict[str, float | None] = {}
        for product_id, item in found:
            product = _product(item, product_id)
            if part.layout.platform and listings:
                product["platform"], product["price_column"] = part.layout.platform.name, part.layout.title("price")
                product["cells"] = list(listings[item.position].items())
            first = products.setdefault(product["product_id"], product)
            stock = stocks.setdefault(product_id, item.cells.get("stock"))
            if first is product:
                continue
            if part.layout.has("location"):
                if "on_order" in product:
                    first["on_order"] = first.get("on_order", 0) + product["on_order"]
            elif (product, item.cells.get("stock")) != (first, stock):
                repeated.append(product["product_id"])
        if repeated:
            self._findings.notes.append(
                f"{part.name}: {formats.counted(len(repeated), 'row')} left out for repeating a product, such as "
                f"{shown(repeated[0])}. If they are stock in several places, map the place with --map COLUMN=location."
            )
        return products

    def _items(self, part: Part) -> Iterator[Item]:
        nameless = []
        for item in items.read(self._findings, part):
            cells = item.cells
            for field, listed in (("supplier", self._suppliers), ("category", self._categories)):
                reference = cells.get(f"{field}_id") or cells.get(field)
                if reference:
                    item.cells = cells = {field: reference} | listed.get(reference, {}) | cells
                    cells[field] = listed.get(reference, cells)[field]
            if cells.keys() & {"sku", "product_id", "product"}:
                yield item
            else:
                nameless.append(item.position)
        for place in part.loaded.places(nameless).values():
            self._findings.bad_rows.append(BadRow(*place, "", "", "the row has no product name or SKU"))

    def _list(self, kind: str, id_field: str, name_field: str) -> dict[str, Cells]:
        """Each supplier or category by its id and by its name."""
        found: dict[str, Cells] = {}
        for part in self._parts:
            if part.layout.kind == kind:
                for row in self._staging.arrow(f"FROM {part.relation} WHERE {name_field} IS NOT NULL").to_pylist():
                    facts = {name: row[name] for name in (name_field, "lead_time_days") if row.get(name) is not None}
                    found |= {row[name_field]: facts, row.get(id_field) or row[name_field]: facts}
        return found

    def _table(self, records: Collection[Cells], schema: pa.Schema) -> str:
        rows = [record | {"attributes": list(record["attributes"].items()) or None} for record in records]
        return self._staging.table_of(pa.Table.from_pylist(rows, schema))


class _Ids:
    """Finds the product that a row is about: by SKU, by the file's own id, or by its name."""

    def __init__(self, known: Sequence[Mapping[str, Any]]) -> None:
        self._by_source = {row[SOURCE_ID]: row["product_id"] for row in known if row[SOURCE_ID]}
        self._every = {row["product_id"] for row in known}
        self._by_name: dict[str, set[str]] = {}
        for row in known:
            self._by_name.setdefault(row["name"].lower(), set()).add(row["product_id"])

    def of(self, cells: Cells) -> str:
        source, name = cells.get("product_id"), cells.get("product", "")
        if name in self._every and not cells.keys() & {"sku", "product_id"}:
            return str(cells.pop("product"))  # a count sheet's "Item" is a name in one shop, and a SKU in the next
        namesakes = self._by_name.setdefault(name.lower(), set())
        given = cells.get("sku") or self._by_source.get(source, source)
        found: str = given or (min(namesakes) if len(namesakes) == 1 else identities.product_id(name))
        if source:
            self._by_source[source] = found
        namesakes.add(found)
        self._every.add(found)
        return found


def _latest_counts(found: Sequence[tuple[str, Item]]) -> list[tuple[str, Item]]:
    """Without the counts that a later one of the same product, in the same place, has overtaken."""
    latest: dict[tuple[str, str | None], date] = {}
    for product_id, item in found:
        if item.cells.keys() >= {"stock", "counted_on"}:
            place = product_id, item.cells.get("location")
            latest[place] = max(latest.get(place, date.min), item.cells["counted_on"])
    return [
        (product_id, item)
        for product_id, item in found
        if item.cells.get("counted_on", date.max) >= latest.get((product_id, item.cells.get("location")), date.min)
    ]


def _product(item: Item, product_id: str) -> Cells:
    cells, attributes = item.cells, dict(item.attributes)
    if cells.get("product_id", product_id) != product_id:
        attributes[SOURCE_ID] = [cells["product_id"]]
    if "brand" in cells:
        attributes["brand"] = [cells["brand"]]
    product = {name: cells[name] for name in ("category", "supplier", *_FIGURES) if name in cells}
    if "product" in cells:
        product["name"] = cells["product"]
    return product | {"product_id": product_id, "attributes": attributes}


def _offer(item: Item, supplier: str) -> Cells:
    cells, attributes = item.cells, dict(item.attributes)
    product_id = cells.get("sku") or cells.get("product_id") or identities.product_id(cells["product"])
    if cells.get("product_id", product_id) != product_id:
        attributes[SOURCE_ID] = [cells["product_id"]]
    # Of a trade price and a retail price, the shop pays the first.
    if "unit_cost" in cells and "price" in cells:
        attributes["retail_price"] = [f"{cells['price']:.2f}"]
    own = {"product_id": product_id, "name": cells.get("product", product_id), "attributes": attributes}
    return {"supplier": supplier} | cells | own | {"price": cells.get("unit_cost", cells.get("price"))}


def _supplier_in_name(table: str) -> str:
    """ "aurora-supply_price_list_2025.csv" is from Aurora Supply."""
    stem = re.sub(r"[\W_]+", " ", PurePath(table.split(" [")[0]).stem)
    rest = re.sub(rf"(?i)\b({PRICE_LIST}|prices|\d+)\b", "", stem).split()
    return " ".join(word if word[0].isupper() else word.capitalize() for word in rest) or "Supplier"
