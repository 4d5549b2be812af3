"""Recognises days, weeks, months, quarters and years on an axis. No time zone is involved, so no day can shift."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from enclave.base.errors import EnclaveError
from enclave.periods import MONTHS_IN, Grain, Period

MOST_PERIODS = 5000

# Up to this many days may be starts of years, quarters or weeks by chance.
_BY_CHANCE = 3
_MIDNIGHT = re.compile(r"(?<=-\d\d-\d\d)[T ]00:00(:00)?$")


def first_day(value: object) -> date | None:
    """The day on which a value starts: a date, midnight, or text such as 2025-03-01, 2025-03, 2025-Q1 or 2025-W10."""
    if isinstance(value, datetime):
        return value.date() if value.time() == time.min else None
    if isinstance(value, date):
        return value
    return period.first if (period := _written(value)) else None


def grain_of(days: Collection[date], hint: Grain | None = None) -> Grain:
    """The hint if it fits, or else the longest period that all the days are starts of."""
    fitting: list[Grain] = [
        grain
        for grain, months in reversed(MONTHS_IN.items())
        if all(day.day == 1 and (day.month - 1) % months == 0 for day in days)
    ]
    fitting += ["week", "day"] if len({day.weekday() for day in days}) == 1 else ["day"]
    if hint in fitting:
        return hint
    # Two Januaries need not mean years, nor two Mondays weeks.
    return next(grain for grain in fitting if grain in ("month", "day") or len(days) > _BY_CHANCE)


def written_grain(value: object) -> Grain | None:
    """The grain that a text spells out, such as "quarter" for 2025-Q1. None for a day or any other value."""
    period = _written(value)
    return period.grain if period and period.grain != "day" else None


def without_gaps(days: Collection[date], grain: Grain) -> list[date]:
    """Every period from the first to the last, or only the given ones where that would be too many to draw."""
    first, last = min(days), max(days)
    if grain in MONTHS_IN:
        steps = range(first.year * 12 + first.month - 1, last.year * 12 + last.month, MONTHS_IN[grain])
        filled = (date(step // 12, step % 12 + 1, 1) for step in steps)
    else:
        steps = range(0, (last - first).days + 1, 7 if grain == "week" else 1)
        filled = (first + timedelta(step) for step in steps)
    return list(filled) if len(steps) <= MOST_PERIODS else sorted(days)


def holds(start: date, grain: Grain, day: date) -> bool:
    """Whether `day` is in the period that begins at `start`."""
    if grain in MONTHS_IN:
        return 0 <= (day.year - start.year) * 12 + day.month - start.month < MONTHS_IN[grain]
    return 0 <= (day - start).days < (7 if grain == "week" else 1)


def _written(value: object) -> Period | None:
    """Only text that is spelt exactly as a period's name counts. Four digits alone may be any number."""
    if isinstance(value, str):
        with suppress(EnclaveError):
            period = Period.parse(text := _MIDNIGHT.sub("", value))
            if period.grain not in (None, "year") and period.name == text:
                return period
    return None
