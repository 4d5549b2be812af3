"""Recognises days, weeks, months, quarters and years on an axis. No time zone is involved, so no day can shift."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Literal

Grain = Literal["day", "week", "month", "quarter", "year"]

MOST_PERIODS = 5000

_MONTHS: dict[Grain, int] = {"year": 12, "quarter": 3, "month": 1}
_BY_CHANCE = 3
_GRAIN_OF_LAST_PART: dict[int, Grain] = {2: "month", 4: "quarter", 5: "week"}
_WRITTEN = re.compile(r"(\d{4})-(?:(\d\d)(?:-(\d\d)(?:[T ]00:00(?::00)?)?)?|Q([1-4])|W(\d\d))")


def first_day(value: object) -> date | None:
    """The day on which a value starts: a date, midnight, or text such as 2025-03-01, 2025-03, 2025-Q1 or 2025-W10."""
    if isinstance(value, datetime):
        return value.date() if value.time() == time.min else None
    if isinstance(value, date):
        return value
    if isinstance(value, str) and (written := _WRITTEN.fullmatch(value)):
        year, month, day, quarter, week = (int(part) if part else None for part in written.groups())
        assert year is not None
        with suppress(ValueError):
            if week is not None:
                return date.fromisocalendar(year, week, 1)
            return date(year, quarter * 3 - 2 if quarter else month or 0, 1 if day is None else day)
    return None


def grain_of(days: Collection[date], hint: Grain | None = None) -> Grain:
    """The hint if it fits, or else the longest period that all the days are starts of."""
    fitting: list[Grain] = [
        grain
        for grain, months in _MONTHS.items()
        if all(day.day == 1 and (day.month - 1) % months == 0 for day in days)
    ]
    fitting += ["week", "day"] if len({day.weekday() for day in days}) == 1 else ["day"]
    if hint in fitting:
        return hint
    # A few days line up by chance: two Januaries are not two years, nor two Mondays two weeks.
    return next(grain for grain in fitting if grain in ("month", "day") or len(days) > _BY_CHANCE)


def written_grain(value: object) -> Grain | None:
    """What text such as 2025-Q1 says of its own length."""
    written = _WRITTEN.fullmatch(value) if isinstance(value, str) else None
    return _GRAIN_OF_LAST_PART.get(written.lastindex or 0) if written else None


def without_gaps(days: Collection[date], grain: Grain) -> list[date]:
    """Every period from the first to the last, or only the given ones where that would be too many to draw."""
    first, last = min(days), max(days)
    if grain in _MONTHS:
        steps = range(first.year * 12 + first.month - 1, last.year * 12 + last.month, _MONTHS[grain])
        filled = (date(step // 12, step % 12 + 1, 1) for step in steps)
    else:
        steps = range(0, (last - first).days + 1, 7 if grain == "week" else 1)
        filled = (first + timedelta(step) for step in steps)
    return list(filled) if len(steps) <= MOST_PERIODS else sorted(days)


def holds(start: date, grain: Grain, day: date) -> bool:
    if grain in _MONTHS:
        return 0 <= (day.year - start.year) * 12 + day.month - start.month < _MONTHS[grain]
    return 0 <= (day - start).days < (7 if grain == "week" else 1)
