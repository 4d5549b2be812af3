"""One slice followed through time: its lines, their size and their price, each against its own forecast."""

import math
from functools import cache, cached_property
from statistics import median

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from enclave.analysis import evidence, expected_values
from enclave.analysis.evidence import SILENT, Signal
from enclave.analysis.expected_values import NEIGHBOURS
from enclave.analysis.history import SurveyedPeriods
from enclave.analysis.sampled_lines import Flags, Floats
from enclave.analysis.tallies import LINES, PRICE, SIZE, Tally

# A forecast is a median of few points, and adds this many points' worth of noise, divided among them.
_FORECAST_NOISE = 1.6
# The square of the z-score from which a period stands out from those just before it. A deviation needs far more.
_STANDS_OUT = 12


class Track:
    """`sums` and `whole` are by field and period. A slice is measured against the rest of the shop.

    The whole shop, which is given without a `whole`, is measured against its open days.
    """

    def __init__(
        self, sums: Floats, whole: Floats | None, history: SurveyedPeriods, togetherness: float, least: list[float]
    ) -> None:
        """`least` is the shop's variance in size and price, below which the slice's own is not believed."""
        self._own, self._season, self._is_slice = sums, history.season, whole is not None
        if whole is None:
            self._rest = np.zeros_like(sums)
            self._rest[LINES] = history.open_days
        else:
            self._rest = whole - sums
        self._togetherness = togetherness
        self._total = Tally(*sums.sum(axis=1).tolist())
        self._spreads = list(map(max, evidence.spread(self._total), least))
        self._log_table = self._measure_logs()
        self._logs: list[list[float]] = self._log_table.tolist()
        self._lines: list[float] = sums[LINES].tolist()
        self._rest_lines: list[float] = self._rest[LINES].tolist()
        self.signals = cache(self._measure)

    def standing_out(self) -> Flags:
        """Which periods differ from the few before them, by a generous measure that needs no forecast."""
        logs, lines = self._log_table, self._own[LINES]
        padded = np.concatenate([np.full((len(logs), NEIGHBOURS), np.inf), logs[:, :-1]], axis=1)
        earlier = np.sort(sliding_window_view(padded, NEIGHBOURS, axis=1))
        places = np.arange(len(lines))
        known = places.clip(1, NEIGHBOURS)
        medians = (earlier[:, places, (known - 1) // 2] + earlier[:, places, known // 2]) / 2
        weights = np.maximum(lines, np.roll(lines, 1)).clip(1)
        limits = _STANDS_OUT * np.array([[1, *self._spreads]]).T
        return np.asarray(((logs - medians) ** 2 * weights > limits).any(axis=0))

    def expected_value(self, at: int) -> float:
        near = [tally for tally in map(self._tally, self._open_neighbours(at)) if tally.lines]
        if len(near) <= len(self._open_neighbours(at)) // 2:
            return 0
        return self._expected_lines(at) * median(tally.value / tally.lines for tally in near)

    def _measure_logs(self) -> Floats:
        """The lines, their size and their price against the rest's, as logs. A closed period repeats the last one."""
        own, rest = self._own, self._rest
        is_open = rest[LINES] > 0
        volume = np.log((own[LINES] + 0.5) / (rest[LINES] + 0.5 if self._is_slice else rest[LINES].clip(1)))
        means = own[[SIZE, PRICE]] / own[LINES].clip(1) - rest[[SIZE, PRICE]] / rest[LINES].clip(1)
        last_open = np.maximum.accumulate(np.arange(len(volume)) * is_open)
        return np.vstack([volume, means * (is_open & (own[LINES] > 0))])[:, last_open]

    @cached_property
    def _trend(self) -> float:
        return expected_values.slope(self._logs[0]) if len(self._lines) > 2 * NEIGHBOURS else 0

    def _measure(self, at: int) -> list[Signal]:
        own, rest = self._tally(at), self._rest_lines[at]
        near = [self._lines[each] for each in self._open_neighbours(at)]
        if not rest or not near:
            return [SILENT] * 3
        expected, clustering = self._expected_lines(at), self._clustering(at)
        # An unfinished period is short, and its forecast still comes from whole ones.
        weight = min(1, expected / max(median(near), 1))
        noise = clustering * (1 + _FORECAST_NOISE * weight / len(near)) * (1 + self._is_slice * expected / rest)
        effect = math.log((own.lines + 0.5) / (expected + 0.5))
        # A rise is judged as if the forecast were a little too low, since a low count says little about its mean.
        usual = expected if effect < 0 else min(expected + 1, own.lines)
        volume = Signal(effect, noise / max(expected, own.lines), evidence.deviance(own.lines, max(usual, 0.5)) / noise)
        if not own.lines or not all(near):
            return [volume, SILENT, SILENT]
        scarcity = 1 / own.lines + _FORECAST_NOISE / len(near) / median(near)
        scarcity *= clustering * (1 + self._is_slice * own.lines / rest)
        return [volume] + [
            Signal.normal(logs[at] - expected_values.forecast(logs, at, self._season), max(spread, now) * scarcity)
            for logs, spread, now in zip(self._logs[1:], self._spreads, evidence.spread(own), strict=True)
        ]

    def _clustering(self, at: int) -> float:
        """That of the period, or the slice's usual one if that is larger."""
        sides = [(self._total, sum(self._rest_lines)), (self._tally(at), self._rest_lines[at])]
        return max(own.clustering(self._togetherness, own.lines + self._is_slice * rest) for own, rest in sides)

    def _tally(self, at: int) -> Tally:
        return Tally(*self._own[:, at].tolist())

    def _open_neighbours(self, at: int) -> list[int]:
        return [near for near in expected_values.neighbours(at) if self._rest_lines[near]]

    def _expected_lines(self, at: int) -> float:
        odds = math.exp(expected_values.forecast(self._logs[0], at, self._season, self._trend))
        return max(odds * (self._rest_lines[at] + 0.5 * self._is_slice) - 0.5, 0.5)
