"""The QTableView inside a DataTable. Its columns fit what they hold, and a wider window shows more of them."""

import heapq
from collections.abc import Callable, Collection, Sequence
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QApplication, QMenu, QTableView

from enclave.ui.table import widths
from enclave.ui.table.model import PAGE_ROWS, PagedModel, TableColumn
from enclave.ui.table.painting import PADDING, Header, TagColumn, Tags, TrendColumn, Trends
from enclave.ui.theme import tabular

_ROW_HEIGHT = 30
_WIDEST_NAME, _WIDEST_FIGURE = 520, 260
# Only a page's longest values are formatted and measured.
_MEASURED = 6
_UP, _DOWN = Qt.SortOrder.AscendingOrder, Qt.SortOrder.DescendingOrder
_SELECT_ROWS = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows


class TableView(QTableView):
    """A column's own `width` is the least that it gets. `extras` are shown only where there is room."""

    def __init__(
        self, model: PagedModel, currency: Callable[[], str | None], extras: Sequence[str], *, multiple: bool
    ) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model, self._currency, self._extras = model, currency, extras
        self.setModel(model)
        self.setFont(tabular(self.font()))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        modes = QAbstractItemView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if multiple else modes.SingleSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        header = Header(model, self)
        for section, column in enumerate(model.columns):
            if isinstance(column, TagColumn):
                self.setItemDelegateForColumn(section, Tags(model, self))
            elif isinstance(column, TrendColumn):
                self.setItemDelegateForColumn(section, Trends(model, self))
        self._needed = {column.name: max(column.width or 0, header.needs(column.title)) for column in model.columns}
        self._dragged: dict[str, int] = {}
        self._left_out: Collection[str] = ()
        self._is_fitting = False
        header.sectionResized.connect(self._note_drag)
        model.dataChanged.connect(lambda first: self._measure(first.row()))

    def leave_out(self, names: Collection[str], extras: Sequence[str] | None = None) -> None:
        """Hides the named columns, such as those that this shop has no data in. It can also replace the extras."""
        self._left_out, self._extras = names, self._extras if extras is None else extras
        self._fit()

    def resume(self, positions: list[int], top_row: int) -> None:
        """Restores the selection and the scroll position after the rows were replaced."""
        selection = QItemSelection()
        for position in positions:
            selection.select(self._model.index(position, 0), self._model.index(position, 0))
        if positions:
            current = self._model.index(positions[0], 0)
            self.selectionModel().setCurrentIndex(current, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.selectionModel().select(selection, _SELECT_ROWS)
        self.updateGeometries()
        self.verticalScrollBar().setValue(top_row)
        self._measure(max(min(top_row, self._model.rowCount() - 1), 0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        has_selection = self.selectionModel().hasSelection()
        if event.key() == Qt.Key.Key_Escape and has_selection and not self.window().isModal():
            self.clearSelection()
        elif event.key() == Qt.Key.Key_Down and not has_selection:  # which would skip the first row
            self.selectRow(max(self.currentIndex().row(), 0))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        """A menu of the columns to sort by, so that sorting also works from the keyboard."""
        menu, header = QMenu(self), self.horizontalHeader()
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for section, column in enumerate(self._model.columns):
            if not self.isColumnHidden(section):
                again = section == header.sortIndicatorSection() and header.sortIndicatorOrder() == _UP
                sort = partial(header.setSortIndicator, section, _DOWN if again else _UP)
                menu.addAction(f"Sort by {column.title}", sort)
        menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _measure(self, position: int) -> None:
        """Widens columns for the page at `position`. They never narrow, so they keep still during a search."""
        first = position - position % PAGE_ROWS
        rows = list(filter(None, map(self._model.row, range(first, min(first + PAGE_ROWS, self._model.rowCount())))))
        for column in self._model.columns:
            values = {str(row[column.name]): row[column.name] for row in rows}
            longest = (self._width_of(column, values[text]) for text in heapq.nlargest(_MEASURED, values, key=len))
            self._needed[column.name] = max([self._needed[column.name], *longest])
        self._fit()

    def _width_of(self, column: TableColumn, value: object) -> int:
        text = self.fontMetrics().horizontalAdvance(column.text(value, self._currency())[:200])
        padding = (3 if isinstance(column, TagColumn) else 2) * PADDING
        return min(text + padding + 2, _WIDEST_FIGURE if column.width else _WIDEST_NAME)

    def _fit(self) -> None:
        columns = [column for column in self._model.columns if column.name not in self._left_out]
        needs = {c.name: widths.Need(self._needed[c.name], not c.width) for c in columns if c.name not in self._dragged}
        dragged = {c.name: self._dragged[c.name] for c in columns if c.name in self._dragged}
        shown = widths.share(self.viewport().width() - sum(dragged.values()), needs, self._extras) | dragged
        self._is_fitting = True
        for section, column in enumerate(self._model.columns):
            self.setColumnHidden(section, column.name not in shown)
            if column.name in shown:
                self.setColumnWidth(section, shown[column.name])
        self._is_fitting = False

    def _note_drag(self, section: int, _: int, width: int) -> None:
        if not self._is_fitting and QApplication.mouseButtons() and self.horizontalHeader().underMouse():
            self._dragged[self._model.columns[section].name] = width
