"""A change counted exactly, from every line, for the whole and for any combination of its causes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from enclave.analysis.metrics import ORDER, Metric
from enclave.analysis.one_offs import LargeOrder
from enclave.analysis.slices import Lens, Slice, dimensions_of, in_any
from enclave.periods import Period
from enclave.store import Reader, masks

Part = Slice | LargeOrder

_ZERO = Decimal(0)


class Figure(NamedTuple):
    value: Decimal = _ZERO
    units: Decimal = _ZERO
    # The customers behind it, one bit each: see store/masks.py.
    mask: int = 0

    def plus(self, other: "Figure") -> "Figure":
        return Figure(self.value + other.value, self.units + other.units, self.mask | other.mask)


@dataclass(frozen=True)
class Split:
    """Three parts that add up to the change. `price_mask` has the customers of the products whose price moved."""

    volume: Decimal
    price: Decimal
    mix: Decimal
    price_mask: int


@dataclass(frozen=True)
class FigureChange:
    before: Figure
    after: Figure
    # Yields a product, a side (0 before, 1 after) and a figure. A product may come several times on one side.
    products: Callable[[], Iterable[tuple[str | None, int, Figure]]]

    @cached_property
    def by_product(self) -> dict[str | None, list[Figure]]:
        found: dict[str | None, list[Figure]] = defaultdict(lambda: [Figure(), Figure()])
        for product, side, figure in self.products():
            found[product][side] = found[product][side].plus(figure)
        return found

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
    """Reads two periods once, and can then give the figures inside or outside any of `parts`.

    A part is a slice or a single order. Lines are summed by product and by `hits`, which has a bit for each part.
    """

    def __init__(
        self, db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], scope: Slice, parts: Iterable[Part]
    ) -> None:
        self._parts = list(dict.fromkeys(parts))
        _, period = periods
        tests = [part.sql if isinstance(part, LargeOrder) else lens.condition(part) for part in self._parts]
        hits = "".join(f" + CASE WHEN {test} THEN {1 << n} ELSE 0 END" for n, test in enumerate(tests))
        slices = [part for part in self._parts if not isinstance(part, LargeOrder)]
        lines = f"""
            SELECT ({period.sql})::INTEGER AS side, orders.product_id AS product, 0 {hits} AS hits,
                   {ORDER} AS order_id, {metric.value} AS value, {metric.units} AS units, {masks.quickest(db)} AS mask
            FROM {lens.source(dimensions_of(scope, *slices))}
            WHERE {in_any(periods)} AND {metric.counted} AND {lens.condition(scope)}
        """
        if metric.name == "orders":
            # An order is in a part if any of its lines is, and goes under the product of such a line.
            lines = f"""SELECT side, arg_max(l.product, l.hits) AS product, bit_or(l.hits) AS hits,
                               1 AS value, 1 AS units, bit_or(l.mask) AS mask
                        FROM ({lines}) l GROUP BY side, order_id"""
        self._products: dict[tuple[int, int], list[tuple[str | None, Figure]]] = defaultdict(list)
        self._totals: dict[tuple[int, int], Figure] = defaultdict(Figure)
        for side, product, hit, value, units, mask in db.rows(f"""
            SELECT side, product, hits, sum(value), sum(units), bit_or(mask) FROM ({lines}) GROUP BY ALL ORDER BY ALL
        """):
            figure = Figure(Decimal(value), Decimal(units), mask)
            self._products[side, hit].append((product, figure))
            self._totals[side, hit] = self._totals[side, hit].plus(figure)

    def change(self, inside: Part = (), outside: Sequence[Part] = ()) -> FigureChange:
        """For the lines that are in one of the parts, or in the whole scope, and in none of `outside`."""
        wanted, unwanted = self._bits([inside] if inside else []), self._bits(outside)
        groups = [(side, hits) for side, hits in self._totals if hits & wanted == wanted and not hits & unwanted]
        totals = [Figure(), Figure()]
        for side, hits in groups:
            totals[side] = totals[side].plus(self._totals[side, hits])
        return FigureChange(
            totals[0],
            totals[1],
            lambda: ((each, side, figure) for side, hits in groups for each, figure in self._products[side, hits]),
        )

    def _bits(self, parts: Sequence[Part]) -> int:
        return sum({1 << self._parts.index(part) for part in parts})


def total(db: Reader, lens: Lens, metric: Metric, period: Period, scope: Slice) -> Decimal:
    where = f"{period.sql} AND {metric.counted} AND {lens.condition(scope)}"
    return Decimal(db.value(f"SELECT {metric.total} FROM {lens.source(dimensions_of(scope))} WHERE {where}") or 0)


def relative(before: Decimal, after: Decimal) -> Decimal | None:
    """The relative change, or None from zero. A loss that shrinks is a rise."""
    return (after - before) / abs(before) if before else None
