"""The Orders view's search and filters, which together make a selection."""

from dataclasses import dataclass
from datetime import date
from typing import get_args

from PySide6.QtCore import QDate, QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QDateEdit, QPushButton, QWidget

from enclave.orders import Selection, Status
from enclave.store import Reader
from enclave.ui.day_field import DayField
from enclave.ui.widgets import SearchBox, button, column, label, row, unmnemonic

_ANY = {"source": "All sources", "region": "All regions", "channel": "All channels", "status": "All statuses"}
_SINGLED_OUT = {"product_id": "One product", "order_id": "Order {}", "customer_id": "One customer"}
_OPTIONAL = "order_id customer_id product category region country channel quantity unit_price".split()


@dataclass(frozen=True)
class FilterValues:
    # Empty if the shop has only one source, as there is then nothing to filter by.
    sources: list[str]
    regions: list[str]
    channels: list[str]
    first_day: date | None
    last_day: date | None
    # The columns that no order has anything in.
    blank: tuple[str, ...] = ()


def choices(db: Reader) -> FilterValues:
    sources, regions, channels = (
        db.values(f"SELECT DISTINCT {name} FROM orders WHERE {name} IS NOT NULL ORDER BY 1 LIMIT 1000")
        for name in ("source", "region", "channel")
    )
    first, last = db.row("SELECT min(order_date), max(order_date) FROM orders")
    blank = (name for name in _OPTIONAL if not db.rows(f"SELECT 1 FROM orders WHERE {name} IS NOT NULL LIMIT 1"))
    if len(sources) < 2:
        return FilterValues([], regions, channels, first, last, (*blank, "source"))
    return FilterValues(sources, regions, channels, first, last, tuple(blank))


class OrderFilters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.selection = Selection()
        self._choices = FilterValues([], [], [], None, None)
        self.search = SearchBox("Search orders, customers and products")
        self.search.searched.connect(lambda text: self._set(text=text or None))
        self._lists = {name: self._list(name) for name in _ANY}
        self._from, self._to = self._day("date_from", "First day"), self._day("date_to", "Last day")
        self._chips = {name: self._chip(name) for name in _SINGLED_OUT}
        self._clear = button("Clear", lambda: self.select(Selection()), "quiet")
        days = (self._from, label("to", "muted"), self._to)
        self.setLayout(
            column(row(self.search, *self._chips.values(), *days, self._clear), row(*self._lists.values(), None))
        )
        self._show()

    def offer(self, offered: FilterValues) -> None:
        self._choices = offered
        self._show()

    def select(self, selection: Selection) -> None:
        with QSignalBlocker(self.search):
            self.search.setText(selection.text or "")
        self._set(**dict(selection))

    def _list(self, name: str) -> QComboBox:
        box = QComboBox(minimumContentsLength=9)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setAccessibleName(name.capitalize())
        box.currentIndexChanged.connect(lambda: self._set(**{name: box.currentData()}))
        return box

    def _chip(self, name: str) -> QPushButton:
        return button(f"Remove the {name.removesuffix('_id')} filter", lambda: self._set(**{name: None}))

    def _day(self, name: str, title: str) -> QDateEdit:
        field = DayField(title)
        field.dateChanged.connect(lambda day: self._set(**{name: day.toPython()}))
        return field

    def _set(self, **values: object) -> None:
        if (selection := self.selection.model_copy(update=values)) != self.selection:
            self.selection = selection
            self._show()
            self.changed.emit()

    def _show(self) -> None:
        selection, offered = self.selection, self._choices
        options = {
            "source": offered.sources,
            "region": offered.regions,
            "channel": offered.channels,
            "status": list(get_args(Status)),
        }
        for name, box in self._lists.items():
            chosen = getattr(selection, name)
            with QSignalBlocker(box):
                box.clear()
                box.addItem(_ANY[name], None)
                for option in dict.fromkeys([*options[name], *filter(None, [chosen])]):
                    box.addItem(option.capitalize() if name == "status" else option, option)
                box.setCurrentIndex(max(box.findData(chosen), 0))
            box.setVisible(box.count() > 1)
        days = {self._from: selection.date_from or offered.first_day, self._to: selection.date_to or offered.last_day}
        for field, day in days.items():
            with QSignalBlocker(field):
                field.setDate(QDate(day.year, day.month, day.day) if day else QDate.currentDate())
        for name, chip in self._chips.items():
            chip.setText(unmnemonic(f"{_SINGLED_OUT[name].format(getattr(selection, name))}  ×"))
            chip.setVisible(getattr(selection, name) is not None)
        self._clear.setVisible(selection != Selection())
