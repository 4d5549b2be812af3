"""Periods such as "last month". They count from the newest order, since a shop's data seldom reach today."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from typing import get_args

from enclave.periods import MONTHS_IN, Grain, Period

FORMS = "last-week, last-month, last-quarter, this-month, last-30-days"
# As a baseline, it means the same period a year earlier.
LAST_YEAR = "last-year"

_GRAINS: dict[str, Grain] = {grain: grain for grain in get_args(Grain)}
_ALIASES = {"today": "this-day", "yesterday": "last-day"}
_WRITTEN = re.compile(rf"(this|last)-(?:([1-9]\d{{0,3}})-)?({'|'.join(_GRAINS)})s?")
_OFFERED = (
    "this-week last-week this-month last-month last-4-weeks last-30-days last-90-days this-quarter last-quarter "
    "last-12-months"
).split()


@dataclass(frozen=True)
class PeriodChoice:
    """An entry of a period picker. `resolve` reads its name."""

    name: str
    title: str


def choices(span: Period) -> list[PeriodChoice]:
    """The rolling periods that overlap the shop's orders, and then the shop's years, the newest first."""
    rolling = [PeriodChoice(name, title(name)) for name in _OFFERED if resolve(name, span.last).days_within(span)]
    return rolling + [PeriodChoice(str(year), str(year)) for year in range(span.last.year, span.first.year - 1, -1)]


def title(name: str) -> str:
    return name.replace("-", " ").capitalize()


def resolve(written: str, newest: date) -> Period:
    """Parses a rolling or a fixed period. "this-month" contains the day `newest`, and "last-30-days" ends with it."""
    name = "-".join(written.lower().replace("_", " ").split())
    match = _WRITTEN.fullmatch(_ALIASES.get(name, name))
    if not match or (match[1] == "this" and match[2]):
        return Period.parse(written)
    grain = _GRAINS[match[3]]
    if match[2]:
        return Period.parse(f"{_earlier(newest, int(match[2]), grain) + timedelta(1)}..{newest}")
    current = Period.around(newest, grain)
    return current if match[1] == "this" else current.previous()


def resolve_baseline(written: str | None, period: Period, newest: date) -> Period:
    if not written:
        return period.previous()
    is_last_year = re.sub(r"[\s_]+", "-", written.strip().lower()) == LAST_YEAR
    return year_before(period) if is_last_year else resolve(written, newest)


def year_before(period: Period) -> Period:
    """Days and weeks go back 52 weeks, so that a Saturday is compared with a Saturday."""
    if period.grain in ("month", "quarter", "year"):
        return Period.around(_earlier(period.first, 1, "year"), period.grain)
    if period.grain or (period.days < 364 and (period.days < 7 or period.days % 7 == 0)):
        return Period(period.first - timedelta(weeks=52), period.last - timedelta(weeks=52), period.grain)
    return Period(_earlier(period.first, 1, "year"), _earlier(period.last, 1, "year"))


def _earlier(day: date, count: int, grain: Grain) -> date:
    """The day `count` periods earlier. The last day of a month maps to the last day of the earlier month."""
    if grain in ("day", "week"):
        return day - timedelta(count * Period.around(day, grain).days)
    year, month = divmod(day.year * 12 + day.month - 1 - count * MONTHS_IN[grain], 12)
    last = Period.around(date(max(year, 1), month + 1, 1), "month").last
    return last if day == Period.around(day, "month").last else last.replace(day=min(day.day, last.day))
