"""Settings > Model."""

from PySide6.QtWidgets import QWidget

from enclave.ui.context import Context


class ModelPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
