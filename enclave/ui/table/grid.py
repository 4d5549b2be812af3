"""A table of rows held in memory, some of whose cells can be edited."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from enclave.base.errors import EnclaveError
from enclave.ui.table.model import Index
from enclave.ui.theme import tabular, theme
from enclave.ui.widgets import Tone, tooltip

R = TypeVar("R")

_ROOT = QModelIndex()
_Role, _Hint = Qt.ItemDataRole, QAbstractItemDelegate.EndEditHint
_ROW_HEIGHT = 32


@dataclass(frozen=True)
class GridColumn(Generic[R]):
    """A column. One without a `width` shares the room that the others leave."""

    title: str
    text: Callable[[R], str]
    width: int | None = None
    is_figure: bool = False
    tone: Callable[[R], Tone | None] = lambda _: None
    # The text that the cell's editor starts with, or None if the cell is read-only.
    typed: Callable[[R], str | None] = lambda _: None
    # Takes what was typed, or raises an `EnclaveError`.
    take: Callable[[R, str], object] = lambda *_: None


class GridModel(QAbstractTableModel, Generic[R]):
    # Emitted after each edit, with the error message if it was refused and "" if it was accepted.
    validated = Signal(str)

    def __init__(self, fields: Sequence[GridColumn[R]], parent: QObject) -> None:
        super().__init__(parent)
        self.fields = fields
        self.rows: Sequence[R] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Vertical:
            return None
        field = self.fields[section]
        return {_Role.DisplayRole: field.title, _Role.TextAlignmentRole: _alignment(field)}.get(_Role(role))

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        field, row = self.fields[index.column()], self.rows[index.row()]
        match role:
            case _Role.DisplayRole:
                return " ".join(field.text(row).split())
            case _Role.ToolTipRole:
                return tooltip(field.text(row))
            case _Role.EditRole:
                return field.typed(row)
            case _Role.TextAlignmentRole:
                return _alignment(field)
            case _Role.ForegroundRole if tone := field.tone(row):
                return QColor(getattr(theme().tokens, tone))
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_type = index.isValid() and self.data(index, _Role.EditRole) is not None
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable if can_type else super().flags(index)

    def setData(self, index: Index, value: Any, role: int = _Role.EditRole) -> bool:
        field, row = self.fields[index.column()], self.rows[index.row()]
        try:
            if value != field.typed(row):
                field.take(row, value)
        except EnclaveError as error:
            self.validated.emit(error.message)
            return False
        self.dataChanged.emit(self.index(index.row(), 0), self.index(index.row(), len(self.fields) - 1))
        self.validated.emit("")
        return True


class Grid(QTableView, Generic[R]):
    current_changed = Signal()

    def __init__(self, name: str, fields: Sequence[GridColumn[R]]) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.cells = GridModel(fields, self)
        self.setModel(self.cells)
        self.setAccessibleName(name)
        self.setFont(tabular(self.font()))
        self.setItemDelegate(_Boxes(self))
        self.setTabKeyNavigation(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a variant's size is at the end of its name
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        self.horizontalHeader().setHighlightSections(False)
        for section, field in enumerate(fields):
            if field.width:
                self.setColumnWidth(section, field.width)
            else:
                self.horizontalHeader().setSectionResizeMode(section, QHeaderView.ResizeMode.Stretch)
        self.clicked.connect(self._start_typing)
        self.selectionModel().currentRowChanged.connect(lambda: self.current_changed.emit())

    def show_rows(self, rows: Sequence[R]) -> None:
        """If the number of rows is unchanged, they are updated in place, so that an open editor stays open."""
        cells = self.cells
        if len(rows) == len(cells.rows):
            cells.rows = rows
            self.viewport().update()
        else:
            cells.beginResetModel()
            cells.rows = rows
            cells.endResetModel()
        self.current_changed.emit()

    def current(self) -> R | None:
        return self.cells.rows[index.row()] if (index := self.currentIndex()).isValid() else None

    def finish_typing(self) -> bool:
        """Commits the open editor, and returns False if its text was refused.

        Buttons do not take the focus on a click, which would commit it, so their actions call this first.
        """
        index = self.currentIndex()
        if self.state() != QAbstractItemView.State.EditingState or not (editor := self.indexWidget(index)):
            return True
        is_taken = self.cells.setData(index, editor.property("text"))
        self.closeEditor(editor, _Hint.NoHint)
        return is_taken

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes on to the next line."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == _Hint.SubmitModelCache and below.isValid():
            self.setCurrentIndex(below)

    def _start_typing(self, index: QModelIndex) -> None:
        if index.flags() & Qt.ItemFlag.ItemIsEditable and self.state() != QAbstractItemView.State.EditingState:
            self.edit(index)


class _Boxes(QStyledItemDelegate):
    """Outlines the cells that can be typed in."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if index.flags() & Qt.ItemFlag.ItemIsEditable:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme().tokens.border_strong))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(4.5, 3.5, -1.5, -4.5), 5, 5)
            painter.restore()


def _alignment(field: GridColumn[R]) -> Qt.AlignmentFlag:
    return (
        Qt.AlignmentFlag.AlignRight if field.is_figure else Qt.AlignmentFlag.AlignLeft
    ) | Qt.AlignmentFlag.AlignVCenter
