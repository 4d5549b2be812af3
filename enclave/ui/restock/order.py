"""One purchase order, open for editing. Each change is saved as it is made."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPlainTextEdit, QPushButton

from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.base.formats import exact_money, number
from enclave.inventory import BY_HAND, RestockOrder, purchase_orders, restock_edits, wording
from enclave.inventory.amounts import FIGURES, QUANTITY, as_typed
from enclave.inventory.history import LineEdit
from enclave.inventory.purchase_orders import PurchaseOrder
from enclave.store import Topic, Writer
from enclave.ui.context import Context
from enclave.ui.prompts import Dialog, confirm
from enclave.ui.restock import order_dialogs, sending
from enclave.ui.restock.receipt import sku_column, start_receipt
from enclave.ui.restock.suppliers import SupplierDialog
from enclave.ui.table.grid import Grid, GridColumn
from enclave.ui.widgets import Problem, button, label, row

STAGES = {
    "raised": "Not sent",
    "sent": "Sent",
    "partial": "Part received",
    "received": "Received",
    "cancelled": "Cancelled",
}


def open_order(context: Context, order_number: int) -> None:
    read = partial(purchase_orders.get, number=order_number)
    context.read(context.window, read, lambda order: OrderDialog(context, order).open())


class OrderDialog(Dialog):
    def __init__(self, context: Context, order: PurchaseOrder) -> None:
        super().__init__(context.window, f"Purchase order {order.id}")
        self._context, self._order = context, order
        self._open_writes = 0
        self._pending_action: Callable[[], object] | None = None
        self.grid = Grid("Lines", self._fields())
        self.notes = QPlainTextEdit(order.notes, placeholderText="Notes for the supplier", tabChangesFocus=True)
        self.notes.setAccessibleName("Notes for the supplier")
        self.notes.setFixedHeight(52)
        self._lay_out()
        self._show(order)
        context.watch(self, {Topic.PRODUCTS}, partial(purchase_orders.get, number=order.number), self._show)
        self.grid.cells.validated.connect(self._problem.setText)
        self.grid.current_changed.connect(self._enable_removal)

    def reject(self) -> None:
        self._once_saved(super().reject)

    def _lay_out(self) -> None:
        context, order_number = self._context, self._order.number
        self._about, self._note = label(role="muted", wrap=True), label(tone="warn", wrap=True)
        self._total, self._problem = label(role="strong"), Problem()
        self._remove = self._button("Remove the line", self._remove_line)
        self._while_open = [
            self._button("Add a product…", lambda: order_dialogs.add_line(context, self, self._order)),
            self._button("Due day…", lambda: order_dialogs.DueDayDialog(context, self, self._order).open()),
            self._button("Cancel the order…", self._ask_to_cancel),
            self._button("Receive…", lambda: start_receipt(context, self, order_number)),
        ]
        add, due, cancel, receive = self._while_open
        self._send = self._button(
            "Mark as sent", partial(self._write, lambda db: purchase_orders.send(db, order_number, BY_HAND))
        )
        self._documents = [
            self._button("Save as PDF or CSV…", lambda: sending.save_as(context, self, order_number)),
            self._button("Email…", lambda: sending.draft_email(context, self, order_number)),
        ]
        supplier = self._button("Supplier…", self._edit_supplier)
        tools = row(add, self._remove, due, supplier, None, self._total)
        foot = row(cancel, None, *self._documents, self._send, receive, 8, button("Close", self.reject))
        self.lay_out(self._about, self._note, self.grid, tools, self.notes, self._problem, foot, width=1000, height=640)

    def _button(self, text: str, action: Callable[[], object]) -> QPushButton:
        return button(text, partial(self._once_saved, action))

    def _fields(self) -> list[GridColumn[RestockOrder]]:
        currency = self._context.profile.currency

        def editable(kind: LineEdit, text: Callable[[RestockOrder], str], title: str) -> GridColumn[RestockOrder]:
            def typed(line: RestockOrder) -> str | None:
                return as_typed(line.quantity if kind == "line_quantity" else line.unit_cost) if line.is_open else None

            def take(line: RestockOrder, text: str) -> None:
                value = (QUANTITY if kind == "line_quantity" else FIGURES["unit_cost"]).parsed(text, of=line.name)
                self._write(lambda db: restock_edits.edit(db, line.number, kind, value, BY_HAND))

            return GridColumn(title, text, 96, True, typed=typed, take=take)

        def amount(line: RestockOrder) -> str:
            return self._context.money(None if line.unit_cost is None else line.ordered * line.unit_cost)

        return [
            GridColumn("Product", lambda line: line.name),
            sku_column(self._order),
            GridColumn(
                "Due", lambda line: formats.day(line.due_on), 104, tone=lambda line: "bad" if line.is_overdue else None
            ),
            editable("line_quantity", lambda line: number(line.ordered or line.quantity), "Quantity"),
            GridColumn("Received", lambda line: number(line.received), 80, True),
            editable("line_cost", lambda line: exact_money(line.unit_cost, currency), "Unit cost"),
            GridColumn("Amount", amount, 110, True),
        ]

    def _show(self, order: PurchaseOrder) -> None:
        self._order, first, currency = order, order.first_line, self._context.profile.currency
        by = "you" if first.raised_by == OPERATOR.name else first.raised_by
        about = [
            order.supplier_name,
            STAGES[order.status],
            f"raised by {by} on {formats.day(order.raised_on)}",
            first.reason,
        ]
        self._about.setText(" · ".join(filter(None, about)))
        warnings = wording.order_warnings(order, currency)
        if order.status == "raised" and not self._context.profile.address:
            warnings.append("Your own address is missing: enter it in File > Settings.")
        self._note.setText(" ".join(warnings))
        self._note.setVisible(bool(warnings))
        self.grid.show_rows(order.lines or order.every_line)
        self._total.setText(f"{formats.counted(len(order.lines), 'line')} · {self._context.money(order.total)}")
        for each in self._while_open:
            each.setEnabled(bool(order.open_lines))
        for each in self._documents:
            each.setEnabled(bool(order.lines))
        self._send.setEnabled(bool(order.unsent_lines))
        self._enable_removal()

    def _enable_removal(self) -> None:
        self._remove.setEnabled(bool((line := self.grid.current()) and line.is_open))

    def _once_saved(self, action: Callable[[], object]) -> None:
        """Saves what is still being typed, then runs the action. If the save is refused, the action does not run."""
        if not self.grid.finish_typing():
            return
        if self.notes.document().isModified():
            notes = self.notes.toPlainText()
            self._write(lambda db: purchase_orders.set_notes(db, self._order.number, notes))
        self._pending_action = action
        self._run_pending_action()

    def _write(self, change: Callable[[Writer], object]) -> None:
        def done(_: object) -> None:
            self._open_writes -= 1
            self._problem.setText("")
            self._run_pending_action()

        def refused(error: EnclaveError) -> None:
            self._open_writes, self._pending_action = self._open_writes - 1, None
            self._problem.setText(error.message)

        self._open_writes += 1
        self._context.write(self, change, done, refused)

    def _run_pending_action(self) -> None:
        if not self._open_writes and (action := self._pending_action):
            self._pending_action = None
            self.notes.document().setModified(False)
            action()

    def _remove_line(self) -> None:
        if line := self.grid.current():
            if self._order.open_lines == [line] and not line.received:
                self._ask_to_cancel()
            else:
                self._write(lambda db: restock_edits.cancel(db, [line.number], BY_HAND))

    def _edit_supplier(self) -> None:
        if supplier := self._order.supplier:
            SupplierDialog(self._context, supplier, self).open()
        else:
            order_dialogs.choose_supplier(self._context, self, self._order)

    def _ask_to_cancel(self) -> None:
        text = "What has been received stays in stock. Enclave does not tell the supplier."
        cancel = partial(self._write, lambda db: purchase_orders.cancel(db, self._order.number, BY_HAND))
        confirm(self, f"Cancel {self._order.id}?", text, "Cancel the order", cancel, keep="Keep the order")
