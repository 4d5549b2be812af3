"""The operator's own restocks and receipts. Both ask for a quantity on each line, and need no approval."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from PySide6.QtWidgets import QLineEdit

from enclave import inventory
from enclave.approvals.changes import Approved, Effect, Line, Origin
from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted, number
from enclave.inventory import RestockLine, RestockOrder, restock, stock
from enclave.inventory.changes import restock_line
from enclave.store import Reader, Writer
from enclave.ui.approval.lines import LineEditor
from enclave.ui.context import Context
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import Hugging, Problem, column, divider, frame, label, row

# More than anyone checks in one sitting.
_MOST_LINES = 100
_WIDTH, _MOST_HEIGHT = 660, 400

# Makes the change, and says what was done.
Apply = Callable[[Writer, Approved, Origin], str]


class QuantitiesDialog(Dialog):
    def __init__(
        self, context: Context, title: str, intro: str, lines: Sequence[Line], verb: str, apply: Apply
    ) -> None:
        super().__init__(context.window, title)
        self._context, self._apply = context, apply
        self._editors = [LineEditor(line, "restock", context.profile.currency) for line in lines]
        listed = column(spacing=8)
        for editor in self._editors:
            editor.edited.connect(self._add_up)
            listed.addWidget(editor)
            listed.addWidget(divider())
        listed.setContentsMargins(0, 0, 8, 0)
        area = Hugging(frame(listed), _MOST_HEIGHT)
        self._reason = QLineEdit(placeholderText="A note for the history (optional)", maxLength=1000)
        self._reason.setAccessibleName("Note")
        self._total, self._problem = label(role="strong"), Problem()
        self._answers = frame(self.answers(verb, self._write))
        foot = row(self._total, None, self._answers)
        self.lay_out(label(intro, "muted", wrap=True), area, self._reason, self._problem, foot, width=_WIDTH)
        self._add_up()

    def _add_up(self) -> None:
        costs = [effect.cost for editor in self._editors if (effect := editor.effect) and effect.cost is not None]
        self._total.setText(f"Total {self._context.money(sum(costs))}" if costs else "")
        self._problem.setText("")

    def _write(self) -> None:
        ticked = [editor for editor in self._editors if editor.included]
        approved = {editor.line.key: editor.value for editor in ticked if editor.value is not None}
        if not ticked or len(approved) < len(ticked):
            self._refuse(EnclaveError("Tick at least one line, and give each ticked line a quantity."))
            return
        origin = Origin(OPERATOR.name, self._reason.text().strip())
        self._answers.setEnabled(False)
        self._context.write(self, lambda db: self._apply(db, approved, origin), self._finish, self._refuse)

    def _finish(self, done: str) -> None:
        self._context.tell(done)
        self.accept()

    def _refuse(self, error: EnclaveError) -> None:
        self._problem.setText(error.message)
        self._answers.setEnabled(True)


def start_restock(context: Context, product_ids: Sequence[str] | None = None) -> None:
    """Of the given products, or else of those that need attention."""

    def read(db: Reader) -> tuple[list[Line], int]:
        if product_ids is None:
            found = stock.needing_attention(db)
        else:
            found = list(stock.positions(db, product_ids[:_MOST_LINES]).values())
        products = found[:_MOST_LINES]
        earlier = restock.open_orders_of(db, (product.product_id for product in products))
        lines = [
            restock_line(p, p.suggested_quantity or p.pack_size or Decimal(1), earlier.get(p.product_id, ()))
            for p in products
        ]
        return lines, len(found if product_ids is None else product_ids)

    def ask(found: tuple[list[Line], int]) -> None:
        lines, count = found
        if not lines:
            context.tell("Nothing is low or running out. To order anyway, select products in Products.")
            return
        intro = "These are the suggested quantities, or one pack where none is needed. Stock rises on receipt."
        if count > _MOST_LINES:
            intro += f" Only the first {_MOST_LINES} of {number(count)} products are listed."
        title = f"Restock {counted(len(lines), 'product')}"
        QuantitiesDialog(context, title, intro, lines, "Raise orders", _raise_orders).open()

    context.read(context.window, read, ask)


def start_receipt(context: Context, numbers: Sequence[int]) -> None:
    def read(db: Reader) -> list[Line]:
        return [_receipt_line(order) for order in restock.numbered(db, numbers) if order.is_open]

    def ask(lines: list[Line]) -> None:
        intro = "Enter what arrived. The rest stays on order."
        if len(lines) > _MOST_LINES:
            intro += f" Only the first {_MOST_LINES} of {number(len(lines))} orders are listed."
        QuantitiesDialog(context, "Receive a delivery", intro, lines[:_MOST_LINES], "Receive", _receive).open()

    context.read(context.window, read, ask)


def _raise_orders(db: Writer, approved: Approved, origin: Origin) -> str:
    orders = inventory.raise_orders(db, [RestockLine(key, quantity) for key, quantity in approved.items()], origin)
    ids = " to ".join(dict.fromkeys([orders[0].id, orders[-1].id]))
    return f"Raised {ids}. The purchase order is in Restock orders."


def _receive(db: Writer, approved: Approved, origin: Origin) -> str:
    for key, quantity in approved.items():
        restock.receive(db, int(key), quantity, origin)
    return f"Received {counted(sum(approved.values()), 'unit')}."


def _receipt_line(order: RestockOrder) -> Line:
    def effect(quantity: Decimal) -> Effect:
        if (rest := order.outstanding - quantity) < 0:
            return Effect("?", warnings=("That is more than is outstanding.",))
        return Effect(f"{number(rest)} still to come" if rest else "complete")

    due = f"due {formats.day(order.due_on)}" if order.due_on else None
    about = " · ".join(filter(None, [order.id, order.supplier, due]))
    return Line(
        str(order.number), order.name, f"{number(order.outstanding)} outstanding", order.outstanding, effect, about
    )
