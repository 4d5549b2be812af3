"""What a style sheet cannot draw: a sort arrow beside its title, and a status as the page's tags show it."""

from dataclasses import dataclass

from PySide6.QtCore import QItemSelectionModel, QRect, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from enclave.ui.table.model import Column, Index, PagedModel
from enclave.ui.theme import icon, theme

PADDING = 8
_ARROW = 12
_HEADER_HEIGHT = 32
_TAG_HEIGHT = 20


@dataclass(frozen=True)
class TagColumn(Column):
    def text(self, value: object, currency: str | None) -> str:
        return super().text(value, currency).replace("_", " ").capitalize()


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
        self.sectionPressed.disconnect()  # which would select a column of millions of cells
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


def _small(font: QFont) -> QFont:
    smaller = QFont(font)
    smaller.setPixelSize(12)
    return smaller
