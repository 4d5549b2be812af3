"""Converts columns of dates. All of a column's values decide whether the day or the month comes first."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import date
from typing import NamedTuple

import pyarrow as pa

from enclave.base import formats
from enclave.importing.choices import DateOrder
from enclave.importing.rows.query import RowQuery
from enclave.importing.values import dates
from enclave.importing.values.dates import Unordered
from enclave.ingest.decisions import Answer, Unsettled
from enclave.store import literal

_WORDS: dict[DateOrder, str] = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}


def without_time(at: int) -> str:
    return f"regexp_replace(c{at}, {literal(dates.TIME_OF_DAY)}, '')"


class _DateSurvey(NamedTuple):
    """Both are by spelling, without the time of day. Both are empty where every cell starts with an ISO date."""

    certain: dict[str, date | None]
    # The dates such as 03/04/25, grouped by their separator.
    unordered: dict[str, dict[str, Unordered]]
    holds_months: bool = False

    @property
    def proofs(self) -> set[DateOrder]:
        """Dotted dates are day-first everywhere, so they prove nothing about the others."""
        possible = [dates.possible_orders(group.values()) for mark, group in self.unordered.items() if mark != "."]
        return {order for orders in possible if len(orders) == 1 for order in orders} - {"ymd"}


class DateColumns:
    """Survey every column before converting any. Other files with the same header may have `proven` an order."""

    def __init__(self, query: RowQuery, proven: DateOrder | None) -> None:
        self._query, self._proven = query, proven
        self.surveys: dict[int, _DateSurvey] = {}

    @property
    def proofs(self) -> set[DateOrder]:
        return {order for survey in self.surveys.values() for order in survey.proofs}

    @property
    def disagree(self) -> bool:
        return any(
            dates.conflict(group.values()) for each in self.surveys.values() for group in each.unordered.values()
        )

    def survey(self, at: int, may_hold_months: bool = False) -> None:
        part = self._query.part
        is_iso = part.staging.value(rf"""
            SELECT coalesce(bool_and(regexp_full_match(text, '(19|20)\d\d-\d\d-\d\d[T ]?')
                                     AND TRY_CAST(text[:10] AS DATE) IS NOT NULL), true)
            FROM (SELECT DISTINCT left(c{at}, 11) AS text FROM {part.relation}) WHERE text IS NOT NULL
        """)
        texts = [] if is_iso else self._query.distinct(without_time(at))
        holds_months = all(dates.parse_month(text, may_hold_months) for text in texts)
        self.surveys[at] = survey = _DateSurvey({}, defaultdict(dict), holds_months)
        for text in texts:
            value = dates.parse_month(text, may_hold_months) if holds_months else dates.parse(text)
            if isinstance(value, Unordered):
                survey.unordered[value.separator][text] = value
            else:
                survey.certain[text] = value

    def field(self, at: int) -> str:
        """SQL for a field's values. Rows whose cell is not a date are rejected."""
        query, key = self._query, without_time(at)
        if not (days := self._days(at)):
            return f"TRY_CAST(left(c{at}, 10) AS DATE)"
        lookup = query.lookup(key, days, pa.date32())
        if self.surveys[at].holds_months:
            query.note(at, "it names months, so each figure counts on the first day of its month.")
        if None in days.values():
            order = f", read {_WORDS[query.choices.dates]}" if query.choices.dates else ""
            query.reject(at, f"{key} IN (SELECT text FROM {lookup} WHERE value IS NULL)", f"is not a date{order}")
        return f"{lookup}.value"

    def extra(self, at: int) -> str | None:
        """SQL for an extra column's values, or None unless every cell is an unambiguous date without a time."""
        timed = rf"regexp_matches(c{at}, '\d:\d\d') AND NOT regexp_matches(c{at}, '[ T]0?0:00(:00(\.0+)?)?$')"
        with suppress(Unsettled):
            if not self._query.part.exist(timed) and None not in (days := self._days(at)).values():
                lookup = days and self._query.lookup(without_time(at), days, pa.date32())
                return f"{lookup}.value" if days else f"left(c{at}, 10)::DATE"
        return None

    def _days(self, at: int) -> dict[str, date | None]:
        days = dict(self.surveys[at].certain)
        for separator, group in self.surveys[at].unordered.items():
            order = self._order(at, separator, group)
            days |= {text: value.readings.get(order) if order else value.day for text, value in group.items()}
        return days

    def _order(self, at: int, separator: str, group: dict[str, Unordered]) -> DateOrder | None:
        """None where each date has only one reading, so that no order is needed."""
        query, possible = self._query, dates.possible_orders(group.values())
        considered: set[DateOrder] = {*possible, "dmy", "mdy"}
        readings = {text: {o: day for o, day in v.readings.items() if o in considered} for text, v in group.items()}
        example = max(readings, key=lambda text: len(set(readings[text].values())))
        if "ymd" not in {*possible, query.choices.dates} and len(set(readings[example].values())) < 2:
            return None
        if query.choices.dates:
            return query.choices.dates
        answers = {
            order: Answer(f"{_WORDS[order].capitalize()}: {formats.day(day)}", {"dates": order})
            for order, day in readings[example].items()
        }
        why = "the column has both day-first and month-first dates"
        if not dates.conflict(group.values()):
            # Year-first is never concluded from the values: one mistyped day such as 31/02/25 would be enough.
            own: list[set[DateOrder]] = [possible, {"dmy"} if separator == "." else set(), self.surveys[at].proofs]
            for clue in [*([] if "ymd" in possible else own), *self._hints(at)]:
                if len(clue) == 1 and clue <= possible:
                    return min(clue)
            if (proven := self._proven) in possible and proven:
                others = (answer for order, answer in answers.items() if order != proven)
                query.note(at, f"read {_WORDS[proven]}, like another file with these columns.", *others)
                return proven
            why = "nothing in the file tells which"
        text = f"{query.place(at)}: the date {formats.shown(example)} is ambiguous, and {why}."
        raise Unsettled(text, *answers.values())

    def _hints(self, at: int) -> list[set[DateOrder]]:
        """The orders that other columns, the platform and an earlier choice allow, the most reliable first."""
        part, layout = self._query.part, self._query.layout
        # Square writes dates as its shop's country does, and names that country's time zone.
        zones = layout.titled("time_zone")
        is_american = zones and layout.platform and part.value(f"bool_and(contains(c{zones[0]}, '(US'))")
        given: list[DateOrder | None] = ["mdy" if is_american else None, layout.platform.dates]
        said = ({each} for each in (*given, self._query.remembered.dates) if each)
        return [self._by_months(at), self.proofs, *said, self._by_file_name(at)]

    def _by_file_name(self, at: int) -> set[DateOrder]:
        """The orders under which each date falls within those of a name like "sales-2025-03-01-2025-03-07.csv"."""
        stated = re.findall(r"\d{4}-\d\d-\d\d", " ".join(each.name for each in self._query.part.loaded.tables.values()))
        values = [value for group in self.surveys[at].unordered.values() for value in group.values()]
        orders = dates.possible_orders(values) if stated else ()
        return {each for each in orders if all(min(stated) <= str(v.readings.get(each)) <= max(stated) for v in values)}

    def _by_months(self, at: int) -> set[DateOrder]:
        """The orders under which each date falls in the month that another column of its row names."""
        part, months = self._query.part, self._query.layout.titled("month")
        if not months or part.layout.field_of(at) != "order_date":
            return set()
        orders: set[DateOrder] = {"dmy", "mdy"}
        for text, named in part.staging.rows(f"SELECT DISTINCT {without_time(at)}, c{months[0]} FROM {part.relation}"):
            if isinstance(value := dates.parse(text or ""), Unordered):
                orders &= {order for order, day in value.readings.items() if day.month == dates.month(named or "")}
        return orders
