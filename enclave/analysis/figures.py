"""A change counted exactly, from every line, for the whole and for any combination of its causes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from enclave.analysis.metrics import ORDER, Metric
from enclave.analysis.slices import Lens, Slice, dimensions_of
from enclave.periods import Period
from enclave.store import Reader, masks

_ZERO = Decimal(0)


class Figure(NamedTuple):
    value: Decimal = _ZERO
    units: Decimal = _ZERO
    # The customers behind it, as privacy.crowd counts them.
    mask: int = 0

    def plus(self, other: "Figure") -> "Figure":
        return Figure(self.value + other.value, self.units + other.units, self.mask | other.mask)


@dataclass(frozen=True)
class Split:
    """Adds up to the change exactly. `price_mask` stands for the customers of the products whose price moved."""

    volume: Decimal
    price: Decimal
    mix: Decimal
    price_mask: int


@dataclass(frozen=True)
class Change:
    before: Figure
    after: Figure
    by_product: dict[str | None, list[Figure]]

    @property
    def difference(self) -> Decimal:
        return self.after.value - self.before.value

    @property
    def fraction(self) -> Decimal | None:
        return relative(self.before.value, self.after.value)

    def split(self) -> Split:
        """Volume is the change in units at the old average, price what the same products fetched, mix the rest."""
        if self.before.units <= 0 or self.after.units <= 0:
            return Split(self.difference, _ZERO, _ZERO, 0)
        volume = round(self.before.value * (self.after.units / self.before.units - 1), 2)
        price, mask = _ZERO, 0
        for before, after in self.by_product.values():
            if before.units > 0 and after.units > 0:
                moved = round(after.value - after.units * before.value / before.units, 2)
                price, mask = price + moved, mask | (before.mask | after.mask if moved else 0)
        return Split(volume, price, self.difference - volume - price, mask)


class Ledger:
    """Two periods' figures by product and by which of the parts a line is in."""

    def __init__(
        self, db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], scope: Slice, parts: Sequence[Slice]
    ) -> None:
        self._parts = parts
        baseline, period = periods
        hits = "".join(f" + CASE WHEN {lens.condition(part)} THEN {1 << n} ELSE 0 END" for n, part in enumerate(parts))
        lines = f"""
            SELECT ({period.sql})::INTEGER AS side, orders.product_id AS product, 0 {hits} AS hits,
                   {ORDER} AS order_id, {metric.value} AS value, {metric.units} AS units, {masks.quickest(db)} AS mask
            FROM {lens.source(dimensions_of(scope, *parts))}
            WHERE ({baseline.sql} OR {period.sql}) AND {Period.spanning(periods).sql}
              AND {metric.counted} AND {lens.condition(scope)}
        """
        if metric.name == "orders":
            # An order is in a part if any of its lines is, and goes under the product of such a line.
            lines = f"""SELECT side, arg_max(l.product, l.hits) AS product, bit_or(l.hits) AS hits,
                               1 AS value, 1 AS units, bit_or(l.mask) AS mask
                        FROM ({lines}) l GROUP BY side, order_id"""
        self._rows = db.rows(f"""
            SELECT side, product, hits, sum(value), sum(units), bit_or(mask) FROM ({lines}) GROUP BY ALL ORDER BY ALL
        """)

    def change(self, inside: Slice = (), outside: Sequence[Slice] = ()) -> Change:
        """For the lines that are in one of the parts, or in the whole scope, and in none of `outside`."""
        wanted, unwanted = self._bits([inside] if inside else []), self._bits(outside)
        totals = [Figure(), Figure()]
        by_product: dict[str | None, list[Figure]] = defaultdict(lambda: [Figure(), Figure()])
        for side, product, hits, value, units, mask in self._rows:
            if hits & wanted == wanted and not hits & unwanted:
                figure = Figure(Decimal(value), Decimal(units), mask)
                totals[side] = totals[side].plus(figure)
                by_product[product][side] = by_product[product][side].plus(figure)
        return Change(totals[0], totals[1], by_product)

    def _bits(self, parts: Sequence[Slice]) -> int:
        return sum(1 << self._parts.index(part) for part in parts)


def relative(before: Decimal, after: Decimal) -> Decimal | None:
    """A loss that shrinks is a rise. From nothing there is no relative change."""
    return (after - before) / abs(before) if before else None
