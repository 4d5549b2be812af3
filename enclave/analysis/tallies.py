"""A few sums for every slice of one or two dimensions in every period, which is all that the searches look at."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from operator import sub
from typing import NamedTuple

import numpy as np

from enclave.analysis.sampled_lines import Flags, Floats, Numbers, SampledLines, in_parallel, numbered
from enclave.analysis.slices import PRODUCT, Slice, dimensions_of

# The dimensions that some slices have in common, such as ("region", "channel").
Family = tuple[str, ...]

_FEWEST_LINES = 8
_IMPLIED_BY_PRODUCT = frozenset({"category", "supplier"})


class Tally(NamedTuple):
    """Sums over lines, of what `SampledLines` has for each."""

    lines: float = 0
    companions: float = 0
    value: float = 0
    size: float = 0
    size_squared: float = 0
    price: float = 0
    price_squared: float = 0

    def without(self, other: "Tally") -> "Tally":
        return Tally(*map(sub, self, other))

    def clustering(self, togetherness: float, all_lines: float) -> float:
        """How many lines move together with one of these: itself, and those of its order that are in the slice too."""
        return 1 + self.companions / max(self.lines, 1) * max(togetherness, self.lines / max(all_lines, 1))

    @classmethod
    def total(cls, tallies: Sequence["Tally"]) -> "Tally":
        return cls(*map(sum, zip(*tallies, strict=True)))


# A tally for each period.
Series = list[Tally]
# Where an array of sums has each field.
LINES, VALUE, SIZE, PRICE = map(Tally._fields.index, ("lines", "value", "size", "price"))


class SliceSeries(Mapping[Slice, Series]):
    """Each slice's series. The whole shop comes first. `sums` holds them all, by field, slice and period."""

    def __init__(self, places: Mapping[Slice, int], sums: Floats) -> None:
        self._places, self.sums = places, sums
        self._made: dict[Slice, Series] = {}

    def __getitem__(self, part: Slice) -> Series:
        if part not in self._made:
            self._made[part] = list(map(Tally._make, self.sums_of(part).T.tolist()))
        return self._made[part]

    def __iter__(self) -> Iterator[Slice]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    def sums_of(self, part: Slice) -> Floats:
        return self.sums[:, self._places[part]]

    def where(self, wanted: Flags) -> list[Slice]:
        return [part for part, is_wanted in zip(self._places, wanted, strict=True) if is_wanted]


class Tallies:
    """Leaves out slices with very few lines, and those that never make `least_share` of a period's value."""

    def __init__(self, lines: SampledLines, periods: int, least_share: float, *, product_pairs: bool) -> None:
        self.step, self._lines, self._periods = lines.step, lines, periods
        self._togetherness = lines.togetherness()
        self._fields = np.stack(
            [lines.companions, lines.value, lines.size, lines.size**2, lines.price, lines.price**2], dtype=float
        )
        self._used_fields = np.flatnonzero(self._fields.any(axis=1))  # many metrics have no size or no price
        whole = self._summed(np.zeros_like(lines.period), 1)
        least_value = least_share * np.abs(whole[VALUE])
        self.members: dict[Family, list[Slice]] = {}
        self._keys: dict[Family, Numbers] = {}
        sums = [whole]
        families = _families(lines, product_pairs)
        for family, (keys, found) in zip(families, in_parallel(self._by_key, families), strict=True):
            is_kept = ((found[LINES] > 0) & (np.abs(found[VALUE]) >= least_value)).any(axis=1)
            if is_kept.any():
                self._keys[family] = keys[is_kept]
                self.members[family] = self._slices(family, keys[is_kept])
                sums.append(found[:, is_kept])
        parts = [(), *(part for members in self.members.values() for part in members)]
        self._places = {part: place for place, part in enumerate(parts)}
        self.series = SliceSeries(self._places, np.concatenate(sums, axis=1))
        self._families_of_width = [sum(len(family) == width for family in self.members) for width in range(3)]

    def without(self, series: SliceSeries, part: Slice, already_out: Sequence[Slice]) -> SliceSeries:
        """Takes the lines of `part` out of every slice of `series`."""
        is_taken = self._lines.within(part)
        for other in already_out:
            is_taken &= ~self._lines.within(other)
        taken = np.flatnonzero(is_taken)
        sums = [self._summed(np.zeros_like(taken), 1, taken)]
        for family, kept in self._keys.items():
            keys = self._keys_of(family)[taken]
            is_member = np.isin(keys, kept)
            sums.append(self._summed(np.searchsorted(kept, keys[is_member]), len(kept), taken[is_member]))
        return SliceSeries(self._places, series.sums - np.concatenate(sums, axis=1))

    def search_cost(self, part: Slice) -> float:
        """The log odds against a slice before the data are seen. Single dimensions and pairs get half each."""
        return math.log(2 * self._families_of_width[len(part)] * len(self.members[dimensions_of(part)])) if part else 0

    def togetherness(self, part: Slice) -> float:
        """The chance that two lines of one order agree in the slice's dimensions."""
        return math.prod(self._togetherness.get(name, 1) for name, _ in part)

    def _keys_of(self, family: Family) -> Numbers:
        """Each line's slice in a family, as one number."""
        first, *second = (self._lines.dimensions[name] for name in family)
        return first.codes * len(second[0].values) + second[0].codes if second else first.codes

    def _slices(self, family: Family, keys: Numbers) -> list[Slice]:
        values = [self._lines.dimensions[name].values for name in family]
        codes = zip(*np.unravel_index(keys, list(map(len, values))), strict=True)
        return [tuple(zip(family, map(list.__getitem__, values, each), strict=True)) for each in codes]

    def _by_key(self, family: Family) -> tuple[Numbers, Floats]:
        """The sorted keys of a family's slices that have enough lines, and their sums."""
        groups, possible = self._keys_of(family), math.prod(len(self._lines.dimensions[n].values) for n in family)
        if possible * self._periods <= len(groups):  # few enough to give every possible slice a place
            sums = self._summed(groups, possible)
            keys = np.flatnonzero(sums[LINES].sum(axis=1) >= _FEWEST_LINES)
            return keys, sums[:, keys]
        groups, found = numbered(groups)
        keys = np.sort(found[np.bincount(groups) >= _FEWEST_LINES])
        among = np.flatnonzero(np.isin(found, keys)[groups])
        return keys, self._summed(np.searchsorted(keys, found)[groups[among]], len(keys), among)

    def _summed(self, groups: Numbers, count: int, among: Numbers | slice = slice(None)) -> Floats:
        """The sums by field, group and period, of the lines `among`, each of which is in one of `count` groups."""
        cells, size = groups * self._periods + self._lines.period[among], count * self._periods
        sums = np.zeros((len(Tally._fields), size))
        sums[LINES] = np.bincount(cells, minlength=size)
        for field in self._used_fields:
            sums[1 + field] = np.bincount(cells, self._fields[field, among], size)
        return sums.reshape(len(sums), count, self._periods)


def _families(lines: SampledLines, product_pairs: bool) -> list[Family]:
    """A product is not paired with its own category or supplier, which would say nothing more."""
    varied = [name for name, each in lines.dimensions.items() if len(each.values) > 1]
    pairs = [
        pair
        for pair in combinations(varied, 2)
        if PRODUCT not in pair or (product_pairs and _IMPLIED_BY_PRODUCT.isdisjoint(pair))
    ]
    return [*combinations(varied, 1), *pairs]
