"""Gathers products and their stock counts from their files, joined to the list of suppliers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from enclave.base.formats import counted, shown
from enclave.base.spelling import plain
from enclave.importing import names
from enclave.importing.columns.fields import GROUPS, PRODUCT_FIELDS
from enclave.importing.log import BadRow, Log, note
from enclave.importing.products import counts, items, listings
from enclave.importing.products.items import ImportedItem
from enclave.importing.products.variants import Cells
from enclave.importing.rows.parts import Part
from enclave.ingest.identities.products import SOURCE_ID, ProductIndex

_PLACES_OFFERED = 3


@dataclass(frozen=True)
class ImportedCatalogue:
    products: Collection[Cells]
    listings: Collection[Cells]
    counts: Collection[Cells]
    # The attributes that are not known to describe goods.
    private: frozenset[str]
    log: Log


def of(
    files: Sequence[Part], index: ProductIndex, suppliers: Mapping[str, Cells], seen: Collection[str], counted_on: date
) -> ImportedCatalogue:
    """Also adds the products to the `index`. A file that the store has `seen` before only fills gaps."""
    products: dict[str, Cells] = {}
    listed: dict[tuple[str, str], Cells] = {}
    stock, private, log = [], set(), Log()
    # The fullest description comes first, so that stock counts and price files find their products.
    for part in sorted(files, key=lambda part: [not part.layout.has(field) for field in ("sku", "product", "price")]):
        fills_only, (named, item_log) = part.name in seen, named_items(part, suppliers)
        found = list(_identified(named, index))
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
            index.add(products[product_id])
    unknown = frozenset(name for name in private if not names.matches("attribute.describes_goods", name))
    return ImportedCatalogue(products.values(), listed.values(), counts.newest(stock), unknown, log)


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


def _products_of(part: Part, found: Sequence[tuple[str, ImportedItem]]) -> tuple[dict[str, Cells], Log]:
    """One record for each product. Of several rows about a product, the first with the newest count is used."""
    layout, splits_stock = part.layout, part.layout.splits_stock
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
        differs = (product, item.cells.get("stock")) != (first, cells.get("stock"))
        if layout.has("location") and "on_order" in product:
            first["on_order"] = first.get("on_order", 0) + product["on_order"]
        elif not layout.has("location") and (splits_stock or differs):
            repeated.append(product.get("name", product_id))
    if not repeated:
        return products, Log()
    rows, example = counted(len(repeated), "row"), f"such as {shown(repeated[0])}"
    if splits_stock:
        return products, note(f"{part.name}: {rows} added to a product's stock as another lot or shelf, {example}.")
    text = f"{rows} left out for repeating a product, {example}."
    ids = layout.indexes(*PRODUCT_FIELDS)
    places = [at for at in layout.free if layout.has("stock") and layout.sample.varies(at, ids)]
    answers = (
        layout.answer(f"{layout.shown(at)} is where the stock is", "location", at) for at in places[:_PLACES_OFFERED]
    )
    return products, note(f"{part.name}: {text}", *answers)


def _product(item: ImportedItem, product_id: str) -> Cells:
    cells, attributes = item.cells, dict(item.attributes)
    if cells.get("product_id", product_id) != product_id:
        attributes[SOURCE_ID] = [cells["product_id"]]
    product = {name: cells[name] for name in GROUPS["of_product"] if name in cells}
    product |= {"name": cells["product"]} if "product" in cells else {}
    product |= {"is_goods": False} if cells.get("not_goods") else {}
    return product | {"product_id": product_id, "attributes": attributes}


def _identified(named: Sequence[ImportedItem], index: ProductIndex) -> Iterator[tuple[str, ImportedItem]]:
    own_ids = {item.cells.get("sku") or item.cells.get("product_id") for item in named}
    for item in named:
        cells = item.cells
        own, found = cells.get("sku") or cells.get("product_id"), index.find(cells) or ""
        # 41 is not 0041 if the file lists both, or gives it another name.
        name = index.products.get(found, {}).get("name") or ""
        is_renamed = found.lstrip("0") == own and plain(cells.get("product", name)) != plain(name)
        found = own if own and (found in own_ids or is_renamed) else found
        if not own and found == index.spelling(cells["product"]):
            del cells["product"]  # it is a SKU
        index.add({"product_id": found} | ({"name": cells["product"]} if "product" in cells else {}))
        yield found, item
