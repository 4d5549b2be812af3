"""Gathers the stock counts in product files: one for each product and location."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date

import pyarrow as pa

from enclave.base import clock
from enclave.importing.items import Item
from enclave.importing.layouts import Layout


@dataclass(frozen=True)
class _Count:
    product_id: str
    location: str | None
    stock: float
    counted_on: date
    complete: bool

    @property
    def key(self) -> tuple[str, str]:
        return self.product_id, (self.location or "").casefold()


class Counts:
    def __init__(self, undated: date | None) -> None:
        self._undated = undated or clock.today()
        self._newest: dict[tuple[str, str], _Count] = {}

    def read(self, layout: Layout, items: Sequence[tuple[str, Item]]) -> None:
        """A location's rows in one file add up, as those of its shelves do. Without a location, the first counts."""
        found: dict[tuple[str, str], _Count] = {}
        for count in (count for product_id, item in items for count in self._of(layout, product_id, item)):
            first = found.setdefault(count.key, count)
            if first is not count and layout.has("location"):
                found[count.key] = replace(first, stock=first.stock + count.stock)
        for key, count in found.items():
            if count.counted_on >= self._newest.get(key, count).counted_on:
                self._newest[key] = count

    def table(self) -> pa.Table | None:
        """Beside a product's counts by location, a count without one is their total."""
        by_location = {count.product_id for count in self._newest.values() if count.location}
        rows = [asdict(each) for each in self._newest.values() if each.location or each.product_id not in by_location]
        return pa.Table.from_pylist(rows) if rows else None

    def _of(self, layout: Layout, product_id: str, item: Item) -> Iterator[_Count]:
        cells, complete = item.cells, bool(layout.platform and layout.platform.has_locations)
        for location, stock in cells.get("stock_by_location") or [(cells.get("location"), cells.get("stock"))]:
            if stock is not None:
                name = " ".join((location or "").split()) or None
                yield _Count(product_id, name, stock, cells.get("counted_on", self._undated), complete)
