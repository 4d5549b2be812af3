"""How each week of the year compares with a product's usual week.

A product's own pattern is trusted as far as it stands out from chance. The rest comes from its category, and what the
category lacks from the whole shop.
"""

import numpy as np
from numpy.typing import NDArray

from enclave.forecasting.model.sales import TINY, YEAR, Floats, running_sums

# Each way of taking the season: how much evidence the product's own pattern needs, and how strongly it is applied.
SETTINGS = ((1, 1.0), (8, 1.0), (8, 0.5))
# A product with a shorter life says nothing of the seasons.
FEWEST_WEEKS = 40

# Evidence is counted in sales, each the size of the product's own weekly noise.
_GROWTH_EVIDENCE = 30
_FAINTEST_PATTERN, _CLEAR_PATTERN = 0.01, 0.4
_YEAR_BEFORE = 0.7
_NEIGHBOURS = 1 / 3


def indices(units: Floats, on_sale: Floats, category: NDArray[np.intp]) -> list[Floats]:
    """One for each of the `SETTINGS`, with a column for each of the coming 52 weeks. Without a year there is one."""
    if units.shape[1] < YEAR:
        return [np.ones((len(units), YEAR), np.float32)]
    units = np.maximum(units, 0)
    noise = np.square(np.diff(units)).sum(axis=1) / 2 / (units.sum(axis=1) + TINY)
    # Even sales that never vary are no more evidence than a hundred a week.
    noise = np.maximum(noise, units.mean(axis=1) / 100) + TINY
    evidence = ((on_sale.sum(axis=1) >= FEWEST_WEEKS) / noise * units.any(axis=1))[:, None] * units
    sold, usual = _by_week_of_year(evidence), _by_week_of_year(_yearly_level(evidence, on_sale) * on_sale)
    shop = _index(sold.sum(axis=0, keepdims=True), usual.sum(axis=0, keepdims=True), np.ones((1, YEAR), np.float32))
    pooled = _index(_summed(sold, category), _summed(usual, category), shop)[category]
    found = [_index(sold, usual, pooled, doubt) ** strength for doubt, strength in SETTINGS]
    # A backtest of the quiet months would say nothing for a clear peak, so that is always taken whole.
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
    """Its variance. Chance does not carry over from one week to the next, and a season does."""
    surprise = sold - expected
    together, scale = ((each * np.roll(each, 1, axis=1)).sum(axis=1, keepdims=True) for each in (surprise, expected))
    pattern: Floats = np.clip(together / (scale + 1e-6), _FAINTEST_PATTERN, YEAR)
    return pattern


def _yearly_level(units: Floats, on_sale: Floats) -> Floats:
    """The average week of the year around each week.

    The first and the last half year have no whole year around them, so the shop's growth carries the level on.
    Otherwise a growing shop would be expected to fall back to where it was a year ago.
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
    """Between two runs of weeks, of the products that were on sale in both."""
    then, now = slice(earlier, earlier + span), slice(later, later + span)
    both = on_sale[:, then] * on_sale[:, now]
    return float(((units[:, now] * both).sum() + _GROWTH_EVIDENCE) / ((units[:, then] * both).sum() + _GROWTH_EVIDENCE))


def _by_week_of_year(weekly: Floats) -> Floats:
    folded = np.zeros((len(weekly), YEAR), np.float32)
    for years_ago, end in enumerate(range(weekly.shape[1], 0, -YEAR)):
        year = weekly[:, max(end - YEAR, 0) : end]
        folded[:, -year.shape[1] :] += year * _YEAR_BEFORE**years_ago
    return folded


def _with_neighbours(yearly: Floats) -> Floats:
    return yearly + _NEIGHBOURS * (np.roll(yearly, 1, axis=1) + np.roll(yearly, -1, axis=1))


def _summed(yearly: Floats, category: NDArray[np.intp]) -> Floats:
    return np.stack([np.bincount(category, week) for week in yearly.T], axis=1).astype(np.float32)
