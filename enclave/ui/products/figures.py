"""A product's figures to edit, and the reasoning behind its suggested quantity."""

from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QLineEdit, QWidget

from enclave import inventory
from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.inventory import Position, wording
from enclave.inventory.amounts import FIGURES, as_typed
from enclave.inventory.history import Figure
from enclave.inventory.platform_files import plain_amount
from enclave.store import Writer
from enclave.ui.context import Context
from enclave.ui.theme import tabular
from enclave.ui.widgets import Slot, button, column, label, row, set_tone


class FiguresTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._product: Position | None = None
        self._price_waits = False
        self._fields = {figure: self._field(amount.label) for figure, amount in FIGURES.items()}
        self._reason = self._field("Reason")
        self._reason.setPlaceholderText("Why? (optional)")
        self._reason.setAlignment(Qt.AlignmentFlag.AlignLeft)
        self._save = button("Save", self._write)
        self._status = label(role="small", wrap=True)
        self._reasoning = Slot()
        grid = QGridLayout()
        grid.setSpacing(8)
        for place, (figure, field) in enumerate(self._fields.items()):
            grid.addLayout(column(label(FIGURES[figure].caption, "small"), field, spacing=2), *divmod(place, 3))
        figures = column(grid, row(self._reason, self._save), self._status, None)
        layout = row(figures, self._reasoning, spacing=24)
        layout.setStretch(0, 4)
        layout.setStretch(1, 3)
        self.setLayout(layout)

    def show_product(self, product: Position, price_waits: bool) -> None:
        """Keeps what the operator is typing, if it is still the same product."""
        self._price_waits = price_waits
        if self._product is None or self._product.product_id != product.product_id:
            self._forget_typing()
        self._product = product
        for figure, field in self._fields.items():
            if not field.isModified():
                field.setText(_as_typed(figure, getattr(product, figure)))
        proposed = formats.number(product.proposed_level) if product.proposed_level else ""
        self._fields["reorder_level"].setPlaceholderText(proposed)
        self._reasoning.fill(_reasoning(product))
        self._review()

    def start_editing(self) -> None:
        self._fields["price"].setFocus()
        self._fields["price"].selectAll()

    def _field(self, name: str) -> QLineEdit:
        field = QLineEdit(alignment=Qt.AlignmentFlag.AlignRight, maxLength=1000)
        field.setAccessibleName(name)
        field.textEdited.connect(self._review)
        field.returnPressed.connect(self._write)
        return field

    def _typed(self) -> dict[Figure, Decimal | None]:
        return {
            figure: FIGURES[figure].parsed(field.text()) for figure, field in self._fields.items() if field.isModified()
        }

    def _review(self) -> None:
        """Validates the fields, and shows an error, a warning about the price, or else the product's status."""
        if (product := self._product) is None:
            return
        try:
            typed = self._typed()
        except EnclaveError as error:
            self._show_problem(error)
            return
        price = typed.get("price")
        warnings = wording.price_warnings(product, price, self._context.profile.currency) if price else ()
        self._status.setText(
            " ".join(warnings) or _status_line(product, self._price_waits, self._context.profile.currency)
        )
        set_tone(self._status, "warn" if warnings else None)
        self._save.setEnabled(bool(typed))

    def _show_problem(self, error: EnclaveError) -> None:
        self._status.setText(error.message)
        set_tone(self._status, "bad")
        self._save.setEnabled(False)

    def _write(self) -> None:
        if (product := self._product) is None or not self._save.isEnabled():
            return
        typed, origin = self._typed(), Origin(OPERATOR.name, self._reason.text().strip())

        def write(db: Writer) -> None:
            for figure, value in typed.items():
                inventory.edit(db, figure, {product.product_id: value}, origin)

        def saved(_: None) -> None:
            if self._product and self._product.product_id == product.product_id:
                self._forget_typing()
            self._context.tell(f"Saved {product.name}. Its history can revert this.")

        self._save.setEnabled(False)
        self._context.write(self, write, saved, self._show_problem)

    def _forget_typing(self) -> None:
        self._reason.clear()
        for field in self._fields.values():
            field.setModified(False)
        self._save.setEnabled(False)


def _as_typed(figure: Figure, value: Decimal | int | None) -> str:
    if value is None:
        return ""
    return plain_amount(Decimal(value)) if FIGURES[figure].is_money else as_typed(value)


def _status_line(product: Position, price_waits: bool, currency: str | None) -> str:
    last_sale = product.demand.last_sale
    stock = f"Last sold {formats.day(last_sale)}." if product.is_out and last_sale else ""
    level = "The reorder level is proposed." if product.reorder_level is None and product.proposed_level else ""
    price = "The price has not been sent yet." if price_waits else ""
    listed = (
        f"It is ordered at {formats.exact_money(product.cost, currency)}, from the price list." * product.has_price_list
    )
    return " ".join(filter(None, [stock, level, price, listed]))


def _reasoning(product: Position) -> QLayout:
    layout = column(label(wording.evidence(product), "small", wrap=True), 4, spacing=3)
    steps = wording.reasoning(product) if product.target else []
    if not steps:
        advice = "To get a suggested quantity, import orders that include it, or give it a reorder level."
        layout.addWidget(label(advice, "muted", wrap=True))
    for step in steps:
        is_result = step is steps[-1]
        figure = label(step[1], "strong" if is_result else None)
        figure.setFont(tabular(figure.font()))
        line = row(label(step[0], "strong" if is_result else "muted", wrap=True), figure)
        line.setStretch(0, 1)
        layout.addLayout(line)
    layout.addStretch(1)
    return layout
