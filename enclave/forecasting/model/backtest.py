"""Backtests the candidates over the shop's last year, every four weeks, to weight them and to measure their errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enclave.forecasting.model.candidates import SHAPE, Candidates, candidates
from enclave.forecasting.model.margins import Misses
from enclave.forecasting.model.sales import TINY, YEAR, Floats, WeeklySales, running_sums

_STEP = 4
# Horizons in weeks. The first weeks of a forecast weight the candidates by their errors at the near horizons, and later
# weeks by those at the far ones.
_NEAR, _FAR = (4, 8), (13, 26)
_HORIZONS = (1, 2, *_NEAR, *_FAR)
# A candidate whose error is this share above the best one's has 1/e of its weight.
_TOLERANCE = 0.02
# The share of a candidate's score that comes from the product's own errors. The rest comes from the whole shop's.
_OWN_SHARE = 0.2
_PLAIN_WEEKS = 13
# Weeks are a seasonal peak if their index is more than this many times that of the four weeks before.
_PEAK = 3


@dataclass(frozen=True)
class Score:
    """Totals of the backtest's four-week forecasts, in money. Each forecast used only the sales before its day."""

    forecasts: int
    sold: float
    error: float
    # The error of a plain average of the previous 13 weeks, for comparison.
    plain_error: float


@dataclass(frozen=True)
class Forecast:
    # Cumulative units, by product and coming week.
    units: Floats
    units_if_sold_out: Floats
    dispersion: Floats
    # The inputs to the 95% level, with `dispersion`: see store/forecast_error.py.
    widths: Floats
    margins: Floats
    score: Score


def forecast(sales: WeeklySales) -> Forecast:
    as_it_is, if_sold_out = (
        candidates(sales.units, on_sale, sales.category) for on_sale in (sales.on_sale, sales.on_sale_if_sold_out())
    )
    backtest = _Backtest(sales, as_it_is.seasons[0])
    for origin in range(sales.weeks - YEAR, sales.weeks, _STEP):
        if origin - sales.opened >= 2 and origin > 0:
            backtest.try_from(origin)
    units, units_if_sold_out = (backtest.blend(each, sales.weeks).cumsum(axis=1) for each in (as_it_is, if_sold_out))
    widths, margins = backtest.misses.widths(units_if_sold_out), backtest.misses.margins()
    return Forecast(units, units_if_sold_out, as_it_is.dispersion, widths, margins, backtest.score())


class _Backtest:
    def __init__(self, sales: WeeklySales, season: Floats) -> None:
        self._sales, self._season = sales, season
        self._sold = running_sums(sales.units)
        # Each candidate's summed errors. An error waits in `_pending` until the week in which its horizon ends, so that
        # no backtest forecast is weighted with knowledge of its own future.
        self._errors = {horizons: np.zeros((*SHAPE, len(sales.units)), np.float32) for horizons in (_NEAR, _FAR)}
        self._pending: list[tuple[int, tuple[int, int], Floats]] = []
        self.misses = Misses()
        self._totals = np.zeros(4)

    def try_from(self, origin: int) -> None:
        """Forecasts from the week `origin` with only the earlier sales, and records the errors."""
        sales = self._sales
        tried = candidates(sales.units[:, :origin], sales.on_sale[:, :origin], sales.category)
        chosen, was_known = self.blend(tried, origin), sales.first_sale < origin
        for weeks in (weeks for weeks in _HORIZONS if origin + weeks <= sales.weeks):
            sold = np.maximum(self._sold[:, origin + weeks] - self._sold[:, origin], 0) * was_known
            # Nothing is expected of the weeks of a stock-out.
            share = sales.on_sale[:, origin : origin + weeks].mean(axis=1) * was_known
            expected = chosen[:, :weeks].sum(axis=1) * share
            self.misses.add(weeks, expected * ~self._had_unforeseeable_peak(origin, weeks), sold, tried.dispersion)
            for horizons in (each for each in (_NEAR, _FAR) if weeks in each):
                self._pending.append((origin + weeks, horizons, np.abs(tried.sums(weeks) * share - sold)))
            if weeks == _STEP:
                start = max(origin - _PLAIN_WEEKS, 0)
                plain = np.maximum(self._sold[:, origin] - self._sold[:, start], 0) / (
                    origin - max(start, sales.opened)
                )
                errors = (sold, np.abs(expected - sold), np.abs(plain * weeks * share - sold))
                self._totals += [1, *(each @ sales.price for each in errors)]

    def blend(self, tried: Candidates, now: int) -> Floats:
        """The units for each coming week, with the candidates weighted by the errors known by the week `now`."""
        for known, horizons, errors in self._pending:
            if known <= now:
                self._errors[horizons] += errors
        self._pending = [each for each in self._pending if each[0] > now]
        near = tried.blend(self._weights(self._errors[_NEAR]))
        far = tried.blend(self._weights(self._errors[_FAR])) if self._errors[_FAR].any() else near
        lateness = np.interp(np.arange(1, YEAR + 1), (_NEAR[-1], _FAR[0]), (0, 1)).astype(np.float32)
        # Later weeks get back the bulk orders that were capped: one is unlikely in any given month, but likely over
        # several.
        return near + (far * tried.uncapped[:, None] - near) * lateness

    def score(self) -> Score:
        count, sold, error, plain_error = self._totals.tolist()
        return Score(int(count), sold, error, plain_error)

    def _had_unforeseeable_peak(self, origin: int, weeks: int) -> NDArray[np.bool_]:
        """Which products had a seasonal peak in these weeks, with no earlier year to predict it from.

        The model now knows those peaks, so these errors are left out of the 95% level.
        """
        around = self._season[:, (np.arange(origin - _STEP, origin + weeks) - self._sales.weeks) % YEAR]
        is_peak: NDArray[np.bool_] = around[:, _STEP:].mean(axis=1) > _PEAK * around[:, :_STEP].mean(axis=1)
        return is_peak & (origin < YEAR)

    def _weights(self, errors: Floats) -> Floats:
        """A softmax over the candidates, for each product. Lower errors give higher weights."""
        shops = (errors @ self._sales.price)[:, :, None] + TINY
        own = (errors + TINY) / (errors.mean(axis=(0, 1)) + TINY)
        scores = (1 - _OWN_SHARE) * shops / shops.min() + _OWN_SHARE * own
        weights: Floats = np.exp(np.maximum((scores.min(axis=(0, 1)) - scores) / _TOLERANCE, -30))
        weights /= weights.sum(axis=(0, 1))
        return weights
