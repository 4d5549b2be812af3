"""A field for a day, with a calendar that suits both themes."""

from datetime import date

from PySide6.QtCore import QDate, Qt
from PySide6.QtGui import QIcon, QShowEvent, QTextCharFormat
from PySide6.QtWidgets import QDateEdit, QToolButton


class DayField(QDateEdit):
    def __init__(self, name: str, day: date | None = None) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setCalendarPopup(True)
        self.setDisplayFormat("d MMM yyyy")
        self.setKeyboardTracking(False)
        self._has_calendar = False
        if day:
            self.show_day(day)

    @property
    def day(self) -> date:
        """The day in the field, even if its typing has not been confirmed yet."""
        self.interpretText()
        return date(self.date().year(), self.date().month(), self.date().day())

    def show_day(self, day: date) -> None:
        self.setDate(QDate(day.year, day.month, day.day))

    def showEvent(self, event: QShowEvent) -> None:
        """Sets up the calendar at the first showing: it is slow to build, and most of these fields are never shown."""
        super().showEvent(event)
        if self._has_calendar:
            return
        self._has_calendar, calendar = True, self.calendarWidget()
        calendar.setMinimumSize(280, 240)
        for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
            calendar.setWeekdayTextFormat(weekend, QTextCharFormat())  # not red
        for name, words, arrow in (("prevmonth", "Previous month", "←"), ("nextmonth", "Next month", "→")):
            if step := calendar.findChild(QToolButton, f"qt_calendar_{name}"):
                step.setIcon(QIcon())  # Qt's own is black
                step.setText(arrow)
                step.setAccessibleName(words)
