"""Every order line, for the operator's eyes only."""

from decimal import Decimal

from PySide6.QtWidgets import QWidget

from enclave.base import formats
from enclave.orders import Selection
from enclave.store import Reader, Topic
from enclave.store.columns import columns
from enclave.ui.context import Context
from enclave.ui.orders import detail
from enclave.ui.orders.filters import FilterValues, OrderFilters, choices
from enclave.ui.orders.rows import CUSTOMER, listing
from enclave.ui.table import DataTable, DetailPane, Listing, Row, Sort, TableColumn, TagColumn
from enclave.ui.widgets import VIEW_MARGIN, Placeholder, Slot, Tone, button, column, label, view_heading

_STATUS_TONES: dict[str, Tone] = {"pending": "warn", "cancelled": "bad", "returned": "bad"}
_COLUMNS = (
    TableColumn("order_date", "Day", "day", 104),
    TableColumn("order_id", "Order", width=70),
    TableColumn(CUSTOMER, "Customer"),
    TableColumn("product", "Product"),
    TableColumn("category", "Category"),
    TableColumn("source", "Source"),
    TableColumn("channel", "Channel"),
    TableColumn("country", "Country"),
    TableColumn("region", "Region"),
    TagColumn("status", "Status", width=92, tone=lambda line: _STATUS_TONES.get(line["status"])),
    TableColumn("quantity", "Qty", "number", 48),
    TableColumn("unit_price", "Price", "money", 70),
    TableColumn("revenue", "Revenue", "money", 84),
)
_EXTRAS = (CUSTOMER, "channel", "unit_price", "category", "country", "source")


class OrdersView(QWidget):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self._summary = label(role="muted")
        self.filters = OrderFilters()
        self._import = button("Import orders…", lambda: context.import_wanted.emit([]), "primary")
        self._empty = Placeholder(action=self._import)
        newest_first = Sort("order_date", descending=True)
        self.table = DataTable(
            context, "Orders", _COLUMNS, self._listing(), newest_first, {Topic.ORDERS}, self._empty, extras=_EXTRAS
        )
        self._order = Slot()
        self.pane = DetailPane(self.table, self._order, 200)
        self._line: Row | None = None
        self._export_button = button("Export…", self._export)
        heading = view_heading("Orders", self._summary, self._export_button)
        self.setLayout(column(heading, self.filters, self.table, self.pane, spacing=10, margin=VIEW_MARGIN))
        self._totals = context.watch(self, {Topic.SETTINGS}, self._read_totals, self._show_totals)
        self._detail = context.watch(self, {Topic.ORDERS}, self._read_order, self._show_order)
        context.watch(self, {Topic.ORDERS}, choices, self._offer)
        self.filters.changed.connect(self._filter)
        self.table.selection_changed.connect(self._select)
        self.table.loaded.connect(self._explain_emptiness)
        self.table.loaded.connect(self._totals.refresh)
        self.search = self.filters.search

    def show_request(self, request: object) -> None:
        """A `Selection`, or its fields."""
        self.filters.select(Selection.model_validate(request))

    def _listing(self) -> Listing:
        return listing(self.filters.selection)

    def _filter(self) -> None:
        self._summary.setText("Searching…")
        self.table.show_listing(self._listing())

    def _offer(self, offered: FilterValues) -> None:
        self.filters.offer(offered)
        self.filters.setVisible(offered.last_day is not None)
        self._export_button.setEnabled(offered.last_day is not None)
        self.table.view.leave_out([CUSTOMER if name == "customer_id" else name for name in offered.blank])

    def _read_totals(self, db: Reader) -> tuple[int, Decimal] | None:
        if not (shown := self.table.shown_listing):
            return None
        return db.row(f"SELECT count(*), coalesce(sum(revenue), 0) FROM ({shown.sql})", shown.parameters)

    def _show_totals(self, totals: tuple[int, Decimal] | None) -> None:
        if totals:
            self._summary.setText(f"{formats.counted(totals[0], 'line')} · {self._context.money(totals[1])} revenue")

    def _explain_emptiness(self) -> None:
        filtered = self.filters.selection != Selection()
        self._import.setVisible(not filtered)
        if filtered:
            self._empty.say("No order matches", "Change the search, or clear the filters.")
        else:
            self._empty.say("No orders yet", "Drop an export from your shop's platform on this window.")

    def _select(self) -> None:
        self._line = self.table.current()
        self._detail.refresh()

    def _read_order(self, db: Reader) -> detail.ShownOrder | None:
        return detail.order_of(db, line) if (line := self._line) else None

    def _show_order(self, order: detail.ShownOrder | None) -> None:
        self.pane.setVisible(order is not None)
        if order:
            self._order.fill(detail.lay_out(self._context, order))

    def _export(self) -> None:
        self._context.read(
            self, lambda db: [TableColumn(found.name, found.name) for found in columns(db, "orders")], self.table.export
        )
