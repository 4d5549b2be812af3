"""The tools that agents are offered just now, as the page really registered them."""

from PySide6.QtWidgets import QWidget

from enclave.ui.context import Context
from enclave.ui.widgets import Slot, column, frame, label, scrolling, tooltip

_GROUPS = {
    "read": ("Look things up", "Answers only, never rows."),
    "workspace": ("Arrange your workspace", "You can always undo these."),
    "write": ("Change the shop", "Only with your approval."),
}


class ToolList(Slot):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._registry = context.registry
        self.names: list[str] = []

    def show_tools(self, names: list[str]) -> None:
        self.names = names
        registered = [tool for name, tool in self._registry.tools.items() if name in names]
        layout = column(spacing=6, margin=14)
        for kind, (heading, promise) in _GROUPS.items():
            layout.addLayout(column(label(heading, "heading"), label(promise, "small"), 2, spacing=2))
            for tool in registered:
                if kind == ("write" if tool.consequential else tool.kind):
                    entry = frame(column(label(tool.title, wrap=True), label(tool.name, "small"), spacing=0))
                    entry.setToolTip(tooltip(tool.description))
                    layout.addWidget(entry)
            layout.addSpacing(12)
        layout.addStretch(1)
        content = QWidget()
        content.setLayout(layout)
        self.fill(scrolling(content))
