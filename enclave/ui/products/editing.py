"""Adds a product, and edits many at once."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from enclave.base.errors import EnclaveError
from enclave.base.formats import counted, exact_money
from enclave.inventory import BY_HAND, bulk_edits, catalogue
from enclave.inventory.amounts import COUNT, FIGURES
from enclave.inventory.bulk_edits import ROUNDINGS, BulkEdit, Edited
from enclave.inventory.catalogue import NewProduct
from enclave.store import Writer
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog
from enclave.ui.table.grid import Grid, GridColumn
from enclave.ui.widgets import Tone, form, frame, label, name_box, row

_UNCHANGED = "Unchanged"


class NewProductDialog(SavingDialog):
    def __init__(
        self, context: Context, suppliers: Sequence[str], categories: Sequence[str], added: Callable[[str], object]
    ) -> None:
        super().__init__(context, "Add a product")
        self._name, self._sku = QLineEdit(maxLength=200), QLineEdit(maxLength=100, placeholderText="As in your orders")
        self._category, self._supplier = name_box(["", *categories]), name_box(["", *suppliers])
        self._figures = {figure: QLineEdit(maxLength=20) for figure in FIGURES}
        self._stock = QLineEdit("0", maxLength=20, placeholderText="Not tracked")
        self._product_id = ""
        fields: list[tuple[str, QWidget]] = [
            ("Name", self._name),
            ("SKU", self._sku),
            ("Category", self._category),
            ("Supplier", self._supplier),
        ]
        fields += [(FIGURES[figure].caption, field) for figure, field in self._figures.items()]
        self.lay_out(form([*fields, ("In stock", self._stock)]), self.problem, self.saving("Add", self._prepare))
        self.accepted.connect(lambda: added(self._product_id))

    def _prepare(self) -> Callable[[Writer], str]:
        figures = {figure: FIGURES[figure].parsed(field.text()) for figure, field in self._figures.items()}
        texts = self._name.text(), self._sku.text(), self._category.currentText(), self._supplier.currentText()
        product = NewProduct(*texts, COUNT.parsed(self._stock.text()), figures)

        def write(db: Writer) -> str:
            self._product_id = catalogue.create(db, product)
            return f"Added {product.name.strip()}."

        return write


class BulkEditDialog(SavingDialog):
    def __init__(self, context: Context, product_ids: Sequence[str], suppliers: Sequence[str]) -> None:
        super().__init__(context, f"Edit {counted(len(product_ids), 'product')}")
        self._product_ids, self._edit = product_ids, BulkEdit()
        self._price = QLineEdit(maxLength=12, placeholderText="5%, or -10%")
        self._rounding = QComboBox()
        self._rounding.addItems(list(ROUNDINGS))
        self._cost = QLineEdit(maxLength=20, placeholderText="12.50, or 3%")
        self._lead = QLineEdit(maxLength=20, placeholderText=_UNCHANGED)
        self._supplier = name_box(["", *suppliers])
        prices = form([("Change the price by", self._price), ("Round it", self._rounding), ("Unit cost", self._cost)])
        terms = form([(FIGURES["lead_time_days"].caption, self._lead), ("Supplier", self._supplier)])
        self.grid, self._warning = Grid("New prices and costs", self._fields()), label(tone="warn", wrap=True)
        self._warning.hide()
        hint = label("What you leave empty stays as it is. The history can revert each change.", "muted", wrap=True)
        both = row(frame(prices), frame(terms), spacing=24)
        self.lay_out(
            hint,
            both,
            self.grid,
            self._warning,
            self.problem,
            self.saving("Apply", self._prepare),
            width=780,
            height=600,
        )
        self._watch = context.watch(self, (), lambda db: bulk_edits.preview(db, product_ids, self._edit), self._show)
        for changed in (self._price.textChanged, self._cost.textChanged, self._rounding.currentIndexChanged):
            changed.connect(self._preview)

    def _fields(self) -> list[GridColumn[Edited]]:
        currency = self.context.profile.currency
        return [
            GridColumn("Product", lambda each: each.name),
            GridColumn("Price", lambda each: exact_money(each.price, currency), 96, True),
            GridColumn("New price", lambda each: exact_money(each.new_price, currency), 96, True, _below_cost),
            GridColumn("Cost", lambda each: exact_money(each.unit_cost, currency), 96, True),
            GridColumn("New cost", lambda each: exact_money(each.new_cost, currency), 96, True),
        ]

    def _typed(self) -> BulkEdit:
        cost = self._cost.text()
        return BulkEdit(
            bulk_edits.parse_percent(self._price.text()),
            ROUNDINGS[self._rounding.currentText()],
            None if "%" in cost else FIGURES["unit_cost"].parsed(cost),
            bulk_edits.parse_percent(cost) if "%" in cost else None,
            FIGURES["lead_time_days"].parsed(self._lead.text()),
            self._supplier.currentText().strip() or None,
        )

    def _preview(self) -> None:
        try:
            self._edit = self._typed()
        except EnclaveError as error:
            self.problem.setText(error.message)
        else:
            self.problem.setText("")
            self._watch.refresh()

    def _show(self, edited: list[Edited]) -> None:
        self.grid.show_rows(edited)
        losses = sum(_below_cost(each) is not None for each in edited)
        self._warning.setText(f"{counted(losses, 'product')} would sell below cost.")
        self._warning.setVisible(losses > 0)

    def _prepare(self) -> Callable[[Writer], str]:
        if (edit := self._typed()) == BulkEdit(rounding=edit.rounding):
            raise EnclaveError("Enter at least one change.")
        return lambda db: f"Changed {counted(bulk_edits.apply(db, self._product_ids, edit, BY_HAND), 'product')}."


def _below_cost(product: Edited) -> Tone | None:
    return "bad" if product.new_price is not None and product.new_price < (product.new_cost or 0) else None
