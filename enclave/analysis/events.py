"""Joins deviations into events, so that what happened once is reported once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from enclave.analysis import evidence, expected_values
from enclave.analysis.history import SurveyedPeriods
from enclave.analysis.slices import PRODUCT, Slice, dimensions_of
from enclave.analysis.tallies import Series

Kind = Literal["fall", "rise", "new", "one_off"]

# Sales that are this many times smaller than what follows them, such as samples before a launch, count as none.
NEGLIGIBLE = 10


@dataclass(frozen=True)
class AnomalyEvent:
    part: Slice
    # The places of its first and last period in the history.
    at: int
    until: int
    # The forecast for its first period, in terms of the sampled lines.
    expected: float
    is_rise: bool
    # The largest difference as a share of the shop's usual total, by which events are ranked.
    weight: float
    is_new: bool = False
    # How many periods it had already lasted by `at`, where that is not its first.
    age: int = 0


def joined(
    deviations: Iterable[AnomalyEvent], series: Mapping[Slice, Series], history: SurveyedPeriods, since: int
) -> list[AnomalyEvent]:
    """The strongest first. What began before `since` and goes on is dated from there, unless it is a launch."""
    by_part: dict[Slice, list[AnomalyEvent]] = defaultdict(list)
    for each in deviations:
        by_part[each.part].append(each)
    found: list[AnomalyEvent] = []
    for part, own in by_part.items():
        values = [tally.value for tally in series[part]]
        dated = sorted((_from_its_start(each, series[part]) for each in own), key=lambda each: (each.at, each.until))
        kept = list(_without_recoveries(dated, values, history))
        began = {each.until: each.at for each in _runs(kept)}
        recent = _runs(each for each in kept if each.at >= since)
        events = [replace(each, age=each.at - began.get(each.until, each.at)) for each in recent]
        if PRODUCT in dimensions_of(part):
            # A product that comes into fashion rises several times, so only its main rise is reported.
            first_rise = max((each for each in events if each.is_rise), key=_importance, default=None)
            events = [each for each in events if not each.is_rise or each is first_rise]
        found += events
    return sorted(found, key=lambda each: (-each.weight, -each.at))


def start_of_sales(series: Series, at: int) -> int | None:
    """The recent period in which a slice started to sell, or None if it was selling before."""
    for start in range(at, max(at - expected_values.NEIGHBOURS, 0), -1):
        if NEGLIGIBLE * abs(series[start - 1].value) < abs(series[start].value):
            return (
                start
                if _is_negligible(series[expected_values.neighbours(start).start : start], series[start:])
                else None
            )
    return None


def _is_negligible(before: Series, after: Series) -> bool:
    return NEGLIGIBLE * sum(abs(tally.value) for tally in before) < abs(after[0].value)


def _from_its_start(event: AnomalyEvent, series: Series) -> AnomalyEvent:
    """Dates a rise to the start of the slice's sales. It is new unless it sold long ago, as seasonal goods do."""
    start = start_of_sales(series, event.at) if event.part and event.is_rise else None
    if start is None:
        return event
    return replace(event, at=start, expected=0, is_new=_is_negligible(series[:start], series[start:]))


def _without_recoveries(
    deviations: Sequence[AnomalyEvent], values: Sequence[float], history: SurveyedPeriods
) -> Iterator[AnomalyEvent]:
    """Drops returns to normal. They look like events, because the forecast adapts to a long rise or fall."""
    events = list(_runs(deviations))
    for each in deviations:
        actual = values[each.at]
        if not any(
            evidence.move(event.expected * history.open_days[each.at] / history.open_days[event.at], actual)
            < evidence.move(each.expected, actual) / 2
            for event in events
            if event.is_rise != each.is_rise
            and event.until < each.at <= event.until + expected_values.NEIGHBOURS // 2 + 1
            and event.expected
        ):
            yield each


def _runs(deviations: Iterable[AnomalyEvent]) -> Iterator[AnomalyEvent]:
    run: AnomalyEvent | None = None
    for each in deviations:
        if run and run.is_rise == each.is_rise and each.at <= run.until + 1:
            run = replace(run, until=max(run.until, each.until), weight=max(run.weight, each.weight))
            continue
        if run:
            yield run
        run = each
    if run:
        yield run


def _importance(event: AnomalyEvent) -> tuple[bool, float]:
    return event.is_new, event.weight
