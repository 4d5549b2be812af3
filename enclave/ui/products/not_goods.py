"""Asks the operator which of the products that look like postage or fees are not goods."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from enclave.base import formats
from enclave.inventory import BY_HAND, not_goods
from enclave.inventory.not_goods import LikelyCharge
from enclave.ui.context import Context
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import label

_HINT = (
    "What is ticked stays in revenue, and leaves the rankings and the stock. Untick any that are goods. "
    "A product's own details can change this later."
)


def review_not_goods(context: Context) -> None:
    def ask(proposals: Sequence[LikelyCharge]) -> None:
        if proposals:
            NotGoodsDialog(context, proposals).open()

    context.read(context, not_goods.proposed, ask)


class NotGoodsDialog(Dialog):
    def __init__(self, context: Context, proposals: Sequence[LikelyCharge]) -> None:
        super().__init__(context.window, "Are these postage, fees or the like?")
        self._context = context
        self.list = QListWidget()
        self.list.setAccessibleName("Not goods")
        self.list.setSpacing(4)
        self._items = {each.product_id: QListWidgetItem(each.name, self.list) for each in proposals}
        for item in self._items.values():
            item.setCheckState(Qt.CheckState.Checked)
        self.lay_out(label(_HINT, "muted", wrap=True), self.list, self.answers("Save", self._save), height=480)

    def _save(self) -> None:
        is_goods = {key: item.checkState() != Qt.CheckState.Checked for key, item in self._items.items()}
        marked = formats.counted(sum(not each for each in is_goods.values()), "product")

        def saved(_: None) -> None:
            self._context.tell(f"Marked {marked} as not goods.")
            self.accept()

        self._context.write(self, lambda db: not_goods.decide(db, is_goods, BY_HAND), saved)
