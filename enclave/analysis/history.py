"""The periods that `find_anomalies` searches, with the days on which the shop was expected to sell in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import median
from typing import Literal, Self

from enclave.analysis import expected_values, rollup
from enclave.analysis.metrics import Metric
from enclave.analysis.trading_days import Calendar
from enclave.periods import Period, latest
from enclave.store import Reader

SearchGrain = Literal["day", "week", "month", "quarter"]

# How many periods are searched, and after how many the seasons repeat.
_REACH: dict[SearchGrain, tuple[int, int]] = {"day": (70, 7), "week": (110, 52), "month": (61, 12), "quarter": (21, 4)}
# The calendar starts this many days early, since a yearly holiday is recognised from the year before.
_CALENDAR_LEAD = 375


@dataclass(frozen=True)
class SurveyedPeriods:
    periods: Sequence[Period]
    season: int
    span: Period
    lines: int
    # For each period, the days on which orders were to be expected.
    open_days: Sequence[int]
    # For each period, what the lines of each day with orders add to the metric.
    daily: Sequence[Sequence[float]]

    @classmethod
    def read(cls, db: Reader, metric: Metric, span: Period, grain: SearchGrain) -> Self:
        periods = searched_periods(span, grain)
        known = Period(periods[0].lead_up(_CALENDAR_LEAD).first, span.last)
        days: list[tuple[date, int, float]] = db.rows(f"""
            SELECT order_date, lines, "{metric.name}"::DOUBLE FROM {rollup.days(db)} orders WHERE {known.sql}
        """)
        calendar = Calendar([max(span.first, known.first), *(day for day, _, _ in days)])
        daily: dict[Period, list[float]] = {period: [] for period in periods}
        for day, _, value in days:
            daily.get(Period.around(day, grain), []).append(value)
        lines = sum(count for day, count, _ in days if day >= periods[0].first)
        open_days = [calendar.usual_days(period) for period in periods]
        return cls(periods, _REACH[grain][1], span, lines, open_days, list(daily.values()))

    def is_too_early(self, at: int) -> bool:
        """A few days say little about the newest period's total, and the newest day may be unfinished too."""
        period = self.periods[at]
        return at == len(self.periods) - 1 and period.days_within(self.span) <= max(period.days / 2, 1)

    def past(self, at: int) -> list[Period]:
        """The periods from which that at `at` is mostly forecast."""
        return [self.periods[near] for near in expected_values.neighbours(at)]

    def usual(self, values: Sequence[float], at: int) -> float:
        """What a series comes to in a period at its recent daily rate."""
        rates = [values[near] / self.open_days[near] for near in expected_values.neighbours(at) if self.open_days[near]]
        return median(rates or [0]) * self.open_days[at]


def searched_periods(span: Period, grain: SearchGrain) -> list[Period]:
    """Leaves out a first period that began well before the first order, as it would spoil the forecasts."""
    return [each for each in latest(span, grain, _REACH[grain][0]) if (span.first - each.first).days <= each.days // 4]
