"""Finds what is unusual in each period: huge orders, and the few slices whose deviations account for all others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from statistics import median

from enclave.analysis import evidence, expected_values, one_offs
from enclave.analysis.deviations import LEAST_EFFECT, Deviation, Judge
from enclave.analysis.events import AnomalyEvent, start_of_sales
from enclave.analysis.history import SurveyedPeriods
from enclave.analysis.metrics import Metric
from enclave.analysis.slices import Lens, Slice, dimensions_of
from enclave.analysis.tallies import Tallies
from enclave.store import Reader

_MOST_IN_A_PERIOD = 3
# Launches are counted apart, or a shop that often has some would hear of nothing else.
_MOST_LAUNCHES = 3


def distinct_deviations(tallies: Tallies, history: SurveyedPeriods, since: int) -> list[AnomalyEvent]:
    """Events of one period each. Those just before `since` are included, to date what began earlier."""
    if not any(tally.lines for tally in tallies.series[()]):
        return []
    judge = Judge(tallies, tallies.series, history)
    by_period: dict[int, list[Deviation]] = defaultdict(list)
    for part in judge.candidates():
        for deviation in judge.deviations(part):
            by_period[deviation.at].append(deviation)
    wanted = (found for at, found in by_period.items() if at >= since - expected_values.NEIGHBOURS)
    return [each for found in wanted for each in _distinct(found, tallies, history, judge)]


def large_orders(
    db: Reader, lens: Lens, metric: Metric, history: SurveyedPeriods, places: Sequence[int], step: int
) -> Iterator[AnomalyEvent]:
    """The periods, of those at `places`, whose total has been moved by one order far larger than any just before."""
    totals = list(map(sum, history.daily))
    # The least size of such an order. It goes by whole periods, even where the newest is unfinished.
    least = {
        at: LEAST_EFFECT * median(abs(totals[near]) for near in expected_values.neighbours(at))
        for at in places
        if history.usual(totals, at)
    }
    # Only a period with an unusual day is worth reading order by order.
    suspects = [
        at for at in least if min(abs(totals[at] - history.usual(totals, at)), _oddest_day(history, at)) >= least[at]
    ]
    if not (needed := sorted({near for at in suspects for near in (*expected_values.neighbours(at), at)})):
        return
    orders = one_offs.largest_orders(db, lens, metric, [history.periods[at] for at in needed], ())
    largest = dict(zip(needed, orders, strict=True))
    for at in suspects:
        usual = history.usual(totals, at)
        difference = totals[at] - usual
        before = max(one_offs.size_of_largest(largest[near]) for near in expected_values.neighbours(at))
        outsized = [order for order in largest[at] if abs(order.value) >= least[at] and order.is_outsized(before)]
        if any(one_offs.makes_a_third(order.value, Decimal(difference)) for order in outsized):
            yield AnomalyEvent((), at, at, usual / step, difference > 0, abs(difference / usual))


def _oddest_day(history: SurveyedPeriods, at: int) -> float:
    usual = median([day for near in expected_values.neighbours(at) for day in history.daily[near]] or [0])
    return max((abs(day - usual) for day in history.daily[at]), default=0)


def _distinct(
    deviations: list[Deviation], tallies: Tallies, history: SurveyedPeriods, first_judge: Judge
) -> Iterator[AnomalyEvent]:
    """One event shows in every slice that overlaps it. Takes the likeliest out, and judges the others again."""
    at, series, judge = deviations[0].at, tallies.series, first_judge
    taken: list[Slice] = []
    launches = 0
    while len(taken) - min(launches, _MOST_LAUNCHES) < _MOST_IN_A_PERIOD:
        best = _likeliest(deviations, tallies, judge)
        if not best or (not best.part and history.is_too_early(at)):
            return
        # What is reported is the whole slice, with any lines that it shares with those taken out.
        (whole,) = first_judge.deviations(best.part, at) or [best]
        difference = tallies.series[best.part][at].value - whole.expected
        weight = abs(difference) / (first_judge.usual_total(at) or 1)
        yield AnomalyEvent(best.part, at, at, whole.expected, difference > 0, weight)
        others = [deviation.part for deviation in deviations if deviation.part != best.part]
        if not best.part or not others:
            return
        launches += start_of_sales(tallies.series[best.part], at) is not None
        series = tallies.without(series, best.part, already_out=taken)
        taken.append(best.part)
        judge = Judge(tallies, series, history)
        deviations = [again for part in others for again in judge.deviations(part, at)]


def _likeliest(deviations: list[Deviation], tallies: Tallies, judge: Judge) -> Deviation | None:
    """The whole shop comes last, as its total may only be the sum of what slices did."""
    convincing = [deviation for deviation in deviations if deviation.convincing]
    convincing.sort(key=lambda deviation: (bool(deviation.part), deviation.odds), reverse=True)
    best = next(filter(judge.outdoes_its_peers, convincing), None)
    if best is None or len(best.part) != 1:
        return best and judge.or_wider(best)
    family = tallies.members[dimensions_of(best.part)]
    siblings = [each for each in convincing if each.part in family and each is not best]
    own_move, others_move = judge.moves(best.part, best.at)
    return siblings[0] if siblings and evidence.stood_still(own_move, others_move, len(family) - 1) else best
