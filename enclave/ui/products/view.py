"""Every product: what it sold in a period, and how its stock stands."""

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
from enclave.ui.products.catalogue_facts import CatalogueFacts, take_survey
from enclave.ui.products.desk import DeskNote
from enclave.ui.products.detail import ProductDetail
from enclave.ui.products.edit_menu import edit_button, edit_together, with_selected
from enclave.ui.products.filters import ProductFilters
from enclave.ui.products.history import HistoryDialog
from enclave.ui.products.not_goods import review_not_goods
from enclave.ui.products.rows import ALL, BEST_FIRST, SHOWN, URGENT_FIRST, Filter, ProductTotals, Tab, listing
from enclave.ui.products.stock import Stocked, read_stocked
from enclave.ui.restock.plan import start_plan
from enclave.ui.table import DataTable, DetailPane, Row
from enclave.ui.widgets import VIEW_MARGIN, Placeholder, Slot, button, column, frame, label, row, view_heading

_TOPICS = {Topic.PRODUCTS, Topic.ORDERS}
# The stock is worked out once the sales are on the screen.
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
        self._survey: CatalogueFacts | None = None
        self._choice = ALL
        self._product_id: str | None = None
        self._to_edit: str | None = None
        self._select_first = self._is_completing = False
        self._surveys: Watch[CatalogueFacts] | None = None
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
        self._period.changed.connect(self._survey_again)
        self._tabs.currentChanged.connect(self._switch_tab)
        self._variants.clicked.connect(lambda is_ticked: self.filters.change(with_variants=is_ticked))
        self.filters.changed.connect(self._filter)
        self.table.selection_changed.connect(self._select)
        self.table.activated.connect(self._edit)
        self.table.loaded.connect(self._after_loading)
        self.search = self.filters.search

    def show_request(self, request: object) -> None:
        """The fields of a `Request`."""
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
        if self._surveys is None:
            self._survey_again()

    def _survey_again(self) -> None:
        if self._surveys:
            self._surveys.refresh()
        else:
            self._surveys = self._context.watch(self, _TOPICS, self._read_survey, self._show_survey, self._show_error)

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

    def _read_survey(self, db: Reader) -> CatalogueFacts:
        return take_survey(db, self._period.written, is_whole=self._survey is not None)

    def _show_survey(self, survey: CatalogueFacts) -> None:
        is_first, self._survey = self._survey is None, survey
        if survey.span:
            self._period.offer(survey.span, survey.period)
        elif is_first:
            self._tabs.setCurrentIndex(_TABS.index("Stock"))
        self.filters.offer(survey)
        self._controls.setVisible(len(survey.figures) > 0)
        self._variants.setVisible(survey.has_variants)
        self._export.setEnabled(survey.is_whole and len(survey.figures) > 0)
        self._advice.show_survey(survey)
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
        if survey := self._survey:
            self.table.view.leave_out(*columns.arrangement(self._tab, survey))
            self._period.setVisible(self._tab == "Sales" and survey.span is not None)
        self._variants.setChecked(self.filters.wanted.with_variants)
        will_do = survey and (survey.is_whole or (self._tab, self.filters.wanted.shown) == ("Sales", ALL))
        self._listing = listing(survey if will_do else None, self.filters.wanted)
        self.table.show_listing(self._listing, keep_place=keep_place)

    def _read_totals(self, db: Reader) -> ProductTotals | None:
        return self._listing.totals(db)

    def _show_totals(self, totals: ProductTotals | None) -> None:
        if totals and self._survey:
            self._summary.setText(" · ".join(self._describe(totals, self._survey)))

    def _describe(self, totals: ProductTotals, survey: CatalogueFacts) -> Iterator[str]:
        meaning, money = SHOWN[self._choice].meaning, self._context.money
        yield formats.counted(totals.products, "product") + f" {meaning}" * bool(meaning)
        if self._tab == "Sales" and survey.span:
            yield f"{money(totals.revenue)} revenue from {survey.period.dates}"
        elif totals.stock_value is not None:
            basis = "cost" if survey.values_at_cost else "price"
            unvalued = f", without {formats.number(totals.unvalued)} that have no {basis}" * bool(totals.unvalued)
            yield f"{money(totals.stock_value)} of stock at {basis}{unvalued}"
        if self._choice == ALL and (count := survey.needing_attention):
            yield f"{formats.number(count)} {'needs' if count == 1 else 'need'} attention"
        days = " to ".join(formats.day(day) for day in dict.fromkeys(survey.counted) if day)
        if days and self._tab == "Stock" and not meaning:
            yield f"stock counted {days}, with receipts and sales since"

    def _show_error(self, error: EnclaveError) -> None:
        self._empty.say("This could not be read", error.message)
        self._context.complain(error)

    def _after_loading(self, count: int) -> None:
        self._totals.refresh()
        self._explain_emptiness()
        if self._survey and not self._survey.is_whole and not self._is_completing:
            self._is_completing = True
            QTimer.singleShot(_PAINTING_MS, self, self._survey_again)
        if self._select_first and 0 < count <= 2:  # a variant has its product above it
            self._select_first = False
            self.table.view.selectRow(count - 1)

    def _explain_emptiness(self) -> None:
        shop_is_empty = self._survey is not None and len(self._survey.figures) == 0
        self._import.setVisible(shop_is_empty)
        if self._listing.survey is None or self._survey is None:
            self._empty.say("", "Going through the orders…")
        elif shop_is_empty:
            self._empty.say("No products yet", "Drop a product or an order export on this window.")
        elif SHOWN[self._choice].tab == "Stock" and "stock counts" in self._survey.missing:
            self._empty.say("No stock counts yet", "Import a product file that has them, or count a product here.")
        else:
            self._empty.say("No product matches", "Change the search or the filters.")

    def _select(self) -> None:
        count, current = self.table.selected_count(), self.table.current()
        attention = self._survey.needing_attention if self._survey else 0
        self._restock.setText("Restock these…" if count > 1 else "Restock…")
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
