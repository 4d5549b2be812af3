"""What really stands out in a shop's history."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from enclave.analysis import evidence, forecasts, rollup
from enclave.analysis.cells import Recipe
from enclave.analysis.figures import Figure, relative
from enclave.analysis.metrics import METRICS, Metric
from enclave.analysis.slices import Lens, Slice, dimensions_of
from enclave.analysis.surprises import Judge, Surprise
from enclave.analysis.tallies import Series, Tallies, count_lines, subtract
from enclave.periods import Period, latest, natural_grain, require_trading_span, trading_span
from enclave.store import Reader, Topic, Writer, masks

SearchGrain = Literal["day", "week", "month", "quarter"]

_MOST_ANOMALIES = 20

# How many periods are searched, and after how many the seasons repeat.
_REACH: dict[SearchGrain, tuple[int, int]] = {"day": (70, 7), "week": (110, 52), "month": (61, 12), "quarter": (21, 4)}
_SEARCHED_LINES = 200_000
# As many as the search for a change's causes wants, so that it can use the rollup too.
_KEPT_LINES_A_PERIOD = 30_000
_LEAST_SHARE = 0.005
_MOST_IN_A_PERIOD = 3


@dataclass(frozen=True)
class Anomaly:
    period: Period
    part: Slice
    actual: Figure
    # For the days that have orders. Its mask stands for the customers of the periods that the forecast rests on.
    expected: Figure
    # The difference as a share of the shop's usual total, by which anomalies are ranked.
    weight: float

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


def survey(db: Reader, lens: Lens, metric: Metric, grain: SearchGrain | None = None, newest: int = 0) -> Survey:
    """`newest` keeps it to so many of the latest periods."""
    span = require_trading_span(db)
    grain = grain or natural_grain(span)
    periods = _history(span, grain)
    judged = periods[forecasts.FEWEST_NEIGHBOURS :][-newest:]
    if not judged:
        return Survey(grain, [], [], 0)
    lines = count_lines(db, lens, [Period.spanning(periods)])
    tallies = Tallies(db, _recipe(lens, metric, periods, lines // _SEARCHED_LINES))
    found = _Search(tallies, periods, span, season=_REACH[grain][1]).strongest(since=periods.index(judged[0]))
    anomalies = [_counted(db, lens, metric, periods, tallies, *each) for each in found]
    return Survey(grain, judged, anomalies, lines / len(periods))


def roll_up(db: Writer) -> None:
    """Scans the default survey's periods ahead of time, if the shop is large enough for that to matter.

    Only what the transaction has changed is scanned again, or everything if another program has changed the orders.
    """
    span = db.value("SELECT count(*) FROM orders") >= 2 * _SEARCHED_LINES and trading_span(db)
    if not span or not (periods := _history(span, natural_grain(span))):
        rollup.drop(db)
        return
    lines = count_lines(db, lens := Lens.of_operator(db), [Period.spanning(periods)])
    recipe = _recipe(lens, METRICS["revenue"], periods, lines // (_KEPT_LINES_A_PERIOD * len(periods)))
    if db.order_days is not None:
        rollup.refresh(db, recipe, db.order_days)
    elif Topic.ORDERS in db.topics or not rollup.is_kept(db, recipe):
        rollup.keep(db, recipe)


def _history(span: Period, grain: SearchGrain) -> list[Period]:
    """A first period that began before the first order would be a poor guide to the next."""
    return [each for each in latest(span, grain, _REACH[grain][0]) if (span.first - each.first).days <= each.days // 4]


def _recipe(lens: Lens, metric: Metric, periods: Sequence[Period], step: int) -> Recipe:
    return Recipe(lens, metric, periods, step=max(1, step), product_pairs=False, least_share=_LEAST_SHARE)


class _Search:
    def __init__(self, tallies: Tallies, periods: list[Period], span: Period, season: int) -> None:
        self._tallies, self._season = tallies, season
        self._exposure = [period.days_within(span) for period in periods]
        # The newest day may be unfinished too, and a few days say little about a period's total.
        self._is_too_early = self._exposure[-1] <= max(periods[-1].days / 2, 1)

    def strongest(self, since: int) -> list[tuple[Surprise, float]]:
        series = self._tallies.series
        if not any(tally.lines for tally in series[()]):
            return []
        judge = self._judge(series)
        by_period: dict[int, list[Surprise]] = defaultdict(list)
        for part, each in series.items():
            if not part or judge.is_worth_a_look(each):
                for surprise in judge.surprises(part):
                    by_period[surprise.at].append(surprise)
        found = [each for at in by_period if at >= since for each in self._distinct(by_period[at], judge)]
        return sorted(found, key=lambda each: (-each[1], -each[0].at))[:_MOST_ANOMALIES]

    def _distinct(self, surprises: list[Surprise], first_judge: Judge) -> Iterator[tuple[Surprise, float]]:
        """One event shows in every slice that overlaps it. Takes the likeliest out, and judges the others again."""
        at, series, judge = surprises[0].at, self._tallies.series, first_judge
        taken: list[Slice] = []
        while len(taken) < _MOST_IN_A_PERIOD and (best := self._likeliest(surprises, judge)):
            if not best.part and at == len(self._exposure) - 1 and self._is_too_early:
                return
            # What is reported is the whole slice, with any lines that it shares with those taken out.
            (whole,) = first_judge.surprises(best.part, at) or [best]
            difference = self._tallies.series[best.part][at].value - whole.expected
            yield whole, abs(difference) / (first_judge.usual_total(at) or 1)
            others = [surprise.part for surprise in surprises if surprise.part != best.part]
            if not best.part or not others:
                return
            series = subtract(series, self._tallies.inside(best.part, but_not=taken))
            taken.append(best.part)
            judge = self._judge(series)
            surprises = [again for part in others for again in judge.surprises(part, at)]

    def _likeliest(self, surprises: list[Surprise], judge: Judge) -> Surprise | None:
        """The whole shop comes last, as its total may only be the sum of what slices did."""
        convincing = [surprise for surprise in surprises if surprise.convincing]
        convincing.sort(key=lambda surprise: (bool(surprise.part), surprise.odds), reverse=True)
        best = next(filter(judge.outdoes_its_peers, convincing), None)
        if best is None or len(best.part) != 1:
            return best
        family = self._tallies.members[dimensions_of(best.part)]
        siblings = [each for each in convincing if each.part in family and each is not best]
        own_move, others_move = judge.moves(best.part, best.at)
        return siblings[0] if siblings and evidence.stood_still(own_move, others_move, len(family) - 1) else best

    def _judge(self, series: dict[Slice, Series]) -> Judge:
        return Judge(self._tallies, series, self._exposure, self._season)


def _counted(
    db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], tallies: Tallies, found: Surprise, weight: float
) -> Anomaly:
    period, past = periods[found.at], Period.spanning([periods[near] for near in forecasts.neighbours(found.at)])
    figures = {
        is_now: (Decimal(value), lines, mask)
        for is_now, value, lines, mask in db.rows(f"""
            SELECT {period.sql}, {metric.total}, count(*), bit_or({masks.quickest(db)})
            FROM {lens.source(dimensions_of(found.part))}
            WHERE {Period.spanning([past, period]).sql} AND {metric.counted} AND {lens.condition(found.part)}
            GROUP BY 1
        """)
    }
    (actual, _, mask), (past_value, past_lines, past_mask) = (figures.get(n, (Decimal(0), 1, 0)) for n in (True, False))
    expected = Decimal(found.expected * tallies.step)
    if metric.name == "orders":
        expected *= past_value / past_lines  # The search counts lines.
    # A forecast has three good digits at most.
    expected = round(expected, min(2 - expected.adjusted(), 2 * metric.is_money))
    if lens.is_strict:
        past_mask = _thin_period(db, lens, metric, periods, found.part) or past_mask
    return Anomaly(period, found.part, Figure(actual, mask=mask), Figure(expected, mask=past_mask), weight)


def _thin_period(db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], part: Slice) -> int | None:
    """The mask of a period with too few customers, if there is one. A forecast draws on every period."""
    mask: int | None = db.value(f"""
        SELECT bit_or({masks.quickest(db)}) AS mask FROM {lens.source(dimensions_of(part))}
        WHERE {Period.spanning(periods).sql} AND {metric.counted} AND {lens.condition(part)}
        GROUP BY date_trunc('{periods[0].grain}', orders.order_date)
        HAVING bit_count(mask) < {lens.group_size} ORDER BY mask LIMIT 1
    """)
    return mask
