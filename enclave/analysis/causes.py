"""Finds the slices that changed differently from the rest of the shop. docs/analysis.md has the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from enclave.analysis import evidence
from enclave.analysis.evidence import SILENT, Signal
from enclave.analysis.metrics import Metric
from enclave.analysis.sampled_lines import SampledLines
from enclave.analysis.slices import Lens, Slice, dimensions_of, in_any
from enclave.analysis.tallies import VALUE, Family, Series, SliceSeries, Tallies, Tally
from enclave.periods import Period
from enclave.store import Reader

_MOST_CAUSES = 5
# A slice that did not follow the rest is only mentioned, so it needs just this share of a cause's least move.
LEFT_BEHIND = 0.5

# The evidence that a slice needs beyond its search cost. scripts/analysis_accuracy.py measures the false alarms.
_MARGIN = 3.2
# The least evidence in any case: regions are few, so their search cost is low, and a small wobble would pay it.
_LEAST_EVIDENCE = 9.5
# How much a steady past can add to the evidence.
_BENEFIT_OF_HISTORY = 4.0
_HISTORY_LENGTHS = 4
# With this many lines in the two periods, the time before them is not read.
_PLENTY_OF_LINES = 20_000
# Beyond twice this many lines, a sample is searched.
_SEARCHED_LINES = 60_000
# How far a slice's lines, their size and their price wander from period to period for no reason worth naming.
_DRIFT = (0.02, 0.02, 0.005)
_LEAST_EFFECT = 0.04
_LEAST_SHARE = 0.001
# A further cause must have at least this share of the largest one's impact.
_LEAST_BESIDE_LARGEST = 0.03


@dataclass(frozen=True)
class _Suspect:
    part: Slice
    signals: list[Signal]
    search_cost: float

    @property
    def odds(self) -> float:
        return evidence.combined(self.signals) - self.search_cost

    @property
    def needed(self) -> float:
        return max(self.search_cost + _MARGIN, _LEAST_EVIDENCE)


def find_causes(
    db: Reader, lens: Lens, metric: Metric, compared: Sequence[Period], scope: Slice, least_move: Decimal
) -> list[Slice]:
    """Takes the likeliest cause out of the data and looks again, until what is left is noise. Strongest first.

    A slice is passed over if it neither moved by `least_move` nor stayed nearly that far behind the whole.
    """
    baseline, period = periods = list(compared)
    source = lens.source(dimensions_of(scope))
    lines = db.value(f"SELECT count(*) FROM {source} WHERE {in_any(periods)} AND {lens.condition(scope)}")
    if lines < _PLENTY_OF_LINES:
        earlier = min(periods, key=lambda each: each.first)
        periods.append(earlier.lead_up(_HISTORY_LENGTHS * earlier.days))
    sample = SampledLines.read(db, lens, metric, periods, scope, step=max(1, lines // _SEARCHED_LINES))
    tallies = Tallies(sample, len(periods), _LEAST_SHARE, product_pairs=True)
    series = tallies.series
    least_impact = _LEAST_SHARE * max(abs(tally.value) for tally in series[()][:2])
    found: dict[Slice, float] = {}
    while len(found) < _MOST_CAUSES:
        search = _CauseSearch(tallies, series, period.days / baseline.days)
        if not (cause := search.likeliest(least_impact, float(least_move) / tallies.step)):
            break
        least_impact = max(least_impact, _LEAST_BESIDE_LARGEST * search.impact(cause))
        series = tallies.without(series, cause.part, already_out=list(found))
        # For the ranking, a cause that only just passed the test is taken to be smaller than it looks.
        found[cause.part] = search.impact(cause) * (
            1 - cause.needed / max(evidence.combined(cause.signals), cause.needed)
        )
    return sorted(found, key=lambda part: -found[part])


class _CauseSearch:
    """One pass over every slice. A series holds the baseline, the period and perhaps the time before both."""

    def __init__(self, tallies: Tallies, series: SliceSeries, days_ratio: float) -> None:
        self._tallies, self._series, self._days_ratio = tallies, series, days_ratio
        self._whole = series[()]
        self._both = Tally.total(self._whole[:2])
        self._spread = evidence.spread(self._both)
        self._suspect = cache(self._examine)
        self._dispersions = cache(self._measure_dispersions)

    def likeliest(self, least_impact: float, least_move: float) -> _Suspect | None:
        if not (self._whole[0].lines and self._whole[1].lines):
            return None
        growth = self._whole[1].value / self._whole[0].value if self._whole[0].value > 0 else 1
        before, after = self._series.sums[VALUE].T[:2]
        is_left_behind = abs(after - before * growth) >= LEFT_BEHIND * least_move
        moved = self._series.where((abs(after - before) >= least_move) | is_left_behind)
        suspects = [self._suspect(part) for part in moved if part and self._is_worth_a_look(part)]
        for suspect in sorted(suspects, key=lambda suspect: -suspect.odds):
            if suspect.odds < _MARGIN:
                break
            if self._convinces(suspect, least_impact):
                return self._or_sibling(self._or_wider(suspect))
        return None

    def impact(self, suspect: _Suspect) -> float:
        before, after = self._series[suspect.part][:2]
        effect = evidence.net_effect(suspect.signals)
        # From the larger of the two periods, which is measured better, and is the only one if the slice is new or gone.
        return abs(effect * before.value if effect < 0 else effect / (1 + effect) * after.value)

    def _is_worth_a_look(self, part: Slice) -> bool:
        """A cheap and generous bound, which spares most slices the full examination."""
        (before, after), (all_before, all_after) = self._series[part][:2], self._whole[:2]
        n, m = before.lines, after.lines
        ratio = all_after.lines / all_before.lines
        if (m - n * ratio) ** 2 > 4 * (n + m) * ratio * (1 - (n + m) / self._both.lines):
            return True
        if not (n and m) or n + m == self._both.lines:
            return False
        bound = 6 * (1 / n + 1 / m) * (1 - (n + m) / self._both.lines) ** 2
        size = after.size / m - before.size / n - all_after.size / all_after.lines + all_before.size / all_before.lines
        price = after.price / m - before.price / n
        price -= all_after.price / all_after.lines - all_before.price / all_before.lines
        return size * size > bound * self._spread[0] or price * price > bound * self._spread[1]

    def _examine(self, part: Slice) -> _Suspect:
        return _Suspect(part, self._signals(part, self._series[part]), self._tallies.search_cost(part))

    def _signals(self, part: Slice, series: Series) -> list[Signal]:
        both = Tally.total(series[:2])
        clustering = both.clustering(self._tallies.togetherness(part), self._both.lines)
        return [self._volume(series, clustering), *self._per_line(series, both, clustering)]

    def _volume(self, series: Series, clustering: float) -> Signal:
        (n, m, *past), (all_n, all_m, *all_past) = ([tally.lines for tally in each] for each in (series, self._whole))
        if not 0 < n + m < all_n + all_m:
            return SILENT
        strength = evidence.share_evidence(n, all_n, m, all_m) / clustering
        if past:
            # Where the past agrees with one side, it makes that side's share better known.
            h, all_h = past[0], all_past[0]
            with_past = max(
                evidence.share_evidence(h + n, all_h + all_n, m, all_m),
                evidence.share_evidence(h + m, all_h + all_m, n, all_n),
            )
            past_differs = evidence.share_evidence(h, all_h, n + m, all_n + all_m) / clustering
            strength = max(strength, with_past / clustering - max(0, past_differs - _BENEFIT_OF_HISTORY))
        share = (n + m) / (all_n + all_m)
        variance = clustering * (1 / all_n + 1 / all_m) / (share * (1 - share))
        return Signal(evidence.log_odds(m, all_m) - evidence.log_odds(n, all_n), variance, strength)

    def _per_line(self, series: Series, both: Tally, clustering: float) -> list[Signal]:
        """How the slice's mean size and mean price moved, less how the rest's did."""
        before, after = series[:2]
        rest_before, rest_after = map(Tally.without, self._whole[:2], series)
        groups = (after, before, rest_after, rest_before)
        if not all(group.lines for group in groups):
            return [SILENT, SILENT]
        # The larger variance counts: the slice's own guards against one wild line, the shop's against a few equal ones.
        spreads = zip(evidence.spread(both), self._spread, strict=True)
        signals = []
        for (own, usual), *sums in zip(spreads, *map(evidence.moments, groups), strict=True):
            a, b, c, d = (total / group.lines for (total, _), group in zip(sums, groups, strict=True))
            variance = max(own, usual) * (1 / before.lines + 1 / after.lines)
            variance += usual * (1 / rest_before.lines + 1 / rest_after.lines)
            signals.append(Signal.normal(a - b - (c - d), variance * clustering))
        return signals

    def _convinces(self, suspect: _Suspect, least_impact: float) -> bool:
        if self.impact(suspect) < least_impact or abs(evidence.net_effect(suspect.signals)) < _LEAST_EFFECT:
            return False
        doubted = list(map(Signal.doubted, suspect.signals, self._dispersions(dimensions_of(suspect.part)), _DRIFT))
        return evidence.combined(doubted) >= suspect.needed

    def _measure_dispersions(self, family: Family) -> list[float]:
        """How much a family's slices scatter. If every product swings, one must swing further to be a cause."""
        members = (self._suspect(part).signals for part in self._tallies.members[family])
        return [evidence.dispersion(signals) for signals in zip(*members, strict=True)]

    def _or_wider(self, suspect: _Suspect) -> _Suspect:
        """Replaces a pair by one of its two slices, if that fits better or all of it moved alike."""
        wider = [self._suspect((test,)) for test in suspect.part if (test,) in self._series]
        for whole in sorted(wider, key=lambda whole: -whole.odds):
            others = list(map(Tally.without, self._series[whole.part], self._series[suspect.part]))
            if whole.odds > suspect.odds or evidence.moves_along(self._signals(whole.part, others), suspect.signals):
                return whole
        return suspect

    def _or_sibling(self, suspect: _Suspect) -> _Suspect:
        """Replaces a slice whose share changed only because a sibling moved, such as the other of two channels."""
        if len(suspect.part) > 1:
            return suspect
        family = self._tallies.members[dimensions_of(suspect.part)]
        siblings = [p for p in family if p != suspect.part and any(tally.lines for tally in self._series[p][:2])]
        own = self._series[suspect.part][:2]
        others = list(map(Tally.without, self._whole[:2], own))
        own_move, others_move = (evidence.move(a.value * self._days_ratio, b.value) for a, b in (own, others))
        if evidence.stood_still(own_move, others_move, len(siblings)):
            return max(map(self._suspect, siblings), key=lambda sibling: sibling.odds)
        return suspect
