"""A shop at a glance, for the operator: the newest figures against those before, and revenue over time."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from enclave.analysis.figures import relative
from enclave.analysis.metrics import METRICS, Metric, is_recorded
from enclave.periods import Period, latest, natural_grain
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
    # The source, or the first dimension that most lines have, or None.
    by: str | None
    # A period's first day, the dimension's value, and the revenue.
    points: list[tuple[date, str | None, Decimal]]


def newest_period(span: Period) -> Period:
    """The newest month if the orders reach its end, or else the last four weeks."""
    month = Period.around(span.last, "month")
    return month if span.last == month.last else Period(span.last - timedelta(_RECENT_DAYS - 1), span.last)


def kpis(db: Reader, period: Period) -> list[Kpi]:
    """Every metric that the shop records, and returns only if there were any."""
    metrics = [metric for metric in METRICS.values() if is_recorded(db, metric.name)]
    totals = ", ".join(f"coalesce({metric.total} FILTER ({metric.counted}), 0)" for metric in metrics)
    before, after = (db.row(f"SELECT {totals} FROM orders WHERE {each.sql}") for each in (period.previous(), period))
    found = [Kpi(metric, Decimal(a), Decimal(b)) for metric, a, b in zip(metrics, before, after, strict=True)]
    return [kpi for kpi in found if kpi.before or kpi.after or kpi.metric.name != "returns"]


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
    """The source, in a shop that sells in several places. Many shops have a region only for a few countries."""
    if db.value("SELECT count(*) > 1 FROM sources"):
        return "source"
    shares = ", ".join(f"count({name}) / count(*)" for name in _SERIES_BY)
    found = db.row(f"SELECT {shares} FROM (SELECT {', '.join(_SERIES_BY)} FROM orders WHERE {shown} LIMIT 5000)")
    return next((name for name, share in zip(_SERIES_BY, found, strict=True) if share > 0.75), None)
