"""Turns a board's period, such as "last week", into the days that it means for the shop's present orders."""

from dataclasses import dataclass, replace

from enclave.periods import Period, like_for_like, rolling, trading_span
from enclave.privacy.sql import tree
from enclave.store import Reader

ALL_TIME = "All time"
# A query that names this column gets the lines of all time. It says whether a line is in the 'current' period or the
# 'previous' one, or is 'earlier' or 'later'.
COLUMN = "_period"


@dataclass(frozen=True)
class Timeframe:
    # From the shop's first order to its last.
    span: Period
    days: Period
    # The period that `days` is compared with. It is None unless the shop has orders for all of it.
    previous: Period | None = None

    @property
    def words(self) -> str:
        return f"{self.days.dates}, against {self.previous.dates}" if self.previous else self.days.dates

    @property
    def condition(self) -> str:
        return "true" if self.days == self.span else self.days.sql

    @property
    def column(self) -> str:
        return f"""CASE WHEN {self.days.sql} THEN 'current'
                        WHEN {self.previous.sql if self.previous else "false"} THEN 'previous'
                        WHEN order_date < DATE '{self.days.first}' THEN 'earlier' ELSE 'later' END"""

    def step_back(self) -> "Timeframe | None":
        return replace(self, days=self.previous, previous=None) if self.previous else None


def of(db: Reader, period: str) -> Timeframe | None:
    """An empty `period` is all time. None for a shop without orders."""
    if not (span := trading_span(db)):
        return None
    if not period:
        return Timeframe(span, span)
    days, previous = like_for_like(rolling.resolve(period, span.last), span)
    return Timeframe(span, days, previous if previous.days_within(span) == previous.days else None)


def title(period: str) -> str:
    return rolling.title(period) if period else ALL_TIME


def choices(frame: Timeframe | None, chosen: str) -> list[tuple[str, str]]:
    """The name and title of each period to offer. `chosen` is always among them, even if a shared board brought it."""
    offered = [choice.name for choice in rolling.choices(frame.span)] if frame else []
    return [(name, title(name)) for name in dict.fromkeys(["", *offered, chosen])]


def is_named_in(sql: str) -> bool:
    columns = (node["column_names"][-1] for node in tree.walk(tree.parse(sql)) if "column_names" in node)
    return COLUMN in tree.fold(sql) and COLUMN in map(tree.fold, columns)
