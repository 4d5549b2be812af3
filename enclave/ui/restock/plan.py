"""The buying plan: what to order from each supplier, with quantities to edit, and the click that orders it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QStackedWidget

from enclave import inventory
from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted, exact_money, number
from enclave.forecasting import outlook
from enclave.inventory import Position, RestockLine, plan, purchase_orders, restock, wording
from enclave.inventory.amounts import ORDERED, as_typed
from enclave.inventory.purchase_orders import NO_SUPPLIER
from enclave.store import Reader, Writer
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog
from enclave.ui.restock.horizon import Horizon
from enclave.ui.table.grid import Grid, GridColumn
from enclave.ui.widgets import Placeholder, button, column, frame, label, row, scrolling, tooltip

DAYS_FOR_SEASONS = 364
NO_SEASONS = (
    "You have less than a year of orders, so the forecasts know no seasons: they expect recent sales to go on. "
    "Raise the figures for what peaks ahead, and lower them for what goes out of season."
)


@dataclass(frozen=True)
class _Plan:
    orders: list[plan.PlannedOrder] = field(default_factory=list)
    # Each product's lines on purchase orders that are still open.
    on_order: dict[str, list[inventory.RestockOrder]] = field(default_factory=dict)
    has_counts: bool = True
    lacks_seasons: bool = False


def start_plan(context: Context, product_ids: Sequence[str] | None = None, *, ahead: bool = False) -> None:
    """Plans for the given products, or else for all that will run short.

    With `ahead`, it starts on a day some weeks away. Otherwise it covers the time until the next usual order.
    """
    context.read(context.window, plan.first_day, lambda day: PlanDialog(context, product_ids, day, ahead=ahead).open())


class PlanDialog(SavingDialog):
    def __init__(self, context: Context, product_ids: Sequence[str] | None, first_day: date, *, ahead: bool) -> None:
        super().__init__(context, "Buying plan")
        self._product_ids = product_ids
        self._orders: list[plan.PlannedOrder] = []
        self._on_order: dict[str, list[inventory.RestockOrder]] = {}
        # Typed quantities and unticked suppliers are kept when the operator changes how long the buy should last.
        self._typed: dict[str, Decimal] = {}
        self._unticked: set[str] = set()
        self.horizon, self.suppliers = Horizon(first_day, ahead=ahead), QListWidget()
        self._until = self.horizon.until
        self.grid = Grid("Products to order", self._fields())
        self._lay_out()
        self._watch = context.watch(self, (), self._read, self._show_plan, self._show_error)
        self.horizon.changed.connect(self._plan_again)
        self.suppliers.currentRowChanged.connect(self._show_supplier)
        self.suppliers.itemChanged.connect(self._tick)
        self.grid.current_changed.connect(self._explain)
        self.grid.cells.validated.connect(self._add_up)

    def _lay_out(self) -> None:
        self.suppliers.setAccessibleName("Suppliers")
        self.suppliers.setFixedWidth(208)
        self.suppliers.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._about, self._minimum = label(role="muted", wrap=True), label(tone="warn", wrap=True)
        self._arithmetic, self._warnings = label(wrap=True), label(tone="warn", wrap=True)
        words = scrolling(frame(column(self._arithmetic, self._warnings, None, spacing=2)))
        words.setFixedHeight(56)
        self._import, self._seasons = button("Import…", self._start_import), label(NO_SEASONS, tone="warn", wrap=True)
        self._empty, self._pages = Placeholder("", "Planning…", self._import), QStackedWidget()
        self._pages.addWidget(self._empty)
        self._pages.addWidget(
            frame(row(self.suppliers, column(self._about, self._minimum, self.grid, words), spacing=14))
        )
        self._total, answers = label(role="strong"), self.saving("Make the purchase orders", self._prepare)
        answers.insertWidget(0, self._total)
        self.lay_out(self.horizon, self._seasons, self._pages, self.problem, answers, width=1220, height=640)
        self._import.hide()
        self._seasons.hide()
        self._make = next(each for each in self.findChildren(QPushButton) if each.isDefault())
        self._make.setDefault(False)  # Enter ends the typing of a quantity
        self._make.setEnabled(False)

    def _fields(self) -> list[GridColumn[Position]]:
        currency = self.context.profile.currency

        def amount(product: Position) -> str:
            return self.context.money(None if product.cost is None else product.cost * self._quantity(product))

        def take(product: Position, typed: str) -> None:
            self._typed[product.product_id] = ORDERED.parsed(typed) or Decimal(0)

        return [
            GridColumn("Product", lambda p: p.name),
            GridColumn("In stock", lambda p: number(p.stock), 70, True),
            GridColumn("On order", lambda p: number(p.on_order), 72, True),
            GridColumn("Will sell", lambda p: number(p.expected, 0), 70, True),
            GridColumn(
                "Order by", lambda p: formats.day(p.order_by), 104, True, lambda p: "bad" if p.is_running_out else None
            ),
            GridColumn(
                "Quantity",
                lambda p: number(self._quantity(p)),
                88,
                True,
                lambda p: "warn" if wording.broken_terms(p, self._quantity(p)) else None,
                lambda p: as_typed(self._quantity(p)),
                take,
            ),
            GridColumn("Unit cost", lambda p: exact_money(p.cost, currency), 84, True),
            GridColumn("Amount", amount, 100, True),
            GridColumn("At stake", lambda p: formats.round_money(round(p.at_stake), currency), 88, True),
        ]

    def _quantity(self, product: Position) -> Decimal:
        """A product that the operator picked gets at least the smallest order."""
        usual = product.suggested_quantity or (product.smallest_order if self._product_ids else Decimal(0))
        return self._typed.get(product.product_id, usual)

    def _quantities(self, order: plan.PlannedOrder) -> dict[str, Decimal]:
        return {product.product_id: units for product in order.products if (units := self._quantity(product))}

    def _ticked(self) -> list[plan.PlannedOrder]:
        return [order for order in self._orders if _name(order) not in self._unticked and self._quantities(order)]

    def _plan_again(self) -> None:
        self.grid.finish_typing()
        self._until = self.horizon.until
        self._make.setEnabled(False)
        self._watch.refresh()

    def _read(self, db: Reader) -> _Plan:
        orders, record = plan.make(db, self._until, self._product_ids), outlook.track_record(db)
        parents = dict(db.rows("SELECT product_id, parent FROM product_records WHERE parent IS NOT NULL"))
        return _Plan(
            [replace(order, products=_variants_together(order.products, parents)) for order in orders],
            restock.open_orders_of(db, (each.product_id for order in orders for each in order.products)),
            has_counts=bool(db.value("SELECT count(*) FROM stock_balances")),
            lacks_seasons=record is not None and record.history_days < DAYS_FOR_SEASONS,
        )

    def _show_plan(self, found: _Plan) -> None:
        chosen = _name(self._orders[at]) if (at := self.suppliers.currentRow()) >= 0 else None
        self._orders, self._on_order = found.orders, found.on_order
        self._seasons.setVisible(found.lacks_seasons and found.has_counts and self._until is not None)
        self._import.setVisible(not found.has_counts)
        if not found.has_counts:
            self._empty.say(
                "There are no stock counts yet", "Import a product file that has them, or count in Products."
            )
        elif self._until:
            self._empty.say(f"Everything lasts until {formats.day(self._until)}", "Choose a later day to plan further.")
        else:
            self._empty.say("Nothing is low or running out", "Choose a day above to plan ahead.")
        self._pages.setCurrentIndex(bool(self._orders))
        names = list(map(_name, self._orders))
        with QSignalBlocker(self.suppliers):
            self.suppliers.clear()
            for name in names:
                item = QListWidgetItem(self.suppliers)
                item.setCheckState(Qt.CheckState.Unchecked if name in self._unticked else Qt.CheckState.Checked)
                item.setToolTip(tooltip(name))
            self.suppliers.setCurrentRow(names.index(chosen) if chosen in names else 0)
        self._show_supplier()

    def _start_import(self) -> None:
        self.reject()
        self.context.import_wanted.emit([])

    def _show_error(self, error: EnclaveError) -> None:
        self._show_plan(_Plan())
        self._empty.say("This cannot be planned", error.message)

    def _show_supplier(self) -> None:
        self.grid.finish_typing()
        at = self.suppliers.currentRow()
        self.grid.show_rows(self._orders[at].products if at >= 0 else ())
        self.grid.setCurrentIndex(self.grid.cells.index(0, 5))
        self._add_up()

    def _tick(self, item: QListWidgetItem) -> None:
        name = _name(self._orders[self.suppliers.row(item)])
        self._unticked = (
            self._unticked - {name} if item.checkState() == Qt.CheckState.Checked else self._unticked | {name}
        )
        self._add_up()

    def _add_up(self, problem: str = "") -> None:
        money, currency = self.context.money, self.context.profile.currency
        for at, order in enumerate(self._orders):
            quantities = self._quantities(order)
            short = order.short_of_minimum(quantities)
            when = "Under their minimum" if short else f"Order by {formats.day(order.order_by)}" * bool(order.order_by)
            with QSignalBlocker(self.suppliers):
                sums = f"{counted(len(quantities), 'line')} · {money(order.cost(quantities))}"
                self.suppliers.item(at).setText("\n".join(filter(None, [" ".join(_name(order).split()), sums, when])))
            if at == self.suppliers.currentRow():
                self._about.setText(_about(order, quantities, currency))
                self._minimum.setText(
                    wording.under_minimum(order.supplier, short, currency) if order.supplier and short else ""
                )
                self._minimum.setVisible(bool(short))
        ticked = self._ticked()
        cost = sum(order.cost(self._quantities(order)) for order in ticked)
        at_stake = formats.round_money(round(sum(order.at_stake for order in ticked)), currency)
        self._total.setText(f"{money(cost)} in all, with {at_stake} of revenue at stake" if ticked else "")
        self._make.setText(f"Make {counted(len(ticked), 'purchase order')}" if ticked else "Make purchase orders")
        self._make.setEnabled(bool(ticked))
        self.problem.setText(problem)
        self._explain()

    def _explain(self) -> None:
        product, steps, warnings = self.grid.current(), "", []
        if product:
            quantity = self._quantity(product)
            steps = f"{product.name}  ·  " + "  ·  ".join(
                f"{step}: {figure}" for step, figure in wording.reasoning(product)
            )
            warnings += [f"That is {broken}."] if (broken := wording.broken_terms(product, quantity)) else []
            warnings += wording.timing(product)
            warnings += wording.restock_warnings(product, quantity, self._on_order.get(product.product_id, ()))
        self._arithmetic.setText(steps)
        self._warnings.setText(" ".join(warnings))

    def _prepare(self) -> Callable[[Writer], str]:
        if not self.grid.finish_typing():
            raise EnclaveError(self.problem.text())
        lines = [
            RestockLine(product.product_id, units, product.supplier, product.cost)
            for order in self._ticked()
            for product in order.products
            if (units := self._quantity(product))
        ]
        if not lines:
            raise EnclaveError("Nothing is left to order. Tick a supplier, and give a product a quantity.")
        return partial(_raise, lines, f"To last until {formats.day(self._until)}." if self._until else "")


def _raise(lines: Sequence[RestockLine], reason: str, db: Writer) -> str:
    made = purchase_orders.holding(inventory.raise_orders(db, lines, Origin(OPERATOR.name, reason)))
    return f"Raised {formats.several(made, 'purchase order')}. Send {'them' if made[1:] else 'it'} from Restock orders."


def _variants_together(products: Sequence[Position], parents: dict[str, str]) -> list[Position]:
    """Moves a product's other variants up to its first one, and otherwise keeps the order."""
    groups: dict[tuple[bool, str], list[Position]] = {}
    for product in products:
        key = product.product_id
        groups.setdefault((key in parents, parents.get(key, key)), []).append(product)
    return [product for group in groups.values() for product in group]


def _name(order: plan.PlannedOrder) -> str:
    return order.supplier.name if order.supplier else NO_SUPPLIER


def _about(order: plan.PlannedOrder, quantities: dict[str, Decimal], currency: str | None) -> str:
    leads = sorted({product.lead_days for product in order.products})
    assumed = " (assumed)" * all(product.lead_time_days is None for product in order.products)
    uncosted = sum(product.cost is None for product in order.products if product.product_id in quantities)
    parts = [
        _name(order),
        f"delivers in {f'{leads[0]} to ' * (len(leads) > 1)}{counted(leads[-1], 'day')}{assumed}",
        f"{formats.round_money(round(order.at_stake), currency)} of revenue at stake",
        f"{counted(uncosted, 'line has', 'lines have')} no cost" if uncosted else "",
    ]
    return " · ".join(filter(None, parts))
