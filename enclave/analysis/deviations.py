"""Finds the periods in which a slice deviates from its own forecast. docs/analysis.md has the method."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from heapq import nsmallest

from enclave.analysis import evidence, expected_values
from enclave.analysis.evidence import Signal
from enclave.analysis.history import SurveyedPeriods
from enclave.analysis.sampled_lines import Floats
from enclave.analysis.slices import Slice, dimensions_of
from enclave.analysis.tallies import LINES, PRICE, SIZE, Series, SliceSeries, Tallies, Tally
from enclave.analysis.tracks import Track

# What a deviation needs beyond the cost of searching every slice in every period.
_MARGIN = 3.0

LEAST_EFFECT = 0.15
_LEAST_SHARE = 0.005
# How far a slice's lines, their size and their price wander for no reason worth naming, and how far the whole shop's.
_DRIFT = (0.02, 0.02, 0.01)
_SHOP_DRIFT = 0.04
_PEERS = 8


@dataclass(frozen=True)
class Deviation:
    part: Slice
    # The place of its period in the history.
    at: int
    # The forecast value, in terms of the sampled lines.
    expected: float
    signals: list[Signal]
    # The log odds against it before the data are seen.
    cost: float
    convincing: bool

    @property
    def odds(self) -> float:
        return evidence.combined(self.signals) - self.cost


class Judge:
    """Tests the slices of `series`, from which the lines of deviations that were found earlier may have been taken."""

    def __init__(self, tallies: Tallies, series: SliceSeries, history: SurveyedPeriods) -> None:
        self._tallies, self._series, self._history = tallies, series, history
        self._whole = whole = series[()]
        self._track = cache(lambda part: self._follow(part, series.sums_of(part)))
        self._all = Tally.total(whole)
        self._spread = evidence.spread(self._all)
        self._points = range(expected_values.FEWEST_NEIGHBOURS, len(whole))

    def candidates(self) -> list[Slice]:
        """The whole shop, and the slices that stray from their own overall means in some period.

        The test is cheap and generous, and spares most slices their forecasts.
        """
        sums = self._series.sums
        lines, totals = sums[LINES], sums.sum(axis=2, keepdims=True)
        share = totals[LINES] / self._all.lines
        bound, usual = 9 * (1 - share) ** 2, lines[0] * share
        strays = (lines - usual) ** 2 > bound * (lines + usual) / 2 + 1
        for field, spread in zip((SIZE, PRICE), self._spread, strict=True):
            off_mean = sums[field] / lines.clip(1) - totals[field] / totals[LINES]
            strays |= off_mean**2 * lines > 1.5 * bound * spread
        strays[0] = True
        return self._series.where(strays.any(axis=1))

    def deviations(self, part: Slice, only_at: int | None = None) -> list[Deviation]:
        track = self._track(part)
        cost = self._tallies.search_cost(part) + math.log(len(self._points))
        points = self._points if only_at is None else [only_at]
        stands_out = track.standing_out().tolist()
        found = {at: track.signals(at) for at in points if stands_out[at] or not part}
        found = {at: each for at, each in found.items() if evidence.combined(each) - cost >= _MARGIN}
        if not found:
            return []
        # A slice that always swings must swing further to be news.
        dispersions = list(map(evidence.dispersion, self._all_signals([part])))
        deviations = []
        for at, signals in found.items():
            expected, usual_total = track.expected_value(at), self.usual_total(at)
            effect, difference = evidence.net_effect(signals), self._series[part][at].value - expected
            convincing = (
                _beats(signals, cost, dispersions, _DRIFT if part else (_SHOP_DRIFT,) * 3)
                and abs(effect) >= LEAST_EFFECT
                # A new price list is a clear signal, and no anomaly while the figure itself stays as it was.
                and math.copysign(1, effect) * difference >= LEAST_EFFECT / 2 * abs(expected)
                and abs(difference) >= _LEAST_SHARE * usual_total > 0
            )
            deviations.append(Deviation(part, at, expected, signals, cost, convincing))
        return deviations

    def outdoes_its_peers(self, deviation: Deviation) -> bool:
        """One short series can look steady by luck. Slices of its kind and size tell better what swings are usual."""
        if not deviation.part:
            return True

        def size(part: Slice) -> float:
            return math.log(1 + self._series.sums_of(part)[LINES].sum())

        own = size(deviation.part)
        peers = nsmallest(_PEERS, self._tallies.members[dimensions_of(deviation.part)], lambda p: abs(size(p) - own))
        dispersions = list(map(evidence.wide_dispersion, self._all_signals(peers)))
        return _beats(deviation.signals, deviation.cost, dispersions, _DRIFT)

    def or_wider(self, deviation: Deviation) -> Deviation:
        """Replaces a pair by one of its two slices if all of that moved alike. Large orders can favour the pair."""
        wider = []
        for whole in ((test,) for test in deviation.part if (test,) in self._series):
            others = self._series.sums_of(whole) - self._series.sums_of(deviation.part)
            if evidence.moves_along(self._follow(whole, others).signals(deviation.at), deviation.signals):
                track = self._track(whole)
                expected, signals = track.expected_value(deviation.at), track.signals(deviation.at)
                wider.append(replace(deviation, part=whole, expected=expected, signals=signals))
        return max(wider, key=lambda each: each.odds, default=deviation)

    def moves(self, part: Slice, at: int) -> list[float]:
        """How far the slice is from its recent daily value, and how far the rest of the shop is from its own."""
        series = self._series[part]
        return [
            evidence.move(self._usual(each, at), each[at].value)
            for each in (series, list(map(Tally.without, self._whole, series)))
        ]

    def usual_total(self, at: int) -> float:
        return abs(self._usual(self._whole, at))

    def _follow(self, part: Slice, sums: Floats) -> Track:
        whole = self._series.sums_of(()) if part else None
        return Track(sums, whole, self._history, self._tallies.togetherness(part), self._spread)

    def _all_signals(self, parts: Sequence[Slice]) -> Iterator[Sequence[Signal]]:
        """All their signals of lines, then all of size, then all of price."""
        return zip(*(self._track(part).signals(at) for part in parts for at in self._points), strict=True)

    def _usual(self, series: Series, at: int) -> float:
        return self._history.usual([tally.value for tally in series], at)


def _beats(signals: Sequence[Signal], cost: float, dispersions: Sequence[float], drifts: Sequence[float]) -> bool:
    return evidence.combined(list(map(Signal.doubted, signals, dispersions, drifts))) - cost >= _MARGIN
