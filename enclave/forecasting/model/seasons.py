"""Seasonal indices: how each week of the year compares with a product's average week.

A product's own pattern is shrunk towards its category's, and the category's towards the whole shop's. The more clearly
a pattern stands out from noise, the less it is shrunk.
"""

import numpy as np
from numpy.typing import NDArray

from enclave.forecasting.model.sales import TINY, YEAR, Floats, running_sums

# The seasonal settings that the backtest weights. Each has a factor on the evidence that a product's own pattern needs,
# and an exponent that weakens the index.
SETTINGS = ((1, 1.0), (8, 1.0), (8, 0.5))
# A product that was on sale for fewer weeks than this is not used to estimate seasons.
FEWEST_WEEKS = 40

# Sales are divided by each product's dispersion, so that one unit of evidence is equally noisy for all products. The
# shop's growth is shrunk towards none by this much evidence.
_GROWTH_EVIDENCE = 30
# The least variance that a pattern is assumed to have, and the variance from which it is applied in full.
_FAINTEST_PATTERN, _CLEAR_PATTERN = 0.01, 0.4
# The weight of each year relative to the year after it.
_YEAR_BEFORE = 0.7
# The weight of the two adjacent weeks when a week's index is smoothed.
_NEIGHBOURS = 1 / 3


def indices(units: Floats, on_sale: Floats, category: NDArray[np.intp]) -> list[Floats]:
    """An array for each of the `SETTINGS`, by product and coming week.

    With under a year of sales, one array of ones.
    """
    if units.shape[1] < YEAR:
        return [np.ones((len(units), YEAR), np.float32)]
    units = np.maximum(units, 0)
    noise = np.square(np.diff(units)).sum(axis=1) / 2 / (units.sum(axis=1) + TINY)
    # A floor on the noise, so that perfectly steady sales count for at most 100 units of evidence a week.
    noise = np.maximum(noise, units.mean(axis=1) / 100) + TINY
    evidence = ((on_sale.sum(axis=1) >= FEWEST_WEEKS) / noise * units.any(axis=1))[:, None] * units
    sold, usual = _by_week_of_year(evidence), _by_week_of_year(_yearly_level(evidence, on_sale) * on_sale)
    shop = _index(sold.sum(axis=0, keepdims=True), usual.sum(axis=0, keepdims=True), np.ones((1, YEAR), np.float32))
    pooled = _index(_summed(sold, category), _summed(usual, category), shop)[category]
    found = [_index(sold, usual, pooled, doubt) ** strength for doubt, strength in SETTINGS]
    # A clear peak is applied in full in every setting, since a backtest over the quiet months could not reward it.
    is_clear = _own_pattern(sold, usual) > _CLEAR_PATTERN
    return [np.where(is_clear, found[0], each) for each in found]


def _index(sold: Floats, usual: Floats, prior: Floats, doubt: int = 1) -> Floats:
    """The prior, corrected by each row's own sales. The clearer their pattern, the less evidence that takes."""
    expected = usual * prior
    pattern = _own_pattern(sold, expected)
    needed = doubt / (pattern * (1 + pattern))
    index: Floats = (_with_neighbours(sold) + needed) / (_with_neighbours(expected) + needed) * prior
    return index


def _own_pattern(sold: Floats, expected: Floats) -> Floats:
    """Estimates the variance of the seasonal pattern that remains in `sold`, relative to `expected`.

    It uses the covariance of adjacent weeks: noise is independent from week to week, and a season is not.
    """
    surprise = sold - expected
    together, scale = ((each * np.roll(each, 1, axis=1)).sum(axis=1, keepdims=True) for each in (surprise, expected))
    pattern: Floats = np.clip(together / (scale + 1e-6), _FAINTEST_PATTERN, YEAR)
    return pattern


def _yearly_level(units: Floats, on_sale: Floats) -> Floats:
    """Each product's average weekly sales in the year centred on each week.

    The first and the last half year have no whole year around them, so their level is extrapolated with the shop's
    growth. Otherwise a growing shop would be expected to fall back to where it was a year ago.
    """
    weeks = units.shape[1]
    week = np.arange(weeks)
    start = np.clip(week - YEAR // 2, 0, weeks - YEAR)
    sold, offered = ((sums[:, YEAR:] - sums[:, :-YEAR]) for sums in map(running_sums, (units, on_sale)))
    span = int(np.clip(weeks - YEAR, 3, YEAR // 2))
    at_first = _growth(units, on_sale, 0, min(YEAR, weeks - span), span)
    lately = _growth(units, on_sale, max(weeks - YEAR - span, 0), weeks - span, span)
    years_off = (week - start - YEAR // 2) / YEAR
    carried = np.where(years_off < 0, at_first, lately) ** years_off
    level: Floats = (sold / np.maximum(offered, 1))[:, start] * carried.astype(np.float32)
    return level


def _growth(units: Floats, on_sale: Floats, earlier: int, later: int, span: int) -> float:
    """The ratio of sales between two ranges of `span` weeks, for the products that were on sale in both."""
    then, now = slice(earlier, earlier + span), slice(later, later + span)
    both = on_sale[:, then] * on_sale[:, now]
    return float(((units[:, now] * both).sum() + _GROWTH_EVIDENCE) / ((units[:, then] * both).sum() + _GROWTH_EVIDENCE))


def _by_week_of_year(weekly: Floats) -> Floats:
    """Sums the history into 52 columns, the coming week of the year first. Earlier years have less weight."""
    folded = np.zeros((len(weekly), YEAR), np.float32)
    for years_ago, end in enumerate(range(weekly.shape[1], 0, -YEAR)):
        year = weekly[:, max(end - YEAR, 0) : end]
        folded[:, -year.shape[1] :] += year * _YEAR_BEFORE**years_ago
    return folded


def _with_neighbours(yearly: Floats) -> Floats:
    return yearly + _NEIGHBOURS * (np.roll(yearly, 1, axis=1) + np.roll(yearly, -1, axis=1))


def _summed(yearly: Floats, category: NDArray[np.intp]) -> Floats:
    return np.stack([np.bincount(category, week) for week in yearly.T], axis=1).astype(np.float32)
