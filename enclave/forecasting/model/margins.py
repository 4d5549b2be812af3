"""How far above a forecast its 95% level lies, going by the backtest's misses."""

import numpy as np

from enclave.forecasting.model.sales import TINY, YEAR, Floats

# Errors come from chance, which a product's dispersion measures, and from a level that moves by about this share.
DRIFT = 0.15
_LEVEL = 0.95
# Until the backtest has misses of its own, they are taken to be normal. That counts as so many of them.
_NORMAL_MARGIN, _PRIOR_MISSES = 1.645, 20
# Best sellers miss less wildly than slow ones, so each quarter of the products has its own margin.
_SIZES = 4
_SIZED_BY_WEEKS = 4


def spread(units: Floats, dispersion: Floats) -> Floats:
    """The usual size of the error in a forecast of so many units."""
    usual: Floats = np.sqrt(dispersion * units + np.square(DRIFT * units))
    return usual


class Misses:
    """The errors of all products together, each as a multiple of its `spread`."""

    def __init__(self) -> None:
        self._by_weeks: dict[int, list[Floats]] = {}
        self._by_size: list[list[Floats]] = [[] for _ in range(_SIZES)]

    def add(self, weeks: int, expected: Floats, sold: Floats, dispersion: Floats) -> None:
        misses, is_forecast = (sold - expected) / (spread(expected, dispersion) + TINY), expected > 0
        self._by_weeks.setdefault(weeks, []).append(misses[is_forecast])
        if weeks == _SIZED_BY_WEEKS:
            sizes = _sizes(expected)
            for size, found in enumerate(self._by_size):
                found.append(misses[is_forecast & (sizes == size)])

    def margins(self) -> Floats:
        """For each coming week. Beyond the longest horizon that was tried, it stays as it is."""
        tried = sorted(self._by_weeks) or [1]
        found = [_margin(self._by_weeks.get(weeks, []), _NORMAL_MARGIN) for weeks in tried]
        margins: Floats = np.interp(np.arange(1, YEAR + 1), tried, found).astype(np.float32)
        return margins

    def widths(self, units: Floats) -> Floats:
        """What each product's margins are multiplied by. `units` are the forecasts, summed week by week."""
        overall = float(self.margins()[_SIZED_BY_WEEKS - 1] + TINY)
        by_size = np.array([_margin(found, overall) / overall for found in self._by_size], np.float32)
        widths: Floats = by_size[_sizes(units[:, _SIZED_BY_WEEKS - 1])]
        return widths


def _margin(misses: list[Floats], prior: float) -> float:
    if not len(pooled := np.concatenate([np.empty(0), *misses])):
        return prior
    trust = len(pooled) / (len(pooled) + _PRIOR_MISSES)
    return float(trust * max(np.quantile(pooled, _LEVEL), 0) + (1 - trust) * prior)


def _sizes(units: Floats) -> np.typing.NDArray[np.intp]:
    selling = units[units > 0]
    return np.searchsorted(np.quantile(selling, np.arange(1, _SIZES) / _SIZES) if len(selling) else [], units)
