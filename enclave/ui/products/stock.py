"""A product's stock at each location, how each figure comes about, and the buttons that change it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from enclave.base import formats
from enclave.inventory import BY_HAND, Position, movements, not_goods, positions
from enclave.inventory.movements import Balance
from enclave.store import Reader, locations
from enclave.store.listings import PRICE_WAITS
from enclave.ui.context import Context
from enclave.ui.products.forecast import ShownForecast, read_forecast
from enclave.ui.products.stock_dialogs import AdjustDialog, CountDialog, MoveDialog, StockDialog
from enclave.ui.theme import tabular
from enclave.ui.widgets import Slot, button, column, label, row

_UNCOUNTED = "It has not been counted. Count it once, and its stock follows sales and receipts from then on."
_NOT_GOODS = "It is marked as not goods, like postage or a fee. It counts in revenue, and has no stock."
_CARRIED = (
    "Earlier versions did not take sales off the stock, so those imported then are added back until the next count."
)
_BELOW_ZERO = "More has sold than was there. Count it again, or enter the delivery or the move that is missing."
_STEPS: dict[str, Callable[[Balance], Decimal]] = {
    "Received": lambda balance: balance.received,
    "Adjusted": lambda balance: balance.adjusted,
    "Moved": lambda balance: balance.moved,
    "Sold since": lambda balance: -balance.sold,
    "Added back": lambda balance: balance.carried,
}
_ONLY_IF_ANY = ("Moved", "Added back")


@dataclass(frozen=True)
class ShownProduct:
    product: Position
    balances: Sequence[Balance]
    # Every location of the shop, also those where this product has no count.
    locations: Sequence[str]
    is_goods: bool
    price_waits: bool
    forecast: ShownForecast | None


def read_product(db: Reader, product_id: str) -> ShownProduct | None:
    if not (product := positions(db, [product_id]).get(product_id)):
        return None
    query = f"SELECT is_goods IS NOT FALSE, {PRICE_WAITS} FROM product_records WHERE product_id = ?"
    is_goods, price_waits = db.row(query, [product_id])
    places = list(locations.names(db).values())
    return ShownProduct(
        product, movements.balances(db, product_id), places, is_goods, price_waits, read_forecast(db, product_id)
    )


class StockTab(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._shown: ShownProduct | None = None
        self._table = Slot()
        self._adjust = button("Adjust…", partial(self._ask, AdjustDialog))
        self._move = button("Move…", partial(self._ask, MoveDialog))
        self._count = button("Count…", partial(self._ask, CountDialog))
        self._kind = button("Mark as not goods", self._change_kind, "quiet")
        buttons = row(self._count, self._adjust, self._move, None, self._kind)
        self.setLayout(column(self._table, buttons, None, spacing=10))

    def show_stock(self, shown: ShownProduct) -> None:
        self._shown = shown
        why_none = _UNCOUNTED if shown.is_goods else _NOT_GOODS
        self._table.fill(_table(shown.balances) if shown.balances else label(why_none, "muted", wrap=True))
        self._count.setEnabled(shown.is_goods)
        self._kind.setText("Mark as not goods" if shown.is_goods else "Mark as goods")
        self._kind.setAccessibleName(self._kind.text())
        for needs_count in (self._adjust, self._move):
            needs_count.setEnabled(bool(shown.balances))

    def _change_kind(self) -> None:
        if shown := self._shown:
            other = {shown.product.product_id: not shown.is_goods}
            self._context.write(self, lambda db: not_goods.decide(db, other, BY_HAND))

    def _ask(self, dialog: type[StockDialog]) -> None:
        if shown := self._shown:
            dialog(self._context, shown.product, shown.balances, shown.locations).open()


def _table(balances: Sequence[Balance]) -> QLayout:
    steps = {title: step for title, step in _STEPS.items() if title not in _ONLY_IF_ANY or any(map(step, balances))}
    lines = [["Location", "Counted on", "Count", *steps, "In stock"]]
    for each in balances:
        changes = [formats.signed(step(each)) for step in steps.values()]
        figures = [formats.number(each.counted), *changes, formats.number(each.stock)]
        lines.append([each.location, formats.day(each.counted_on), *figures])
    if len(balances) > 1:
        lines.append(["In all", *[""] * (len(steps) + 2), formats.number(sum(each.stock for each in balances))])
    grid = QGridLayout()
    grid.setHorizontalSpacing(18)
    grid.setVerticalSpacing(5)
    grid.setColumnStretch(0, 1)
    for place, line in enumerate(lines):
        for at, text in enumerate(line):
            cell = label(text, "small" if place == 0 else "strong" if at == len(line) - 1 else None, wrap=at == 0)
            if at > 1:
                cell.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
                cell.setFont(tabular(cell.font()))
            grid.addWidget(cell, place, at)
    notes = {_BELOW_ZERO: any(each.stock < 0 for each in balances), _CARRIED: "Added back" in steps}
    return column(grid, *(label(note, "small", wrap=True) for note, applies in notes.items() if applies))
