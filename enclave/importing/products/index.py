"""Finds the product that a row of any file is about: by its SKU, by another id such as a barcode, or by its name."""

from collections import defaultdict

from enclave.base.spelling import plain
from enclave.importing import names
from enclave.importing.products.variants import Cells
from enclave.ingest import identities
from enclave.store import Reader

# The attribute that holds a file's own id for a product that is stored under its SKU. Order files refer to it.
SOURCE_ID = "source_id"
_OTHER_IDS = names.listed("attribute.other_ids")


class ProductIndex:
    """The store's products, and those that an import has added so far."""

    def __init__(self, db: Reader) -> None:
        self.products: dict[str, Cells] = {}
        self._ids: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        self._spellings: dict[str, str] = {}
        self._known_names: set[str] = set()
        stored = db.arrow(f"""
            SELECT product_id, name, category, supplier, price::DOUBLE AS price, unit_cost::DOUBLE AS unit_cost,
                   coalesce({", ".join(f"attributes[{name!r}][1]" for name in _OTHER_IDS)}) AS other_id,
                   NOT listed AND unit_cost IS NULL AND product_id = {identities.product_id_sql("name")} AS is_bare_name
            FROM product_records ORDER BY name
        """)
        for product in stored.to_pylist():
            self.add({field: value for field, value in product.items() if value is not None})

    def add(self, product: Cells) -> None:
        product_id, attributes = product["product_id"], product.get("attributes", {})
        name: str = product.get("name") or product_id
        self.products[product_id] = self.products.get(product_id, {}) | product
        for text in (name, product_id):
            self._known_names.add(text)
            self._spellings.setdefault(plain(text), text)
        # A product that only lines have named must give way to a listed one of that name.
        keys = [] if product.get("is_bare_name") else [("name", name), ("plain", plain(name))]
        other_id = next((attributes[each][0] for each in _OTHER_IDS if each in attributes), product.get("other_id"))
        for key in [*keys, ("digits", product_id.lstrip("0")), *([("other", other_id)] if other_id else ())]:
            self._ids[key].add(product_id)

    @property
    def priced(self) -> set[str]:
        return {product_id for product_id, product in self.products.items() if "price" in product}

    def spelling(self, name: str) -> str:
        """The first spelling that was met of names that differ only in capitals or spacing.

        A known name is never changed, since its product's id may be made from it.
        """
        return name if name in self._known_names else self._spellings.setdefault(plain(name), name)

    def find(self, row: Cells) -> str | None:
        """The id for the row's `sku`, `product_id` and `product`. One is made up for a name that is not known."""
        given = row.get("product_id")
        if own := row.get("sku") or self._sole("other", given) or given:
            # A spreadsheet drops an id's leading zeros, so 41 also finds 0041.
            return own if own in self.products else self._sole("digits", own) or own
        if not (name := row.get("product") and self.spelling(row["product"])):
            return None
        # An "Item" is a name in one shop, and a SKU in the next.
        found = self._sole("name", name) or self._sole("plain", plain(name))
        return found or (name if name in self.products else identities.product_id(name))

    def _sole(self, way: str, text: str | None) -> str | None:
        found = self._ids.get((way, text), ())
        return min(found) if len(found) == 1 else None
