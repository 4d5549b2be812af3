"""Revenue over time, for the operator's chart."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from enclave.analysis import rollup
from enclave.periods import Period, latest, natural_grain
from enclave.store import Reader

# A year, and the same month a year ago.
_POINTS = {"month": 13, "week": 18, "day": 28}
_SERIES_BY = ("region", "country", "channel", "category")


@dataclass(frozen=True)
class Trend:
    periods: list[Period]
    # The source, or the first dimension that most lines have, or None.
    by: str | None
    # A period's first day, the dimension's value, and the revenue.
    points: list[tuple[date, str | None, Decimal]]


def two_years(db: Reader, span: Period, year: int) -> dict[Period, Decimal]:
    """The revenue in each month of a year and of the one before it, as far as the orders go."""
    months = [Period.around(date(each, month, 1), "month") for each in (year - 1, year) for month in range(1, 13)]
    revenue = dict(
        db.rows(f"""
        SELECT date_trunc('month', order_date)::DATE, sum(revenue)
        FROM {rollup.days(db)} orders WHERE {Period.spanning(months).sql} GROUP BY 1
    """)
    )
    return {month: revenue.get(month.first, Decimal(0)) for month in months if month.days_within(span)}


def revenue_trend(db: Reader, span: Period) -> Trend:
    grain = natural_grain(span)
    periods = latest(span, grain, _POINTS[grain])
    shown = Period.spanning(periods).sql
    by = _well_recorded(db, shown)
    points = db.rows(f"""
        SELECT date_trunc('{grain}', order_date)::DATE, value, sum(revenue)
        FROM (SELECT order_date, {by or "NULL"} AS value, sum(revenue) AS revenue
              FROM orders WHERE {shown} GROUP BY 1, 2)
        GROUP BY 1, 2 ORDER BY 1, 2
    """)
    revenue = {(day, value): total for day, value, total in points}
    values = dict.fromkeys(value for _, value in revenue)
    # A period without sales is a zero, not a gap.
    filled = [(each.first, value, revenue.get((each.first, value), Decimal(0))) for each in periods for value in values]
    return Trend(periods, by, filled)


def _well_recorded(db: Reader, shown: str) -> str | None:
    """What to split the chart by: the source if there are several, or else the first dimension that most lines have."""
    if db.value("SELECT count(*) > 1 FROM sources"):
        return "source"
    shares = ", ".join(f"count({name}) / count(*)" for name in _SERIES_BY)
    found = db.row(f"SELECT {shares} FROM (SELECT {', '.join(_SERIES_BY)} FROM orders WHERE {shown} LIMIT 5000)")
    return next((name for name, share in zip(_SERIES_BY, found, strict=True) if share > 0.75), None)
