"""Some rows of a table, from which to tell what its columns are before all of them are converted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from enclave.importing.values import dates, numbers

# A column's numbers, row by row.
Figures = Sequence[float | None]

ROWS = 1_000


def mostly(tests: Iterable[bool]) -> bool:
    """The one measure of evidence: it holds on most of the rows where it could have failed, and there are some."""
    results = list(tests)
    return 2 * sum(results) > len(results)


class Sample:
    def __init__(self, rows: Sequence[Sequence[str | None]]) -> None:
        self.rows = rows
        # Each is worked out once for a column, when it is first wanted.
        self.cells = cache(self._cells)
        self.texts = cache(self._texts)
        self.figures = cache(self._figures)
        self.days = cache(self._days)

    def _cells(self, index: int) -> list[str | None]:
        return [None if (row[index] or "").lower() in numbers.NO_VALUE else row[index] for row in self.rows]

    def _texts(self, index: int) -> list[str]:
        """Each different one."""
        return sorted(set(filter(None, self.cells(index))))

    def is_whole(self, index: int) -> bool:
        return bool(found := self.figures(index)) and all(each.is_integer() for each in found if each)

    def groups(self, indexes: Sequence[int]) -> list[list[int]]:
        """The numbers of the rows that have the same cells in these columns, where there are several."""
        found = defaultdict(list)
        for number, row in enumerate(self.rows):
            if any(alike := tuple(row[index] for index in indexes)):
                found[alike].append(number)
        return [group for group in found.values() if len(group) > 1]

    def _figures(self, index: int) -> Figures:
        """Empty for a column that does not hold numbers."""
        texts = self.texts(index)
        if not mostly(numbers.parse(text) is not None for text in texts[:: len(texts) // 20 + 1]):
            return ()
        parsed = {text: number for text in texts if (number := numbers.parse(text))}
        has_commas = mostly(number.proves == "comma" for number in parsed.values() if number.proves)
        read = {text: number.read("comma" if has_commas else "point") for text, number in parsed.items()}
        return [read.get(cell or "") for cell in self.cells(index)]

    def _days(self, index: int, is_named: bool = False) -> Sequence[str | None]:
        """Its cells without their time of day. Empty unless they are dates, which bare numbers are only if named so."""
        days = {text: re.sub(dates.TIME_OF_DAY, "", text) for text in self.texts(index)}
        some = list(days.values())[:: len(days) // 20 + 1]
        are_dates = mostly(bool(dates.parse(text) or dates.parse_month(text, is_named)) for text in some)
        if not are_dates or (not is_named and self.figures(index)):
            return ()
        return [days.get(cell or "") for cell in self.cells(index)]
