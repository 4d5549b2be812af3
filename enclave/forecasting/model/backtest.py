"""Forecasts the shop's last year again, every four weeks, to learn which candidates suit it and how far they miss."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enclave.forecasting.model.candidates import SHAPE, Candidates, candidates
from enclave.forecasting.model.margins import Misses
from enclave.forecasting.model.sales import TINY, YEAR, Floats, WeeklySales, running_sums

_STEP = 4
# The coming weeks follow the candidates that did best over the near horizons, and later weeks those of the far ones.
_NEAR, _FAR = (4, 8), (13, 26)
_HORIZONS = (1, 2, *_NEAR, *_FAR)
# A candidate whose error is this share above the best one's has 1/e of its weight.
_TOLERANCE = 0.02
# How much of a candidate's standing comes from the product's own errors. The rest is the whole shop's.
_OWN_SHARE = 0.2
_PLAIN_WEEKS = 13
# How many times the month before a peak must sell to be one.
_PEAK = 3


@dataclass(frozen=True)
class Score:
    """Of the backtest's forecasts for four weeks, in money. Each knew only what was known on its day."""

    forecasts: int
    sold: float
    error: float
    # That of a plain average of the 13 weeks before.
    plain_error: float


@dataclass(frozen=True)
class Forecast:
    # By product and week, each the sum of the weeks so far.
    units: Floats
    units_if_sold_out: Floats
    dispersion: Floats
    # The 95% level lies above the units by their `spread`, times the product's width and the week's margin.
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
        # Each candidate's summed errors, and those that are not yet known, by the week in which they will be.
        self._errors = {horizons: np.zeros((*SHAPE, len(sales.units)), np.float32) for horizons in (_NEAR, _FAR)}
        self._pending: list[tuple[int, tuple[int, int], Floats]] = []
        self.misses = Misses()
        self._totals = np.zeros(4)

    def try_from(self, origin: int) -> None:
        sales = self._sales
        tried = candidates(sales.units[:, :origin], sales.on_sale[:, :origin], sales.category)
        chosen, was_known = self.blend(tried, origin), sales.first_sale < origin
        for weeks in (weeks for weeks in _HORIZONS if origin + weeks <= sales.weeks):
            sold = np.maximum(self._sold[:, origin + weeks] - self._sold[:, origin], 0) * was_known
            # Nothing is expected of the weeks of a stock-out.
            share = sales.on_sale[:, origin : origin + weeks].mean(axis=1) * was_known
            expected = chosen[:, :weeks].sum(axis=1) * share
            self.misses.add(weeks, expected * ~self._is_known_now(origin, weeks), sold, tried.dispersion)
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
        """Each coming week's units, going by the errors that are known by `now`."""
        for known, horizons, errors in self._pending:
            if known <= now:
                self._errors[horizons] += errors
        self._pending = [each for each in self._pending if each[0] > now]
        near = tried.blend(self._weights(self._errors[_NEAR]))
        far = tried.blend(self._weights(self._errors[_FAR])) if self._errors[_FAR].any() else near
        lateness = np.interp(np.arange(1, YEAR + 1), (_NEAR[-1], _FAR[0]), (0, 1)).astype(np.float32)
        # A bulk order is unlikely in any one month, but sooner or later there is one.
        return near + (far * tried.uncapped[:, None] - near) * lateness

    def score(self) -> Score:
        count, sold, error, plain_error = self._totals.tolist()
        return Score(int(count), sold, error, plain_error)

    def _is_known_now(self, origin: int, weeks: int) -> NDArray[np.bool_]:
        """The products whose first peak then came unforeseen. It will not again, so it calls for no safety stock."""
        around = self._season[:, (np.arange(origin - _STEP, origin + weeks) - self._sales.weeks) % YEAR]
        is_peak: NDArray[np.bool_] = around[:, _STEP:].mean(axis=1) > _PEAK * around[:, :_STEP].mean(axis=1)
        return is_peak & (origin < YEAR)

    def _weights(self, errors: Floats) -> Floats:
        shops = (errors @ self._sales.price)[:, :, None] + TINY
        own = (errors + TINY) / (errors.mean(axis=(0, 1)) + TINY)
        standing = (1 - _OWN_SHARE) * shops / shops.min() + _OWN_SHARE * own
        weights: Floats = np.exp(np.maximum((standing.min(axis=(0, 1)) - standing) / _TOLERANCE, -30))
        weights /= weights.sum(axis=(0, 1))
        return weights
