"""Makes one row for each sellable variant. Each platform lists a product's variants in its own way."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from enclave.importing import names
from enclave.ingest.batch import EXTRA

Cells = dict[str, Any]

NO_VARIANT = ("Default Title", "Regular", "Default")
_VALUE = names.listed("attribute.option_value")
# Beside an id, these columns may be how a variant names its parent.
_CODES = [EXTRA + name for name in ("code", "codigo", "codice")]
# What a variant takes from another row if its own is empty: these from its first variant's, and more from a parent's.
_DESCRIBING = ("product", "category", "supplier", "brand")
INHERITED = (*_DESCRIBING, "reorder_level", "price", "unit_cost")


def options(row: Cells) -> list[tuple[str, str]]:
    """Pairs of columns such as "Option1 Name" and "Option1 Value"."""
    found = []
    for column in filter(_names_option, row):
        stems = (re.sub(names.entry("attribute.name_in_option"), word, column) for word in _VALUE)
        values = (row.get(stem + ending) for stem in stems for ending in ("", "s", "_s"))
        if (value := next(filter(None, values), None)) and value not in NO_VARIANT:
            found.append((row[column], re.sub(names.entry("cell.colour_code"), "", value)))
    return found


def by_handle(rows: list[Cells]) -> Iterator[Cells]:
    """Shopify and Loyverse: a product's first row describes it, and further rows are variants or only carry images."""
    firsts: dict[str, Cells] = {}
    for row in rows:
        first = firsts.setdefault(row.get("handle", ""), row)
        if row is first or row.keys() & {"sku", "price", "stock", f"{EXTRA}option1_value"}:
            shared = {name: value for name, value in first.items() if name in _DESCRIBING or _describes_product(name)}
            marks = {mark: first[mark] for mark in ("archived", "not_goods") if mark in first}
            variant = {"product": row.get("handle")} | shared | row | marks
            yield variant | {"variant": " / ".join(value for _, value in options(variant))}


def by_parent(rows: list[Cells]) -> Iterator[Cells]:
    """WooCommerce: a variation names its parent, which is not itself for sale unless it holds the stock."""
    by_reference = {f"id:{row['product_id']}": row for row in rows if "product_id" in row}
    by_reference |= {row[name]: row for name in (*_CODES, "product_id", "sku") for row in rows if name in row}
    return _inheriting(rows, [by_reference.get(row.get("parent", "")) for row in rows])


def by_type(rows: list[Cells]) -> Iterator[Cells]:
    """Where variants do not name their parent, its type may still tell it."""
    return (row for row in rows if not names.matches("cell.parent", row.get(f"{EXTRA}type") or row.get("category", "")))


def by_position(rows: list[Cells], first_is_variant: bool) -> Iterator[Cells]:
    """Wix and Squarespace: the rows without a name are variants of the product above them."""
    above: Iterator[Cells] = accumulate(rows, lambda named, row: row if "product" in row else named)
    pairs = zip(rows, above, strict=True)
    parents = [named if (options(row) if first_is_variant else named is not row) else None for row, named in pairs]
    return _inheriting(rows, parents)


def _inheriting(rows: list[Cells], parents: list[Cells | None]) -> Iterator[Cells]:
    with_variants = {id(parent) for parent in parents}
    # Where each variant has its own stock, the parent's is their sum, or left over from before it had any.
    with_uncounted = {id(parent) for row, parent in zip(rows, parents, strict=True) if "stock" not in row}
    for row, parent in zip(rows, parents, strict=True):
        if parent:
            yield _variant_of(parent, row)
        elif id(row) not in with_variants or (row.get("stock") and id(row) in with_uncounted):
            yield row


def _variant_of(parent: Cells, row: Cells) -> Cells:
    variant = {name: value for name, value in parent.items() if name in INHERITED or name.startswith(EXTRA)} | row
    if "surcharge" in row and "price" in variant:
        variant["price"] += row["surcharge"]
    chosen = options({name: parent[name] for name in filter(_names_option, parent)} | row)
    named_alike = row.get("product") in (None, parent.get("product"))
    label = (" / ".join(value for _, value in chosen) or row.get("variant")) if named_alike else None
    return variant | {"variant": label, "parent": parent.get("product")}


def by_listed_skus(rows: list[Cells]) -> Iterator[Cells]:
    """Etsy: one cell lists the SKUs of all variants. The stock is theirs together, so none of them gets it."""
    for row in rows:
        skus = list(dict.fromkeys(filter(None, map(str.strip, row.get("skus", "").split(",")))))
        if len(skus) < 2:
            yield row | ({"sku": skus[0]} if skus else {})
            continue
        chosen = options(row)
        values = chosen[0][1].split(",") if len(chosen) == 1 else []
        for sku, variant in zip(skus, values if len(values) == len(skus) else skus, strict=True):
            yield row | {"sku": sku, "variant": variant.strip(), "stock": None, "shares_stock": True}


def _names_option(column: str) -> bool:
    return names.matches("attribute.option_name", column.removeprefix(EXTRA))


def _describes_product(column: str) -> bool:
    return column.startswith(EXTRA) and not names.matches("attribute.of_variant", column.removeprefix(EXTRA))
