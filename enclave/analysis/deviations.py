"""Finds the periods in which a slice deviates from its own forecast. docs/analysis.md has the method."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from heapq import nsmallest
from statistics import median

from enclave.analysis import evidence, expected_values
from enclave.analysis.evidence import SILENT, Signal
from enclave.analysis.history import SurveyedPeriods
from enclave.analysis.slices import Slice, dimensions_of
from enclave.analysis.tallies import Series, Tallies, Tally

# What a deviation needs beyond the cost of searching every slice in every period.
_MARGIN = 3.0

LEAST_EFFECT = 0.15
_LEAST_SHARE = 0.005
# How far a slice's lines, their size and their price wander for no reason worth naming, and how far the whole shop's.
_DRIFT = (0.02, 0.02, 0.01)
_SHOP_DRIFT = 0.04
# A forecast is a median of few points, and adds this many points' worth of noise, divided among them.
_FORECAST_NOISE = 1.6
_PEERS = 8


@dataclass(frozen=True)
class Deviation:
    part: Slice
    at: int
    # The value that was to be expected, of the lines that were tallied.
    expected: float
    signals: list[Signal]
    # The log odds against it before the data are seen.
    cost: float
    convincing: bool

    @property
    def odds(self) -> float:
        return evidence.combined(self.signals) - self.cost


class Judge:
    def __init__(self, tallies: Tallies, series: dict[Slice, Series], history: SurveyedPeriods) -> None:
        self._tallies, self._series, self._history = tallies, series, history
        self._whole = whole = series[()]
        self._track = cache(lambda part: self._follow(part, series[part]))
        self._all = Tally.total(whole)
        self._spread = evidence.spread(self._all)
        self._points = range(expected_values.FEWEST_NEIGHBOURS, len(whole))

    def is_worth_a_look(self, series: Series) -> bool:
        """A cheap and generous test against the series' overall means, which spares most slices their forecasts."""
        total = Tally.total(series)
        share, (size_spread, price_spread) = total.lines / self._all.lines, self._spread
        bound = 9 * (1 - share) ** 2
        for own, whole in zip(series, self._whole, strict=True):
            n, usual = own.lines, whole.lines * share
            if (n - usual) ** 2 > bound * (n + usual) / 2 + 1:
                return True
            if n and (
                (own.size / n - total.size / total.lines) ** 2 * n > 1.5 * bound * size_spread
                or (own.price / n - total.price / total.lines) ** 2 * n > 1.5 * bound * price_spread
            ):
                return True
        return False

    def deviations(self, part: Slice, only_at: int | None = None) -> list[Deviation]:
        series, track = self._series[part], self._track(part)
        cost = self._tallies.search_cost(part) + math.log(len(self._points))
        points = self._points if only_at is None else [only_at]
        found = {at: track.signals(at) for at in points if not part or track.stands_out(at)}
        found = {at: each for at, each in found.items() if evidence.combined(each) - cost >= _MARGIN}
        if not found:
            return []
        # A slice that always swings must swing further to be news.
        dispersions = list(map(evidence.dispersion, self._all_signals([part])))
        deviations = []
        for at, signals in found.items():
            expected, usual_total = track.expected_value(at), self.usual_total(at)
            effect, difference = evidence.net_effect(signals), series[at].value - expected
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
            return math.log(1 + sum(tally.lines for tally in self._series[part]))

        own = size(deviation.part)
        peers = nsmallest(_PEERS, self._tallies.members[dimensions_of(deviation.part)], lambda p: abs(size(p) - own))
        dispersions = list(map(evidence.wide_dispersion, self._all_signals(peers)))
        return _beats(deviation.signals, deviation.cost, dispersions, _DRIFT)

    def or_wider(self, deviation: Deviation) -> Deviation:
        """Where orders are large, a part of a slice can outscore the whole though all of that moved alike."""
        wider = []
        for whole in ((test,) for test in deviation.part if (test,) in self._series):
            others = list(map(Tally.without, self._series[whole], self._series[deviation.part]))
            if evidence.moves_along(self._follow(whole, others).signals(deviation.at), deviation.signals):
                track = self._track(whole)
                expected, signals = track.expected_value(deviation.at), track.signals(deviation.at)
                wider.append(replace(deviation, part=whole, expected=expected, signals=signals))
        return max(wider, key=lambda each: each.odds, default=deviation)

    def moves(self, part: Slice, at: int) -> list[float]:
        """How far the slice, and then the rest, are from their own recent daily values."""
        series = self._series[part]
        return [
            evidence.move(self._usual(each, at), each[at].value)
            for each in (series, list(map(Tally.without, self._whole, series)))
        ]

    def usual_total(self, at: int) -> float:
        return abs(self._usual(self._whole, at))

    def _follow(self, part: Slice, series: Series) -> "_Track":
        total = Tally.total(series)
        spreads = [max(pair) for pair in zip(evidence.spread(total), self._spread, strict=True)]
        usual = self._tallies.clustering(part, total, self._all)
        clustering = [
            max(usual, self._tallies.clustering(part, *pair)) for pair in zip(series, self._whole, strict=True)
        ]
        return _Track(series, self._whole if part else None, self._history, spreads, clustering)

    def _all_signals(self, parts: Sequence[Slice]) -> Iterator[Sequence[Signal]]:
        """All their signals of lines, then all of size, then all of price."""
        return zip(*(self._track(part).signals(at) for part in parts for at in self._points), strict=True)

    def _usual(self, series: Series, at: int) -> float:
        return self._history.usual([tally.value for tally in series], at)


def _beats(signals: Sequence[Signal], cost: float, dispersions: Sequence[float], drifts: Sequence[float]) -> bool:
    return evidence.combined(list(map(Signal.doubted, signals, dispersions, drifts))) - cost >= _MARGIN


class _Track:
    """A slice's lines, size and price as logs against the rest of the shop, or the shop's against the calendar."""

    def __init__(
        self,
        series: Series,
        whole: Series | None,
        history: SurveyedPeriods,
        spreads: Sequence[float],
        clustering: Sequence[float],
    ) -> None:
        self._series, self._season, self._is_slice = series, history.season, whole is not None
        self._spreads, self._clustering = spreads, clustering
        self.signals = cache(self._measure)
        self._rest = list(map(Tally.without, whole, series)) if whole else [Tally(days) for days in history.open_days]
        # A period in which the shop was closed repeats the one before.
        pairs = list(zip(series, self._rest, strict=True))
        for at in range(1, len(pairs)):
            if not self._rest[at].lines:
                pairs[at] = pairs[at - 1]
        self._logs = [
            [math.log((own.lines + 0.5) / (rest.lines + 0.5 * self._is_slice or 1)) for own, rest in pairs],
            [own.size / own.lines - rest.size / rest.lines if own.lines and rest.lines else 0 for own, rest in pairs],
            [own.price / own.lines - rest.price / rest.lines if own.lines and rest.lines else 0 for own, rest in pairs],
        ]
        self._trend = expected_values.slope(self._logs[0]) if len(series) > 2 * expected_values.NEIGHBOURS else 0

    def stands_out(self, at: int) -> bool:
        """From the recent past alone, by a generous measure."""
        lines = max(self._series[at].lines, self._series[at - 1].lines, 1)
        first = expected_values.neighbours(at).start
        return any(
            (logs[at] - median(logs[first:at])) ** 2 * lines > 12 * spread
            for logs, spread in zip(self._logs, (1, *self._spreads), strict=True)
        )

    def _measure(self, at: int) -> list[Signal]:
        own, rest, clustering = self._series[at], self._rest[at], self._clustering[at]
        if not rest.lines or not (near := self._open_neighbours(at)):
            return [SILENT] * 3
        expected = self._expected_lines(at)
        # An unfinished period is short, and its forecast still rests on whole ones.
        weight = min(1, expected / max(median(tally.lines for tally in near), 1))
        noise = clustering * (1 + _FORECAST_NOISE * weight / len(near))
        noise *= 1 + self._is_slice * expected / rest.lines
        effect = math.log((own.lines + 0.5) / (expected + 0.5))
        # A rise is judged as if the forecast were a little too low, since a low count says little about its mean.
        usual = expected if effect < 0 else min(expected + 1, own.lines)
        volume = Signal(effect, noise / max(expected, own.lines), evidence.deviance(own.lines, max(usual, 0.5)) / noise)
        if not own.lines or not all(tally.lines for tally in near):
            return [volume, SILENT, SILENT]
        scarcity = 1 / own.lines + _FORECAST_NOISE / len(near) / median(tally.lines for tally in near)
        scarcity *= clustering * (1 + self._is_slice * own.lines / rest.lines)
        return [volume] + [
            Signal.normal(logs[at] - expected_values.forecast(logs, at, self._season), max(spread, now) * scarcity)
            for logs, spread, now in zip(self._logs[1:], self._spreads, evidence.spread(own), strict=True)
        ]

    def expected_value(self, at: int) -> float:
        near = [tally for tally in self._open_neighbours(at) if tally.lines]
        if len(near) <= len(self._open_neighbours(at)) // 2:
            return 0
        return self._expected_lines(at) * median(tally.value / tally.lines for tally in near)

    def _open_neighbours(self, at: int) -> Series:
        return [self._series[near] for near in expected_values.neighbours(at) if self._rest[near].lines]

    def _expected_lines(self, at: int) -> float:
        odds = math.exp(expected_values.forecast(self._logs[0], at, self._season, self._trend))
        return max(odds * (self._rest[at].lines + 0.5 * self._is_slice) - 0.5, 0.5)
