"""Says that the stockroom desk is open, and closes it."""

from PySide6.QtWidgets import QFrame

from enclave.inventory.desk import Stockroom
from enclave.store import Topic
from enclave.ui.context import Context
from enclave.ui.widgets import button, label, row

_OPEN = "The stockroom desk is open: an agent can propose counts, product details, deliveries and changes to orders."


class DeskNote(QFrame):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setProperty("role", "note")
        self.setProperty("tone", "accent")
        close = button("Close the desk", lambda: context.write(self, lambda db: db.save(Stockroom(is_open=False))))
        layout = row(4, words := label(_OPEN, tone="accent", wrap=True), close, margin=6)
        layout.setStretchFactor(words, 1)
        self.setLayout(layout)
        self.hide()
        context.watch(self, {Topic.DESK}, lambda db: db.load(Stockroom).is_open, self.setVisible)
