"""The rows of the Orders view, each with its customer's name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from enclave.customers.names import SHOWN_NAME, shown_names
from enclave.orders import Selection
from enclave.store import Reader, masks
from enclave.ui.table import Listing, Sort

if TYPE_CHECKING:
    import pyarrow as pa

# The column with the customer's name. No imported column can have this name, so the two cannot clash.
CUSTOMER = "_customer"


@dataclass(frozen=True)
class _Lines(Listing):
    """Looks up customers' names for one page at a time. Joining all lines is slow, and done only to sort by name."""

    selection: Selection = field(kw_only=True)

    def prepared(self, db: Reader) -> Listing:
        return _lines_where(*self.selection.narrowed(db), self.selection)

    def page(self, db: Reader, sort: Sort, start: int, size: int) -> pa.Table:
        import pyarrow as pa  # slow to load

        if sort.column == CUSTOMER:
            return self._named().page(db, sort, start, size)
        lines = super().page(db, sort, start, size)
        ids = lines["customer_id"].to_pylist()
        names = shown_names(db, set(filter(None, ids)))
        return lines.append_column(CUSTOMER, pa.array([each and names[each] for each in ids], pa.string()))

    def stream(self, db: Reader, sort: Sort, names: list[str]) -> Iterator[tuple[Any, ...]]:
        return self._named().stream(db, sort, names) if sort.column == CUSTOMER else super().stream(db, sort, names)

    def _named(self) -> Listing:
        query = f"""SELECT lines.*, {SHOWN_NAME} AS {CUSTOMER}
                    FROM ({self.sql}) lines LEFT JOIN customers USING (customer_id)"""
        return Listing(query, self.key, self.parameters)


def listing(selection: Selection) -> Listing:
    return _lines_where(*selection.condition(), selection)


def _lines_where(condition: str, parameters: Mapping[str, object], selection: Selection) -> Listing:
    query = f'SELECT orders.rowid AS "#", * EXCLUDE ({masks.COLUMN}) FROM orders WHERE {condition}'
    return _Lines(query, "#", parameters, selection=selection)
