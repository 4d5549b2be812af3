"""Finds the periods and slices that stand out in a shop's history, and counts their figures exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from enclave.analysis import events, expected_values, one_offs
from enclave.analysis.anomaly_search import distinct_deviations, large_orders
from enclave.analysis.events import AnomalyEvent, Kind
from enclave.analysis.figures import Figure, relative
from enclave.analysis.history import SearchGrain, SurveyedPeriods, searched_periods
from enclave.analysis.metrics import Metric
from enclave.analysis.sampled_lines import SampledLines
from enclave.analysis.slices import Lens, Slice, dimensions_of
from enclave.analysis.tallies import Tallies
from enclave.periods import Period, natural_grain, require_trading_span
from enclave.store import Reader, masks

Direction = Literal["fall", "rise"]

_MOST_ANOMALIES = 20
# A history of up to the first number of lines is searched whole. Of a longer one, a sample of about the second.
_SEARCHED_WHOLE, _SAMPLED_LINES = 1_000_000, 200_000
_LEAST_SHARE = 0.005


@dataclass(frozen=True)
class Anomaly:
    """It lasted from `began` to `until`. The figures are of `period`: the first of those that was asked about."""

    began: Period
    period: Period
    until: Period
    part: Slice
    kind: Kind
    actual: Figure
    # For the days that have orders. Its mask has the customers of the periods from which it was forecast.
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
    """The anomalies in the period that holds `since`, and in those after it."""
    span = require_trading_span(db)
    grain = grain or natural_grain(span)
    periods = searched_periods(span, grain)
    judged = [period for period in periods[expected_values.FEWEST_NEIGHBOURS :] if period.last >= since]
    if not judged:
        return Survey(grain, [], [], 0)
    history, first = SurveyedPeriods.read(db, metric, span, grain), periods.index(judged[0])
    step = 1 if history.lines <= _SEARCHED_WHOLE else history.lines // _SAMPLED_LINES
    sample = SampledLines.read(db, lens, metric, periods, (), step)
    tallies = Tallies(sample, len(periods), _LEAST_SHARE, product_pairs=False)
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
        # The slice sells only now and then, so its median is zero. Its average is the better forecast.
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
    """The mask of a period with too few customers, if any. A forecast uses every period, so one such hides it."""
    mask: int | None = db.value(f"""
        SELECT bit_or({masks.quickest(db)}) AS mask FROM {lens.source(dimensions_of(part))}
        WHERE {Period.spanning(periods).sql} AND {metric.counted} AND {lens.condition(part)}
        GROUP BY date_trunc('{periods[0].grain}', orders.order_date)
        HAVING bit_count(mask) < {lens.group_size} ORDER BY mask LIMIT 1
    """)
    return mask
