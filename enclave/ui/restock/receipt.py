"""Asks what arrived of a purchase order, and where it went."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from PySide6.QtWidgets import QPushButton, QWidget

from enclave.base.errors import EnclaveError
from enclave.base.formats import MISSING, counted, number
from enclave.inventory import BY_HAND, RestockOrder, purchase_orders
from enclave.inventory.amounts import ORDERED, as_typed
from enclave.inventory.purchase_orders import PurchaseOrder
from enclave.store import Reader, Writer, locations
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog
from enclave.ui.table.grid import Grid, GridColumn
from enclave.ui.widgets import button, label, name_box, row


def sku_column(order: PurchaseOrder) -> GridColumn[RestockOrder]:
    """The supplier's SKUs if the order has any, and otherwise the shop's own."""
    if any(line.supplier_sku for line in order.every_line):
        return GridColumn("Their SKU", lambda line: line.supplier_sku or MISSING, 130)
    return GridColumn("SKU", lambda line: line.own_sku or MISSING, 130)


def start_receipt(context: Context, parent: QWidget, order_number: int) -> None:
    def read(db: Reader) -> tuple[PurchaseOrder, list[str]]:
        return purchase_orders.get(db, order_number), list(locations.names(db).values())

    context.read(parent, read, lambda found: ReceiptDialog(context, parent, *found).open())


class ReceiptDialog(SavingDialog):
    def __init__(self, context: Context, parent: QWidget, order: PurchaseOrder, places: Sequence[str]) -> None:
        super().__init__(context, f"Receive {order.id}", parent)
        self._order = order
        self._arrived: dict[int, Decimal] = {}
        self.location = name_box(places)
        self.location.setAccessibleName("Location")
        fields: list[GridColumn[RestockOrder]] = [
            GridColumn("Product", lambda line: line.name),
            sku_column(order),
            GridColumn("Outstanding", lambda line: number(line.outstanding), 96, True),
            GridColumn(
                "Arrived",
                lambda line: number(self._of(line)),
                96,
                True,
                typed=lambda line: as_typed(self._of(line)),
                take=self._take,
            ),
            GridColumn("Still to come", lambda line: number(line.outstanding - self._of(line)), 100, True),
        ]
        self.grid = Grid("What arrived", fields)
        self.grid.cells.validated.connect(self.problem.setText)
        everything, nothing = (
            button(text, fill, "quiet")
            for text, fill in (("All arrived", lambda: self._fill(1)), ("Set all to 0", lambda: self._fill(0)))
        )
        intro = label("Enter what arrived. The rest stays on order.", "muted", wrap=True)
        tools = row(label("Into"), self.location, None, everything, nothing)
        self.lay_out(
            intro, tools, self.grid, self.problem, self.saving("Receive", self._prepare), width=820, height=560
        )
        for each in self.findChildren(QPushButton):
            each.setDefault(False)  # Enter ends the typing of a quantity
        self._fill(1)
        self.grid.setCurrentIndex(self.grid.cells.index(0, 3))
        self.grid.setFocus()

    def _of(self, line: RestockOrder) -> Decimal:
        return self._arrived[line.number]

    def _fill(self, share: int) -> None:
        self.grid.finish_typing()
        self._arrived = {line.number: line.outstanding * share for line in self._order.open_lines}
        self.grid.show_rows(self._order.open_lines)

    def _take(self, line: RestockOrder, typed: str) -> None:
        if (units := ORDERED.parsed(typed, of=line.name) or Decimal(0)) > line.outstanding:
            raise EnclaveError(
                f"Only {number(line.outstanding)} of {line.name} are outstanding. "
                "Raise the line's quantity on the order first."
            )
        self._arrived[line.number] = units

    def _prepare(self) -> Callable[[Writer], str]:
        if not self.grid.finish_typing():
            raise EnclaveError(self.problem.text())
        arrived, location = dict(self._arrived), self.location.currentText()

        def write(db: Writer) -> str:
            purchase_orders.receive(db, self._order.number, arrived, BY_HAND, location)
            return f"Received {counted(sum(arrived.values()), 'unit')} into {location.strip()}."

        return write
