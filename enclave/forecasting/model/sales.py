"""A shop's weekly sales, and an estimate of when each product was available to buy."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]

YEAR = 52
# Only there to keep a divisor from being zero.
TINY = np.float32(1e-30)
DAY = 1 / 7

# A product's only sale is taken to cover at least this many weeks, or it would look like one sale a day.
_WEEKS_OF_ONE_SALE = 4
# A run of weeks without sales is a stock-out if its probability is below this, judging by the quarter on each side.
_BY_CHANCE, _QUARTER = 0.01, 12


@dataclass(frozen=True)
class WeeklySales:
    """Each array has a row for each product.

    Times are measured in weeks from the start of the first column of `units`.
    """

    # Net of credits. The last week ends with the newest order's day.
    units: Floats
    # The start of the first day with a sale, which may be negative, and the end of the last such day.
    first_sale: Floats
    last_sale: Floats
    selling_days: Floats
    category: NDArray[np.intp]
    # The weight of an error of one unit: the product's average price, or 0 if it is not goods.
    price: Floats
    # The start of the shop's first day.
    opened: float

    @property
    def weeks(self) -> int:
        return int(self.units.shape[1])

    @cached_property
    def on_sale(self) -> Floats:
        """The fraction of each week in which each product was available.

        It is 0 before a launch and in past stock-outs.
        """
        return _between(self._launch, np.full_like(self._launch, self.weeks), self.weeks) * ~self._stock_outs()

    def on_sale_if_sold_out(self) -> Floats:
        """Like `on_sale`, but assumes that the product has been out of stock since its last sale."""
        end = np.maximum(
            self.last_sale + self._usual_wait, self._launch + _WEEKS_OF_ONE_SALE / np.square(self.selling_days)
        )
        return np.minimum(self.on_sale, _between(self._launch, end, self.weeks))

    @cached_property
    def _usual_wait(self) -> Floats:
        """The average time without sales between two days with sales."""
        return (self.last_sale - self.first_sale - self.selling_days * DAY) / np.maximum(self.selling_days - 1, 1)

    @cached_property
    def _launch(self) -> Floats:
        """When each product was launched.

        That is the shop's first day, unless the product's sales start so late that this is unlikely to be chance.
        """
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
        # A gap of more than a quarter counts as an off season, unless the product sold at that time in another year.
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
    """Exponentially decaying weights, with a row for each week and a column for each half-life. The last week has 1."""
    weights: Floats = (0.5 ** (np.arange(weeks)[::-1, None] / np.array(half_lives))).astype(np.float32)
    # Tiny weights are set to zero, since arithmetic on subnormal floats is very slow.
    return np.where(weights < 1e-25, 0, weights)


def _between(start: Floats, end: Floats, weeks: int) -> Floats:
    """The fraction of each week that lies between each product's `start` and `end`."""
    week = np.arange(weeks, dtype=np.float32)
    shares: Floats = np.clip(np.minimum(week + 1, end[:, None]) - np.maximum(week, start[:, None]), 0, 1)
    return shares
