"""Chooses how long a buy is to last: until a day, for some weeks, or for the usual cycle."""

from datetime import date, timedelta

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from enclave.base import formats
from enclave.inventory.plan import MOST_DAYS
from enclave.ui.day_field import DayField
from enclave.ui.widgets import label, row

_UNTIL, _WEEKS, _USUAL = "until", "for", "until the next usual order"
_FIRST_WEEKS = 12


class Horizon(QWidget):
    changed = Signal()

    def __init__(self, first_day: date, *, ahead: bool) -> None:
        super().__init__()
        self._first_day = first_day
        self._way = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._way.setAccessibleName("Cover me")
        self._way.addItems([_UNTIL, _WEEKS, _USUAL])
        self._way.setCurrentText(_UNTIL if ahead else _USUAL)
        self._day = DayField("Until", first_day + timedelta(weeks=_FIRST_WEEKS))
        self._weeks = QSpinBox(minimum=1, maximum=MOST_DAYS // 7, value=_FIRST_WEEKS, suffix=" weeks")
        self._weeks.setAccessibleName("Weeks")
        since = label(f"Counted from your newest order, of {formats.day(first_day)}.", "muted")
        self.setLayout(row(label("Cover me"), self._way, self._day, self._weeks, 8, since, None))
        for changed in (self._way.currentIndexChanged, self._day.dateChanged, self._weeks.valueChanged):
            changed.connect(self._choose)
        self._show()

    @property
    def until(self) -> date | None:
        days = {_UNTIL: self._day.day, _WEEKS: self._first_day + timedelta(weeks=self._weeks.value())}
        return days.get(self._way.currentText())

    def _choose(self) -> None:
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        self._day.setVisible(self._way.currentText() == _UNTIL)
        self._weeks.setVisible(self._way.currentText() == _WEEKS)
