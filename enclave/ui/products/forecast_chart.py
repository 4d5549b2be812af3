"""A chart of a product's weekly sales, its forecast, and the day that its stock runs out."""

from datetime import date, timedelta

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from enclave.base import formats
from enclave.base.formats import number
from enclave.forecasting.outlook import Outlook
from enclave.ui.theme import theme
from enclave.ui.widgets import tooltip

_LINE = 16
_MONTH_ROOM = 52


class ForecastChart(QWidget):
    def __init__(self, outlook: Outlook, runs_out_on: date | None) -> None:
        super().__init__()
        self._outlook, self._runs_out_on = outlook, runs_out_on
        self._weeks = len(outlook.sold) + len(outlook.expected)
        self._most = max(*outlook.sold, *outlook.high, 1)
        self._top_label = number(self._most, 0)
        self.setMinimumSize(260, 130)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.setAccessibleName("Units a week, sold and expected")
        font = self.font()
        font.setPixelSize(11)
        self.setFont(font)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw_axes(painter)
            self._draw_weeks(painter)
            self._draw_stock_out(painter)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        outlook, box = self._outlook, self._box()
        week = min(max(int((event.position().x() - box.left()) / box.width() * self._weeks), 0), self._weeks - 1)
        ahead = week - len(outlook.sold)
        figures = (
            f"{number(outlook.sold[week], 1)} sold"
            if ahead < 0
            else f"{number(outlook.expected[ahead], 1)} expected, up to {number(outlook.high[ahead], 1)}"
        )
        self.setToolTip(tooltip(f"Week to {formats.day(outlook.as_of + timedelta(weeks=ahead + 1))}: {figures}"))

    def _box(self) -> QRectF:
        return (
            self.rect().toRectF().adjusted(self.fontMetrics().horizontalAdvance(self._top_label) + 6, _LINE, -1, -_LINE)
        )

    def _point(self, week: float, units: float) -> QPointF:
        box = self._box()
        return QPointF(box.left() + box.width() * week / self._weeks, box.bottom() - box.height() * units / self._most)

    def _week_of(self, day: date) -> float:
        return len(self._outlook.sold) + (day - self._outlook.as_of).days / 7

    def _draw_axes(self, painter: QPainter) -> None:
        tokens, box = theme().tokens, self._box()
        painter.setPen(QColor(tokens.muted))
        for text, height in ((self._top_label, box.top()), ("0", box.bottom())):
            painter.fillRect(QRectF(box.left(), height, box.width(), 1), QColor(tokens.border))
            room = QRectF(0, height - _LINE / 2, box.left() - 5, _LINE)
            painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
        painter.drawText(QPointF(box.left(), _LINE - 5), "Units a week")
        first, free_from = self._outlook.as_of - timedelta(weeks=len(self._outlook.sold)), 0.0
        for month in (day for ahead in range(7 * self._weeks) if (day := first + timedelta(ahead)).day == 1):
            if free_from <= (left := self._point(self._week_of(month), 0).x()) <= box.right() - _MONTH_ROOM * 0.8:
                painter.fillRect(QRectF(left, box.bottom(), 1, 4), QColor(tokens.border_strong))
                painter.drawText(QPointF(left, box.bottom() + _LINE - 3), f"{month:%b ’%y}")
                free_from = left + _MONTH_ROOM

    def _draw_weeks(self, painter: QPainter) -> None:
        outlook, ink, now = self._outlook, QColor(theme().tokens.series[0]), len(self._outlook.sold)
        for week, units in enumerate(outlook.sold):
            bar = QRectF(self._point(week + 0.12, units), self._point(week + 0.88, 0))
            painter.fillRect(bar, QColor(theme().tokens.series[6]))
        expected, high = (
            [self._point(now + week + 0.5, units) for week, units in enumerate(each)]
            for each in (outlook.expected, outlook.high)
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(ink.red(), ink.green(), ink.blue(), 50))
        painter.drawPolygon([*expected, *reversed(high)])
        painter.setPen(QPen(ink, 2))
        painter.drawPolyline(expected)

    def _draw_stock_out(self, painter: QPainter) -> None:
        if self._runs_out_on is None or (week := self._week_of(self._runs_out_on)) > self._weeks:
            return
        top, text = self._point(week, self._most), f"Out on {formats.day(self._runs_out_on)}"
        painter.setPen(QPen(QColor(theme().tokens.bad), 1, Qt.PenStyle.DashLine))
        painter.drawLine(top, self._point(week, 0))
        width = self.fontMetrics().horizontalAdvance(text)
        painter.drawText(QPointF(min(top.x() - width / 2, self.width() - width), _LINE - 5), text)
