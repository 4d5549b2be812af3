"""The built-in agent's panel."""

from PySide6.QtWidgets import QWidget

from enclave.ui.context import Context


class AssistantPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
