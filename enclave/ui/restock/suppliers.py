"""The list of suppliers, and the form for one."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from enclave.inventory import suppliers
from enclave.inventory.amounts import FIGURES, MINIMUM_ORDER, as_typed
from enclave.inventory.suppliers import Supplier
from enclave.store import Topic, Writer
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog, confirm
from enclave.ui.table import DataTable, Listing, Row, Sort, TableColumn
from enclave.ui.widgets import Placeholder, SearchBox, button, column, form, label, row

_ROWS = """
    SELECT s.*, coalesce(products, 0) AS products, listed FROM suppliers s
    LEFT JOIN (SELECT lower(supplier) AS key, count(*) AS products FROM buying_terms GROUP BY 1) p
        ON p.key = lower(name)
    LEFT JOIN (SELECT lower(supplier) AS key, count(*) AS listed FROM offers GROUP BY 1) o ON o.key = lower(name)
    WHERE contains(strip_accents(lower(concat_ws(' ', name, contact, email))), strip_accents(lower($text)))
"""
_COLUMNS = (
    TableColumn("name", "Supplier"),
    TableColumn("contact", "Contact"),
    TableColumn("email", "Email"),
    TableColumn("terms", "Terms"),
    TableColumn("lead_time_days", "Lead days", "number", 60),
    TableColumn("minimum_order", "Minimum", "money", 80),
    TableColumn("products", "Products", "number", 60),
    TableColumn("listed", "In price list", "number", 60),
)


class SuppliersTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.search = SearchBox("Search suppliers")
        empty = Placeholder("No supplier to show", "Add one, or import a list of suppliers or a supplier's price list.")
        topics, extras = {Topic.PRODUCTS, Topic.OFFERS}, ("contact", "terms")
        self.table = DataTable(
            context, "Suppliers", _COLUMNS, self._listing(), Sort("name"), topics, empty, extras=extras
        )
        self._edit = button("Edit…", lambda: self._open(self.table.current()))
        self._remove = button("Remove…", self._ask_to_remove)
        add = button("Add a supplier…", lambda: SupplierDialog(context, None).open())
        tools = row(
            self.search, self._edit, self._remove, button("Import…", lambda: context.import_wanted.emit([])), add
        )
        self.setLayout(column(tools, self.table, spacing=10))
        self._enable()
        self.search.searched.connect(lambda: self.table.show_listing(self._listing()))
        self.table.selection_changed.connect(self._enable)
        self.table.activated.connect(self._open)

    def _listing(self) -> Listing:
        return Listing(_ROWS, "name", {"text": self.search.text().strip()})

    def _enable(self) -> None:
        for action in (self._edit, self._remove):
            action.setEnabled(self.table.current() is not None)

    def _open(self, chosen: Row | None) -> None:
        if chosen:
            known = {name: value for name, value in chosen.items() if name not in ("products", "listed")}
            SupplierDialog(self._context, Supplier(**known)).open()

    def _ask_to_remove(self) -> None:
        if chosen := self.table.current():
            name, text = chosen["name"], "Its details and its price list go. Its purchase orders stay."
            confirm(
                self,
                f"Remove {name}?",
                text,
                "Remove",
                lambda: self._context.write(self, lambda db: suppliers.remove(db, name)),
            )


class SupplierDialog(SavingDialog):
    def __init__(self, context: Context, supplier: Supplier | None, parent: QWidget | None = None) -> None:
        super().__init__(context, supplier.name if supplier else "Add a supplier", parent)
        self._was, known = supplier.name if supplier else None, supplier or Supplier("")
        self._texts = {
            name: QLineEdit(getattr(known, name) or "", maxLength=300)
            for name in ("name", "contact", "email", "phone", "terms")
        }
        self._texts["terms"].setPlaceholderText("Net 30")
        self._address = QPlainTextEdit(known.address or "", tabChangesFocus=True)
        self._address.setFixedHeight(76)
        self._lead, self._minimum = (
            QLineEdit(as_typed(each), maxLength=20) for each in (known.lead_time_days, known.minimum_order)
        )
        fields: list[tuple[str, QWidget]] = [(name.capitalize(), field) for name, field in self._texts.items()]
        fields[4:4] = [("Address", self._address), ("Lead time (days)", self._lead), ("Minimum order", self._minimum)]
        hint = "The lead time holds for products without their own. Agents see no contact details or terms."
        self.lay_out(
            form(fields), label(hint, "small", wrap=True), self.problem, self.saving("Save", self._prepare), width=500
        )

    def _prepare(self) -> Callable[[Writer], None]:
        name, contact, email, phone, terms = (field.text().strip() or None for field in self._texts.values())
        days = FIGURES["lead_time_days"].parsed(self._lead.text(), of="a supplier")
        minimum, address = (
            MINIMUM_ORDER.parsed(self._minimum.text(), of="a supplier"),
            self._address.toPlainText().strip(),
        )
        supplier = Supplier(
            name or "", None if days is None else int(days), minimum, contact, email, phone, address or None, terms
        )
        return lambda db: suppliers.save(db, supplier, was=self._was)
