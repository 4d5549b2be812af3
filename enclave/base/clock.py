"""The current time. Timestamps are stored in UTC without a zone, so every DuckDB client reads them alike."""

from datetime import UTC, date, datetime


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def local(moment: datetime) -> datetime:
    """Converts a stored UTC timestamp to the computer's local time."""
    return moment.replace(tzinfo=UTC).astimezone().replace(tzinfo=None)


def today() -> date:
    """The operator's calendar day. Sales rates use the newest order's day instead."""
    return local(now()).date()
