"""A table model that keeps a few pages of Arrow, and fetches the others as they scroll into sight."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from enclave.base import formats
from enclave.ui.context import Context
from enclave.ui.table.listing import Listing, Sort
from enclave.ui.theme import theme
from enclave.ui.widgets import Tone, tooltip

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]
Index = QModelIndex | QPersistentModelIndex
Kind = Literal["text", "money", "number", "percent", "day", "moment"]

PAGE_ROWS = 200
_PAGES_KEPT = 20
_PAGES_AT_ONCE = 2
_ROOT = QModelIndex()
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_Role = Qt.ItemDataRole
_HEADER_ROLES = frozenset({_Role.DisplayRole, _Role.TextAlignmentRole})
_SHOWN_ROLES = frozenset({_Role.DisplayRole, _Role.ToolTipRole, _Role.ForegroundRole})


@dataclass(frozen=True)
class TableColumn:
    name: str
    title: str
    kind: Kind = "text"
    # None takes the room that the others leave.
    width: int | None = None
    tone: Callable[[Row], Tone | None] | None = None

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        return _RIGHT if self.kind in ("money", "number", "percent") else _LEFT

    def cell(self, row: Row, currency: str | None) -> str:
        return self.text(row[self.name], currency)

    def text(self, value: Any, currency: str | None) -> str:
        if value is None:
            return formats.MISSING
        if self.kind == "money":
            return formats.money(value, currency)
        if self.kind == "percent":
            return f"{value:z,.1%}"  # always one decimal, so that the column lines up
        return " ".join(str(value).split()) if self.kind == "text" else str(getattr(formats, self.kind)(value))


class PagedModel(QAbstractTableModel):
    def __init__(self, context: Context, columns: Sequence[TableColumn], parent: QObject) -> None:
        super().__init__(parent)
        self.columns = columns
        self._context = context
        self._source: tuple[Listing, Sort] | None = None
        self._count = 0
        self._pages: OrderedDict[int, list[Row]] = OrderedDict()
        self._fetching: dict[int, Future[pa.Table]] = {}

    def replace(self, listing: Listing, sort: Sort, count: int, pages: dict[int, pa.Table]) -> None:
        self.beginResetModel()
        for fetching in self._fetching.values():
            fetching.cancel()
        self._source, self._count, self._fetching = (listing, sort), count, {}
        self._pages = OrderedDict((number, page.to_pylist()) for number, page in pages.items())
        self.endResetModel()

    def row(self, position: int) -> Row | None:
        """None while its page is being fetched."""
        number, offset = divmod(position, PAGE_ROWS)
        if number not in self._pages:
            self._fetch(number)
            return None
        self._pages.move_to_end(number)
        page = self._pages[number]
        return page[offset] if offset < len(page) else None

    def positions(self, key: str, wanted: set[object]) -> list[int]:
        """The positions of the rows with these keys, within the pages that are in memory."""
        pages = self._pages.items()
        return [n * PAGE_ROWS + i for n, page in pages for i, row in enumerate(page) if row[key] in wanted]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role not in _HEADER_ROLES or orientation == Qt.Orientation.Vertical:
            return None
        return self.columns[section].title if role == _Role.DisplayRole else self.columns[section].alignment

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if role == _Role.TextAlignmentRole:
            return self.columns[index.column()].alignment
        if role not in _SHOWN_ROLES or (row := self.row(index.row())) is None:
            return None
        column = self.columns[index.column()]
        if role == _Role.ForegroundRole:
            tone = "muted" if row[column.name] is None else column.tone and column.tone(row)
            return QColor(getattr(theme().tokens, tone)) if tone else None
        text = column.cell(row, self._context.profile.currency)
        return text if role == _Role.DisplayRole else tooltip(text[:1000])

    def _fetch(self, number: int) -> None:
        if self._source is None or number in self._fetching:
            return
        listing, sort = self._source
        if len(self._fetching) >= _PAGES_AT_ONCE:  # the oldest has scrolled out of sight
            self._fetching.pop(next(iter(self._fetching))).cancel()

        def keep(page: pa.Table) -> None:
            if self._fetching.get(number) is not fetching:
                return
            del self._fetching[number]
            self._pages[number] = page.to_pylist()
            if len(self._pages) > _PAGES_KEPT:
                self._pages.popitem(last=False)
            last = min((number + 1) * PAGE_ROWS, self._count) - 1
            self.dataChanged.emit(self.index(number * PAGE_ROWS, 0), self.index(last, len(self.columns) - 1))

        self._fetching[number] = fetching = self._context.read(
            self, lambda db: listing.page(db, sort, number * PAGE_ROWS, PAGE_ROWS), keep
        )
