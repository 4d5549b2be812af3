"""The Products view."""

from PySide6.QtWidgets import QWidget

from enclave.ui.context import Context


class ProductsView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()

    def show_request(self, request: object) -> None:
        """What came with `context.view_wanted`."""
