"""How a platform knows each product in its own export, and what it charges, so that changes can go back to it."""

import contextlib
from collections.abc import Sequence

from enclave.importing import names
from enclave.importing.products.items import ImportedItem, is_tracked
from enclave.importing.products.variants import Cells
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.rows.parts import Part


def of_file(part: Part, found: Sequence[tuple[str, ImportedItem]]) -> dict[tuple[str, str], Cells]:
    """By platform and product. `found` has each item with its product's id."""
    layout, platform = part.layout, part.layout.platform
    if not (platform.source and platform.identity and layout.has("price")):
        return {}
    identities = _identities(part, platform.identity)
    listings: dict[tuple[str, str], Cells] = {}
    for product_id, item in reversed(found):
        cells, identity = item.cells, dict(identities[item.cells["position"]])
        # The export of a shop with several locations leaves the stock out.
        is_counted = "stock" in cells if layout.has("stock") else platform.has_locations
        listings[platform.source, product_id] = {
            "product_id": product_id,
            "platform": platform.source,
            "sale_price": _take_sale_price(identity),
            "cells": identity,
            "price_column": layout.title("price"),
            "price": cells.get("price"),
            "position": cells["position"],
            "takes_stock": platform.takes_stock and is_counted and is_tracked(cells),
        }
    return listings


def _identities(part: Part, wanted: str) -> dict[int, dict[str, str]]:
    """By position, under the file's own headers. What only a product's first row says is repeated for its variants."""
    layout, keys = part.layout, names.keys(wanted)
    columns = {name: f"c{index}" for index, name in enumerate(layout.table.header) if names.key(name) in keys}
    found: dict[int, dict[str, str]] = {}
    firsts: dict[str, dict[str, str]] = {}
    sql = f"SELECT {', '.join(['position', *columns.values()])} FROM {part.loaded.relation} ORDER BY position"
    for position, *values in part.staging.rows(sql):
        cells = {name: (value or "").lstrip(STORED_NUMBER) for name, value in zip(columns, values, strict=True)}
        if handle := cells.get(layout.title("handle")):
            first = firsts.setdefault(handle, cells)
            cells |= {name: first[name] for name in cells if names.key(name).endswith(("title", "name", "linkedto"))}
        found[position] = cells
    return found


def _take_sale_price(identity: dict[str, str]) -> float | None:
    for name in [name for name in identity if names.key(name) == "saleprice"]:
        with contextlib.suppress(ValueError):
            return float(identity.pop(name).replace(",", "."))
    return None
