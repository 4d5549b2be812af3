"""Finds the slices that changed differently from the rest of the shop. docs/analysis.md has the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from enclave.analysis import evidence
from enclave.analysis.cells import CellScan, Family
from enclave.analysis.evidence import SILENT, Signal
from enclave.analysis.metrics import Metric
from enclave.analysis.slices import Lens, Slice, dimensions_of
from enclave.analysis.tallies import Series, Tallies, Tally, count_lines, subtract
from enclave.periods import Period
from enclave.store import Reader

_MOST_CAUSES = 5
# A slice that is left behind is only a remark, so it needs only this share of a cause's least move.
LEFT_BEHIND = 0.5

# What a slice needs beyond the cost of searching for it. scripts/analysis_accuracy.py measures the false alarms.
_MARGIN = 3.2
# A region or a channel is cheap to search for, and large enough for a small wobble to pay that cost.
_LEAST_EVIDENCE = 9.5
# How much a steady past can add to the evidence.
_BENEFIT_OF_HISTORY = 4.0
_HISTORY_LENGTHS = 4
# With this many lines, history adds nothing worth its scan, and with the next, nor do more lines.
_PLENTY_OF_LINES = 20_000
_SEARCHED_LINES = 60_000
# How far a slice's lines, their size and their price wander from period to period for no reason worth naming.
_DRIFT = (0.02, 0.02, 0.005)
_LEAST_EFFECT = 0.04
_LEAST_SHARE = 0.001
# Beside a cause, one that is this much smaller is a distraction.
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
    lines = count_lines(db, lens, periods, scope)
    if lines < _PLENTY_OF_LINES:
        earlier = min(periods, key=lambda each: each.first)
        periods.append(earlier.lead_up(_HISTORY_LENGTHS * earlier.days))
    step = max(1, lines // _SEARCHED_LINES)
    tallies = Tallies(db, CellScan(lens, metric, periods, scope, step, least_share=_LEAST_SHARE))
    series = tallies.series
    least_impact = _LEAST_SHARE * max(abs(tally.value) for tally in series[()][:2])
    found: dict[Slice, float] = {}
    while len(found) < _MOST_CAUSES:
        search = _CauseSearch(tallies, series, period.days / baseline.days)
        if not (cause := search.likeliest(least_impact, float(least_move) / tallies.step)):
            break
        least_impact = max(least_impact, _LEAST_BESIDE_LARGEST * search.impact(cause))
        series = subtract(series, tallies.inside(cause.part, but_not=list(found)))
        # One that only just convinces is probably smaller than it looks.
        found[cause.part] = search.impact(cause) * (
            1 - cause.needed / max(evidence.combined(cause.signals), cause.needed)
        )
    return sorted(found, key=lambda part: -found[part])


class _CauseSearch:
    """One pass over every slice. A series holds the baseline, the period and perhaps the time before both."""

    def __init__(self, tallies: Tallies, series: dict[Slice, Series], days_ratio: float) -> None:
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
        moved = [
            part
            for part, (before, after, *_) in self._series.items()
            if abs(after.value - before.value) >= least_move
            or abs(after.value - before.value * growth) >= LEFT_BEHIND * least_move
        ]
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
        # The larger side is the better measured, and a slice that is new or gone has no other.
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
        clustering = self._tallies.clustering(part, both, self._both)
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
        # The slice's own spread keeps one wild line from convincing; the shop's keeps a few alike from it.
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
        """Where every product swings, one product's swing is no news."""
        members = (self._suspect(part).signals for part in self._tallies.members[family])
        return [evidence.dispersion(signals) for signals in zip(*members, strict=True)]

    def _or_wider(self, suspect: _Suspect) -> _Suspect:
        """A part can pass by luck where the whole fits better. With large orders, it can also outscore the whole."""
        wider = [self._suspect((test,)) for test in suspect.part if (test,) in self._series]
        for whole in sorted(wider, key=lambda whole: -whole.odds):
            others = list(map(Tally.without, self._series[whole.part], self._series[suspect.part]))
            if whole.odds > suspect.odds or evidence.moves_along(self._signals(whole.part, others), suspect.signals):
                return whole
        return suspect

    def _or_sibling(self, suspect: _Suspect) -> _Suspect:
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
