"""Gathers the stock counts in product files: one for each product and location."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date

import pyarrow as pa

from enclave.importing.columns.layouts import Layout
from enclave.importing.products.items import ImportedItem, is_tracked
from enclave.importing.products.variants import Cells


@dataclass(frozen=True)
class ImportedCount:
    product_id: str
    location: str | None
    # None says that the product's stock is not tracked.
    stock: float | None
    counted_on: date
    # The file covers all of the shop's locations.
    complete: bool
    platform: str | None

    @property
    def key(self) -> tuple[str, str]:
        return self.product_id, (self.location or "").casefold()


def of_file(layout: Layout, items: Sequence[tuple[str, ImportedItem]], undated: date) -> list[ImportedCount]:
    """A product's rows of one day and location add up if they are shelves or lots. Otherwise the first counts."""
    found: dict[object, ImportedCount] = {}
    splits_stock = layout.splits_stock
    for product_id, item in items:
        day, platform = item.cells.get("counted_on", undated), layout.platform
        for location, stock in _stock_by_location(item.cells):
            count = ImportedCount(product_id, location, stock, day, platform.has_locations, platform.source)
            first = found.setdefault((count.key, day), count)
            if first is not count and splits_stock and stock:
                found[count.key, day] = replace(first, stock=(first.stock or 0) + stock)
    return list(found.values())


def newest(counts: Iterable[ImportedCount]) -> pa.Table | None:
    """The newest count of each product at each location. A total beside counts by location is dropped."""
    found = {count.key: count for count in sorted(counts, key=lambda count: count.counted_on)}
    by_location = {count.product_id for count in found.values() if count.location}
    rows = [asdict(each) for each in found.values() if each.location or each.product_id not in by_location]
    return pa.Table.from_pylist(rows) if rows else None


def _stock_by_location(cells: Cells) -> list[tuple[str | None, float | None]]:
    if not is_tracked(cells):
        return [(None, None)]
    return [
        (" ".join((location or "").split()) or None, stock - cells.get("committed", 0))
        for location, stock in cells.get("stock_by_location") or [(cells.get("location"), cells.get("stock"))]
        if stock is not None
    ]
