"""The days on which a shop sells, and those on which it is usually closed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from enclave.analysis import rollup
from enclave.periods import Period
from enclave.store import Reader

_WEEK = timedelta(weeks=1)
# A shop is regular if this share of its trading days are followed by one a week later. Its gaps are then closed days.
_REGULAR = 0.9
# Opening days change with the season, so a weekday is judged by this many weeks on either side.
_NEARBY_WEEKS = 6
_JUDGED_DAYS = 182
_LONG_WEEKEND = 4
# A yearly holiday starts on the same weekday, so its date moves by up to this many days.
_YEARLY_DRIFT = 3
_TURN_OF_YEAR = {(12, 25), (1, 1)}


@dataclass(frozen=True)
class Days:
    """How many days of a baseline and of a period have orders."""

    before: int
    after: int
    # Whether a day without orders means that the shop was closed.
    is_regular: bool
    # The days that `step` is worked out from: trading days in a regular shop, and otherwise calendar days.
    compared: tuple[int, int]
    # What the difference in days does to the figure, at the baseline's daily average.
    step: Decimal


def count_days(db: Reader, periods: Sequence[Period], span: Period, baseline_value: Decimal) -> Days:
    # Enough weeks that a few holidays do not make the shop look irregular.
    nearby = Period.spanning([*periods, Period.spanning(periods).lead_up(_JUDGED_DAYS)])
    traded = db.values(f"SELECT order_date FROM {rollup.days(db)} orders WHERE {nearby.sql}")
    calendar = Calendar(traded or [span.first])
    before, after = map(calendar.trading_days, periods)
    was, now = (before, after) if calendar.is_regular else (each.days_within(span) for each in periods)
    step = round(baseline_value * (now - was) / was, 2) if was else Decimal(0)
    return Days(before, after, calendar.is_regular, (was, now), step)


class Calendar:
    """Made from the days that have orders. docs/analysis.md says which of the others count as usually closed."""

    def __init__(self, trading: Iterable[date]) -> None:
        self._trading = frozenset(trading)
        self.span = Period(min(self._trading), max(self._trading))

    def trading_days(self, period: Period) -> int:
        return sum(period.first <= day <= period.last for day in self._trading)

    def usual_days(self, period: Period) -> int:
        """The days on which orders were to be expected, whether or not any came."""
        return period.days_within(self.span) - sum(period.first <= day <= period.last for day in self._usually_closed)

    @cached_property
    def is_regular(self) -> bool:
        """False for a shop so quiet that a day can pass without an order though it is open."""
        followed = [day + _WEEK in self._trading for day in self._trading if day + _WEEK <= self.span.last]
        return sum(followed) >= _REGULAR * len(followed)

    @cached_property
    def _usually_closed(self) -> frozenset[date]:
        if not self.is_regular:
            return frozenset()
        gaps = list(self._gaps())
        weekly = {day for gap in gaps for day in gap if self._is_closing_weekday(day)}
        others = {day for gap in gaps for day in gap} - weekly
        closed = set(weekly)
        for gap in gaps:
            # A shop that takes a day off every week takes public holidays too.
            is_holiday = len(gap) <= _LONG_WEEKEND and any(gap[0] + timedelta(n) in weekly for n in range(-7, 8))
            if is_holiday or any((day.month, day.day) in _TURN_OF_YEAR for day in gap):
                closed.update(gap)
        return frozenset(closed | {day for day in others if not others.isdisjoint(_in_adjacent_years(day))})

    def _gaps(self) -> Iterator[list[date]]:
        for last, following in pairwise(sorted(self._trading)):
            if (length := (following - last).days) > 1:
                yield [last + timedelta(n) for n in range(1, length)]

    def _is_closing_weekday(self, day: date) -> bool:
        """Open half as often as the best weekday, or less. In a long outage no weekday is open."""
        weeks = [day + n * _WEEK for n in range(-_NEARBY_WEEKS, _NEARBY_WEEKS + 1) if n]
        opened = [sum(each + timedelta(shift) in self._trading for each in weeks) for shift in range(7)]
        return 2 * opened[0] <= max(opened) > 0


def _in_adjacent_years(day: date) -> Iterator[date]:
    return (day + timedelta(year + n) for year in (-365, 365) for n in range(-_YEARLY_DRIFT, _YEARLY_DRIFT + 1))
