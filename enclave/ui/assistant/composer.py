"""Where the operator types a question, and stops the agent."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from enclave.ui.widgets import button, column, label, row

_FEWEST_LINES, _MOST_LINES = 2, 7
_PADDING = 14


class _QuestionBox(QPlainTextEdit):
    entered = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="Ask about your shop…", tabChangesFocus=True)
        self.setAccessibleName("Question")
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def _fit(self) -> None:
        lines = min(max(self.document().lineCount(), _FEWEST_LINES), _MOST_LINES)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + _PADDING)


class Composer(QWidget):
    asked = Signal(str)
    stopped = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.box = _QuestionBox()
        self.box.entered.connect(self._send)
        self.status = label(role="small", wrap=True)
        self._send_button = button("Send", self._send, "primary")
        self._stop_button = button("Stop", self.stopped.emit, "danger")
        footer = row(self.status, self._send_button, self._stop_button)
        footer.setStretch(0, 1)
        self.setLayout(column(self.box, footer))
        self.box.textChanged.connect(self._enable_sending)
        self._enable_sending()
        self.show_working(False)

    def show_working(self, working: bool) -> None:
        self._send_button.setVisible(not working)
        self._stop_button.setVisible(working)

    def _enable_sending(self) -> None:
        self._send_button.setEnabled(bool(self.box.toPlainText().strip()))

    def _send(self) -> None:
        if self._send_button.isEnabled() and not self._send_button.isHidden():
            self.asked.emit(self.box.toPlainText().strip())
