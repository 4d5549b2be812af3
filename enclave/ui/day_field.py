"""A field for a day, with a calendar that suits both themes."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QTextCharFormat
from PySide6.QtWidgets import QDateEdit, QToolButton


def day_field() -> QDateEdit:
    field = QDateEdit()
    field.setCalendarPopup(True)
    field.setDisplayFormat("d MMM yyyy")
    calendar = field.calendarWidget()
    calendar.setMinimumSize(280, 240)
    for weekend in (Qt.DayOfWeek.Saturday, Qt.DayOfWeek.Sunday):
        calendar.setWeekdayTextFormat(weekend, QTextCharFormat())  # not red
    for name, words, arrow in (("prevmonth", "Previous month", "←"), ("nextmonth", "Next month", "→")):
        if step := calendar.findChild(QToolButton, f"qt_calendar_{name}"):
            step.setIcon(QIcon())  # Qt's own is black
            step.setText(arrow)
            step.setAccessibleName(words)
    return field
