"""Gathers the stock counts in product files, as rows of `batch.COUNTS`: one for each product and location."""

from collections.abc import Iterable, Sequence
from datetime import date

from enclave.importing.columns.layouts import Layout
from enclave.importing.products.items import ImportedItem, is_tracked
from enclave.importing.products.variants import Cells


def of_file(layout: Layout, items: Sequence[tuple[str, ImportedItem]], undated: date) -> list[Cells]:
    """A product's rows of one day and location add up if they are shelves or lots. Otherwise the first counts."""
    found: dict[object, Cells] = {}
    shared = {"complete": layout.platform.has_locations, "platform": layout.platform.source}
    splits_stock = layout.splits_stock
    for product_id, item in items:
        day = item.cells.get("counted_on", undated)
        for location, stock in _stock_by_location(item.cells):
            count = shared | {"product_id": product_id, "location": location, "stock": stock, "counted_on": day}
            first = found.setdefault((_key(count), day), count)
            if first is not count and splits_stock and stock:
                first["stock"] = (first["stock"] or 0) + stock
    return list(found.values())


def newest(counts: Iterable[Cells]) -> list[Cells]:
    """The newest count of each product at each location. A total beside counts by location is dropped."""
    found = {_key(count): count for count in sorted(counts, key=lambda count: count["counted_on"])}
    by_location = {product_id for product_id, location in found if location}
    return [count for (product_id, location), count in found.items() if location or product_id not in by_location]


def _key(count: Cells) -> tuple[str, str]:
    return count["product_id"], (count["location"] or "").casefold()


def _stock_by_location(cells: Cells) -> list[tuple[str | None, float | None]]:
    if not is_tracked(cells):
        return [(None, None)]
    return [
        (" ".join((location or "").split()) or None, stock - cells.get("committed", 0))
        for location, stock in cells.get("stock_by_location") or [(cells.get("location"), cells.get("stock"))]
        if stock is not None
    ]
