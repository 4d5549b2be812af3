"""The two widgets that the wizard's tabs share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QTableView, QTableWidget

T = TypeVar("T")

_ROW_HEIGHT = 39


class Picker(QComboBox, Generic[T]):
    """A combo box of values. It calls `picked` only when the operator picks one, not when the program sets it."""

    def __init__(self, name: str, picked: Callable[[T], object], options: Mapping[T, str] | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(12)
        self.setMaxVisibleItems(16)
        self._values: list[T] = []
        self.offer(options or {})
        self.activated.connect(lambda index: picked(self._values[index]))

    @property
    def value(self) -> T:
        return self._values[self.currentIndex()]

    def offer(self, options: Mapping[T, str]) -> None:
        """Replaces the options. The selected value stays selected if it is still among them."""
        shown = [self.value] if self._values else []
        self._values = list(options)
        self.clear()
        self.addItems(list(options.values()))
        for value in shown:
            self.show_value(value)

    def show_value(self, value: T) -> None:
        if value in self._values:
            self.setCurrentIndex(self._values.index(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # scrolling the list of columns must not change their meaning


def plain_table(name: str, headers: Sequence[str] = ()) -> QTableWidget:
    table = QTableWidget(0, len(headers))
    table.setHorizontalHeaderLabels(list(headers))
    make_plain(table, name)
    return table


def make_plain(table: QTableView, name: str) -> None:
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setAccessibleName(name)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
    table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
