"""The store keeps moments in UTC without a zone, so that every DuckDB client reads them alike."""

from datetime import UTC, date, datetime


def now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


def local(moment: datetime) -> datetime:
    """A stored moment as the operator's wall clock showed it."""
    return moment.replace(tzinfo=UTC).astimezone().replace(tzinfo=None)


def today() -> date:
    """The operator's calendar day. Sales rates use the newest order's day instead."""
    return local(now()).date()
