"""A live table over a listing: it sorts, scrolls through every row, and exports."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.base.exporting import write_table
from enclave.store import Reader, Topic
from enclave.ui.context import Context
from enclave.ui.file_dialogs import TABLE_FILES, choose_new_file
from enclave.ui.table.listing import Listing, Sort
from enclave.ui.table.model import PAGE_ROWS, PagedModel, Row, TableColumn
from enclave.ui.table.view import TableView
from enclave.ui.widgets import Placeholder

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class _Loaded:
    listing: Listing
    sort: Sort
    count: int
    pages: dict[int, pa.Table]


class DataTable(QStackedWidget):
    """Reads again after each commit on `topics`, and keeps its place and its selection."""

    loaded = Signal(int)  # the number of rows
    selection_changed = Signal()
    activated = Signal(object)  # the row that was double-clicked, or on which Enter was pressed

    def __init__(
        self,
        context: Context,
        name: str,
        columns: Sequence[TableColumn],
        listing: Listing,
        sort: Sort,
        topics: Iterable[Topic],
        empty: QWidget,
        *,
        multiple: bool = False,
        extras: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self._context, self._name, self._empty = context, name, empty
        self._listing, self._sort = listing, sort
        self._shown: _Loaded | None = None
        self._top_row = 0
        self._status = Placeholder("", "Loading…")
        self.model = PagedModel(context, columns, self)
        self.view = TableView(self.model, lambda: context.profile.currency, extras, multiple=multiple)
        self.view.setAccessibleName(name)
        for page in (self._status, empty, self.view):
            self.addWidget(page)
        self.sort_by(sort)
        self.view.horizontalHeader().sortIndicatorChanged.connect(self._sort_by)
        self.view.verticalScrollBar().valueChanged.connect(self._note_place)
        self.view.selectionModel().selectionChanged.connect(lambda: self.selection_changed.emit())
        self.model.dataChanged.connect(self._notice_arrival)
        self.view.activated.connect(self._activate)
        self._watch = context.watch(self, topics, self._load, self._show, self._show_error)

    @property
    def shown_listing(self) -> Listing | None:
        return self._shown.listing if self._shown else None

    def show_listing(self, listing: Listing, *, keep_place: bool = False) -> None:
        self._listing, self._top_row = listing, self._top_row if keep_place else 0
        self._watch.refresh()

    def sort_by(self, sort: Sort) -> None:
        """As a click on the column's title does."""
        names = [column.name for column in self.model.columns]
        order = Qt.SortOrder.DescendingOrder if sort.descending else Qt.SortOrder.AscendingOrder
        self.view.horizontalHeader().setSortIndicator(names.index(sort.column) if sort.column in names else -1, order)

    def current(self) -> Row | None:
        """The selected row that the cursor is on."""
        index = self.view.currentIndex()
        return self.model.row(index.row()) if self.view.selectionModel().isSelected(index) else None

    def selected_count(self) -> int:
        return sum(map(len, self._selected_spans()))

    def read_selected(self, then: Callable[[list[Row]], object]) -> None:
        """Calls back with every selected row, even those that never scrolled into sight."""
        shown, spans = self._shown, self._selected_spans()
        if shown is None:
            return

        def read(db: Reader) -> list[Row]:
            pages = (shown.listing.page(db, shown.sort, span.start, len(span)) for span in spans)
            return [row for page in pages for row in page.to_pylist()]

        self._context.read(self, read, then)

    def export(self, columns: Sequence[TableColumn] | None = None) -> None:
        """Asks for a file, and writes every row of the listing to it."""
        listing, sort, chosen = self._listing, self._sort, columns or self.model.columns

        def write(db: Reader, path: Path) -> Path:
            moments = [column.kind == "moment" for column in chosen]
            rows = (
                [clock.local(cell) if moment and cell else cell for cell, moment in zip(row, moments, strict=True)]
                for row in listing.stream(db, sort, [column.name for column in chosen])
            )
            write_table(path, [column.title for column in chosen], rows)
            return path

        def start(path: Path) -> None:
            self._context.tell(f"Exporting {formats.counted(self.model.rowCount(), 'row')}…")
            self._context.read(self, lambda db: write(db, path), lambda _: self._context.tell(f"Saved {path}"))

        choose_new_file(self, self._name, TABLE_FILES, start)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Passes the focus on to the rows. While they load, it stays here, and `_show` passes it on."""
        if self.currentWidget() is self.view:
            self.view.setFocus()

    def _selected_spans(self) -> list[range]:
        selection = self.view.selectionModel().selection()
        spans = (selection.at(index) for index in range(selection.count()))
        return sorted((range(span.top(), span.bottom() + 1) for span in spans), key=lambda span: span.start)

    def _activate(self, index: QModelIndex) -> None:
        if row := self.model.row(index.row()):
            self.activated.emit(row)

    def _notice_arrival(self, first: QModelIndex, last: QModelIndex) -> None:
        """A row can be selected before its page has been fetched."""
        if first.row() <= self.view.currentIndex().row() <= last.row():
            self.selection_changed.emit()

    def _note_place(self, top_row: int) -> None:
        self._top_row = top_row

    def _sort_by(self, section: int, order: Qt.SortOrder) -> None:
        self._sort = Sort(self.model.columns[section].name, order == Qt.SortOrder.DescendingOrder)
        self.show_listing(self._listing)

    def _load(self, db: Reader) -> _Loaded:
        listing, sort = self._listing.prepared(db), self._sort
        first = self._top_row // PAGE_ROWS
        both = listing.page(db, sort, first * PAGE_ROWS, 2 * PAGE_ROWS)
        is_last = len(both) < 2 * PAGE_ROWS and (len(both) > 0 or first == 0)
        count = first * PAGE_ROWS + len(both) if is_last else listing.count(db)
        if first > (last := max(count - 1, 0) // PAGE_ROWS):  # the rows that were in sight have gone
            first, both = last, listing.page(db, sort, last * PAGE_ROWS, 2 * PAGE_ROWS)
        return _Loaded(listing, sort, count, {first: both[:PAGE_ROWS], first + 1: both[PAGE_ROWS:]})

    def _show(self, loaded: _Loaded) -> None:
        key, top_row = loaded.listing.key, self._top_row
        at_hand = (self.model.row(at) for span in self._selected_spans() for at in span[: 2 * PAGE_ROWS])
        selected = {row[key] for row in at_hand if row}
        # Only the rows in memory can be found again by their keys, so "select all" is carried over as such.
        keeps_all = self.selected_count() == self.model.rowCount() > PAGE_ROWS and self._shows(loaded.listing)
        self._shown = loaded
        self.model.replace(loaded.listing, loaded.sort, loaded.count, loaded.pages)
        self.setCurrentWidget(self.view if loaded.count else self._empty)
        if self.hasFocus() and loaded.count:
            self.view.setFocus()
        self.view.resume(self.model.positions(key, selected), top_row)
        if keeps_all:
            self.view.selectAll()
        self.selection_changed.emit()
        self.loaded.emit(loaded.count)

    def _shows(self, listing: Listing) -> bool:
        shown = self.shown_listing
        return shown is not None and (shown.sql, shown.parameters) == (listing.sql, listing.parameters)

    def _show_error(self, error: EnclaveError) -> None:
        self._status.say("This could not be read", error.message)
        self.setCurrentWidget(self._status)
