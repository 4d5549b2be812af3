"""Converts columns of numbers. All of a column's values decide its decimal mark.

DuckDB finds the distinct spellings, and Python parses only those. A column of plain numbers is simply cast.
"""

import re
from collections import Counter
from typing import NamedTuple, get_args

import pyarrow as pa

from enclave.base.formats import shown
from enclave.importing.choices import DecimalMark
from enclave.importing.columns.fields import KEEP
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.rows.query import RowQuery
from enclave.importing.values import currencies, numbers
from enclave.importing.values.numbers import Number
from enclave.ingest.decisions import Answer, Unsettled
from enclave.store import literals

_PLAIN = rf"{STORED_NUMBER}?-?\d{{1,11}}(\.\d+)?"
_THOUSANDS_OR_FRACTION = r"-?[1-9]\d{0,2}\.\d{3}"


class _NumberSurvey(NamedTuple):
    # Each spelling or, where the column `is_plain`, one example of each form.
    parsed: dict[str, Number | None]
    is_plain: bool

    @property
    def proofs(self) -> Counter[DecimalMark]:
        return Counter(number.proves for number in self.parsed.values() if number and number.proves)

    @property
    def ambiguous(self) -> list[tuple[str, Number]]:
        return [(text, n) for text, n in self.parsed.items() if n and not n.proves and n.point != n.comma]


class NumberColumns:
    """Survey every column before converting any, because one column can prove the decimal mark of another."""

    def __init__(self, query: RowQuery) -> None:
        self._query = query
        self.surveys: dict[int, _NumberSurvey] = {}
        # SQL for the unit of each cell, where a column has any.
        self.units: dict[int, str] = {}

    @property
    def disagree(self) -> bool:
        return len({mark for survey in self.surveys.values() for mark in survey.proofs}) > 1

    def survey(self, at: int, kind: str) -> None:
        part = self._query.part
        forms = part.staging.rows(f"""
            SELECT regexp_full_match(text, '{_PLAIN}'), min(text)
            FROM (SELECT DISTINCT c{at} AS text FROM {part.relation} WHERE text IS NOT NULL)
            GROUP BY 1, contains(text, '.'), regexp_full_match(text, '{_THOUSANDS_OR_FRACTION}'),
                     text[1] = '{STORED_NUMBER}'
        """)
        is_plain = all(is_plain for is_plain, _ in forms)
        texts = sorted(text for _, text in forms) if is_plain else self._query.distinct(f"c{at}")
        self.surveys[at] = _NumberSurvey({text: numbers.PARSERS[kind](text) for text in texts}, is_plain)

    def survey_extra(self, at: int) -> None:
        """Digits that start with 0 or + are a code, so such a column stays text."""
        if not self._query.part.exist(rf"regexp_matches(c{at}, '^[0+]\d')"):
            self.survey(at, "rate")
            if not all(self.surveys[at].parsed.values()):
                del self.surveys[at]

    def field(self, at: int, kind: str) -> str:
        """SQL for a field's values. Rows whose cell does not fit are rejected."""
        query, (parsed, is_plain), mark = self._query, self.surveys[at], self._mark(at)
        if mark is None and kind == "money" and (mark := self._by_size(at)):
            other = Answer("It is a decimal mark", {"decimal": "comma" if mark == "point" else "point"})
            query.note(at, "only amounts from a thousand on have a mark, so it separates thousands.", other)
        if mark is None:
            text, number = self.surveys[at].ambiguous[0]
            raise Unsettled(
                f"{query.place(at)}: {shown(text)} could have a decimal mark or a thousands separator, "
                "and nothing in the file tells.",
                *(Answer(f"Decimal {m}: it is {number.read(m):g}", {"decimal": m}) for m in get_args(DecimalMark)),
            )
        if kind == "money" and (sign := currencies.in_header(query.layout.title(at))):
            query.saw_currency(sign, query.place(at))
        if is_plain and mark == "point":
            return f"TRY_CAST({query.text(at)} AS DOUBLE)"
        if is_plain:
            parsed = {text: numbers.PARSERS[kind](text) for text in query.distinct(f"c{at}")}
        fitting = {text: number for text, number in parsed.items() if number and not _fault(number, mark, kind)}
        units = [number.unit for number in fitting.values()]
        lookup = query.lookup(f"c{at}", {text: n.read(mark) for text, n in fitting.items()}, pa.float64(), unit=units)
        self.units[at] = f"{lookup}.unit"
        for sign in sorted(set(units) - {"", "%"}):
            query.saw_currency(sign, query.place(at), f"{lookup}.unit = '{sign}'")
        blanks = [*numbers.NO_VALUE, *query.layout.platform.blanks]
        if any(text not in fitting and text.lower() not in blanks for text in parsed):
            unread = f"lower(c{at}) NOT IN ({literals(blanks)}) AND c{at} NOT IN (SELECT text FROM {lookup})"
            query.reject(at, unread, lambda text: _fault(parsed[text], mark, kind))
        return f"{lookup}.value"

    def extra(self, at: int) -> str | None:
        """SQL for an extra column's values, or None unless every cell can be read."""
        (parsed, is_plain), mark = self.surveys[at], self._mark(at)
        if is_plain and mark == "point":
            return f"{self._query.text(at)}::{'DOUBLE' if any('.' in text for text in parsed) else 'BIGINT'}"
        found = {text: number for text, number in parsed.items() if number}
        if not mark or is_plain or any(number.read(mark) is None for number in found.values()):
            return None
        values = {text: (n.read(mark) or 0) / (100 if n.unit == "%" else 1) for text, n in found.items()}
        return self._query.lookup(f"c{at}", values, pa.float64()) + ".value"

    def _by_size(self, at: int) -> DecimalMark | None:
        """The comma in 896, 1,015 and 5,320 is no decimal mark: it would give parts of a cent, and a needless 0."""
        digits = " ".join(re.sub(r"[^\d.,]", "", text) for text in self._query.distinct(f"c{at}"))
        marks = {*re.findall(r"([.,])\d\d0\b", digits)} & {*re.findall(r"([.,])\d\d[1-9]\b", digits)}
        longest = max(map(len, filter(str.isdigit, digits.split())), default=0)
        return None if longest != 3 or len(marks) != 1 else "point" if marks == {","} else "comma"

    def _mark(self, at: int) -> DecimalMark | None:
        """By the operator's choice, this column, the other fields, the extra columns, or an earlier choice."""
        survey, query = self.surveys[at], self._query
        if query.choices.decimal and survey.ambiguous:
            return query.choices.decimal
        if (proofs := survey.proofs) or not survey.ambiguous:
            return "point" if proofs["point"] >= proofs["comma"] else "comma"
        every = [(mark, query.layout.field_of(other)) for other, each in self.surveys.items() for mark in each.proofs]
        marks = {mark for mark, field in every if field != KEEP} or {mark for mark, _ in every}
        return marks.pop() if len(marks) == 1 else query.remembered.decimal


def _fault(number: Number | None, mark: DecimalMark, kind: str) -> str:
    if number is None:
        return "is not a number, or is too large for one"
    if number.read(mark) is None:
        return f"does not have the decimal {mark} that this column is read with"
    is_allowed = kind == "rate" or not number.unit or (kind == "money" and number.unit != "%")
    return "" if is_allowed else f"is in {number.unit}, which this column cannot be"
