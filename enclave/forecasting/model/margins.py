"""Estimates from the backtest's errors how far the 95% level lies above a forecast."""

import numpy as np

from enclave.forecasting.model.sales import TINY, YEAR, Floats
from enclave.store.forecast_error import spread

# Besides random noise, which a product's dispersion measures, its level of sales is assumed to drift by this share.
DRIFT = 0.15
_LEVEL = 0.95
# The prior is the 95th percentile of a normal distribution. It weighs as much as this many backtest errors.
_NORMAL_MARGIN, _PRIOR_MISSES = 1.645, 20
# Best sellers have smaller scaled errors than slow sellers. So products are split by their four-week forecast into
# quartiles, each with its own margin.
_SIZES = 4
_SIZED_BY_WEEKS = 4


class Misses:
    """The backtest's errors, pooled over all products. Each is divided by its `spread`."""

    def __init__(self) -> None:
        self._by_weeks: dict[int, list[Floats]] = {}
        self._by_size: list[list[Floats]] = [[] for _ in range(_SIZES)]

    def add(self, weeks: int, expected: Floats, sold: Floats, dispersion: Floats) -> None:
        misses, is_forecast = (sold - expected) / (spread(expected, dispersion, DRIFT) + TINY), expected > 0
        self._by_weeks.setdefault(weeks, []).append(misses[is_forecast])
        if weeks == _SIZED_BY_WEEKS:
            sizes = _sizes(expected)
            for size, found in enumerate(self._by_size):
                found.append(misses[is_forecast & (sizes == size)])

    def margins(self) -> Floats:
        """The scaled errors' 95th percentile for each horizon of 1 to 52 weeks. It is flat past the longest tested."""
        tried = sorted(self._by_weeks) or [1]
        found = [_margin(self._by_weeks.get(weeks, []), _NORMAL_MARGIN) for weeks in tried]
        margins: Floats = np.interp(np.arange(1, YEAR + 1), tried, found).astype(np.float32)
        return margins

    def widths(self, units: Floats) -> Floats:
        """The factor on each product's margins, which depends on its quartile. `units` are the cumulative forecasts."""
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
