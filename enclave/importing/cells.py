"""Turns a table's text into typed fields, and finds the cells that do not fit."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from functools import partial

import pyarrow as pa

from enclave.base.formats import shown
from enclave.importing import (
    calendars,
    currencies,
    dates,
    doubts,
    extras,
    names,
    numbering,
    numbers,
    rows,
    spellings,
    statuses,
)
from enclave.importing.choices import Choices, DateOrder, DecimalMark
from enclave.importing.fields import FIELDS, KEEP
from enclave.importing.findings import Findings, Part
from enclave.importing.layouts import Layout
from enclave.importing.loading import FILE, Loaded
from enclave.importing.numbers import Number
from enclave.importing.spellings import DateColumn, NumberColumn
from enclave.importing.tables import STORED_NUMBER
from enclave.ingest.batch import EMAIL, EXTRA
from enclave.ingest.decisions import Unsettled
from enclave.ingest.staging import selected
from enclave.store import literal

_SEEN_BY_AGENTS = ("channel", "region", "country", "segment", "category", "supplier", "brand")


class MixedSpellings(Exception):
    """Tables that were loaded together write days or numbers in different ways."""


def convert(findings: Findings, layout: Layout, loaded: Loaded, remembered: Choices) -> Part:
    """Besides the fields, the result has `foreign` where a row may be in another currency than the one chosen."""
    findings.staging.report(f"Checking {layout.table.name}")
    return _Conversion(findings, layout, loaded, remembered).part()


class _Conversion:
    def __init__(self, findings: Findings, layout: Layout, loaded: Loaded, remembered: Choices) -> None:
        self.findings, self.staging, self.choices = findings, findings.staging, findings.choices
        self.layout, self.loaded, self.remembered = layout, loaded, remembered
        self.header = layout.table.header
        self.blanks = (*numbers.NO_VALUE, *(layout.platform.blanks if layout.platform else ()))
        self.rows = calendars.with_whole_dates(findings, layout, rows.of_data(findings, layout, loaded))
        self.layout = doubts.confirmed(findings, layout, self.rows, frozenset(map(names.key, remembered.statuses)))
        self.numbers: dict[int, NumberColumn] = {}
        self.dates: dict[int, DateColumn] = {}
        self.joins: list[str] = []
        self.foreign: list[str] = []
        self.units: dict[int, str] = {}

    def part(self) -> Part:
        self._survey_fields()
        if len(self.loaded.tables) > 1 and spellings.disagree(self.numbers.values(), self.dates.values()):
            raise MixedSpellings
        kept = self._kept_columns()
        if self.layout.kind in ("orders", "customers"):
            self._survey_extras(kept)
        values = {field: self._values(field, indexes) for field, indexes in self.layout.columns.items()}
        columns = {
            field: f"coalesce({', '.join(each)})" if len(each) > 1 else each[0] for field, each in values.items()
        }
        columns |= self._stock_columns(values.get("stock", []))
        if tills := numbering.till_columns(self.layout):
            columns["till"] = f"nullif(concat_ws(' ', {', '.join(map(self._text, tills))}), '')"
        columns |= {f"{field}_unit": self.units.get(at[0], "''") for field, at in self._of_type("rate").items()}
        columns |= {EXTRA + name: self._extra(index) for index, name in kept.items()}
        if self.foreign:
            columns["foreign"] = " OR ".join(self.foreign)
        sql = f"SELECT {', '.join(['position', *selected(columns)])} FROM {self.rows} {' '.join(self.joins)}"
        return Part(self.layout, self.loaded, self.staging.table(sql) if self.joins else self.staging.view(sql))

    def _of_type(self, *types: str) -> dict[str, tuple[int, ...]]:
        return {field: indexes for field, indexes in self.layout.columns.items() if FIELDS[field].type in types}

    def _survey_fields(self) -> None:
        for field, indexes in self._of_type(*numbers.PARSERS).items():
            kind = FIELDS[field].type
            for index in indexes:
                self.numbers[index] = spellings.survey_numbers(
                    self.staging, self.rows, f"c{index}", numbers.PARSERS[kind]
                )
        for indexes in self._of_type("date").values():
            self.dates |= {index: spellings.survey_dates(self.staging, self.rows, f"c{index}") for index in indexes}

    def _kept_columns(self) -> dict[int, str]:
        noise = self.layout.platform.noise if self.layout.platform else None
        wanted = [
            index
            for index, name in enumerate(self.header)
            if (field := self.layout.field_of(index)) == KEEP or (field in FIELDS and FIELDS[field].also_kept)
            or (field == "variant" and self.layout.kind == "orders")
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
                f"SELECT {spellings.without_time(cell)} FROM (FROM {self.rows} WHERE {cell} IS NOT NULL LIMIT 20)"
            )
            if all(numbers.parse(text) for text in first):
                column = spellings.survey_numbers(self.staging, self.rows, cell, numbers.parse)
                padded = self.staging.value(
                    rf"SELECT 1 FROM {self.rows} WHERE regexp_matches({cell}, '^[0+]\d') LIMIT 1"
                )
                if not padded and all(column.parsed.values()):
                    self.numbers[index] = column
            elif all(dates.parse(text) for text in first):
                self.dates[index] = spellings.survey_dates(self.staging, self.rows, cell)

    def _values(self, field: str, indexes: tuple[int, ...]) -> list[str]:
        kind = FIELDS[field].type
        if kind in numbers.PARSERS:
            values = [self._number(index, kind) + self._from_cents(index) for index in indexes]
        elif field in _SEEN_BY_AGENTS:
            values = [self._without_emails(index) for index in indexes]
        elif kind == "id":
            values = [self._id(index, field) for index in indexes]
        else:
            read = {
                "date": self._date,
                "status": self._status,
                "flag": self._flag,
                "currency": self._currency,
                "credit": self._credit,
            }
            values = [read.get(kind, self._text)(index) for index in indexes]
        return values

    def _stock_columns(self, values: list[str]) -> dict[str, str]:
        """For a platform that has a column for each place."""
        platform = self.layout.platform
        if not (values and platform and platform.stock_columns):
            return {}
        columns = {"stock": f"list_sum([{', '.join(values)}])"}
        if platform.has_locations:
            places = [literal(self.header[at][len(platform.location_prefix) :]) for at in self.layout.columns["stock"]]
            columns["stock_by_location"] = f"map([{', '.join(places)}], [{', '.join(values)}])"
        return columns

    def _text(self, index: int) -> str:
        return f"ltrim(c{index}, '{STORED_NUMBER}')" if self.layout.table.stores_numbers else f"c{index}"

    def _without_emails(self, index: int) -> str:
        has_email = f"contains(c{index}, '@') AND regexp_matches(c{index}, '{EMAIL}')"
        if not self.staging.value(f"SELECT 1 FROM {self.rows} WHERE {has_email} LIMIT 1"):
            return self._text(index)
        self.findings.notes.append(
            f"{self._place(index)}: agents see this column, so cells with an email are left empty."
        )
        return f"CASE WHEN NOT ({has_email}) THEN {self._text(index)} END"

    def _id(self, index: int, field: str) -> str:
        cell = self._text(index)
        damaged = f"contains({cell}, '.') OR starts_with({cell}, '''') OR starts_with({cell}, '=')"
        if not self.staging.value(f"SELECT 1 FROM {self.rows} WHERE {damaged} LIMIT 1"):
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
            raise spellings.ask_decimal_mark(self._place(index), column)
        if kind == "money" and (sign := currencies.in_header(self.header[index])):
            self._saw_currency(sign, index, "true")
        if column.plain and mark == "point":
            return f"TRY_CAST({self._text(index)} AS DOUBLE)"
        if column.plain:
            column = spellings.survey_numbers(self.staging, self.rows, f"c{index}", numbers.PARSERS[kind], each=True)
        fitting = {text: number for text, number in column.parsed.items() if number and _fits(number, mark, kind)}
        lookup = self._lookup(f"c{index}", {text: n.read(mark) for text, n in fitting.items()}, pa.float64(),
                              unit=[number.unit for number in fitting.values()])  # fmt: skip
        self.units[index] = f"{lookup}.unit"
        for sign in sorted({number.unit for number in fitting.values()} - {"", "%"}):
            self._saw_currency(sign, index, f"{lookup}.unit = {literal(sign)}")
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
        return spellings.decimal_mark(self.numbers[index], self.choices.decimal, others) or self.remembered.decimal

    def _date(self, index: int) -> str:
        if not self.dates[index].parsed:
            return f"TRY_CAST(left(c{index}, 10) AS DATE)"
        days, key = self._days(index), spellings.without_time(f"c{index}")
        lookup = self._lookup(key, days, pa.date32())
        if None in days.values():
            order = f" with --dates {self.choices.dates}" if self.choices.dates else ""
            self._reject(index, f"{key} IN (SELECT text FROM {lookup} WHERE value IS NULL)", f"is not a date{order}")
        return f"{lookup}.value"

    def _days(self, index: int) -> dict[str, date | None]:
        of_platform = self.layout.platform.dates if self.layout.platform else None
        of_others = {order for column in self.dates.values() for order in column.proofs}
        by_months = calendars.orders_by_months(self.findings, self.layout, self.rows, index, self.dates[index])
        hints: list[set[DateOrder]] = [
            by_months,
            of_others,
            calendars.orders_by_time_zone(self.findings, self.layout, self.rows),
        ]
        proven = self.findings.date_orders.get(self.layout.signature)
        hints += [{order} for order in (of_platform, self.remembered.dates) if order]
        read = partial(spellings.days, self._place(index), self.dates[index], self.choices.dates)
        if len(of_others) == 1:
            self.findings.date_orders[self.layout.signature] = min(of_others)
        try:
            return read(hints)
        except Unsettled:
            if not proven:
                raise
        days = read([*hints, {proven}])
        self.findings.notes.append(
            f"{self._place(index)}: read {spellings.ORDER_WORDS[proven].lower()}, like another file with "
            "these columns. If that is wrong, use --dates."
        )
        return days

    def _status(self, index: int) -> str:
        told = {names.key(word): status for word, status in (self.remembered.statuses | self.choices.statuses).items()}
        meanings = {word: told.get(names.key(word)) or statuses.meaning(word) for word in self._distinct(index)}
        if unknown := [word for word, status in meanings.items() if status is None]:
            self.findings.notes.append(
                f"{self._place(index)}: {', '.join(map(shown, unknown[:5]))} counted as completed. "
                "If that is wrong, say so with --status WORD=cancelled."
            )
        cases = [f"WHEN {literal(word)} THEN '{status or 'completed'}'" for word, status in meanings.items()]
        return f"CASE c{index} {' '.join(cases)} END" if cases else "NULL::VARCHAR"

    def _flag(self, index: int) -> str:
        return f"lower(c{index}) NOT IN ({', '.join(map(literal, (*statuses.NO, *numbers.NO_VALUE)))})"

    def _credit(self, index: int) -> str:
        return f"lower(strip_accents(c{index})) IN ({', '.join(map(literal, statuses.CREDITS))})"

    def _currency(self, index: int) -> str:
        for text in self._distinct(index):
            if sign := currencies.sign(text):
                self._saw_currency(sign, index, f"c{index} = {literal(text)}")
            else:
                self._reject(index, f"c{index} = {literal(text)}", "is not a currency's code, such as USD")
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
        if self.staging.value(f"SELECT 1 FROM {self.rows} WHERE {timed} LIMIT 1"):
            return self._text(index)
        if not self.dates[index].parsed:
            return f"left({cell}, 10)::DATE"
        try:
            days = self._days(index)
        except Unsettled:
            return self._text(index)
        if None in days.values():
            return self._text(index)
        return self._lookup(spellings.without_time(cell), days, pa.date32()) + ".value"

    def _lookup(self, key: str, values: Mapping[str, object], kind: pa.DataType, **more: list[str]) -> str:
        columns = {"text": pa.array(list(values), pa.string()), "value": pa.array(list(values.values()), kind)}
        lookup = self.staging.table_of(pa.table(columns | {name: pa.array(v, pa.string()) for name, v in more.items()}))
        self.joins.append(f"LEFT JOIN {lookup} ON {lookup}.text = {key}")
        return lookup

    def _saw_currency(self, sign: str, index: int, condition: str) -> None:
        self.findings.currencies.setdefault(sign, self._place(index))
        if self.choices.currency and self.choices.currency not in currencies.meanings(sign):
            self.foreign.append(condition)

    def _reject(self, index: int, condition: str, fault: Callable[[str], str] | str) -> None:
        self.rows = self.findings.reject(self.loaded, self.rows, condition, self.header[index], f"c{index}", fault)

    def _distinct(self, index: int) -> list[str]:
        sql = (
            f"SELECT DISTINCT c{index} FROM {self.rows} WHERE c{index} IS NOT NULL ORDER BY 1 LIMIT {doubts.MOST_WORDS}"
        )
        return self.staging.values(sql)

    def _place(self, index: int) -> str:
        return f"{self.layout.table.name}, column {shown(self.header[index])}"


def _fits(number: Number, mark: DecimalMark, kind: str) -> bool:
    allowed = kind == "rate" or number.unit == "" or (kind == "money" and number.unit != "%")
    return allowed and number.read(mark) is not None


def _why_no_number(number: Number | None, mark: DecimalMark) -> str:
    if number is None:
        return "is not a number, or is too large for one"
    if number.read(mark) is None:
        return f"does not have the decimal {mark} that this column is read with"
    return f"is in {number.unit}, which this column cannot be"
