"""The shop's orders to its suppliers, from raising to receipt."""

from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal

from PySide6.QtWidgets import QComboBox, QWidget

from enclave.base import clock, formats
from enclave.inventory import BY_HAND, RestockOrder, history, restock
from enclave.inventory.history import Entry
from enclave.inventory.restock import IS_OPEN, OPEN
from enclave.store import Reader, Topic
from enclave.ui.context import Context
from enclave.ui.prompts import confirm
from enclave.ui.restock import detail
from enclave.ui.restock.documents import export_purchase_orders
from enclave.ui.restock.quantities import start_receipt, start_restock
from enclave.ui.table import Column, DataTable, DetailPane, Listing, Row, Sort, TagColumn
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

_SHOWN = {
    "All orders": "true",
    "Open": IS_OPEN,
    "Not sent": "status = 'raised'",
    "Overdue": "overdue",
    "Received": "status = 'received'",
    "Cancelled": "status = 'cancelled'",
}
_ROWS = f"""
    SELECT o.*, 'RS-' || number AS id, coalesce(name, product_id) AS name,
           quantity::DECIMAL(28, 4) * unit_cost AS cost, {IS_OPEN} AND due_on < $today AS overdue,
           CASE status WHEN 'partial' THEN 'Part received' ELSE upper(status[1]) || status[2:] END AS stage
    FROM restock_orders o LEFT JOIN (SELECT product_id, name FROM product_records) USING (product_id)
"""


@dataclass(frozen=True)
class _IdColumn(Column):
    """Sorts by the number, so that RS-10 follows RS-9."""

    def text(self, value: int, currency: str | None) -> str:
        return restock.restock_id(value)


_STATUS_TONES: dict[str, Tone] = {"raised": "warn", "sent": "good", "partial": "good"}
_COLUMNS = (
    _IdColumn("number", "Order", width=70),
    Column("name", "Product"),
    Column("product_id", "SKU"),
    Column("supplier", "Supplier"),
    Column("raised_by", "Raised by"),
    TagColumn("stage", "Status", width=80, tone=lambda order: _STATUS_TONES.get(order["status"])),
    Column("due_on", "Due", "day", 104, tone=lambda order: "bad" if order["overdue"] else None),
    Column("quantity", "Qty", "number", 48),
    Column("received", "Received", "number", 48),
    Column("cost", "Cost", "money", 70),
)
_EXTRAS = ("received", "product_id", "raised_by")
_EXPORTED = (
    *(Column(name, name) for name in "id product_id name supplier status quantity received unit_cost cost".split()),
    Column("raised_at", "raised_at", "moment"),
    *(Column(name, name) for name in ("due_on", "raised_by", "reason")),
)


class RestockView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._selected: list[Row] = []
        self._unsent: list[int] = []
        self.search, self._shown = SearchBox("Search orders"), QComboBox()
        self._shown.addItems(list(_SHOWN))
        self._shown.setAccessibleName("Shown")
        self._empty = Placeholder()
        newest_first, topics = Sort("number", descending=True), {Topic.PRODUCTS}
        self.table = DataTable(
            context,
            "Restock orders",
            _COLUMNS,
            self._listing(),
            newest_first,
            topics,
            self._empty,
            multiple=True,
            extras=_EXTRAS,
        )
        self._lay_out()
        context.watch(self, topics, _read_open_orders, self._show_open_orders)
        self._detail = context.watch(self, topics, self._read_order, self._show_order)
        self.search.searched.connect(self._filter)
        self._shown.currentIndexChanged.connect(self._filter)
        self.table.selection_changed.connect(self._select)
        self.table.activated.connect(self._receive.click)
        self.table.loaded.connect(self._explain_emptiness)

    def show_request(self, request: object) -> None:
        """Any request brings the open orders into sight."""
        self.search.clear()
        self._shown.setCurrentText("Open")

    def _lay_out(self) -> None:
        context = self._context
        self._summary = label(role="muted", wrap=True)
        self._document = button("Purchase order…", self._export_documents)
        self._send = button("Mark as sent", self._mark_sent)
        self._receive = button("Receive…", lambda: start_receipt(context, self._chosen(OPEN)))
        self._cancel = button("Cancel…", self._ask_to_cancel)
        self._order = Slot()
        self.pane = DetailPane(self.table, self._order, 150)
        self._export = button("Export…", lambda: self.table.export(_EXPORTED))
        restock_low = button("Restock what is low…", lambda: start_restock(context), "primary")
        actions = (self._document, self._send, self._receive, self._cancel)
        self._tools = frame(row(self.search, self._shown, 6, *actions, spacing=6))
        top = view_heading("Restock orders", self._summary, self._export, restock_low)
        self.setLayout(column(top, self._tools, self.table, self.pane, spacing=10, margin=VIEW_MARGIN))
        self._enable_actions()

    def _listing(self) -> Listing:
        found = "contains(lower(concat_ws(' ', id, product_id, name, supplier)), lower($text))"
        parameters = {"text": self.search.text().strip(), "today": clock.today()}
        return Listing(f"FROM ({_ROWS}) WHERE {_SHOWN[self._shown.currentText()]} AND {found}", "number", parameters)

    def _filter(self) -> None:
        self.table.show_listing(self._listing())

    def _explain_emptiness(self, count: int) -> None:
        filtered = bool(self.search.text() or self._shown.currentIndex())
        self._tools.setVisible(filtered or count > 0)
        self._export.setEnabled(count > 0)
        if filtered:
            self._empty.say("No restock order matches", "Change the search, or show all orders.")
        else:
            self._empty.say("No restock orders yet", "Restock what is low, or select products in Products.")

    def _show_open_orders(self, orders: list[RestockOrder]) -> None:
        self._unsent = [order.number for order in orders if order.status == "raised"]
        parts = [formats.counted(len(orders), "open order") if orders else "Nothing is on order"]
        if value := sum((order.outstanding * (order.unit_cost or 0) for order in orders), Decimal(0)):
            parts.append(f"{self._context.money(value)} still to come")
        for count, state in ((len(self._unsent), "not sent"), (sum(order.is_overdue for order in orders), "overdue")):
            parts += [f"{formats.number(count)} {state}"] if count else []
        self._summary.setText(" · ".join(parts))
        self._enable_actions()

    def _select(self) -> None:
        """Until the new selection has been read, no button acts on the old one."""

        def keep(rows: list[Row]) -> None:
            if self._selected is unread:
                self._selected = rows
                self._enable_actions()
                self._detail.refresh()

        unread: list[Row] = []
        self._selected = unread
        self._enable_actions()
        self.table.read_selected(keep)

    def _chosen(self, statuses: Collection[str]) -> list[int]:
        return [order["number"] for order in self._selected if order["status"] in statuses]

    def _to_document(self) -> list[int]:
        return self._chosen({*OPEN, "received"}) if self.table.selected_count() else self._unsent

    def _enable_actions(self) -> None:
        self._document.setEnabled(bool(self._to_document()))
        self._document.setToolTip("For each supplier of the selected orders, or else of all that are not sent")
        self._send.setEnabled(bool(self._chosen({"raised"})))
        for action in (self._receive, self._cancel):
            action.setEnabled(bool(self._chosen(OPEN)))

    def _read_order(self, db: Reader) -> tuple[RestockOrder, list[Entry]] | None:
        if len(selected := self._selected) != 1:
            return None
        (order,) = restock.numbered(db, [selected[0]["number"]])
        return order, history.steps_of(db, order.number)

    def _show_order(self, found: tuple[RestockOrder, list[Entry]] | None) -> None:
        self.pane.setVisible(found is not None)
        if found:
            self._order.fill(detail.lay_out(self._context, *found))

    def _export_documents(self) -> None:
        export_purchase_orders(self._context, self, self._to_document())

    def _mark_sent(self) -> None:
        numbers = self._chosen({"raised"})
        self._send.setEnabled(False)
        self._context.write(self, lambda db: restock.send(db, numbers, BY_HAND))

    def _ask_to_cancel(self) -> None:
        numbers = self._chosen(OPEN)
        subject = restock.restock_id(numbers[0]) if len(numbers) == 1 else f"{len(numbers)} restock orders"
        text = "What has been received stays in stock. Enclave does not tell the supplier."
        confirm(
            self,
            f"Cancel {subject}?",
            text,
            "Cancel the order" if len(numbers) == 1 else "Cancel the orders",
            lambda: self._context.write(self, lambda db: restock.cancel(db, numbers, BY_HAND)),
        )


def _read_open_orders(db: Reader) -> list[RestockOrder]:
    return restock.restock_orders(db, "open")
