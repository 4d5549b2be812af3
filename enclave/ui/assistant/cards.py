"""A tool call in the panel."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from enclave.base import formats
from enclave.base.reply import Reply
from enclave.tools.definition import Tool
from enclave.ui.assistant.prose import Prose
from enclave.ui.widgets import CardButton, column, frame, label, row, set_tone, tooltip

_LONGEST_NAME = 60
_LONGEST_ERROR = 160


class CallCard(QWidget):
    """One call with its bytes. A click shows its arguments and the exact reply."""

    opened = Signal()

    def __init__(self, name: str, tool: Tool | None, arguments: str) -> None:
        super().__init__()
        self._call = f"{name}({arguments})"
        self._reply: Reply | None = None
        self._details: QWidget | None = None
        title = tool.title if tool else name[:_LONGEST_NAME]
        self._status = label("Waiting for you" if tool and tool.kind == "write" else "Running…", "small", tone="accent")
        self._error = label(role="small", wrap=True)
        heading = row(label(title, wrap=True), self._status)
        heading.setStretch(0, 1)
        content = column(heading, self._error, spacing=2)
        content.setContentsMargins(10, 6, 10, 6)
        self._error.hide()
        self._button = CardButton(title, content, self._toggle)
        self._button.setToolTip(tooltip(f"{name[:_LONGEST_NAME]}: click to see exactly what was sent"))
        self._layout = column(self._button, spacing=4)
        self.setLayout(self._layout)

    def answer(self, reply: Reply) -> None:
        self._reply = reply
        size = formats.size(reply.size)
        if not reply.ok:
            error = str(reply.body.get("error", ""))
            self._error.setText(error if len(error) <= _LONGEST_ERROR else f"{error[:_LONGEST_ERROR]}…")
            self._error.show()
        self._status.setText(size if reply.ok else f"{reply.outcome.replace('_', ' ')} · {size}")
        set_tone(self._status, None if reply.ok else "warn")
        self._button.setAccessibleDescription(self._status.text())

    def abandon(self) -> None:
        self._status.setText("Stopped")
        set_tone(self._status, None)

    def _toggle(self) -> None:
        if self._details:
            self._details.deleteLater()
            self._details = None
            return
        content = column(spacing=4, margin=10)
        for caption, text in (("The call", self._call), ("The exact reply", self._reply and self._reply.text)):
            if text:
                words = Prose(caption)
                words.setPlainText(text)
                content.addLayout(column(label(caption, "small"), words, spacing=2))
        self._details = frame(content, "note")
        self._layout.addWidget(self._details)
        self.opened.emit()
