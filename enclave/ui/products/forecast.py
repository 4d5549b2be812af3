"""A product's forecast, the dialog that overrules it, and how well the shop's forecasts have done."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted, number
from enclave.forecasting import outlook, overrides
from enclave.forecasting.outlook import Outlook, TrackRecord
from enclave.forecasting.overrides import Override
from enclave.inventory import Position
from enclave.inventory.amounts import ORDERED
from enclave.store import Reader, Writer
from enclave.ui.context import Context
from enclave.ui.day_field import DayField
from enclave.ui.products.forecast_chart import ForecastChart
from enclave.ui.prompts import SavingDialog, inform
from enclave.ui.restock.plan import DAYS_FOR_SEASONS, NO_SEASONS
from enclave.ui.widgets import button, column, form, icon_button, label, row


@dataclass(frozen=True)
class ShownForecast:
    outlook: Outlook
    # For the next 4 and 13 weeks: the number of weeks, the expected units, and their 95% upper bound.
    sums: list[tuple[int, float, float]]


def read_forecast(db: Reader, product_id: str) -> ShownForecast | None:
    query = (
        "SELECT weeks, units::DOUBLE, high::DOUBLE FROM forecasts WHERE product_id = ? AND weeks IN (4, 13) ORDER BY 1"
    )
    found, sums = outlook.of_product(db, product_id), db.rows(query, [product_id])
    return ShownForecast(found, sums) if found and sums else None


def lay_out(context: Context, product: Position, forecast: ShownForecast | None) -> QLayout:
    if forecast is None:
        return column(
            label("There is no forecast for what is not goods, or before there are orders.", "muted", wrap=True), None
        )
    words = column(spacing=3)
    for weeks, units, high in forecast.sums:
        words.addWidget(label(f"Next {weeks} weeks: {_rounded(units)}, at most {_rounded(high)}", wrap=True))
    words.addWidget(label("Sales should stay below “at most” 19 times in 20.", "small", wrap=True))
    words.addWidget(label(_how_long(product), "strong", wrap=True))
    for each in forecast.outlook.overrides:
        remove = icon_button(
            "x",
            f"Remove your figure for {each.days}",
            partial(context.write, context, partial(overrides.remove, override=each)),
        )
        said = row(label(f"You expect {number(each.units)} from {each.days}. {each.note}", "small", wrap=True), remove)
        said.setStretch(0, 1)
        words.addLayout(said)
    words.addStretch(1)
    overrule = button("Overrule…", lambda: OverrideDialog(context, product).open())
    words.addLayout(row(overrule, button("How reliable?", partial(show_track_record, context), "quiet"), None))
    layout = row(ForecastChart(forecast.outlook, product.runs_out_on), words, spacing=18)
    layout.setStretch(0, 3)
    layout.setStretch(1, 2)
    return layout


def show_track_record(context: Context) -> None:
    def show(record: TrackRecord | None) -> None:
        inform(context.window, "How the forecasts did on your shop", "\n\n".join(_track_record(record)))

    context.read(context.window, outlook.track_record, show)


def _track_record(record: TrackRecord | None) -> list[str]:
    if record is None or record.error is None or record.plain_error is None:
        return ["It takes six weeks of orders to try the forecasts. Until then, take them as rough."]
    ours, plain = (formats.percent(error, 0) for error in (record.error, record.plain_error))
    said = [
        f"Enclave went back {counted(record.forecasts, 'time')} into the last year. Each time it forecast the next "
        "four weeks from the sales until then, and compared that with what you really sold.",
        f"A product's forecast missed by {ours} of its sales, on average. A plain average of the last three "
        f"months missed by {plain}. Dearer products count for more, and the weeks of a stock-out are left out.",
        "Safety stock is set from these misses, so the less predictable your sales are, the more of it is suggested.",
    ]
    if record.history_days < DAYS_FOR_SEASONS:
        said.append(NO_SEASONS)
    return said


def _rounded(units: float) -> str:
    return number(units, 0 if units >= 10 else 1)


def _how_long(product: Position) -> str:
    if product.stock is None:
        return "Its stock has not been counted."
    if product.runs_out_on is None:
        return "It is out of stock." if product.is_out else "Its stock is not expected to run out."
    if product.is_out and not product.arriving:
        return "It is out of stock."
    lasts = "With what is on order, it lasts" if product.arriving else "The stock lasts"
    return f"{lasts} until {formats.day(product.runs_out_on)}. Order by {formats.day(product.order_by)}."


class OverrideDialog(SavingDialog):
    def __init__(self, context: Context, product: Position) -> None:
        super().__init__(context, f"Overrule the forecast of {product.name}")
        self._product_id, start = product.product_id, product.demand.as_of + timedelta(1)
        self._first, self._last = DayField("From", start), DayField("To", start + timedelta(6))
        self._days = self._first.day, self._last.day
        self._expected, self._units = label(), QLineEdit(maxLength=20)
        self._note = QLineEdit(maxLength=200, placeholderText="Black Friday, a market, a newsletter…")
        fields: list[tuple[str, QWidget]] = [
            ("From", self._first),
            ("To", self._last),
            ("Forecast now", self._expected),
        ]
        fields += [("You expect", self._units), ("Why", self._note)]
        hint = label(
            "Enter the units for all those days together. The plan and the suggestions follow them.", "muted", wrap=True
        )
        self.lay_out(hint, form(fields), self.problem, self.saving("Save", self._prepare))
        self._watch = context.watch(self, (), self._read, lambda units: self._expected.setText(_rounded(units)))
        for field in (self._first, self._last):
            field.dateChanged.connect(self._choose)

    def _choose(self) -> None:
        self._days = self._first.day, self._last.day
        self._watch.refresh()

    def _read(self, db: Reader) -> float:
        return outlook.expected_between(db, self._product_id, *self._days)

    def _prepare(self) -> Callable[[Writer], None]:
        if (units := ORDERED.parsed(self._units.text())) is None:
            raise EnclaveError("Enter the units that you expect to sell.")
        override = Override(self._product_id, self._first.day, self._last.day, units, self._note.text().strip())
        return partial(overrides.add, override=override)
