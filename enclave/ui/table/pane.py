"""The card under a table that shows its selected row."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShortcut, QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from enclave.ui.table.widget import DataTable
from enclave.ui.widgets import column, frame, icon_button, row, scrolling

# Any wider, and a figure is too far from its caption.
_WIDEST = 1100
_TALL_WINDOW = 900


class DetailPane(QFrame):
    """Hidden at first. It is `height` tall, and somewhat more in a tall window."""

    def __init__(self, table: DataTable, content: QWidget, height: int) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedHeight(height)
        self._table, self._height = table, height
        content.setMaximumWidth(_WIDEST)
        close = icon_button("x", "Close the details", self._close)
        inside = row(content, spacing=0)
        inside.addStretch(0)
        inside.setStretch(0, 1)
        inside.addLayout(column(close, None, margin=4))
        self.setLayout(row(scrolling(frame(inside))))
        QShortcut(Qt.Key.Key_Escape, self, self._close, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        self.hide()

    def showEvent(self, event: QShowEvent) -> None:
        self.setFixedHeight(self._height + max(self.window().height() - _TALL_WINDOW, 0) // 5)
        # The pane has shortened the table, which may have hidden the selected row.
        view = self._table.view
        QTimer.singleShot(0, self, lambda: view.scrollTo(view.currentIndex()))

    def _close(self) -> None:
        self._table.view.clearSelection()
        self._table.view.setFocus()
