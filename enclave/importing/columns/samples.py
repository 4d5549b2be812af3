"""The first rows of a table, which show what its columns are before all rows are converted."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

from enclave.importing.values import dates, numbers

# A column's numbers, row by row.
Figures = Sequence[float | None]

ROWS = 1_000


def mostly(tests: Iterable[bool]) -> bool:
    """Whether more than half are true. Every test of a sample uses this, so that a few odd rows decide nothing."""
    results = list(tests)
    return 2 * sum(results) > len(results)


def times(one: Figures, other: Figures) -> Figures:
    return [None if a is None or b is None else a * b for a, b in zip(one, other, strict=False)]


def is_near(one: float | None, other: float | None, pieces: float | None = 1) -> bool:
    """A price that was rounded to the cent can be half a cent off for each piece."""
    return one is not None and other is not None and abs(one - other) <= 0.011 + 0.005 * abs(pieces or 1)


def is_round_share(parts: Figures, wholes: Figures, steps: int) -> bool:
    """Whether most parts are so many hundredths, or other `steps`, of their wholes, as tax and discounts are."""
    pairs = ((part, whole) for part, whole in zip(parts, wholes, strict=False) if part and whole)
    return mostly(abs(part - whole * round(steps * part / whole) / steps) < 0.0051 for part, whole in pairs)


def is_at_times_less(one: Figures, other: Figures) -> bool:
    """Whether figures are below the others on some rows and equal on the rest, as they are after a discount."""
    pairs = [(abs(a), abs(b)) for a, b in zip(one, other, strict=False) if a and b]
    different = [a < b for a, b in pairs if not is_near(a, b)]
    return 0 < len(different) < len(pairs) and all(different)


class Sample:
    """The rows are read, and each column is parsed, only when first needed."""

    def __init__(self, read: Callable[[], Sequence[Sequence[str | None]]]) -> None:
        self._read = read
        self.texts, self.figures, self.days = cache(self._texts), cache(self._figures), cache(self._days)

    @cached_property
    def rows(self) -> Sequence[Sequence[str | None]]:
        return self._read()

    def is_whole(self, at: int) -> bool:
        return bool(found := self.figures(at)) and all(each.is_integer() for each in found if each)

    def is_zero_or_one(self, at: int) -> bool:
        """Whether the column has no other number, as with a flag."""
        return {*self.figures(at)} <= {None, 0, 1}

    def _texts(self, at: int) -> list[str]:
        """The column's distinct values."""
        return sorted(text for text in {row[at] for row in self.rows} if text and text.lower() not in numbers.NO_VALUE)

    def groups(self, columns: Sequence[int]) -> list[list[int]]:
        """Groups the row numbers by their cells in these columns, and leaves out the groups of one."""
        found = defaultdict(list)
        for number, row in enumerate(self.rows):
            if any(cells := tuple(row[at] for at in columns)):
                found[cells].append(number)
        return [group for group in found.values() if len(group) > 1]

    def has_currency(self, at: int) -> bool:
        """Whether the column's first number has a sign such as "$"."""
        return any((number := numbers.parse(text)) and number.unit not in ("", "%") for text in self.texts(at)[:1])

    def varies(self, at: int, by: Sequence[int]) -> bool:
        """Whether a column's cells mostly differ among the rows that agree in the columns `by`."""
        return mostly(len({self.rows[row][at] for row in group} - {None}) > 1 for group in self.groups(by))

    def _figures(self, at: int) -> Figures:
        """Empty for a column that does not hold numbers."""
        if not mostly(numbers.parse(text) is not None for text in _some(self.texts(at))):
            return ()
        parsed = {text: number for text in self.texts(at) if (number := numbers.parse(text))}
        has_commas = mostly(number.proves == "comma" for number in parsed.values() if number.proves)
        read = {text: number.read("comma" if has_commas else "point") for text, number in parsed.items()}
        return [read.get(row[at] or "") for row in self.rows]

    def _days(self, at: int, is_named: bool = False) -> Sequence[str | None]:
        """The dates without their times, or nothing. Bare numbers count as dates only if the column `is_named` so."""
        days = {text: re.sub(dates.TIME_OF_DAY, "", text) for text in self.texts(at)}
        some = _some([*days.values()])
        are_dates = mostly(bool(dates.parse(day) or dates.parse_month(day, is_named)) for day in some)
        if not are_dates or (not is_named and self.figures(at)):
            return ()
        return [days.get(row[at] or "") for row in self.rows]


def _some(texts: list[str]) -> list[str]:
    """About twenty, evenly spread, which is enough to tell a column's type."""
    return texts[:: len(texts) // 20 + 1]
