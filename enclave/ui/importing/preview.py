"""The tab that shows the first rows as they will be stored."""

from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableWidgetItem, QWidget

from enclave.base import formats
from enclave.ui.importing.controls import Picker, plain_table
from enclave.ui.importing.review import Excerpt, Review
from enclave.ui.widgets import column, label, row

_MONEY = ("unit_price", "amount", "price", "unit_cost")
_FIGURES = (*_MONEY, "quantity", "discount", "stock", "reorder_level", "pack_size", "lead_time_days")
_WIDEST = 220


class PreviewTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._excerpts: dict[str, Excerpt] = {}
        self._currency: str | None = None
        self._which: Picker[str] = Picker("Preview of", lambda _: self._draw())
        self._table = plain_table("Preview")
        self._table.horizontalHeader().setStretchLastSection(True)
        self._table.horizontalHeader().setMaximumSectionSize(_WIDEST)
        self._caption = label(role="muted")
        self.setLayout(column(10, row(self._which, self._caption, None), self._table))

    def show_review(self, review: Review) -> None:
        self._excerpts = {excerpt.title: excerpt for excerpt in review.excerpts}
        self._currency = review.comparison.totals.currency if review.comparison else None
        self._which.offer({title: title for title in self._excerpts})
        self._which.setVisible(bool(self._excerpts))
        self._caption.setText("The first rows, as they will be stored." if self._excerpts else "Nothing to show yet.")
        self._draw()

    def _draw(self) -> None:
        excerpt = self._excerpts[self._which.value] if self._excerpts else Excerpt("", (), [])
        self._table.setColumnCount(len(excerpt.columns))
        self._table.setRowCount(len(excerpt.rows))
        for place, name in enumerate(excerpt.columns):
            self._table.setHorizontalHeaderItem(place, _cell(name, name.replace("_", " ").capitalize()))
            for number, values in enumerate(excerpt.rows):
                self._table.setItem(number, place, _cell(name, self._text(name, values[place])))
        self._table.resizeColumnsToContents()

    def _text(self, name: str, value: str | float | date | None) -> str:
        if isinstance(value, str):
            return value
        if isinstance(value, date):
            return formats.day(value)
        if name in _MONEY:
            return formats.money(value, self._currency)
        return formats.percent(value) if name == "discount" else formats.number(value)


def _cell(column_name: str, text: str) -> QTableWidgetItem:
    item = QTableWidgetItem(text)
    side = Qt.AlignmentFlag.AlignRight if column_name in _FIGURES else Qt.AlignmentFlag.AlignLeft
    item.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    return item
