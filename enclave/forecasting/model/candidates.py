"""The forecasts that the backtest chooses among: each a level of sales, times a season."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from enclave.forecasting.model import seasons
from enclave.forecasting.model.sales import TINY, YEAR, Floats, fading

HALF_LIVES = (1, 3, 9, 27)
SHAPE = (len(seasons.SETTINGS), len(HALF_LIVES))

_QUARTER = 13
# A week counts for no more than this many times what was to be expected, so that one bulk order is no trend.
_CAP = 1.75
# Or twice the best of the weeks around it, since several high weeks are a rise.
_NEAR_CAP, _NEAR_WEEKS = 2, 3
# How far the bulk orders that were capped may raise the later weeks.
_MOST_UNCAPPED = 1.5
# A short memory leans on the longest by so many weeks, and by so many more sales where a product sells seldom.
_LEANING_WEEKS, _LEANING_SALES = 0.25, 1
# A product has stopped selling once it has missed this many weeks with sales, in a quarter or more.
_MISSED = 5
# It is only out of season if that quarter had less than this share of its sales in the year before.
_OFF_SEASON = 0.1


@dataclass(frozen=True)
class Candidates:
    # By season, half-life and product: the units of a usual week.
    levels: Floats
    # By season, product and coming week.
    seasons: Floats
    # The variance of a week's sales, for each unit that is expected.
    dispersion: Floats
    # How many times more a product sold than was counted under the cap.
    uncapped: Floats

    def sums(self, weeks: int) -> Floats:
        """What each expects in the first so many weeks."""
        summed: Floats = self.levels * self.seasons[:, None, :, :weeks].sum(axis=3)
        return summed

    def blend(self, weights: Floats) -> Floats:
        """By product and coming week. The weights are shaped like the levels."""
        blended: Floats = ((self.levels * weights).sum(axis=1)[:, :, None] * self.seasons).sum(axis=0)
        return blended


def candidates(units: Floats, on_sale: Floats, category: NDArray[np.intp]) -> Candidates:
    weeks = units.shape[1]
    memories, lately = fading(weeks, *HALF_LIVES), fading(weeks, _QUARTER)[:, 0]
    sold = units > 0
    # The geometric mean of the weeks with sales, which for a product that sells seldom is its usual order.
    usual = np.exp(np.log(np.where(sold, units, 1)) @ lately / (sold @ lately + TINY))[:, None]
    frequency, silence = _rhythm(sold, on_sale)
    # The silence of an off season says nothing of the level, so it too leans on the longest memory.
    leaning = (_LEANING_WEEKS + _LEANING_SALES * (1 / frequency - 1) + silence * (silence >= _QUARTER))[:, None]
    near_cap = _NEAR_CAP * _best_nearby(units)
    indices, levels = seasons.indices(units, on_sale, category), []
    for index in indices:
        offered = index[:, np.arange(-weeks, 0) % YEAR] * on_sale
        capped = units
        for _ in range(2):  # a bulk order raises the first cap itself
            expected = np.maximum(capped @ lately / (offered @ lately + TINY), 0)[:, None] * offered
            cap = np.maximum(_CAP * np.maximum(expected, usual) + np.minimum(usual, 1), near_cap)
            capped = np.clip(units, -cap, cap)
        counted, chances = capped @ memories, offered @ memories
        longest = counted[:, -1:] / (chances[:, -1:] + TINY)
        levels.append(np.maximum((counted + leaning * longest) / (chances + leaning), 0).T)
    # The rest is measured with the last season, which is the most cautious.
    gross = np.maximum(units, 0)
    dispersion = np.square(gross - expected) @ lately / (np.maximum(gross @ lately, expected @ lately) + TINY)
    selling = ~_has_stopped(units, on_sale, frequency, silence)
    return Candidates(
        np.broadcast_to(np.stack(levels) * selling, (*SHAPE, len(units))),
        np.stack(indices),
        # A few weeks show too little of how sales vary. Orders that come at random vary by at least their size.
        np.maximum(dispersion, np.minimum(usual[:, 0], 1)),
        np.clip(units @ memories[:, -1] / (np.abs(counted[:, -1]) + TINY), 1, _MOST_UNCAPPED),
    )


def _best_nearby(units: Floats) -> Floats:
    best = np.zeros_like(units)
    for apart in range(1, _NEAR_WEEKS + 1):
        np.maximum(best[:, apart:], units[:, :-apart], out=best[:, apart:])
        np.maximum(best[:, :-apart], units[:, apart:], out=best[:, :-apart])
    return best


def _rhythm(sold: NDArray[np.bool_], on_sale: Floats) -> tuple[Floats, Floats]:
    """The share of its weeks in which a product sold until its last sale, and its weeks on sale since."""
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
