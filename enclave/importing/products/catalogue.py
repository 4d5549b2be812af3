"""Gathers products and their stock counts from their files, joined to the list of suppliers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import pyarrow as pa

from enclave.base.formats import counted, shown
from enclave.importing import names
from enclave.importing.columns.fields import GROUPS, PRODUCT_FIELDS
from enclave.importing.log import BadRow, Log, note
from enclave.importing.products import counts, items, listings
from enclave.importing.products.items import ImportedItem
from enclave.importing.products.variants import Cells
from enclave.importing.rows.parts import Part
from enclave.ingest import batch, identities
from enclave.ingest.staging import Staging
from enclave.store import Reader

# The attribute that holds a file's own id for a product that is stored under its SKU. Order files refer to it.
SOURCE_ID = "source_id"

_OTHER_ID = f"coalesce({', '.join(f'attributes[{name!r}][1]' for name in names.listed('attribute.other_ids'))})"
_KNOWN = ("product_id", "name", "category", "supplier", "price", "unit_cost")


@dataclass(frozen=True)
class ImportedCatalogue:
    products: Collection[Cells]
    listings: Collection[Cells]
    counts: pa.Table | None
    # The attributes that are not known to describe goods.
    private: frozenset[str]
    log: Log


def known_products(db: Reader) -> pa.Table:
    """What the store already has, for files that refer to it."""
    return db.arrow(f"""
        SELECT product_id, name, category, supplier, {_OTHER_ID} AS {SOURCE_ID},
               price::DOUBLE AS price, unit_cost::DOUBLE AS unit_cost
        FROM product_records WHERE listed OR unit_cost IS NOT NULL OR product_id <> {identities.product_id_sql("name")}
    """)


def with_known(staging: Staging, products: str, known: pa.Table) -> str:
    """A table of every product that an order line may refer to."""
    merged = [f"coalesce(new.{name}, old.{name}) AS {name}" for name in _KNOWN]
    return staging.table(f"""
        SELECT {", ".join(merged)}, coalesce({_OTHER_ID}, old.{SOURCE_ID}) AS {SOURCE_ID}
        FROM {products} new FULL JOIN {staging.table_of(known)} old ON new.product_id = old.product_id
    """)


def known_names(db: Reader, staging: Staging, every: str) -> str:
    """A view of every `name` that a line may call a product by, also of products that only earlier lines named."""
    stored = staging.table_of(db.arrow("SELECT name FROM product_records"))
    return staging.view(f"FROM {stored} UNION ALL SELECT unnest([name, product_id]) FROM {every}")


def of(
    files: Sequence[Part], known: pa.Table, suppliers: Mapping[str, Cells], seen: Collection[str], counted_on: date
) -> ImportedCatalogue:
    """A file that the store has `seen` before only fills gaps, and replaces nothing."""
    ids = _Ids(known.to_pylist() if files else [])
    products: dict[str, Cells] = {}
    listed: dict[tuple[str, str], Cells] = {}
    stock, private, log = [], set(), Log()
    # The fullest description comes first, so that stock counts and price files find their products.
    for part in sorted(files, key=lambda part: [not part.layout.has(field) for field in ("sku", "product", "price")]):
        fills_only, (named, item_log) = part.name in seen, named_items(part, suppliers)
        found = [(ids.of(item.cells), item) for item in named]
        stock += [] if fills_only else counts.of_file(part.layout, found, counted_on)
        listed |= {} if fills_only else listings.of_file(part, found)
        private |= {name for item in named for name in item.attributes.keys() - item.options}
        of_file, repeats = _products_of(part, found)
        log += item_log + repeats
        for product_id, product in of_file.items():
            earlier = products.get(product_id, {"attributes": {}, "fills_only": fills_only})
            if earlier["fills_only"] == fills_only:
                products[product_id] = earlier | product | {"attributes": earlier["attributes"] | product["attributes"]}
            elif not fills_only:
                products[product_id] = product | {"fills_only": False}
    unknown = frozenset(name for name in private if not names.matches("attribute.describes_goods", name))
    return ImportedCatalogue(products.values(), listed.values(), counts.newest(stock), unknown, log)


def lacks_prices(goods: ImportedCatalogue, db: Reader, staging: Staging, sold: str | None) -> bool:
    """Whether a product without a price is neither in the shop nor on the `sold` lines."""
    left = {each["product_id"] for each in goods.products if "price" not in each}
    if left and sold:
        left -= set(staging.values(f"SELECT DISTINCT product_id FROM {sold}"))
    return bool(left and left - set(db.values("SELECT product_id FROM products")))


def about_unlisted(staging: Staging, sold: str, every: str) -> Log:
    """Says so if there is a catalogue, and not one of the `sold` lines is about a product in it."""
    listed = f"(FROM {every} WHERE price IS NOT NULL)"
    if not staging.has_rows(listed) or staging.has_rows(f"{sold} SEMI JOIN {listed} USING (product_id)"):
        return Log()
    return note("None of these sales is of a product in the catalogue. If they should be, the ids or names differ.")


def named_items(part: Part, suppliers: Mapping[str, Cells]) -> tuple[list[ImportedItem], Log]:
    every, log = items.read(part)
    for cells in (item.cells for item in every):
        if supplier := cells.get("supplier_id") or cells.get("supplier"):
            listed = suppliers.get(supplier, {"supplier": cells.get("supplier", supplier)})
            cells |= listed | cells | {"supplier": listed["supplier"]}
        if "category_id" in cells:
            cells.setdefault("category", cells["category_id"])
    named = [item for item in every if item.cells.keys() & PRODUCT_FIELDS]
    nameless = {item.cells["position"] for item in every if not item.cells.keys() & PRODUCT_FIELDS}
    places = part.loaded.places(nameless).values()
    return named, log + Log(bad_rows=tuple(BadRow(*at, "", "", "the row has no product name or SKU") for at in places))


def as_table(staging: Staging, records: Iterable[Cells], schema: batch.Schema) -> str:
    rows = [record | {"attributes": list(record["attributes"].items()) or None} for record in records]
    return staging.table_of(batch.table(rows, schema))


def _products_of(part: Part, found: Sequence[tuple[str, ImportedItem]]) -> tuple[dict[str, Cells], Log]:
    """One record for each product. Of several rows about a product, the first with the newest count is used."""
    layout = part.layout
    products: dict[str, Cells] = {}
    newest: dict[str, Cells] = {}
    repeated = []
    for product_id, item in sorted(found, key=lambda each: each[1].cells.get("counted_on", date.max), reverse=True):
        product = _product(item, product_id)
        if "price" in product:
            product["platform"] = layout.platform.source
        first, cells = products.setdefault(product_id, product), newest.setdefault(product_id, item.cells)
        if first is product or item.cells.get("counted_on") != cells.get("counted_on"):
            continue
        if layout.has("location") and "on_order" in product:
            first["on_order"] = first.get("on_order", 0) + product["on_order"]
        elif not layout.has("location") and (product, item.cells.get("stock")) != (first, cells.get("stock")):
            repeated.append(product.get("name", product_id))
    if not repeated:
        return products, Log()
    text = f"{counted(len(repeated), 'row')} left out for repeating a product, such as {shown(repeated[0])}."
    return products, note(f"{part.name}: {text} If they are stock in several places, say which column is the place.")


def _product(item: ImportedItem, product_id: str) -> Cells:
    cells, attributes = item.cells, dict(item.attributes)
    if cells.get("product_id", product_id) != product_id:
        attributes[SOURCE_ID] = [cells["product_id"]]
    product = {name: cells[name] for name in GROUPS["of_product"] if name in cells}
    product |= {"name": cells["product"]} if "product" in cells else {}
    product |= {"is_goods": False} if cells.get("not_goods") else {}
    return product | {"product_id": product_id, "attributes": attributes}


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
