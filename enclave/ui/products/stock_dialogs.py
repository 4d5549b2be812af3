"""Asks for a count, an adjustment or a move of one product's stock."""

from collections.abc import Callable, Sequence
from decimal import Decimal

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.inventory import Position, movements
from enclave.inventory.amounts import ADJUSTMENT, COUNT, QUANTITY, Amount
from enclave.inventory.movements import Balance
from enclave.store import Topic, Writer
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog
from enclave.ui.widgets import button, form, label, name_box


class StockDialog(SavingDialog):
    verb = hint = ""
    reason_hint = "Optional"
    amount: Amount

    def __init__(self, context: Context, product: Position, held: Sequence[Balance], locations: Sequence[str]) -> None:
        super().__init__(context, f"{self.verb} {product.name}")
        self._product_id, self._held = product.product_id, held
        self._counted = [each.location for each in held]
        self._quantity = QLineEdit(maxLength=20)
        self._reason = QLineEdit(maxLength=1000, placeholderText=self.reason_hint)
        self._now = label()
        self._location, *others = self._fields(locations)
        self._location[1].currentTextChanged.connect(self._show_stock)
        fields: list[tuple[str, QWidget]] = [self._location, ("In stock now", self._now), *others]
        fields += [(self.amount.label, self._quantity), ("Reason", self._reason)]
        self._answers = self.saving(self.verb, self._prepare)
        self.lay_out(label(self.hint, "muted", wrap=True), form(fields), self.problem, self._answers)
        self._show_stock()
        self._quantity.setFocus()
        context.watch(self, {Topic.PRODUCTS}, lambda db: movements.balances(db, product.product_id), self._follow)

    @property
    def location(self) -> str:
        return self._location[1].currentText()

    def _fields(self, locations: Sequence[str]) -> list[tuple[str, QComboBox]]:
        """The location fields, with their captions. The stock that is shown is that of the first."""
        return [("Location", name_box(self._counted, editable=False))]

    def _change(self, quantity: Decimal, origin: Origin) -> Callable[[Writer], None]:
        raise NotImplementedError

    def _follow(self, held: Sequence[Balance]) -> None:
        self._held = held
        self._show_stock()

    def _show_stock(self) -> None:
        there = [each.stock for each in self._held if each.location.casefold() == self.location.strip().casefold()]
        self._now.setText(formats.number(there[0]) if there else "Not counted")

    def _prepare(self) -> Callable[[Writer], str]:
        if (quantity := self.amount.parsed(self._quantity.text())) is None:
            raise EnclaveError(f"Enter the {self.amount.label.lower()}.")
        return _with_message(self._change(quantity, self._origin()))

    def _origin(self) -> Origin:
        return Origin(OPERATOR.name, self._reason.text().strip())


class CountDialog(StockDialog):
    verb, amount = "Count", COUNT
    hint = "Enter what is there at the end of today. Sales come off it from tomorrow."

    def __init__(self, context: Context, product: Position, held: Sequence[Balance], locations: Sequence[str]) -> None:
        super().__init__(context, product, held, locations)
        if held:
            self._answers.insertWidget(0, button("Stop tracking here", self._stop_tracking, "quiet"))

    def _stop_tracking(self) -> None:
        self.save(lambda: _with_message(self._change(None, self._origin())))

    def _fields(self, locations: Sequence[str]) -> list[tuple[str, QComboBox]]:
        return [("Location", name_box([*self._counted, *locations]))]

    def _change(self, quantity: Decimal | None, origin: Origin) -> Callable[[Writer], None]:
        location = self.location
        return lambda db: movements.count(db, self._product_id, quantity, origin, location)


class AdjustDialog(StockDialog):
    verb, amount = "Adjust", ADJUSTMENT
    hint, reason_hint = "Enter -2 for two fewer, or 2 for two more.", "Broken, lost, found, given away…"

    def _change(self, quantity: Decimal, origin: Origin) -> Callable[[Writer], None]:
        location = self.location
        return lambda db: movements.adjust(db, self._product_id, quantity, origin, location)


class MoveDialog(StockDialog):
    verb, amount = "Move", QUANTITY
    hint = "Choose where it goes, or type the name of a new location."

    def _fields(self, locations: Sequence[str]) -> list[tuple[str, QComboBox]]:
        self._destination = name_box(locations)
        self._destination.setCurrentText(next((name for name in locations if name != self._counted[0]), ""))
        return [("From", name_box(self._counted, editable=False)), ("To", self._destination)]

    def _change(self, quantity: Decimal, origin: Origin) -> Callable[[Writer], None]:
        start, end = self.location, self._destination.currentText()
        return lambda db: movements.move(db, self._product_id, quantity, origin, start, end)


def _with_message(change: Callable[[Writer], None]) -> Callable[[Writer], str]:
    def write(db: Writer) -> str:
        change(db)
        return "Saved. The product's history can revert this."

    return write
