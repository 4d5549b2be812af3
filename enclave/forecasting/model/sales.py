"""A shop's sales week by week, and how much of each week each product could be bought."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

YEAR = 52
# Only there to keep a divisor from being zero.
TINY = np.float32(1e-30)
DAY = 1 / 7

# One sale is not a sale a day, so it counts as having taken at least four weeks.
_WEEKS_OF_ONE_SALE = 4
# A silence is a stock-out if it is less likely than this, going by the quarter on each side of it.
_BY_CHANCE, _QUARTER = 0.01, 12


@dataclass(frozen=True)
class WeeklySales:
    """Each array has a row for each product. A moment is counted in weeks from the start of the first column."""

    # Net of credits. The last week ends with the newest order's day.
    units: Floats
    # The start of the first day on which it sold, which may be before the first column, and the end of the last.
    first_sale: Floats
    last_sale: Floats
    selling_days: Floats
    category: NDArray[np.intp]
    # What an error of one unit counts for.
    price: Floats
    # The start of the shop's first day.
    opened: float

    @property
    def weeks(self) -> int:
        return int(self.units.shape[1])

    @cached_property
    def on_sale(self) -> Floats:
        """From 0 to 1 for each week. It leaves out the time before a launch, and past stock-outs."""
        return _between(self._launch, np.full_like(self._launch, self.weeks), self.weeks) * ~self._stock_outs()

    def on_sale_if_sold_out(self) -> Floats:
        """It also leaves out the time since the last sale."""
        end = np.maximum(
            self.last_sale + self._usual_wait, self._launch + _WEEKS_OF_ONE_SALE / np.square(self.selling_days)
        )
        return np.minimum(self.on_sale, _between(self._launch, end, self.weeks))

    @cached_property
    def _usual_wait(self) -> Floats:
        """Between two days with sales."""
        return (self.last_sale - self.first_sale - self.selling_days * DAY) / np.maximum(self.selling_days - 1, 1)

    @cached_property
    def _launch(self) -> Floats:
        """The shop's first day, unless the product's selling days lie too close together since then for chance."""
        share_of_time = (self.last_sale - self.first_sale) / (self.last_sale - self.opened)
        is_launch = np.minimum(share_of_time, 1) ** (self.selling_days - 1) < _BY_CHANCE
        return np.maximum(np.where(is_launch, self.first_sale - self._usual_wait, self.opened), self.opened)

    def _stock_outs(self) -> NDArray[np.bool_]:
        sold, weeks = self.units > 0, np.arange(self.weeks, dtype=np.int16)
        before = np.maximum.accumulate(np.where(sold, weeks, -1), axis=1)
        after = np.minimum.accumulate(np.where(sold, weeks, self.weeks)[:, ::-1], axis=1)[:, ::-1]
        silence = after - before - 1
        # A week in which the whole shop sold nothing may be a holiday, which comes back every year.
        is_open = sold.any(axis=0)
        # A longer silence than a quarter is the off season, unless it sold at that time of another year.
        sold_another_year = np.full_like(sold, self.weeks < YEAR)
        sold_another_year[:, YEAR:] |= sold[:, :-YEAR]
        sold_another_year[:, :-YEAR] |= sold[:, YEAR:]
        inside = (before >= 0) & (after < self.weeks) & ~sold & ((silence <= _QUARTER) | sold_another_year)
        product, week = np.nonzero(inside & (is_open | (silence > 2)))
        launch = np.maximum(self._launch[product], 0).astype(np.int16)
        start = np.maximum(before[product, week] - _QUARTER, launch)
        end = np.minimum(after[product, week] + 1 + _QUARTER, self.weeks)
        so_far, length = running_sums(sold.astype(np.float32)), silence[product, week]
        quiet_share = 1 - (so_far[product, end] - so_far[product, start] + 0.5) / (end - start - length + 1)
        found = np.zeros_like(sold)
        found[product, week] = quiet_share**length < _BY_CHANCE
        return found


def running_sums(weekly: Floats) -> Floats:
    """Column n has the sum of the first n weeks."""
    return np.pad(weekly.cumsum(axis=1), ((0, 0), (1, 0)))


def fading(weeks: int, *half_lives: float) -> Floats:
    """A column of weights for each half-life, in which the last week counts as 1."""
    weights: Floats = (0.5 ** (np.arange(weeks)[::-1, None] / np.array(half_lives))).astype(np.float32)
    # Processors are very slow on the numbers just above zero.
    return np.where(weights < 1e-25, 0, weights)


def _between(start: Floats, end: Floats, weeks: int) -> Floats:
    week = np.arange(weeks, dtype=np.float32)
    shares: Floats = np.clip(np.minimum(week + 1, end[:, None]) - np.maximum(week, start[:, None]), 0, 1)
    return shares
