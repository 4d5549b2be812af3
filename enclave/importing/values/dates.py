"""Days as people write them. The day is the one written, whatever time or zone follows it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import get_args

from enclave.base import clock
from enclave.importing import names
from enclave.importing.choices import DateOrder
from enclave.importing.read.tables import STORED_NUMBER

TIME_OF_DAY = names.entry("cell.time_of_day")
_YEARS = range(1900, 2101)
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


@dataclass(frozen=True, slots=True)
class Unordered:
    """Three numbers of which the text does not say which is the day, as in 03/04/25."""

    separator: str
    readings: dict[DateOrder, date]

    @property
    def day(self) -> date | None:
        return self.readings.get("dmy") or self.readings.get("mdy")


def parse(text: str) -> date | Unordered | None:
    text = text.removeprefix(STORED_NUMBER).removeprefix("'")
    if found := re.fullmatch(r"(\d{4})(?:[-/. ]|年) ?(\d\d?)(?:[-/. ]|月) ?(\d\d?)[.日Z]?", text):
        return _day(*found.groups())
    if found := re.fullmatch(r"(\d{4})(\d\d)(\d\d)(?:T?\d{6}Z?)?", text):
        return _day(*found.groups())
    if found := re.fullmatch(r"(?:[^\W\d]+\.?,? )?(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d\d|\d{4})", text):
        first, separator, second, last = found.groups()
        days: dict[DateOrder, date | None] = {"dmy": _day(last, second, first), "mdy": _day(last, first, second)}
        if len(first) == len(second) == len(last):
            days["ymd"] = _day(first, second, last)
        readings = {order: day for order, day in days.items() if day}
        return Unordered(separator, readings) if readings else None
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        return _SPREADSHEET_DAY_ZERO + timedelta(int(text[:5]))
    if re.fullmatch(r"1\d{9}(\d{3})?", text):
        return date(1970, 1, 1) + timedelta(seconds=int(text[:10]))
    return _with_month_name(text)


def parse_month(text: str, is_named_month: bool) -> date | None:
    """The first day of "2025-03" or "Mar 2025". Only its header shows that "Mar-25" or "202503" is a month."""
    spaced = re.sub(r"^(\d{4})M?(\d\d)$", r"\1 \2", text) if is_named_month else text
    match re.split(r"(?:[-/.,' ]|\bde\b)+", spaced):
        case [year, name] if re.fullmatch("[0-9]{4}", year):
            return _day(year, month(name) or 0, "1")
        case [name, year] if re.fullmatch("[0-9]{4}" + "|[0-9]{2}" * (is_named_month and name.isalpha()), year):
            return _day(year, month(name) or 0, "1")
    return None


def month(text: str) -> int | None:
    """By its number or its name."""
    return int(text) if re.fullmatch("[0-9]{1,2}", text) else _months().get("".join(names.words(text)))


def possible_orders(values: Collection[Unordered]) -> set[DateOrder]:
    """The orders that the values leave open: those that read the most of them."""
    days = {order: [v.readings[order] for v in values if order in v.readings] for order in get_args(DateOrder)}
    most = max(map(len, days.values()))
    possible = {order for order, read in days.items() if len(read) == most}
    # 16.01.25 could be a day in 2016, but year-first is rare. It stays possible only if it gives a shorter span.
    others = [_span(days[order]) for order in possible - {"ymd"}]
    if "ymd" in possible and others and _span(days["ymd"]) >= min(others):
        possible.remove("ymd")
    return possible


def conflict(values: Collection[Unordered]) -> bool:
    """Whether some values can only be day-first, and others only month-first."""
    possible = possible_orders(values)
    return any(not possible <= value.readings.keys() for value in values)


def _span(days: Collection[date]) -> timedelta:
    return max(days) - min(days)


def _day(year: str, month: str | int, day: str) -> date | None:
    number = int(year)
    if len(year) == 2:
        number += 2000 if 2000 + number <= clock.today().year + 10 else 1900
    try:
        return date(number, int(month), int(day)) if number in _YEARS else None
    except ValueError:
        return None


def _with_month_name(text: str) -> date | None:
    text = re.sub(r"\d\d?:\d\d(:\d\d)?( ?[-+]\d{4})?", " ", text)
    figures = re.findall(r"[0-9]+", text)
    if len(figures) != 2:
        return None
    # The last month name counts, because "mar." is also a French and Spanish Tuesday.
    months = [_months()[word] for word in names.words(re.sub(r"\d", " ", text)) if word in _months()]
    year, day = figures if len(figures[0]) == 4 else figures[::-1]
    return _day(year, months[-1], day) if months and len(year) in (2, 4) and len(day) <= 2 else None


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    months = {"mrz": 3, "maerz": 3, "janner": 1, "fev": 2, "set": 9, "setiembre": 9}
    for language in ("en", "de", "fr", "es", "pt", "it", "nl"):
        for width in ("wide", "abbreviated"):
            for number, name in get_month_names(width, locale=language).items():
                months["".join(names.words(name))] = number
    return months
