"""What really stands out in a shop's history."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from enclave.analysis import events, expected_values, one_offs, rollup
from enclave.analysis.anomaly_search import distinct_deviations, large_orders
from enclave.analysis.cells import CellScan
from enclave.analysis.events import AnomalyEvent, Kind
from enclave.analysis.figures import Figure, relative
from enclave.analysis.history import SearchGrain, SurveyedPeriods, searched_periods
from enclave.analysis.metrics import METRICS, Metric
from enclave.analysis.slices import Lens, Slice, dimensions_of
from enclave.analysis.tallies import Tallies, count_lines
from enclave.periods import Period, natural_grain, require_trading_span, trading_span
from enclave.store import Reader, Topic, Writer, masks

Direction = Literal["fall", "rise"]

_MOST_ANOMALIES = 20
_SEARCHED_LINES = 200_000
# As many as the search for a change's causes wants, so that it can use the rollup too.
_KEPT_LINES_A_PERIOD = 30_000
_LEAST_SHARE = 0.005


@dataclass(frozen=True)
class Anomaly:
    """The figures are of `period`, which is the first of those that were asked about."""

    began: Period
    period: Period
    until: Period
    part: Slice
    kind: Kind
    actual: Figure
    # For the days that have orders. Its mask stands for the customers of the periods that the forecast rests on.
    expected: Figure

    @property
    def fraction(self) -> Decimal | None:
        return relative(self.expected.value, self.actual.value)


@dataclass(frozen=True)
class Survey:
    grain: SearchGrain
    # The periods that had enough before them to be judged. The last may be unfinished.
    judged: list[Period]
    anomalies: list[Anomaly]
    lines_a_period: float


def survey(
    db: Reader,
    lens: Lens,
    metric: Metric,
    grain: SearchGrain | None = None,
    since: date = date.min,
    direction: Direction | None = None,
) -> Survey:
    """Of the period that holds `since`, and those after it."""
    span = require_trading_span(db)
    grain = grain or natural_grain(span)
    periods = searched_periods(span, grain)
    judged = [period for period in periods[expected_values.FEWEST_NEIGHBOURS :] if period.last >= since]
    if not judged:
        return Survey(grain, [], [], 0)
    history, first = SurveyedPeriods.read(db, metric, span, grain), periods.index(judged[0])
    tallies = Tallies(db, _recipe(lens, metric, periods, history.lines // _SEARCHED_LINES))
    found = events.joined(distinct_deviations(tallies, history, first), tallies.series, history, first)
    if metric.name != "orders" and not lens.is_strict:
        # The search weighs lines, so it does not see an order that is merely huge.
        taken = {at for each in found if not each.part for at in range(each.at, each.until + 1)}
        places = [at for at in range(first, len(periods)) if at not in taken]
        found += large_orders(db, lens, metric, history, places, tallies.step)
    wanted = [each for each in found if direction in (None, "rise" if each.is_rise else "fall")]
    strongest = sorted(wanted, key=lambda each: -each.weight)[:_MOST_ANOMALIES]
    anomalies = [_counted(db, lens, metric, history, tallies.step, each) for each in strongest]
    return Survey(grain, judged, anomalies, history.lines / len(periods))


def roll_up(db: Writer) -> None:
    """Scans the default survey's periods ahead of time, if the shop is large enough for that to matter.

    Only what the transaction has changed is scanned again, or everything if another program has changed the orders.
    """
    span = db.value("SELECT count(*) FROM orders") >= 2 * _SEARCHED_LINES and trading_span(db)
    if not span or not (periods := searched_periods(span, natural_grain(span))):
        rollup.drop(db)
        return
    lines = count_lines(db, lens := Lens.of_operator(db), [Period.spanning(periods)])
    recipe = _recipe(lens, METRICS["revenue"], periods, lines // (_KEPT_LINES_A_PERIOD * len(periods)))
    if db.order_days is not None:
        rollup.refresh(db, recipe, db.order_days)
    elif Topic.ORDERS in db.topics or not rollup.is_kept(db, recipe):
        rollup.keep(db, recipe)


def _recipe(lens: Lens, metric: Metric, periods: Sequence[Period], step: int) -> CellScan:
    return CellScan(lens, metric, periods, step=max(1, step), product_pairs=False, least_share=_LEAST_SHARE)


def _counted(
    db: Reader, lens: Lens, metric: Metric, history: SurveyedPeriods, step: int, event: AnomalyEvent
) -> Anomaly:
    period, past = history.periods[event.at], Period.spanning(history.past(event.at))
    figures = {
        is_now: (Decimal(value), lines, mask)
        for is_now, value, lines, mask in db.rows(f"""
            SELECT {period.sql}, {metric.total}, count(*), bit_or({masks.quickest(db)})
            FROM {lens.source(dimensions_of(event.part))}
            WHERE {Period.spanning([past, period]).sql} AND {metric.counted} AND {lens.condition(event.part)}
            GROUP BY 1
        """)
    }
    (actual, _, mask), (past_value, past_lines, past_mask) = (figures.get(n, (Decimal(0), 1, 0)) for n in (True, False))
    expected = Decimal(event.expected * step)
    if metric.name == "orders":
        expected *= past_value / past_lines  # The search counts lines.
    if not expected and events.NEGLIGIBLE * abs(past_value) > abs(actual):
        # It sells now and then, which a median does not see.
        expected = past_value * period.days_within(history.span) / past.days_within(history.span)
    # A forecast has three good digits at most.
    expected = round(expected, min(2 - expected.adjusted(), 2 * metric.is_money)) or round(expected, 2)
    kind: Kind = "new" if event.is_new and not expected else "rise" if actual > expected else "fall"
    if lens.is_strict:
        past_mask = _thin_period(db, lens, metric, history.periods, event.part) or past_mask
    elif kind != "new" and metric.name != "orders":
        (orders,) = one_offs.largest_orders(db, lens, metric, [period], event.part)
        kind = "one_off" if any(one_offs.makes_a_third(each.value, actual - expected) for each in orders) else kind
    began, until = history.periods[event.at - event.age], history.periods[event.until]
    return Anomaly(began, period, until, event.part, kind, Figure(actual, mask=mask), Figure(expected, mask=past_mask))


def _thin_period(db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], part: Slice) -> int | None:
    """The mask of a period with too few customers, if there is one. A forecast draws on every period."""
    mask: int | None = db.value(f"""
        SELECT bit_or({masks.quickest(db)}) AS mask FROM {lens.source(dimensions_of(part))}
        WHERE {Period.spanning(periods).sql} AND {metric.counted} AND {lens.condition(part)}
        GROUP BY date_trunc('{periods[0].grain}', orders.order_date)
        HAVING bit_count(mask) < {lens.group_size} ORDER BY mask LIMIT 1
    """)
    return mask
