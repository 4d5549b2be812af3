"""The dialogs that add a product to a purchase order, and set its due day and its supplier."""

from collections.abc import Callable
from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory import BY_HAND, Position, positions, purchase_orders, suppliers, wording
from enclave.inventory.amounts import QUANTITY, as_typed
from enclave.inventory.purchase_orders import PurchaseOrder
from enclave.store import Reader, Writer
from enclave.store.columns import OWN_SKU
from enclave.ui.context import Context
from enclave.ui.day_field import DayField
from enclave.ui.prompts import SavingDialog
from enclave.ui.widgets import form, label, name_box


def add_line(context: Context, parent: QWidget, order: PurchaseOrder) -> None:
    def read(db: Reader) -> dict[str, str]:
        """The supplier's own products come first."""
        query = f"""
            SELECT concat_ws(' · ', name, nullif({OWN_SKU}, name)), product_id
            FROM product_records JOIN buying_terms terms USING (product_id)
            WHERE archived IS NOT TRUE AND is_goods IS NOT FALSE
            ORDER BY lower(terms.supplier) IS DISTINCT FROM lower(?), lower(name), product_id
        """
        return dict(db.rows(query, [order.supplier_name]))

    context.read(parent, read, lambda products: AddLineDialog(context, parent, order, products).open())


def choose_supplier(context: Context, parent: QWidget, order: PurchaseOrder) -> None:
    def ask(known: list[suppliers.Supplier]) -> None:
        dialog, name = SavingDialog(context, f"Who is {order.id} for?", parent), name_box(each.name for each in known)

        def prepare() -> Callable[[Writer], None]:
            chosen = name.currentText()
            return lambda db: purchase_orders.set_supplier(db, order.number, chosen)

        dialog.lay_out(form([("Supplier", name)]), dialog.problem, dialog.saving("Save", prepare))
        dialog.open()

    context.read(parent, suppliers.everyone, ask)


class AddLineDialog(SavingDialog):
    def __init__(self, context: Context, parent: QWidget, order: PurchaseOrder, products: dict[str, str]) -> None:
        super().__init__(context, f"Add a product to {order.id}", parent)
        self._order, self._products = order, products
        self._product, self._quantity, self._hint = (
            name_box(products),
            QLineEdit(maxLength=20),
            label(role="muted", wrap=True),
        )
        self._product.setCurrentIndex(-1)
        if completer := self._product.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        fields = form([("Product", self._product), ("Quantity", self._quantity)])
        self.lay_out(fields, self._hint, self.problem, self.saving("Add", self._prepare), width=540)
        self._chosen: str | None = None
        self._watch = context.watch(self, (), self._read, self._suggest)
        self._product.currentTextChanged.connect(self._choose)

    def _choose(self, text: str) -> None:
        self._chosen = self._products.get(text)
        self._watch.refresh()

    def _read(self, db: Reader) -> Position | None:
        return positions(db, [key]).get(key) if (key := self._chosen) else None

    def _suggest(self, product: Position | None) -> None:
        if product and not self._quantity.isModified():
            self._quantity.setText(as_typed(product.suggested_quantity or product.smallest_order))
        self._hint.setText(
            " · ".join(filter(None, [wording.evidence(product), wording.buying_terms(product)])) if product else ""
        )

    def _prepare(self) -> Callable[[Writer], None]:
        if (product_id := self._chosen) is None:
            raise EnclaveError("Choose one of your products. A new one is added in Products.")
        quantity = QUANTITY.parsed(self._quantity.text()) or Decimal(0)
        return lambda db: purchase_orders.add_line(db, self._order.number, product_id, quantity, BY_HAND)


class DueDayDialog(SavingDialog):
    def __init__(self, context: Context, parent: QWidget, order: PurchaseOrder) -> None:
        super().__init__(context, f"When is {order.id} due?", parent)
        field = DayField("Due", order.due_on or clock.today())

        def prepare() -> Callable[[Writer], None]:
            day = field.day
            return lambda db: purchase_orders.reschedule(db, order.number, day, BY_HAND)

        hint = "A delivery due later than twice the lead time does not keep a product from being low."
        self.lay_out(
            form([("Due", field)]), label(hint, "muted", wrap=True), self.problem, self.saving("Save", prepare)
        )
