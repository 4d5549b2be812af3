"""Asks the operator which of the products that look like postage or fees are not goods."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from enclave.base import formats
from enclave.inventory import BY_HAND, not_goods
from enclave.inventory.not_goods import LikelyCharge
from enclave.store import Writer
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog
from enclave.ui.widgets import label

_HINT = (
    "Ticked items still count in revenue, but are left out of rankings, forecasts and stock. Untick any that are "
    "goods. You can change this later in a product's details."
)


def review_not_goods(context: Context) -> None:
    def ask(proposals: Sequence[LikelyCharge]) -> None:
        if proposals:
            NotGoodsDialog(context, proposals).open()

    context.read(context, not_goods.proposed, ask)


class NotGoodsDialog(SavingDialog):
    def __init__(self, context: Context, proposals: Sequence[LikelyCharge]) -> None:
        super().__init__(context, "Are these postage, fees or the like?")
        self.list = QListWidget()
        self.list.setAccessibleName("Not goods")
        self.list.setSpacing(4)
        self._items = {each.product_id: QListWidgetItem(each.name, self.list) for each in proposals}
        for item in self._items.values():
            item.setCheckState(Qt.CheckState.Checked)
        self.lay_out(
            label(_HINT, "muted", wrap=True), self.list, self.problem, self.saving("Save", self._prepare), height=480
        )

    def _prepare(self) -> Callable[[Writer], str]:
        is_goods = {key: item.checkState() != Qt.CheckState.Checked for key, item in self._items.items()}
        marked = formats.counted(sum(not each for each in is_goods.values()), "product")

        def write(db: Writer) -> str:
            not_goods.decide(db, is_goods, BY_HAND)
            return f"Marked {marked} as not goods."

        return write
