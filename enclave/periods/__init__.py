"""Date ranges and calendar periods: parsing, naming and comparing them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, Self, get_args

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.store import Reader

Grain = Literal["day", "week", "month", "quarter", "year"]

FORMS = "2025-03, 2025-Q1, 2025-W10, 2025 or 2025-03-01..2025-03-15"
MONTHS_IN: dict[Grain, int] = {"month": 1, "quarter": 3, "year": 12}
_DAY = timedelta(1)


@dataclass(frozen=True)
class Period:
    """A range of days that includes both ends. `grain` is set for a calendar period, and None for any other range."""

    first: date
    last: date
    grain: Grain | None = None

    @classmethod
    def around(cls, day: date, grain: Grain) -> Self:
        """The calendar period of this grain that contains the day."""
        if grain == "day":
            return cls(day, day, grain)
        if grain == "week":
            monday = day - timedelta(day.weekday())
            return cls(monday, monday + timedelta(6), grain)
        months = MONTHS_IN[grain]
        start = (day.month - 1) // months * months
        years_on, next_start = divmod(start + months, 12)
        return cls(date(day.year, start + 1, 1), date(day.year + years_on, next_start + 1, 1) - _DAY, grain)

    @classmethod
    def spanning(cls, periods: Sequence["Period"]) -> Self:
        return cls(min(period.first for period in periods), max(period.last for period in periods))

    @classmethod
    def parse(cls, text: str) -> Self:
        try:
            period = cls._read(text.strip().upper())
        except (ValueError, OverflowError):
            raise EnclaveError(f"{text[:40]!r} is not a period. Write one like {FORMS}.") from None
        if period.last < period.first:
            raise EnclaveError(f"{period.name} ends before it starts.")
        if period.first.year < 1900 or period.last.year > 2200:
            raise EnclaveError(f"{period.name} is not within the years 1900 to 2200.")
        return period

    @classmethod
    def _read(cls, text: str) -> Self:
        match = re.fullmatch(r"(\d{4})(?:-([QW]?)(\d\d?))?", text)
        if not match:
            first, dots, last = text.partition("..")
            day = date.fromisoformat(first.strip())
            return cls(day, date.fromisoformat(last.strip())) if dots else cls.around(day, "day")
        year, kind, number = int(match[1]), match[2], int(match[3] or 1)
        if kind == "W":
            return cls.around(date.fromisocalendar(year, number, 1), "week")
        if kind == "Q":
            return cls.around(date(year, 3 * number, 1), "quarter")
        return cls.around(date(year, number, 1), "month" if match[3] else "year")

    @property
    def name(self) -> str:
        """The period's code, such as "2025-Q1", which `parse` accepts."""
        return {
            "day": f"{self.first}",
            "week": f"{self.first:%G-W%V}",
            "month": f"{self.first:%Y-%m}",
            "quarter": f"{self.first.year}-Q{self.last.month // 3}",
            "year": f"{self.first.year}",
            None: f"{self.first}..{self.last}",
        }[self.grain]

    @property
    def title(self) -> str:
        """The period's name for display, such as "March 2025"."""
        return {
            "day": formats.day(self.first),
            "week": f"the week of {formats.day(self.first)}",
            "month": f"{self.first:%B %Y}",
            "quarter": f"Q{self.last.month // 3} {self.first.year}",
            "year": f"{self.first.year}",
            None: self.dates,
        }[self.grain]

    @property
    def dates(self) -> str:
        """Its first and last day, without repeating a month or a year."""
        first, last = self.first, self.last
        if first == last:
            return formats.day(last)
        if first.year != last.year:
            return f"{formats.day(first)} to {formats.day(last)}"
        return f"{first.day}{f' {first:%b}' * (first.month != last.month)} to {formats.day(last)}"

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def sql(self) -> str:
        return f"orders.order_date BETWEEN DATE '{self.first}' AND DATE '{self.last}'"

    def previous(self) -> "Period":
        if self.grain:
            return Period.around(self.first - _DAY, self.grain)
        return self.lead_up(self.days)

    def lead_up(self, days: int) -> "Period":
        """The range of `days` days that ends the day before this period starts."""
        return Period(self.first - timedelta(days), self.first - _DAY)

    def days_within(self, other: "Period") -> int:
        return max(0, Period(max(self.first, other.first), min(self.last, other.last)).days)


def whole_period(days: Period, span: Period) -> Period | None:
    """A calendar period, or else the shop's whole `span`, that covers exactly the same orders as `days`.

    None if there is no such period.
    """
    traded = Period(max(days.first, span.first), min(days.last, span.last))
    around = (Period.around(traded.first, grain) for grain in get_args(Grain))
    whole = (each for each in (*around, span) if each.days_within(span) == each.days_within(traded) == traded.days)
    return days if days.grain else next(whole, None)


def trading_span(db: Reader) -> Period | None:
    """From the oldest order to the newest, or None for a shop without orders."""
    first, last = db.row("SELECT min(order_date), max(order_date) FROM orders")
    return None if first is None else Period(first, last)


def require_trading_span(db: Reader) -> Period:
    if span := trading_span(db):
        return span
    raise EnclaveError("This shop has no orders yet. Import some first.", "not_found")


def natural_grain(span: Period) -> Literal["day", "week", "month"]:
    """Months, unless the shop is too young to have enough of them."""
    return "month" if span.days > 120 else "week" if span.days > 28 else "day"


def like_for_like(period: Period, span: Period, baseline: Period | None = None) -> tuple[Period, Period]:
    """The period and its baseline, which by default is the previous period.

    If the orders end inside the period, both are cut to that many days, so that the comparison is fair.
    """
    previous = baseline or period.previous()
    if not period.first <= span.last < period.last:
        return period, previous
    same_day = previous.first + (span.last - period.first)
    return Period(period.first, span.last), Period(previous.first, min(same_day, previous.last))


def latest(span: Period, grain: Grain, count: int) -> list[Period]:
    """The last `count` calendar periods of the span, or all if it has fewer, the oldest first."""
    periods = [Period.around(span.last, grain)]
    while len(periods) < count and periods[-1].first > span.first:
        periods.append(periods[-1].previous())
    return periods[::-1]
