"""What a style sheet cannot draw: a sort arrow beside its title, a status as a tag, and a trend as a line."""

from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from enclave.ui.table.model import Index, PagedModel, TableColumn
from enclave.ui.theme import icon, theme

PADDING = 8
_ARROW = 12
_HEADER_HEIGHT = 32
_TAG_HEIGHT = 20
_WIDEST_TREND = 90


@dataclass(frozen=True)
class TagColumn(TableColumn):
    def text(self, value: object, currency: str | None) -> str:
        return super().text(value, currency).replace("_", " ").capitalize()


@dataclass(frozen=True)
class TrendColumn(TableColumn):
    """Its values are lists of numbers."""

    def text(self, value: Any, currency: str | None) -> str:
        """The trend in a word, for screen readers and the tooltip."""
        if not value or len(value) < 2:
            return ""
        rise = sum(value[-(len(value) // 2) :]) - sum(value[: len(value) // 2])
        return "Rising" if rise > 0 else "Falling" if rise < 0 else "Level"


class Header(QHeaderView):
    def __init__(self, model: PagedModel, table: QTableView) -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._columns = model.columns
        table.setHorizontalHeader(self)
        self.setFixedHeight(_HEADER_HEIGHT)
        self.setSectionsClickable(True)
        self.setSortIndicatorShown(True)
        # Otherwise each repaint of the header asks of every selected cell whether its whole column is selected.
        self.setSelectionModel(QItemSelectionModel(model, self))
        self.sectionPressed.disconnect()  # by default, a click selects the column's millions of cells
        self.sectionEntered.disconnect()

    def needs(self, title: str) -> int:
        return QFontMetrics(_small(self.font())).horizontalAdvance(title) + _ARROW + 2 * PADDING

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        tokens, column = theme().tokens, self._columns[section]
        is_sorted = section == self.sortIndicatorSection()
        painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, QColor(tokens.border))
        painter.setFont(_small(self.font()))
        painter.setPen(QColor(tokens.text if is_sorted else tokens.muted))
        inside = rect.adjusted(PADDING, 0, -PADDING, 0)
        painter.drawText(inside, column.alignment, column.title)
        if is_sorted:
            title = painter.boundingRect(inside, column.alignment, column.title)
            left = title.left() - _ARROW - 3 if column.alignment & Qt.AlignmentFlag.AlignRight else title.right() + 4
            is_up = self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            icon("chevron-up" if is_up else "chevron-down").paint(painter, QRect(left, rect.y(), _ARROW, rect.height()))


class Tags(QStyledItemDelegate):
    def __init__(self, model: PagedModel, table: QTableView) -> None:
        super().__init__(table)
        self._model, self._table = model, table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column, row = self._model.columns[index.column()], self._model.row(index.row())
        if row is None or row[column.name] is None:
            super().paint(painter, option, index)
            return
        self._table.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, self._table)
        tokens, tone = theme().tokens, column.tone and column.tone(row)
        ink, fill = (getattr(tokens, tone), getattr(tokens, f"{tone}_soft")) if tone else (tokens.muted, tokens.hover)
        text, cell = index.data(), option.rect
        painter.save()
        painter.setClipRect(cell)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(_small(option.font))
        width = painter.fontMetrics().horizontalAdvance(text) + 2 * PADDING
        tag = QRect(cell.x() + PADDING - 2, cell.center().y() - _TAG_HEIGHT // 2, width, _TAG_HEIGHT)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(tag, _TAG_HEIGHT / 2, _TAG_HEIGHT / 2)
        painter.setPen(QColor(ink))
        painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, text)
        painter.restore()


class Trends(QStyledItemDelegate):
    def __init__(self, model: PagedModel, table: QTableView) -> None:
        super().__init__(table)
        self._model, self._table = model, table

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._table.style().drawControl(QStyle.ControlElement.CE_ItemViewItem, option, painter, self._table)
        row = self._model.row(index.row())
        values = row[self._model.columns[index.column()].name] if row else None
        if not values or len(values) < 2:
            return
        box = option.rect.adjusted(PADDING, 7, -PADDING, -7)
        low, high = min(0, *values), max(0, *values)
        step, scale = min(box.width(), _WIDEST_TREND) / (len(values) - 1), box.height() / (high - low or 1)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme().tokens.series[0]), 1.3))
        points = enumerate(values)
        painter.drawPolyline(
            [QPointF(box.left() + n * step, box.bottom() - (each - low) * scale) for n, each in points]
        )
        painter.restore()


def _small(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPixelSize(12)
    return smaller
