"""Every product, the most urgent first."""

from decimal import Decimal

from pydantic import BaseModel
from PySide6.QtWidgets import QWidget

from enclave import inventory
from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.store import Reader, Topic
from enclave.ui.context import Context
from enclave.ui.products.detail import ProductDetail
from enclave.ui.products.filters import Filters
from enclave.ui.products.history import HistoryDialog
from enclave.ui.products.price_export import export_prices
from enclave.ui.products.stock import Stocked, read_stocked
from enclave.ui.products.survey import Filter, Survey, listing, take_survey
from enclave.ui.restock.quantities import start_restock
from enclave.ui.table import Column, DataTable, DetailPane, Row, Sort, TagColumn
from enclave.ui.widgets import VIEW_MARGIN, Placeholder, Tone, button, column, frame, label, row, view_heading

_TOPICS = {Topic.PRODUCTS, Topic.ORDERS}


def _alarm(product: Row) -> Tone | None:
    return None if not product["needs_attention"] else "bad" if product["status"] == "Out" else "warn"


_COLUMNS = (
    Column("name", "Product"),
    Column("product_id", "SKU"),
    Column("category", "Category"),
    Column("supplier", "Supplier"),
    TagColumn("status", "Status", width=80, tone=_alarm),
    Column("stock", "Stock", "number", 56),
    Column("on_order", "On order", "number", 56),
    Column("level", "Reorder level", "number", 56),
    Column("days_of_cover", "Days left", "number", 56),
    Column("unit_cost", "Cost", "money", 70),
    Column("price", "Price", "money", 70),
)
_EXTRAS = ("product_id", "category", "unit_cost", "level")
# What a shop may lack, and the columns that are then empty.
_NEEDED_FOR = {
    "suppliers": ("supplier",),
    "costs": ("unit_cost",),
    "stock counts": ("status", "stock", "level", "days_of_cover"),
}
_EXPORTED = tuple(
    Column(name, name)
    for name in (
        "product_id name category supplier price unit_cost stock counted_on reorder_level on_order lead_time_days "
        "pack_size status daily_rate days_of_cover proposed_level suggested_quantity"
    ).split()
)


class Request(BaseModel):
    show: tuple[str, ...] | None = None
    restock: tuple[str, ...] | None = None


class ProductsView(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._survey: Survey | None = None
        self._product_id: str | None = None
        self._to_edit: str | None = None
        self._select_first = False
        self.filters, self.detail = Filters(), ProductDetail(context)
        self._import = button("Import products…", self._start_import, "primary")
        self._empty = Placeholder(action=self._import)
        rows = listing(None, Filter())
        self.table = DataTable(
            context, "Products", _COLUMNS, rows, Sort("status"), _TOPICS, self._empty, multiple=True, extras=_EXTRAS
        )
        self.pane = DetailPane(self.table, self.detail, 262)
        self._lay_out()
        self._explain_emptiness()
        context.watch(self, _TOPICS, take_survey, self._show_survey, self._show_error)
        self._watch = context.watch(self, _TOPICS, self._read_product, self._show_product)
        self.filters.changed.connect(lambda: self.table.show_listing(listing(self._survey, self.filters.wanted)))
        self.table.selection_changed.connect(self._select)
        self.table.activated.connect(self._edit)
        self.table.loaded.connect(self._after_loading)
        self.search = self.filters.search

    def show_request(self, request: object) -> None:
        """`{"show": ids}` or `{"restock": ids}`."""
        wanted = Request.model_validate(request)
        if wanted.restock:
            start_restock(self._context, wanted.restock)
        shown = Filter(product_ids=wanted.show or wanted.restock or None)
        self._select_first = shown != self.filters.wanted and len(shown.product_ids or ()) == 1
        self.filters.select(shown)

    def _lay_out(self) -> None:
        context = self._context
        self._summary, self._advice = label(role="muted", wrap=True), label(wrap=True)
        self._restock = button("Restock…", self._start_restock, "primary")
        self._export_prices = button("Export new prices…", lambda: export_prices(context, self))
        self._use_levels = button("Use proposed levels", self._adopt_levels)
        self._import_more = button("Import…", self._start_import)
        advice = row(4, self._advice, self._use_levels, self._import_more, margin=6)
        advice.setStretchFactor(self._advice, 1)
        self._note = frame(advice, "note")
        self._export = button("Export…", lambda: self.table.export(_EXPORTED))
        history = button("History", lambda: HistoryDialog(context).open())
        top = view_heading("Products", self._summary, self._export_prices, history, self._export, self._restock)
        self.setLayout(column(top, self._note, self.filters, self.table, self.pane, spacing=10, margin=VIEW_MARGIN))
        self._restock.setEnabled(False)
        for later in (self._note, self._export_prices):
            later.hide()

    def _show_survey(self, survey: Survey) -> None:
        self._survey = survey
        self.filters.offer(survey)
        self.filters.setVisible(len(survey.forecast) > 0)
        self.table.show_listing(listing(survey, self.filters.wanted), keep_place=True)
        self._export.setEnabled(len(survey.forecast) > 0)
        blank = [name for lack in survey.missing for name in _NEEDED_FOR.get(lack, ())]
        self.table.view.leave_out(blank if survey.categories else [*blank, "category"])
        self._summary.setText(_summary(survey))
        self._export_prices.setVisible(survey.unexported_prices > 0)
        self._advice.setText(_advice(survey))
        self._note.setVisible(bool(self._advice.text()))
        self._use_levels.setVisible(_offers_levels(survey))
        self._import_more.setVisible(bool(survey.missing))

    def _show_error(self, error: EnclaveError) -> None:
        self._empty.say("This could not be read", error.message)
        self._context.complain(error)

    def _after_loading(self, count: int) -> None:
        self._explain_emptiness()
        if self._select_first and count == 1:
            self._select_first = False
            self.table.view.selectRow(0)

    def _explain_emptiness(self) -> None:
        shop_is_empty = self._survey is not None and len(self._survey.forecast) == 0
        self._import.setVisible(shop_is_empty)
        if self._survey is None:
            self._empty.say("", "Working out sales rates…")
        elif shop_is_empty:
            self._empty.say("No products yet", "Drop a product or an order export on this window.")
        else:
            self._empty.say("No product matches", "Change the search or the filters.")

    def _select(self) -> None:
        count, current = self.table.selected_count(), self.table.current()
        attention = self._survey.needing_attention if self._survey else 0
        self._restock.setText(f"Restock {formats.number(count)}…" if count > 1 else "Restock…")
        self._restock.setEnabled(bool(count or attention))
        self._restock.setToolTip("The selected products" if count else "Those that need attention")
        product_id = current["product_id"] if current and count == 1 else None
        if product_id != self._product_id:
            self._product_id = product_id
            self._watch.refresh()

    def _read_product(self, db: Reader) -> Stocked | None:
        return read_stocked(db, key) if (key := self._product_id) else None

    def _show_product(self, stocked: Stocked | None) -> None:
        if stocked:
            self.detail.show_product(stocked)
        self.pane.setVisible(stocked is not None)
        if stocked and stocked.product.product_id == self._to_edit:
            self.detail.start_editing()
        self._to_edit = None

    def _edit(self, product: Row) -> None:
        self._to_edit = product["product_id"]
        self._watch.refresh()

    def _start_restock(self) -> None:
        if self.table.selected_count():
            self.table.read_selected(lambda rows: start_restock(self._context, [row["product_id"] for row in rows]))
        else:
            start_restock(self._context)

    def _start_import(self) -> None:
        self._context.import_wanted.emit([])

    def _adopt_levels(self) -> None:
        def proposed(db: Reader) -> dict[str, Decimal]:
            rows = listing(self._survey, Filter(shown="Proposed level"))
            return dict(rows.stream(db, Sort("product_id"), ["product_id", "proposed_level"]))

        origin = Origin(OPERATOR.name, "Proposed from the sales rate and the lead time.")
        self._context.write(
            self,
            lambda db: inventory.edit(db, "reorder_level", proposed(db), origin),
            lambda changes: self._context.tell(f"Set {formats.counted(len(changes), 'reorder level')}."),
        )


def _summary(survey: Survey) -> str:
    parts = [formats.counted(len(survey.forecast), "product")]
    if count := survey.needing_attention:
        parts.append(f"{formats.number(count)} {'needs' if count == 1 else 'need'} attention")
    if days := " to ".join(formats.day(day) for day in dict.fromkeys(survey.counted) if day):
        parts.append(f"stock counted {days}, with receipts and sales since")
    return " · ".join(parts)


def _offers_levels(survey: Survey) -> bool:
    """A level means nothing without a stock to hold against it."""
    return survey.proposed_levels > 0 and "stock counts" not in survey.missing


def _advice(survey: Survey) -> str:
    sentences = []
    if survey.missing and len(survey.forecast):
        *others, last = survey.missing
        missing = f"{', '.join(others)} or {last}" if others else last
        sentences.append(f"There are no {missing} yet. Import a product file that has them.")
    if _offers_levels(survey):
        products = formats.counted(survey.proposed_levels, "product has", "products have")
        sentences.append(f"{products} no reorder level, so one is proposed from sales.")
    return " ".join(sentences)
