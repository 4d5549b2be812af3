"""Every product: what it sold in a period, and its stock."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Literal, get_args

from pydantic import BaseModel
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QTabBar, QWidget

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.store import Reader, Topic
from enclave.ui.context import Context, Watch
from enclave.ui.period_picker import PeriodPicker
from enclave.ui.products import columns
from enclave.ui.products.advice import Advice
from enclave.ui.products.catalogue_facts import CatalogueFacts, read_facts
from enclave.ui.products.desk import DeskNote
from enclave.ui.products.detail import ProductDetail
from enclave.ui.products.edit_menu import edit_button, edit_together, with_selected
from enclave.ui.products.filters import ProductFilters
from enclave.ui.products.history import HistoryDialog
from enclave.ui.products.not_goods import review_not_goods
from enclave.ui.products.rows import ALL, BEST_FIRST, SHOWN, URGENT_FIRST, Filter, ProductTotals, Tab, listing
from enclave.ui.products.stock import ShownProduct, read_product
from enclave.ui.restock.plan import start_plan
from enclave.ui.table import DataTable, DetailPane, Row
from enclave.ui.widgets import VIEW_MARGIN, Placeholder, Slot, button, column, frame, label, row, view_heading

_TOPICS = {Topic.PRODUCTS, Topic.ORDERS}
# The first read has only the sales. The slower one with the stock starts after this pause, which lets those be painted.
_PAINTING_MS = 40
_TABS: tuple[Tab, ...] = get_args(Tab)


class ProductsRequest(BaseModel):
    show: tuple[str, ...] | None = None
    restock: tuple[str, ...] | None = None
    review: Literal["not_goods"] | None = None
    shown: Literal["Sold at a loss"] | None = None


class ProductsView(QWidget):
    def __init__(self, context: Context, parent: QWidget) -> None:
        super().__init__(parent)
        self._context = context
        self._facts: CatalogueFacts | None = None
        self._choice = ALL
        self._product_id: str | None = None
        self._to_edit: str | None = None
        self._select_first = self._stock_requested = False
        self._facts_watch: Watch[CatalogueFacts] | None = None
        self.filters, self._period = ProductFilters(), PeriodPicker("last-90-days")
        self._import = button("Import products…", lambda: context.import_wanted.emit([]), "primary")
        self._empty = Placeholder(action=self._import)
        self._listing = listing(None, Filter())
        self.table = DataTable(
            context, "Products", columns.COLUMNS, self._listing, BEST_FIRST, _TOPICS, self._empty, multiple=True
        )
        self._detail_slot = Slot()
        self.pane = DetailPane(self.table, self._detail_slot, 262)
        self._lay_out()
        self._explain_emptiness()
        self._totals = context.watch(self, (), self._read_totals, self._show_totals)
        self._watch = context.watch(self, _TOPICS, self._read_product, self._show_product)
        self._period.changed.connect(self._reload_facts)
        self._tabs.currentChanged.connect(self._switch_tab)
        self._variants.clicked.connect(lambda is_ticked: self.filters.change(with_variants=is_ticked))
        self.filters.changed.connect(self._filter)
        self.table.selection_changed.connect(self._select)
        self.table.activated.connect(self._edit)
        self.table.loaded.connect(self._after_loading)
        self.search = self.filters.search

    def show_request(self, request: object) -> None:
        """Takes the fields of a `ProductsRequest`."""
        wanted = ProductsRequest.model_validate(request)
        if wanted.review:
            review_not_goods(self._context)
            return
        if wanted.restock:
            start_plan(self._context, wanted.restock)
        shown = Filter(shown=wanted.shown or ALL, product_ids=wanted.show or wanted.restock or None)
        self._select_first = shown != self.filters.wanted and len(shown.product_ids or ()) == 1
        self.filters.select(shown)
        if shown.product_ids:
            self._tabs.setCurrentIndex(_TABS.index("Stock"))

    def showEvent(self, event: QShowEvent) -> None:
        if self._facts_watch is None:
            self._reload_facts()

    def _reload_facts(self) -> None:
        if self._facts_watch:
            self._facts_watch.refresh()
        else:
            self._facts_watch = self._context.watch(self, _TOPICS, self._read_facts, self._show_facts, self._show_error)

    @cached_property
    def detail(self) -> ProductDetail:
        """Built when it is first needed, as it takes longer than all the rest of the view."""
        self._detail_slot.fill(detail := ProductDetail(self._context))
        return detail

    @property
    def _tab(self) -> Tab:
        return _TABS[self._tabs.currentIndex()]

    def _lay_out(self) -> None:
        context = self._context
        self._summary, self._advice = label(role="muted", wrap=True), Advice(context)
        self._restock = button("Restock…", self._start_restock, "primary")
        self._export = button("Export…", lambda: self.table.export(columns.EXPORTED))
        history = button("History", lambda: HistoryDialog(context).open())
        edit = edit_button(context, self.table, lambda product_id: self.show_request({"show": [product_id]}))
        top = view_heading("Products", self._summary, edit, history, self._export, self._restock)
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setAccessibleName("Columns")
        for title in _TABS:
            self._tabs.addTab(title)
        self._variants = QCheckBox("Show variants")
        self._controls = frame(column(row(self._tabs, None, self._variants, self._period), self.filters))
        parts = (top, DeskNote(context), self._advice, self._controls, self.table, self.pane)
        self.setLayout(column(*parts, spacing=10, margin=VIEW_MARGIN))
        self._restock.setEnabled(False)
        for later in (self._variants, self._period):
            later.hide()

    def _read_facts(self, db: Reader) -> CatalogueFacts:
        return read_facts(db, self._period.written, includes_stock=self._facts is not None)

    def _show_facts(self, facts: CatalogueFacts) -> None:
        is_first, self._facts = self._facts is None, facts
        if facts.span:
            self._period.offer(facts.span, facts.period)
        elif is_first:
            self._tabs.setCurrentIndex(_TABS.index("Stock"))
        self.filters.offer(facts)
        self._controls.setVisible(len(facts.figures) > 0)
        self._variants.setVisible(facts.has_variants)
        self._export.setEnabled(facts.includes_stock and len(facts.figures) > 0)
        self._advice.show_facts(facts)
        self._show_rows(keep_place=True)

    def _filter(self) -> None:
        is_new, self._choice = self._choice != self.filters.wanted.shown, self.filters.wanted.shown
        choice = SHOWN[self._choice]
        if is_new and choice.tab:
            self._tabs.setCurrentIndex(_TABS.index(choice.tab))
        if is_new and choice.sort:
            self.table.sort_by(choice.sort)
        self._show_rows()

    def _switch_tab(self) -> None:
        self.table.sort_by(BEST_FIRST if self._tab == "Sales" else URGENT_FIRST)
        self._show_rows()

    def _show_rows(self, *, keep_place: bool = False) -> None:
        if facts := self._facts:
            self.table.view.leave_out(*columns.arrangement(self._tab, facts))
            self._period.setVisible(self._tab == "Sales" and facts.span is not None)
        self._variants.setChecked(self.filters.wanted.with_variants)
        is_enough = facts and (facts.includes_stock or (self._tab, self.filters.wanted.shown) == ("Sales", ALL))
        self._listing = listing(facts if is_enough else None, self.filters.wanted)
        self.table.show_listing(self._listing, keep_place=keep_place)

    def _read_totals(self, db: Reader) -> ProductTotals | None:
        return self._listing.totals(db)

    def _show_totals(self, totals: ProductTotals | None) -> None:
        if totals and self._facts:
            self._summary.setText(" · ".join(self._describe(totals, self._facts)))

    def _describe(self, totals: ProductTotals, facts: CatalogueFacts) -> Iterator[str]:
        meaning, money = SHOWN[self._choice].meaning, self._context.money
        yield formats.counted(totals.products, "product") + f" {meaning}" * bool(meaning)
        if self._tab == "Sales" and facts.span:
            yield f"{money(totals.revenue)} revenue from {facts.period.dates}"
        elif totals.stock_value is not None:
            basis = "cost" if facts.values_at_cost else "price"
            unvalued = f", without {formats.number(totals.unvalued)} that have no {basis}" * bool(totals.unvalued)
            yield f"{money(totals.stock_value)} of stock at {basis}{unvalued}"
        if self._choice == ALL and (count := facts.needing_attention):
            yield f"{formats.number(count)} {'needs' if count == 1 else 'need'} attention"
        days = " to ".join(formats.day(day) for day in dict.fromkeys(facts.counted) if day)
        if days and self._tab == "Stock" and not meaning:
            yield f"stock counted {days}, with receipts and sales since"

    def _show_error(self, error: EnclaveError) -> None:
        self._empty.say("This could not be read", error.message)
        self._context.complain(error)

    def _after_loading(self, count: int) -> None:
        self._totals.refresh()
        self._explain_emptiness()
        if self._facts and not self._facts.includes_stock and not self._stock_requested:
            self._stock_requested = True
            QTimer.singleShot(_PAINTING_MS, self, self._reload_facts)
        if self._select_first and 0 < count <= 2:  # a variant has its product above it
            self._select_first = False
            self.table.view.selectRow(count - 1)

    def _explain_emptiness(self) -> None:
        shop_is_empty = self._facts is not None and len(self._facts.figures) == 0
        self._import.setVisible(shop_is_empty)
        if self._listing.facts is None or self._facts is None:
            self._empty.say("", "Going through the orders…")
        elif shop_is_empty:
            self._empty.say("No products yet", "Drop a product or an order export on this window.")
        elif SHOWN[self._choice].tab == "Stock" and "stock counts" in self._facts.missing:
            self._empty.say("No stock counts yet", "Import a product file that has them, or count a product here.")
        else:
            self._empty.say("No product matches", "Change the search or the filters.")

    def _select(self) -> None:
        count, current = self.table.selected_count(), self.table.current()
        attention = self._facts.needing_attention if self._facts else 0
        self._restock.setText("Restock these…" if count > 1 else "Restock…")
        self._restock.setEnabled(bool(count or attention))
        self._restock.setToolTip("The selected products" if count else "Those that need attention")
        product_id = current["product_id"] if current and count == 1 else None
        if product_id != self._product_id:
            self._product_id = product_id
            self._watch.refresh()

    def _read_product(self, db: Reader) -> ShownProduct | None:
        return read_product(db, key) if (key := self._product_id) else None

    def _show_product(self, shown: ShownProduct | None) -> None:
        if shown:
            self.detail.show_product(shown)
        self.pane.setVisible(shown is not None)
        if shown and shown.product.product_id == self._to_edit:
            self.detail.start_editing()
        self._to_edit = None

    def _edit(self, product: Row) -> None:
        if product["product_id"] is None:  # the heading above a product's variants
            edit_together(self._context, product["product_ids"])
        else:
            self._to_edit = product["product_id"]
            self._watch.refresh()

    def _start_restock(self) -> None:
        if self.table.selected_count():
            with_selected(self.table, partial(start_plan, self._context))
        else:
            start_plan(self._context)
