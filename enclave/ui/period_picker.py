"""Chooses a period in plain words, or by its first and last day."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from enclave.periods import Period, rolling
from enclave.ui.day_field import DayField
from enclave.ui.widgets import label, row

_RANGE = "Choose days…"


class PeriodPicker(QWidget):
    """`written` is the chosen period as `rolling.resolve` takes it: "last-week", or "2025-03-01..2025-03-09"."""

    changed = Signal()

    def __init__(self, written: str) -> None:
        super().__init__()
        self.written = written
        self._list = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents, maxVisibleItems=20)
        self._list.setAccessibleName("Period")
        self._list.currentIndexChanged.connect(self._choose)
        self._first, self._last = DayField("First day"), DayField("Last day")
        for field in (self._first, self._last):
            field.dateChanged.connect(self._choose)
        self._days = QWidget()
        self._days.setLayout(row(self._first, label("to", "muted"), self._last))
        self._days.hide()
        self.setLayout(row(self._list, self._days))

    def offer(self, span: Period, shown: Period) -> None:
        """Lists the periods within `span`. `shown` is the chosen period's days, which the two day fields start on."""
        options = {choice.title: choice.name for choice in rolling.choices(span)} | {_RANGE: ""}
        if list(options) != [self._list.itemText(index) for index in range(self._list.count())]:
            with QSignalBlocker(self._list):
                self._list.clear()
                for title, name in options.items():
                    self._list.addItem(title, name)
                self._list.setCurrentIndex(
                    self._list.findData(self.written if self.written in options.values() else "")
                )
        if self._days.isHidden():
            for field, day in ((self._first, shown.first), (self._last, shown.last)):
                with QSignalBlocker(field):
                    field.show_day(day)
        self._days.setHidden(bool(self._list.currentData()))

    def _choose(self) -> None:
        days = sorted(field.date().toString("yyyy-MM-dd") for field in (self._first, self._last))
        self._days.setHidden(bool(self._list.currentData()))
        self.written = self._list.currentData() or "..".join(days)
        self.changed.emit()
