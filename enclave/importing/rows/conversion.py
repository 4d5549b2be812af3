"""Turns a table's text into typed fields, and finds the cells that do not fit."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial
from typing import get_args

import pyarrow as pa

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.choices import Choices, DateOrder, DecimalMark, Status
from enclave.importing.columns import extras
from enclave.importing.columns.fields import FIELDS, KEEP, MONTH
from enclave.importing.log import Log, note
from enclave.importing.read.loading import FILE
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.rows import calendars, rules
from enclave.importing.rows.parts import Part
from enclave.importing.values import currencies, dates, numbers, statuses, surveys
from enclave.importing.values.numbers import Number
from enclave.importing.values.surveys import DateColumn, NumberColumn
from enclave.ingest.batch import EMAIL, EXTRA
from enclave.ingest.decisions import Answer, Unsettled
from enclave.ingest.staging import selected
from enclave.store import literal

_SEEN_BY_AGENTS = ("channel", "region", "country", "segment", "category", "supplier", "brand")
_STATUSES_NAMED = 8


class MixedSpellings(Exception):
    """Tables that were loaded together write days or numbers in different ways."""


def convert(
    part: Part, choices: Choices, remembered: Choices, proven: DateOrder | None
) -> tuple[Part, DateOrder | None]:
    """Also gives the order of day and month that its dates prove. Other files with its columns have `proven` one.

    Besides the fields, the result has `foreign` where a row may be in another currency than the one chosen.
    """
    part.staging.report(f"Checking {part.name}")
    conversion = _Conversion(part, choices, remembered, proven)
    return conversion.typed(), min(conversion.proofs) if len(conversion.proofs) == 1 else None


class _Conversion:
    def __init__(self, part: Part, choices: Choices, remembered: Choices, proven: DateOrder | None) -> None:
        self.choices, self.remembered, self.proven = choices, remembered, proven
        self.staging, self.layout, self.header = part.staging, part.layout, part.layout.table.header
        self.blanks = (*numbers.NO_VALUE, *(self.layout.platform.blanks if self.layout.platform else ()))
        # Of a field's several columns, the first that is filled counts. Stock in several places adds up instead.
        self.fields = {
            field: at if field == "committed" or (field == "stock" and self._stock_columns) else at[:1]
            for field, at in self.layout.columns.items()
        }
        merged = {at[0]: at for field, at in self.layout.columns.items() if at != self.fields[field]}
        self.part = part.amended(**{f"c{i}": f"coalesce({', '.join(f'c{n}' for n in at)})" for i, at in merged.items()})
        self.numbers: dict[int, NumberColumn] = {}
        self.dates: dict[int, DateColumn] = {}
        self.joins: list[str] = []
        self.foreign: list[str] = []
        self.units: dict[int, str] = {}

    @property
    def rows(self) -> str:
        return self.part.relation

    @property
    def proofs(self) -> set[DateOrder]:
        return {order for column in self.dates.values() for order in column.proofs}

    @property
    def _stock_columns(self) -> str | None:
        return self.layout.platform.stock_columns if self.layout.platform else None

    def typed(self) -> Part:
        self._survey_fields()
        if len(self.part.loaded.tables) > 1 and surveys.disagree(self.numbers.values(), self.dates.values()):
            raise MixedSpellings
        kept = self._kept_columns()
        if self.layout.kind in ("orders", "customers"):
            self._survey_extras(kept)
        values = {field: [self._value(field, index) for index in at] for field, at in self.fields.items()}
        columns = {field: f"list_sum([{', '.join(each)}])" if each[1:] else each[0] for field, each in values.items()}
        if self._stock_columns and self.layout.platform and self.layout.platform.has_locations and "stock" in values:
            places = [literal(re.sub(self._stock_columns, r"\1", self.header[at])) for at in self.fields["stock"]]
            columns["stock_by_location"] = f"map([{', '.join(places)}], [{', '.join(values['stock'])}])"
        if tills := extras.till_columns(self.layout):
            columns["till"] = f"nullif(concat_ws(' ', {', '.join(map(self._text, tills))}), '')"
        columns |= {f"{field}_unit": self.units.get(at[0], "''") for field, at in self._of_type("rate").items()}
        columns |= {mark: mark for mark in rules.MARKS if mark in self.part.has}
        columns |= {EXTRA + name: self._extra(index) for index, name in kept.items()}
        if (sign := currencies.in_title(self.layout.table.title)) and not self.layout.has("currency"):
            self._saw_currency(sign, self.part.name, "true")
        if self.foreign:
            columns["foreign"] = " OR ".join(self.foreign)
        sql = f"SELECT {', '.join(['position', *selected(columns)])} FROM {self.rows} {' '.join(self.joins)}"
        return self.part.as_table(sql) if self.joins else self.part.as_view(sql)

    def _of_type(self, *types: str) -> dict[str, tuple[int, ...]]:
        return {field: indexes for field, indexes in self.fields.items() if FIELDS[field].type in types}

    def _survey_fields(self) -> None:
        for field, indexes in self._of_type(*numbers.PARSERS).items():
            kind = FIELDS[field].type
            for index in indexes:
                self.numbers[index] = surveys.survey_numbers(
                    self.staging, self.rows, f"c{index}", numbers.PARSERS[kind]
                )
        for index, *_ in self._of_type("date").values():
            is_month = bool(re.search(f"{MONTH.replace(', ', '|')}|period", self.layout.words(index)))
            self.dates[index] = surveys.survey_dates(self.staging, self.rows, f"c{index}", is_month)

    def _kept_columns(self) -> dict[int, str]:
        noise = self.layout.platform.noise if self.layout.platform else None
        wanted = [
            index
            for index, name in enumerate(self.header)
            if (field := self.layout.field_of(index)) == KEEP or (field in FIELDS and FIELDS[field].also_kept)
            or (field in ("variant", "category_id") and self.layout.kind == "orders")
            if not (noise and re.search(noise, names.key(name)))
        ]  # fmt: skip
        counts = (
            self.staging.row(f"SELECT {', '.join(f'count(c{i})' for i in wanted)} FROM {self.rows}") if wanted else ()
        )
        kept: dict[int, str] = {}
        for index, filled in zip(wanted, counts, strict=True):
            if filled:
                kept[index] = extras.column_name(
                    self.header[index], kept.values(), of_orders=self.layout.kind == "orders"
                )
        return kept

    def _survey_extras(self, kept: Mapping[int, str]) -> None:
        """A few values can show that a column is text. Only all of them can show that it is not."""
        for index, name in kept.items():
            if index in self.numbers or extras.is_code(name):
                continue
            cell = f"c{index}"
            first = self.staging.values(
                f"SELECT {surveys.without_time(cell)} FROM (FROM {self.rows} WHERE {cell} IS NOT NULL LIMIT 20)"
            )
            if all(numbers.parse(text) for text in first):
                column = surveys.survey_numbers(self.staging, self.rows, cell, numbers.parse)
                padded = self.part.exist(rf"regexp_matches({cell}, '^[0+]\d')")
                if not padded and all(column.parsed.values()):
                    self.numbers[index] = column
            elif all(dates.parse(text) for text in first):
                self.dates[index] = surveys.survey_dates(self.staging, self.rows, cell)

    def _value(self, field: str, index: int) -> str:
        kind = FIELDS[field].type
        if kind in numbers.PARSERS:
            return self._number(index, kind) + self._from_cents(index)
        if kind == "id":
            return self._id(index, field)
        read = {
            "date": self._date,
            "status": self._status,
            "flag": self._flag,
            "currency": self._currency,
            "credit": self._credit,
        }
        return read.get(kind, self._without_emails if field in _SEEN_BY_AGENTS else self._text)(index)

    def _text(self, index: int) -> str:
        return f"ltrim(c{index}, '{STORED_NUMBER}')" if self.layout.table.stores_numbers else f"c{index}"

    def _without_emails(self, index: int) -> str:
        has_email = f"contains(c{index}, '@') AND regexp_matches(c{index}, '{EMAIL}')"
        if not self.part.exist(has_email):
            return self._text(index)
        self._note(index, "agents see this column, so cells with an email are left empty.")
        return f"CASE WHEN NOT ({has_email}) THEN {self._text(index)} END"

    def _id(self, index: int, field: str) -> str:
        cell = self._text(index)
        damaged = f"contains({cell}, '.') OR starts_with({cell}, '''') OR starts_with({cell}, '=')"
        if not self.part.exist(damaged):
            return cell
        fault = "is an id whose digits a spreadsheet has rounded away. Import the export as it came from the shop"
        self._reject(index, rf"regexp_full_match({cell}, '\d[.,]\d+E\+\d\d')", fault)
        # Spreadsheets keep digits as text with '0123 or ="0123". Data tools write the number 17850 as 17850.0.
        cell = f"""nullif(regexp_replace({cell}, '^(?:''(.*)|="(.*)")$', '\\1\\2'), '')"""
        floats = self.staging.values(
            rf"SELECT {FILE} FROM {self.rows} GROUP BY ALL HAVING bool_and(regexp_full_match({cell}, '\d+\.0'))"
        )
        return f"if(list_contains({floats}, {FILE}), {cell}[:-3], {cell})" if floats and field != "sku" else cell

    def _number(self, index: int, kind: str) -> str:
        column = self.numbers[index]
        mark = self._mark(index)
        if mark is None:
            raise surveys.ask_decimal_mark(self._place(index), column)
        if kind == "money" and (sign := currencies.in_header(self.header[index])):
            self._saw_currency(sign, self._place(index), "true")
        if column.plain and mark == "point":
            return f"TRY_CAST({self._text(index)} AS DOUBLE)"
        if column.plain:
            column = surveys.survey_numbers(self.staging, self.rows, f"c{index}", numbers.PARSERS[kind], each=True)
        fitting = {text: number for text, number in column.parsed.items() if number and _fits(number, mark, kind)}
        lookup = self._lookup(f"c{index}", {text: n.read(mark) for text, n in fitting.items()}, pa.float64(),
                              unit=[number.unit for number in fitting.values()])  # fmt: skip
        self.units[index] = f"{lookup}.unit"
        for sign in sorted({number.unit for number in fitting.values()} - {"", "%"}):
            self._saw_currency(sign, self._place(index), f"{lookup}.unit = {literal(sign)}")
        if any(text not in fitting and text.lower() not in self.blanks for text in column.parsed):
            blank = f"lower(c{index}) IN ({', '.join(map(literal, self.blanks))})"
            unread = f"c{index} IS NOT NULL AND NOT {blank} AND c{index} NOT IN (SELECT text FROM {lookup})"
            self._reject(index, unread, lambda text: _why_no_number(column.parsed[text], mark))
        return f"{lookup}.value"

    def _from_cents(self, index: int) -> str:
        in_cents = re.search(currencies.CENTS, self.header[index], re.IGNORECASE) and "per" not in self.header[index]
        return " / 100" if in_cents else ""

    def _mark(self, index: int) -> DecimalMark | None:
        fields = [column for at, column in self.numbers.items() if self.layout.field_of(at) != KEEP]
        others = [fields, list(self.numbers.values())]
        return surveys.decimal_mark(self.numbers[index], self.choices.decimal, others) or self.remembered.decimal

    def _date(self, index: int) -> str:
        if not self.dates[index].parsed:
            return f"TRY_CAST(left(c{index}, 10) AS DATE)"
        days, key = self._days(index), surveys.without_time(f"c{index}")
        lookup = self._lookup(key, days, pa.date32())
        if self.dates[index].holds_months:
            self._note(index, "it names months, so each figure counts on the first day of its month.")
        if None in days.values():
            order = f", read {surveys.ORDER_WORDS[self.choices.dates].lower()}" if self.choices.dates else ""
            self._reject(index, f"{key} IN (SELECT text FROM {lookup} WHERE value IS NULL)", f"is not a date{order}")
        return f"{lookup}.value"

    def _days(self, index: int) -> dict[str, date | None]:
        of_platform = self.layout.platform.dates if self.layout.platform else None
        by_months = calendars.orders_by_months(self.part, index, self.dates[index])
        hints = [by_months, self.proofs, calendars.orders_by_time_zone(self.part)]
        hints += [{order} for order in (of_platform, self.remembered.dates) if order]
        read = partial(surveys.days, self._place(index), self.dates[index], self.choices.dates)
        try:
            return read(hints)
        except Unsettled as question:
            if not self.proven:
                raise
            others = [answer for answer in question.answers if answer.changes["dates"] != self.proven]
        days = read([*hints, {self.proven}])
        order = surveys.ORDER_WORDS[self.proven].lower()
        self._note(index, f"read {order}, like another file with these columns.", *others)
        return days

    def _status(self, index: int) -> str:
        told = {names.key(word): status for word, status in (self.remembered.statuses | self.choices.statuses).items()}
        meanings = {word: told.get(names.key(word)) or statuses.meaning(word) for word in self._distinct(index)}
        if unknown := [word for word, status in meanings.items() if status is None]:
            raise self._ask_status(index, unknown, is_none_known=len(unknown) == len(meanings))
        cases = [f"WHEN {literal(word)} THEN '{status}'" for word, status in meanings.items()]
        return f"CASE c{index} {' '.join(cases)} END" if cases else "NULL::VARCHAR"

    def _ask_status(self, index: int, unknown: list[str], is_none_known: bool) -> Unsettled:
        words = [word.lstrip(STORED_NUMBER) for word in unknown[:_STATUSES_NAMED]]
        answers = [Answer(f"{shown(words[0])} is {each}", {"statuses": {words[0]: each}}) for each in get_args(Status)]
        if 1 < len(unknown) <= _STATUSES_NAMED:
            answers.append(Answer("All these are completed", {"statuses": dict.fromkeys(words, "completed")}))
        if is_none_known or len(unknown) > _STATUSES_NAMED:
            answers.append(self.layout.answer("The column is no status", KEEP, index))
        return Unsettled(f"{self._place(index)}: what does {' or '.join(map(shown, words))} mean for a sale?", *answers)

    def _flag(self, index: int) -> str:
        return f"lower(c{index}) NOT IN ({', '.join(map(literal, (*statuses.NO, *numbers.NO_VALUE)))})"

    def _credit(self, index: int) -> str:
        return f"regexp_full_match(strip_accents(c{index}), '{statuses.CREDIT}', 'i')"

    def _currency(self, index: int) -> str:
        signs = {text: currencies.sign(text) for text in self._distinct(index)}
        for text, sign in signs.items():
            if sign:
                self._saw_currency(sign, self._place(index), f"c{index} = {literal(text)}")
        if unknown := [literal(text) for text, sign in signs.items() if not sign]:
            self._reject(index, f"c{index} IN ({', '.join(unknown)})", "is not a currency's code, such as USD")
        return f"c{index}"

    def _extra(self, index: int) -> str:
        """Typed only if every value agrees. An extra column never stops an import."""
        if column := self.numbers.get(index):
            mark, found = self._mark(index), [number for number in column.parsed.values() if number]
            if column.plain and mark == "point":
                whole = not any("." in text for text in column.parsed)
                return f"{self._text(index)}::{'BIGINT' if whole else 'DOUBLE'}"
            if mark and not column.plain and all(number.read(mark) is not None for number in found):
                values = {t: (n.read(mark) or 0) / (100 if n.unit == "%" else 1) for t, n in column.parsed.items() if n}
                return self._lookup(f"c{index}", values, pa.float64()) + ".value"
        return self._extra_date(index) if index in self.dates else self._text(index)

    def _extra_date(self, index: int) -> str:
        cell = f"c{index}"
        timed = rf"regexp_matches({cell}, '\d:\d\d') AND NOT regexp_matches({cell}, '[ T]0?0:00(:00(\.0+)?)?$')"
        if self.part.exist(timed):
            return self._text(index)
        if not self.dates[index].parsed:
            return f"left({cell}, 10)::DATE"
        try:
            days = self._days(index)
        except Unsettled:
            return self._text(index)
        if None in days.values():
            return self._text(index)
        return self._lookup(surveys.without_time(cell), days, pa.date32()) + ".value"

    def _lookup(self, key: str, values: Mapping[str, object], kind: pa.DataType, **more: list[str]) -> str:
        columns = {"text": pa.array(list(values), pa.string()), "value": pa.array(list(values.values()), kind)}
        lookup = self.staging.table_of(pa.table(columns | {name: pa.array(v, pa.string()) for name, v in more.items()}))
        self.joins.append(f"LEFT JOIN {lookup} ON {lookup}.text = {key}")
        return lookup

    def _saw_currency(self, sign: str, place: str, condition: str) -> None:
        self.part = self.part.logging(Log(currencies=((sign, place),)))
        if self.choices.currency and self.choices.currency not in currencies.meanings(sign):
            self.foreign.append(condition)

    def _reject(self, index: int, condition: str, fault: Callable[[str], str] | str) -> None:
        self.part = self.part.rejecting(condition, self.header[index], f"c{index}", fault)

    def _note(self, index: int, text: str, *remedies: Answer) -> None:
        self.part = self.part.logging(note(f"{self._place(index)}: {text}", *remedies))

    def _distinct(self, index: int) -> list[str]:
        return self.staging.values(f"SELECT DISTINCT c{index} FROM {self.rows} WHERE c{index} IS NOT NULL ORDER BY 1")

    def _place(self, index: int) -> str:
        return f"{self.part.name}, column {shown(self.header[index])}"


def _fits(number: Number, mark: DecimalMark, kind: str) -> bool:
    allowed = kind == "rate" or number.unit == "" or (kind == "money" and number.unit != "%")
    return allowed and number.read(mark) is not None


def _why_no_number(number: Number | None, mark: DecimalMark) -> str:
    if number is None:
        return "is not a number, or is too large for one"
    if number.read(mark) is None:
        return f"does not have the decimal {mark} that this column is read with"
    return f"is in {number.unit}, which this column cannot be"
