"""Decides how a column writes its numbers or days, from all of its values.

DuckDB finds the distinct spellings and Python parses only those. A column that is plain already is just cast.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from enclave.base import formats
from enclave.base.formats import shown
from enclave.importing.choices import DateOrder, DecimalMark
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.values import dates, numbers
from enclave.importing.values.dates import Unordered
from enclave.importing.values.numbers import Number
from enclave.ingest.decisions import Answer, Unsettled
from enclave.ingest.staging import Staging
from enclave.store import literal

_PLAIN_NUMBER = rf"{STORED_NUMBER}?-?\d{{1,11}}(\.\d+)?"
_THOUSANDS_OR_FRACTION = r"-?[1-9]\d{0,2}\.\d{3}"
ORDER_WORDS: dict[DateOrder, str] = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}


@dataclass(frozen=True)
class NumberColumn:
    # Each spelling or, where the column is `plain`, one of each sort.
    parsed: Mapping[str, Number | None]
    plain: bool

    @property
    def proofs(self) -> Counter[DecimalMark]:
        return Counter(number.proves for number in self.parsed.values() if number and number.proves)

    @property
    def ambiguous(self) -> str | None:
        return min((text for text, number in self.parsed.items() if number and number.is_ambiguous), default=None)


def survey_numbers(
    staging: Staging, relation: str, cell: str, parse: Callable[[str], Number | None], *, each: bool = False
) -> NumberColumn:
    distinct = staging.table(f"SELECT DISTINCT {cell} AS text FROM {relation} WHERE {cell} IS NOT NULL")
    sorts = staging.rows(f"""
        SELECT regexp_full_match(text, '{_PLAIN_NUMBER}'), min(text) FROM {distinct}
        GROUP BY 1, contains(text, '.'), regexp_full_match(text, '{_THOUSANDS_OR_FRACTION}'),
                 text[1] = '{STORED_NUMBER}'
    """)
    plain = not each and all(is_plain for is_plain, _ in sorts)
    texts = [text for _, text in sorts] if plain else staging.values(f"FROM {distinct}")
    return NumberColumn({text: parse(text) for text in texts}, plain)


def decimal_mark(
    column: NumberColumn, chosen: DecimalMark | None, others: Sequence[Sequence[NumberColumn]]
) -> DecimalMark | None:
    """None where it matters and nothing tells. `others` are the file's other columns, the most telling group first."""
    if chosen and column.ambiguous:
        return chosen
    if proofs := column.proofs:
        return "point" if proofs["point"] >= proofs["comma"] else "comma"
    if not column.ambiguous:
        return "point"
    for group in others:
        if marks := {mark for other in group for mark in other.proofs}:
            return marks.pop() if len(marks) == 1 else None
    return None


def ask_decimal_mark(place: str, column: NumberColumn) -> Unsettled:
    text = column.ambiguous or ""
    number = numbers.parse(text) or Number(None, None)
    marks: tuple[DecimalMark, ...] = ("point", "comma")
    return Unsettled(
        f"{place}: {shown(text)} could have a decimal mark or a thousands separator, and nothing in the file tells.",
        *(Answer(f"Decimal {mark}: it is {number.read(mark):g}", {"decimal": mark}) for mark in marks),
    )


@dataclass(frozen=True)
class DateColumn:
    # By the spelling without its time of day. Empty where every cell starts with a valid ISO date.
    parsed: Mapping[str, date | Unordered | None]
    holds_months: bool = False

    @property
    def by_separator(self) -> dict[str, dict[str, Unordered]]:
        groups: dict[str, dict[str, Unordered]] = defaultdict(dict)
        for text, value in self.parsed.items():
            if isinstance(value, Unordered):
                groups[value.separator][text] = value
        return groups

    @property
    def proofs(self) -> set[DateOrder]:
        """What the values prove. Dotted dates are day-first everywhere, so they say nothing about the others."""
        groups = [group for separator, group in self.by_separator.items() if separator != "."]
        possible = [dates.possible_orders(group.values()) for group in groups]
        return {order for orders in possible if len(orders) == 1 for order in orders} - {"ymd"}


def disagree(numbers: Iterable[NumberColumn], days: Iterable[DateColumn]) -> bool:
    """Whether some values prove one way of writing, and some another."""
    marks = {mark for column in numbers for mark in column.proofs}
    groups = [list(group.values()) for column in days for group in column.by_separator.values()]
    return len(marks) > 1 or any(map(_contradict, groups))


def _contradict(values: Sequence[Unordered]) -> bool:
    possible = dates.possible_orders(values)
    return any(not possible <= value.readings.keys() for value in values)


def without_time(cell: str) -> str:
    return f"regexp_replace({cell}, {literal(dates.TIME_OF_DAY)}, '')"


def survey_dates(staging: Staging, relation: str, cell: str, is_named_month: bool = False) -> DateColumn:
    if staging.value(rf"""
        SELECT coalesce(bool_and(regexp_full_match(text, '(19|20)\d\d-\d\d-\d\d[T ]?')
                                 AND TRY_CAST(text[:10] AS DATE) IS NOT NULL), true)
        FROM (SELECT DISTINCT left({cell}, 11) AS text FROM {relation}) WHERE text IS NOT NULL
    """):
        return DateColumn({})
    texts = staging.values(f"SELECT DISTINCT {without_time(cell)} FROM {relation} WHERE {cell} IS NOT NULL")
    if all(dates.parse_month(text, is_named_month) for text in texts):
        return DateColumn({text: dates.parse_month(text, is_named_month) for text in texts}, holds_months=True)
    return DateColumn({text: dates.parse(text) for text in texts})


def days(
    place: str, column: DateColumn, chosen: DateOrder | None, hints: Sequence[set[DateOrder]]
) -> dict[str, date | None]:
    """The day of each spelling. `hints` say what the platform, the other columns and earlier imports suggest."""
    found = {text: None if isinstance(value, Unordered) else value for text, value in column.parsed.items()}
    for separator, group in column.by_separator.items():
        values = list(group.values())
        possible = dates.possible_orders(values)
        contradicts = _contradict(values)
        in_question: set[DateOrder] = {*possible, "dmy", "mdy"}
        if "ymd" not in {*possible, chosen} and dates.agree(values, in_question):
            found |= {text: value.readings.get("dmy") or value.readings.get("mdy") for text, value in group.items()}
            continue
        # Year-first is never concluded from the values: one mistyped day such as 31/02/25 would be enough.
        own: list[set[DateOrder]] = [possible, {"dmy"}] if separator == "." else [possible]
        clues = hints if "ymd" in possible else [*own, column.proofs, *hints]
        told = (min(clue) for clue in clues if len(clue) == 1 and clue <= possible)
        order = chosen or (None if contradicts else next(told, None))
        if order is None:
            raise _ask_date_order(place, group, in_question, contradicts)
        found |= {text: value.readings.get(order) for text, value in group.items()}
    return found


def _ask_date_order(place: str, group: Mapping[str, Unordered], orders: set[DateOrder], mixed: bool) -> Unsettled:
    text = max(sorted(group), key=lambda text: len({d for o, d in group[text].readings.items() if o in orders}))
    why = "the column has both day-first and month-first dates" if mixed else "nothing in the file tells which"
    return Unsettled(
        f"{place}: the date {shown(text)} is ambiguous, and {why}.",
        *(
            Answer(f"{ORDER_WORDS[order]}: {formats.day(day)}", {"dates": order})
            for order, day in group[text].readings.items()
            if order in orders
        ),
    )
