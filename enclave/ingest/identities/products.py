"""Finds the product that a file's row or a platform's line is about: by SKU, by another id, or by name."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from enclave.base.spelling import plain
from enclave.ingest import identities
from enclave.store import Reader

# The attribute that holds a file's own id for a product that is stored under its SKU. Order files refer to it.
SOURCE_ID = "source_id"
# A line may name a product by the first of these attributes that it has.
_OTHER_IDS = (
    *(SOURCE_ID, "barcode", "variant_barcode", "ean", "ean13", "gtin", "upc", "isbn", "codigo_de_barras"),
    *("code_barres", "code_barre", "codice_a_barre", "strichcode", "streepjescode", "code", "codigo", "codice"),
    *("reference", "ref"),
)


class ProductIndex:
    """The store's products, and those that a batch has added so far. A field that is not known is None or missing."""

    def __init__(self, db: Reader) -> None:
        self.products: dict[str, dict[str, Any]] = {}
        self._ids: dict[tuple[str, str | None], set[str]] = defaultdict(set)
        self._spellings: dict[str, str] = {}
        self._known_names: set[str] = set()
        # Indexing names is slow, and rows with a SKU never need it, so they wait here.
        self._unindexed: list[Mapping[str, Any]] = []
        stored = db.arrow(f"""
            SELECT product_id, name, category, supplier, price::DOUBLE AS price, unit_cost::DOUBLE AS unit_cost,
                   coalesce({", ".join(f"attributes[{name!r}][1]" for name in _OTHER_IDS)}) AS other_id,
                   NOT listed AND unit_cost IS NULL AND product_id = {identities.product_id_sql("name")} AS is_bare_name
            FROM product_records ORDER BY name
        """)
        for product in stored.to_pylist():
            self.add(product)

    def add(self, product: dict[str, Any]) -> None:
        key, attributes = product["product_id"], product.get("attributes")
        self.products[key] = self.products[key] | product if key in self.products else product
        self._unindexed.append(product)
        others = [attributes[name][0] for name in _OTHER_IDS if name in attributes] if attributes else []
        if other := others[0] if others else product.get("other_id"):
            self._ids["other", other].add(key)
        if key.startswith("0"):
            self._ids["digits", key.lstrip("0")].add(key)

    @property
    def priced(self) -> set[str]:
        return {key for key, product in self.products.items() if product.get("price") is not None}

    def find(self, row: Mapping[str, Any]) -> str | None:
        """The id for the row's `sku`, `product_id` or `product`."""
        given = row.get("product_id")
        if own := row.get("sku") or self._sole("other", given) or given:
            # A spreadsheet drops an id's leading zeros, so 41 also finds 0041.
            return own if own in self.products else self._sole("digits", own) or own
        return self.named(row["product"]) if row.get("product") else None

    def named(self, typed: str) -> str:
        """The id of the one product with this name, or else one that is made from the name."""
        name = self.spelling(typed)
        found = self._sole("name", name) or self._sole("plain", plain(name))
        # An "Item" is a name in one shop, and a SKU in the next.
        return found or (name if name in self.products else identities.product_id(name))

    def spelling(self, name: str) -> str:
        """The first spelling that was met of names that differ only in capitals or spacing.

        A known name is never changed, since its product's id may be made from it.
        """
        self._index_names()
        return name if name in self._known_names else self._spellings.setdefault(plain(name), name)

    def _index_names(self) -> None:
        for product in self._unindexed:
            key, name = product["product_id"], product.get("name") or product["product_id"]
            self._known_names |= {name, key}
            self._spellings.setdefault(plain(name), name)
            self._spellings.setdefault(plain(key), key)
            # A product that only lines have named must give way to a listed one of that name.
            if not product.get("is_bare_name"):
                self._ids["name", name].add(key)
                self._ids["plain", plain(name)].add(key)
        self._unindexed.clear()

    def _sole(self, way: str, text: str | None) -> str | None:
        found = self._ids.get((way, text), ())
        return min(found) if len(found) == 1 else None
