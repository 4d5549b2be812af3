"""The candidate forecasts that the backtest weights. Each is a smoothed level of sales times a seasonal index."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enclave.forecasting.model import seasons
from enclave.forecasting.model.sales import TINY, YEAR, Floats, fading

# In weeks.
HALF_LIVES = (1, 3, 9, 27)
SHAPE = (len(seasons.SETTINGS), len(HALF_LIVES))

_QUARTER = 13
# A week's sales are capped at this multiple of the expected sales, so that one bulk order does not raise the level.
_CAP = 1.75
# The cap is at least this multiple of the best week within so many weeks, since several high weeks are a real rise.
_NEAR_CAP, _NEAR_WEEKS = 2, 3
# The largest factor by which capped bulk orders may raise the forecast of later weeks.
_MOST_UNCAPPED = 1.5
# Each level is shrunk towards the one with the longest half-life. That prior weighs as much as this many weeks, plus
# the empty weeks that the product usually has between this many sales.
_PRIOR_WEEKS, _PRIOR_SALES = 0.25, 1
# A product counts as stopped after a quarter or more without sales, if it would usually have sold in this many of those
# weeks.
_MISSED = 5
# It counts as out of season instead, if the same quarter a year earlier had at most this share of that year's sales.
_OFF_SEASON = 0.1


@dataclass(frozen=True)
class Candidates:
    # The units of an average week, by seasonal setting, half-life and product.
    levels: Floats
    # The seasonal index, by seasonal setting, product and coming week.
    seasons: Floats
    # The variance of a week's sales divided by their mean, by product.
    dispersion: Floats
    # Each product's actual sales divided by its capped sales.
    uncapped: Floats

    def sums(self, weeks: int) -> Floats:
        """The total units that each candidate expects in the first `weeks` weeks."""
        summed: Floats = self.levels * self.seasons[:, None, :, :weeks].sum(axis=3)
        return summed

    def blend(self, weights: Floats) -> Floats:
        """The weighted sum of the candidates, by product and coming week. `weights` has the shape of `levels`."""
        blended: Floats = ((self.levels * weights).sum(axis=1)[:, :, None] * self.seasons).sum(axis=0)
        return blended


def candidates(units: Floats, on_sale: Floats, category: NDArray[np.intp]) -> Candidates:
    weeks = units.shape[1]
    decay, lately = fading(weeks, *HALF_LIVES), fading(weeks, _QUARTER)[:, 0]
    sold = units > 0
    # The geometric mean of the weeks with sales, which for a product that sells seldom is its usual order.
    usual = np.exp(np.log(np.where(sold, units, 1)) @ lately / (sold @ lately + TINY))[:, None]
    frequency, silence = _frequency_and_silence(sold, on_sale)
    # Weeks without sales in an off season say nothing about the level, so they add to the prior's weight too.
    prior_weight = (_PRIOR_WEEKS + _PRIOR_SALES * (1 / frequency - 1) + silence * (silence >= _QUARTER))[:, None]
    near_cap = _NEAR_CAP * _best_nearby(units)
    indices, levels = seasons.indices(units, on_sale, category), []
    for index in indices:
        offered = index[:, np.arange(-weeks, 0) % YEAR] * on_sale
        capped = units
        for _ in range(2):  # twice, since a bulk order inflates the expectation that the first cap is based on
            expected = np.maximum(capped @ lately / (offered @ lately + TINY), 0)[:, None] * offered
            cap = np.maximum(_CAP * np.maximum(expected, usual) + np.minimum(usual, 1), near_cap)
            capped = np.clip(units, -cap, cap)
        counted, exposure = capped @ decay, offered @ decay
        longest = counted[:, -1:] / (exposure[:, -1:] + TINY)
        levels.append(np.maximum((counted + prior_weight * longest) / (exposure + prior_weight), 0).T)
    # What follows uses `expected` and `counted` from the last seasonal setting, which is the most cautious.
    gross = np.maximum(units, 0)
    dispersion = np.square(gross - expected) @ lately / (np.maximum(gross @ lately, expected @ lately) + TINY)
    selling = ~_has_stopped(units, on_sale, frequency, silence)
    return Candidates(
        np.broadcast_to(np.stack(levels) * selling, (*SHAPE, len(units))),
        np.stack(indices),
        # A short history understates the variance. For orders that come at random, the dispersion is at least the size
        # of an order.
        np.maximum(dispersion, np.minimum(usual[:, 0], 1)),
        np.clip(units @ decay[:, -1] / (np.abs(counted[:, -1]) + TINY), 1, _MOST_UNCAPPED),
    )


def _best_nearby(units: Floats) -> Floats:
    best = np.zeros_like(units)
    for apart in range(1, _NEAR_WEEKS + 1):
        np.maximum(best[:, apart:], units[:, :-apart], out=best[:, apart:])
        np.maximum(best[:, :-apart], units[:, apart:], out=best[:, :-apart])
    return best


def _frequency_and_silence(sold: NDArray[np.bool_], on_sale: Floats) -> tuple[Floats, Floats]:
    """The share of its weeks on sale in which each product sold, up to its last sale, and its weeks on sale since."""
    quiet_weeks = sold[:, ::-1].argmax(axis=1)
    silence = (on_sale * (np.arange(sold.shape[1])[::-1] < quiet_weeks[:, None])).sum(axis=1)
    frequency = np.maximum(sold.sum(axis=1, dtype=np.float32), 1) / np.maximum(on_sale.sum(axis=1) - silence, 1)
    return np.minimum(frequency, 1), silence


def _has_stopped(units: Floats, on_sale: Floats, frequency: Floats, silence: Floats) -> NDArray[np.bool_]:
    year_before = np.maximum(units[:, -2 * YEAR : -YEAR], 0)
    has_season = (units.shape[1] >= YEAR) & (on_sale.sum(axis=1) >= seasons.FEWEST_WEEKS)
    is_off_season = has_season & (year_before[:, -_QUARTER:].sum(axis=1) <= _OFF_SEASON * year_before.sum(axis=1))
    is_missed = (silence >= _QUARTER) & (silence * frequency >= _MISSED)
    stopped: NDArray[np.bool_] = (is_missed & ~is_off_season) | (silence >= YEAR)
    return stopped
