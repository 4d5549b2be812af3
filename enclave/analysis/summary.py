"""A shop at a glance, for the operator: the newest figures against those before, and revenue over time."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from enclave.analysis.figures import relative
from enclave.analysis.metrics import METRICS, Metric, is_recorded
from enclave.analysis.periods import Period, latest, natural_grain
from enclave.store import Reader

# Whole weeks, so that both sides have the same weekdays.
_RECENT_DAYS = 28
# A year, and the same month a year ago.
_POINTS = {"month": 13, "week": 18, "day": 28}
_SERIES_BY = ("region", "country", "channel", "category")


@dataclass(frozen=True)
class Kpi:
    metric: Metric
    before: Decimal
    after: Decimal

    @property
    def fraction(self) -> Decimal | None:
        return relative(self.before, self.after)


@dataclass(frozen=True)
class Trend:
    periods: list[Period]
    # The first dimension that the shop records, or None.
    by: str | None
    # A period's first day, the dimension's value, and the revenue.
    points: list[tuple[date, str | None, Decimal]]


def newest_period(span: Period) -> Period:
    """The newest month if the orders reach its end, or else the last four weeks."""
    month = Period.around(span.last, "month")
    return month if span.last == month.last else Period(span.last - timedelta(_RECENT_DAYS - 1), span.last)


def kpis(db: Reader, period: Period) -> list[Kpi]:
    """Every metric that the shop records."""
    metrics = [metric for metric in METRICS.values() if is_recorded(db, metric.name)]
    totals = ", ".join(f"coalesce({metric.total} FILTER ({metric.counted}), 0)" for metric in metrics)
    before, after = (db.row(f"SELECT {totals} FROM orders WHERE {each.sql}") for each in (period.previous(), period))
    return [Kpi(metric, Decimal(a), Decimal(b)) for metric, a, b in zip(metrics, before, after, strict=True)]


def revenue_trend(db: Reader, span: Period) -> Trend:
    grain = natural_grain(span)
    periods = latest(span, grain, _POINTS[grain])
    shown = Period.spanning(periods).sql
    recorded = (
        name for name in _SERIES_BY if db.rows(f"SELECT 1 FROM orders WHERE {shown} AND {name} IS NOT NULL LIMIT 1")
    )
    by = next(recorded, None)
    points = db.rows(f"""
        SELECT date_trunc('{grain}', order_date)::DATE, value, sum(revenue)
        FROM (SELECT order_date, {by or "NULL"} AS value, sum(revenue) AS revenue
              FROM orders WHERE {shown} GROUP BY 1, 2)
        GROUP BY 1, 2 ORDER BY 1, 2
    """)
    return Trend(periods, by, points)
