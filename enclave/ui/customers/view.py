"""Every customer, for the operator's eyes only."""

from decimal import Decimal
from typing import Literal

from pydantic import BaseModel
from PySide6.QtWidgets import QComboBox, QWidget

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.store import Reader, Topic
from enclave.ui.context import Context
from enclave.ui.customers import detail
from enclave.ui.customers.rows import ALL, SHOWN, STOPPED, CustomerFigures, CustomerListing, listing
from enclave.ui.table import DataTable, DetailPane, Row, TableColumn, TagColumn
from enclave.ui.widgets import (
    VIEW_MARGIN,
    Placeholder,
    SearchBox,
    Slot,
    Tone,
    button,
    column,
    frame,
    label,
    row,
    view_heading,
)

_TONES: dict[str, Tone] = {"loyal": "good", "slipping": "warn", "lapsed": "bad"}
_COLUMNS = (
    TableColumn("customer", "Customer"),
    TableColumn("email", "Email"),
    TableColumn("segment", "Segment"),
    TableColumn("country", "Country"),
    TagColumn("standing", "Standing", width=84, tone=lambda customer: _TONES.get(customer["standing"])),
    TableColumn("orders", "Orders", "number", 56),
    TableColumn("spend", "Spend", "money", 90),
    TableColumn("monthly_spend", "A month", "money", 80),
    TableColumn("first_order", "First order", "day", 100),
    TableColumn("last_order", "Last order", "day", 100),
)
_EXTRAS = ("monthly_spend", "country", "email", "segment")
_EXPORTED = tuple(
    TableColumn(name, name)
    for name in (
        "number customer email phone address segment country standing orders spend monthly_spend first_order last_order"
    ).split()
)


class CustomersRequest(BaseModel):
    standing: Literal["stopped"] | None = None


class CustomersView(QWidget):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self._figures: CustomerFigures | None = None
        self._customer: Row | None = None
        self._summary = label(role="muted", wrap=True)
        self.search, self._shown = SearchBox("Search customers"), QComboBox()
        self._shown.setAccessibleName("Shown")
        self._shown.addItems(list(SHOWN))
        self._wanted = (ALL, "")
        self._import = button("Import orders…", lambda: context.import_wanted.emit([]), "primary")
        self._empty = Placeholder(action=self._import)
        self.table = DataTable(context, "Customers", _COLUMNS, self._listing(), SHOWN[ALL].sort, (), self._empty)
        self._history = Slot()
        self.pane = DetailPane(self.table, self._history, 220)
        self._export = button("Export…", lambda: self.table.export(_EXPORTED))
        self._filters = frame(row(self.search, self._shown))
        heading = view_heading("Customers", self._summary, self._export)
        self.setLayout(column(heading, self._filters, self.table, self.pane, spacing=10, margin=VIEW_MARGIN))
        self._explain_emptiness()
        context.watch(self, {Topic.ORDERS}, CustomerFigures.read, self._show_figures, self._show_error)
        self._totals = context.watch(self, {Topic.SETTINGS}, lambda db: self._listing().totals(db), self._show_totals)
        self._detail = context.watch(self, (), self._read_history, self._show_history)
        self.search.searched.connect(lambda: self._show_rows())
        self._shown.currentTextChanged.connect(self._choose)
        self.table.selection_changed.connect(self._select)
        self.table.loaded.connect(self._explain_emptiness)

    def show_request(self, request: object) -> None:
        """Takes the fields of a `CustomersRequest`."""
        self.search.clear()
        self._shown.setCurrentText(STOPPED if CustomersRequest.model_validate(request).standing else ALL)

    def _listing(self) -> CustomerListing:
        return listing(self._figures, *self._wanted)

    def _choose(self, shown: str) -> None:
        self.table.sort_by(SHOWN[shown].sort)
        self._show_rows()

    def _show_figures(self, figures: CustomerFigures) -> None:
        self._figures = figures
        self._filters.setVisible(len(figures.customers) > 0)
        self._export.setEnabled(len(figures.customers) > 0)
        self.table.view.leave_out(figures.blank, _EXTRAS)
        self._show_rows(keep_place=True)

    def _show_rows(self, *, keep_place: bool = False) -> None:
        self._wanted = self._shown.currentText(), self.search.text().strip()
        self.table.show_listing(self._listing(), keep_place=keep_place)
        self._totals.refresh()

    def _show_totals(self, totals: tuple[int, Decimal, Decimal] | None) -> None:
        if totals:
            (count, spend, monthly), shown, money = totals, self._wanted[0], self._context.money
            spent = f"they used to spend {money(monthly)} a month" if shown == STOPPED else f"{money(spend)} spent"
            who = f"{formats.counted(count, 'customer')} {SHOWN[shown].meaning}".strip()
            self._summary.setText(f"{who} · {spent}" if count else "")

    def _show_error(self, error: EnclaveError) -> None:
        self._empty.say("This could not be read", error.message)
        self._context.complain(error)

    def _explain_emptiness(self) -> None:
        has_none = self._figures is not None and len(self._figures.customers) == 0
        self._import.setVisible(has_none)
        if self._figures is None:
            self._empty.say("", "Going through the orders…")
        elif has_none:
            self._empty.say("No customers yet", "Import orders that say who bought: by a number, a name or an email.")
        elif self._wanted == (STOPPED, ""):
            self._empty.say("No good customer has stopped buying lately", "Slipping shows those who are late.")
        else:
            self._empty.say("No customer matches", "Change the search or the filter.")

    def _select(self) -> None:
        self._customer = self.table.current()
        self._detail.refresh()

    def _read_history(self, db: Reader) -> detail.CustomerHistory | None:
        return detail.history_of(db, customer) if (customer := self._customer) else None

    def _show_history(self, history: detail.CustomerHistory | None) -> None:
        self.pane.setVisible(history is not None)
        if history:
            self._history.fill(detail.lay_out(self._context, history))
