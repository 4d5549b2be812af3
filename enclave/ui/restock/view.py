"""The shop's purchase orders, from raising to receipt, and its suppliers."""

from dataclasses import dataclass
from decimal import Decimal

from pydantic import BaseModel
from PySide6.QtWidgets import QComboBox, QStackedWidget, QTabBar, QWidget

from enclave.base import clock, formats
from enclave.inventory.restock import IS_OPEN, purchase_order_id
from enclave.store import Reader, Topic
from enclave.ui.context import Context
from enclave.ui.restock.order import STAGES, open_order
from enclave.ui.restock.plan import start_plan
from enclave.ui.restock.receipt import start_receipt
from enclave.ui.restock.suppliers import SuppliersTab
from enclave.ui.table import DataTable, Listing, Row, Sort, TableColumn, TagColumn
from enclave.ui.widgets import (
    VIEW_MARGIN,
    Placeholder,
    SearchBox,
    Tone,
    button,
    column,
    frame,
    label,
    row,
    view_heading,
)

_SHOWN = {
    "All orders": "true",
    "Open": IS_OPEN,
    "Not sent": "is_unsent",
    "Overdue": "is_overdue",
    "Received": "status = 'received'",
    "Cancelled": "status = 'cancelled'",
}
_ROWS = f"""
    SELECT *, 'PO-' || number AS id FROM purchase_orders JOIN (
        SELECT purchase_order AS number, count(*) FILTER (status <> 'cancelled' OR received > 0) AS lines,
               arg_min(raised_by, o.number) AS raised_by, bool_or(status = 'raised') AS is_unsent,
               coalesce(bool_or({IS_OPEN} AND due_on < $today), false) AS is_overdue,
               sum(if({IS_OPEN}, (quantity - received)::DECIMAL(28, 4) * o.unit_cost, 0)) AS to_come,
               string_agg(DISTINCT coalesce(parent, name, product_id), ', ' ORDER BY coalesce(parent, name, product_id))
                   FILTER (status <> 'cancelled' OR received > 0) AS products,
               string_agg(concat_ws(' ', 'RS-' || o.number, product_id, name, o.supplier_sku), ' ') AS words
        FROM restock_orders o LEFT JOIN product_records USING (product_id) GROUP BY purchase_order
    ) USING (number) LEFT JOIN (SELECT purchase_order AS number, notes FROM purchase_order_notes) USING (number)
"""


class RestockRequest(BaseModel):
    # The purchase order to open. Without one, the open orders are listed.
    number: int | None = None
    # Shows the Suppliers tab instead.
    suppliers: bool = False


@dataclass(frozen=True)
class _IdColumn(TableColumn):
    """Sorts by the number, so that PO-10 follows PO-9."""

    def text(self, value: int, currency: str | None) -> str:
        return purchase_order_id(value)


@dataclass(frozen=True)
class _StageColumn(TagColumn):
    def text(self, value: object, currency: str | None) -> str:
        return STAGES[str(value)]


def _tone(order: Row) -> Tone | None:
    return "warn" if order["is_unsent"] else "good" if order["status"] in ("sent", "partial") else None


_COLUMNS = (
    _IdColumn("number", "Order", width=70),
    TableColumn("supplier", "Supplier"),
    TableColumn("products", "Products"),
    TableColumn("raised_by", "Raised by"),
    TableColumn("raised_on", "Raised", "day", 100),
    _StageColumn("status", "Status", width=80, tone=_tone),
    TableColumn("due_on", "Due", "day", 100, tone=lambda order: "bad" if order["is_overdue"] else None),
    TableColumn("lines", "Lines", "number", 48),
    TableColumn("total", "Total", "money", 70),
)
_EXPORTED = tuple(
    TableColumn(name, name) for name in "id supplier status raised_on raised_by due_on lines total notes".split()
)


class RestockView(QWidget):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self._order_search, self._shown = SearchBox("Search orders and their products"), QComboBox()
        self._shown.addItems(list(_SHOWN))
        self._shown.setAccessibleName("Shown")
        self._empty, topics = Placeholder(), {Topic.PRODUCTS}
        newest_first, extras = Sort("number", descending=True), ("raised_on", "raised_by")
        self.orders = DataTable(
            context, "Purchase orders", _COLUMNS, self._listing(), newest_first, topics, self._empty, extras=extras
        )
        self.suppliers = SuppliersTab(context)
        self._lay_out()
        context.watch(self, topics, _read_summary, self._show_summary)
        self._order_search.searched.connect(self._filter)
        self._shown.currentIndexChanged.connect(self._filter)
        self.orders.selection_changed.connect(self._enable_actions)
        self.orders.activated.connect(self._open.click)
        self.orders.loaded.connect(self._explain_emptiness)

    @property
    def table(self) -> DataTable:
        return self.suppliers.table if self.tabs.currentIndex() else self.orders

    @property
    def search(self) -> SearchBox:
        return self.suppliers.search if self.tabs.currentIndex() else self._order_search

    def show_request(self, request: object) -> None:
        """Takes the fields of a `RestockRequest`."""
        wanted = RestockRequest.model_validate(request)
        self.tabs.setCurrentIndex(int(wanted.suppliers))
        if wanted.suppliers:
            return
        self._order_search.clear()
        self._shown.setCurrentText("Open")
        if wanted.number is not None:
            open_order(self._context, wanted.number)

    def _lay_out(self) -> None:
        context = self._context
        self._summary = label(role="muted", wrap=True)
        self._open = button("Open…", lambda: open_order(context, self._chosen()))
        self._receive = button("Receive…", lambda: start_receipt(context, self, self._chosen()))
        self._export = button("Export…", lambda: self.orders.export(_EXPORTED))
        self._tools = frame(row(self._order_search, self._shown, 6, self._open, self._receive, self._export, spacing=6))
        restock_low = button("Restock what is low…", lambda: start_plan(context))
        plan_ahead = button("Plan a buy…", lambda: start_plan(context, ahead=True), "primary")
        self.tabs, pages = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), QStackedWidget()
        self.tabs.setAccessibleName("Orders or suppliers")
        for title, page in (
            ("Purchase orders", frame(column(self._tools, self.orders, spacing=10))),
            ("Suppliers", self.suppliers),
        ):
            self.tabs.addTab(title)
            pages.addWidget(page)
        self.tabs.currentChanged.connect(pages.setCurrentIndex)
        top = view_heading("Restock orders", self._summary, restock_low, plan_ahead)
        self.setLayout(column(top, row(self.tabs, None), pages, spacing=10, margin=VIEW_MARGIN))
        self._enable_actions()

    def _listing(self) -> Listing:
        text = "strip_accents(lower(concat_ws(' ', id, supplier, words, notes)))"
        words = {f"word{place}": word for place, word in enumerate(self._order_search.text().split())}
        conditions = [
            _SHOWN[self._shown.currentText()],
            *(f"contains({text}, strip_accents(lower(${name})))" for name in words),
        ]
        query = f"SELECT * EXCLUDE (words) FROM ({_ROWS}) WHERE {' AND '.join(conditions)}"
        return Listing(query, "number", {"today": clock.today(), **words})

    def _filter(self) -> None:
        self.orders.show_listing(self._listing())

    def _explain_emptiness(self, count: int) -> None:
        filtered = bool(self._order_search.text() or self._shown.currentIndex())
        self._tools.setVisible(filtered or count > 0)
        self._export.setEnabled(count > 0)
        if filtered:
            self._empty.say("No purchase order matches", "Change the search, or show all orders.")
        else:
            self._empty.say(
                "No purchase orders yet", "Plan a buy, restock what is low, or select products in Products."
            )

    def _show_summary(self, summary: tuple[int, Decimal | None, int, int]) -> None:
        count, to_come, unsent, overdue = summary
        parts = [formats.counted(count, "open order") if count else "Nothing is on order"]
        parts += [f"{self._context.money(to_come)} still to come"] if to_come else []
        parts += [
            f"{formats.number(some)} {state}" for some, state in ((unsent, "not sent"), (overdue, "overdue")) if some
        ]
        self._summary.setText(" · ".join(parts))

    def _chosen(self) -> int:
        chosen = self.orders.current()
        assert chosen, "the buttons are off without one"
        return int(chosen["number"])

    def _enable_actions(self) -> None:
        chosen = self.orders.current()
        self._open.setEnabled(chosen is not None)
        self._receive.setEnabled(chosen is not None and chosen["status"] not in ("received", "cancelled"))


def _read_summary(db: Reader) -> tuple[int, Decimal | None, int, int]:
    figures = "count(*), sum(to_come), count(*) FILTER (is_unsent), count(*) FILTER (is_overdue)"
    return db.row(f"SELECT {figures} FROM ({_ROWS}) WHERE {IS_OPEN}", {"today": clock.today()})
