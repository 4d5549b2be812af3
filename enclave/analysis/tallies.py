"""The sums of every slice in every period, as the searches read them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter, sub
from typing import NamedTuple

from enclave.analysis import cells, rollup
from enclave.analysis.cells import CellScan, Family
from enclave.analysis.slices import Lens, Slice, dimensions_of
from enclave.periods import Period
from enclave.store import Reader, literal


class Tally(NamedTuple):
    """Sums over lines. `size` and `price` are measured from what is usual for each line's product."""

    lines: int = 0
    # The other lines in each line's order.
    companions: float = 0
    value: float = 0
    size: float = 0
    size_squared: float = 0
    price: float = 0
    price_squared: float = 0

    def without(self, other: "Tally") -> "Tally":
        return Tally(*map(sub, self, other))

    @classmethod
    def total(cls, tallies: Sequence["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))


Series = list[Tally]
_NOTHING = Tally()


def count_lines(db: Reader, lens: Lens, periods: Sequence[Period], scope: Slice = ()) -> int:
    source, where = lens.source(dimensions_of(scope)), lens.condition(scope)
    return sum(db.value(f"SELECT count(*) FROM {source} WHERE {period.sql} AND {where}") for period in periods)


class Tallies:
    def __init__(self, db: Reader, recipe: CellScan) -> None:
        self._db, self._recipe = db, recipe
        self._cells = rollup.cells_for(db, recipe) or cells.scan(db, recipe)
        self.step = self._cells.step
        self._tests = {code: (name, value or None) for code, name, value in db.rows(f"FROM {self._cells.codes}")}
        self.series = self._read(f"FROM {self._cells.slices}")
        self.members: dict[Family, list[Slice]] = defaultdict(list)
        for part in filter(None, self.series):
            self.members[dimensions_of(part)].append(part)
        self._families_of_width = [sum(len(family) == width for family in self.members) for width in range(3)]

    def inside(self, part: Slice, but_not: Sequence[Slice] = ()) -> dict[Slice, Series]:
        """What each slice has in common with `part`."""
        where = " AND NOT ".join(map(self._condition, [part, *but_not]))
        return self._read(cells.summed(self._recipe, self._cells, where))

    def search_cost(self, part: Slice) -> float:
        """The log odds against a slice before the data are seen. Single dimensions and pairs get half each."""
        return math.log(2 * self._families_of_width[len(part)] * len(self.members[dimensions_of(part)])) if part else 0

    def clustering(self, part: Slice, tally: Tally, whole: Tally) -> float:
        """How many of the slice's lines move together: its own, and those of its order that fall in the slice too."""
        together = math.prod(self._cells.togetherness.get(name, 1) for name, _ in part)
        return 1 + tally.companions / max(tally.lines, 1) * max(together, tally.lines / max(whole.lines, 1))

    def _condition(self, part: Slice) -> str:
        tests = (f"{self._recipe.aliases[name]} = {literal(value or '')}" for name, value in part)
        return f"({' AND '.join(tests) or 'true'})"

    def _read(self, sums: str) -> dict[Slice, Series]:
        periods = len(self._recipe.periods)
        rows = self._db.rows(f"SELECT a, b, period, {', '.join(Tally._fields)} FROM ({sums}) ORDER BY a, b")
        found: dict[Slice, Series] = {(): [_NOTHING] * periods}
        for pair, group in groupby(rows, itemgetter(0, 1)):
            found[tuple(self._tests[code] for code in pair if code)] = series = [_NOTHING] * periods
            for row in group:
                series[row[2]] = Tally._make(row[3:])
        return found


def subtract(series: dict[Slice, Series], taken: dict[Slice, Series]) -> dict[Slice, Series]:
    return series | {part: list(map(Tally.without, series[part], taken[part])) for part in taken if part in series}
