"""What the Overview view asks of Python. Each section asks by itself, so that the quick ones draw first."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from decimal import Decimal
from typing import Literal

from enclave import inventory
from enclave.analysis import summary, wording
from enclave.analysis.figures import relative
from enclave.analysis.metrics import METRICS
from enclave.analysis.movers import Mover
from enclave.analysis.slices import PRODUCT, Lens
from enclave.analysis.summary import Kpi
from enclave.attention import alerts, data_quality, stockroom
from enclave.attention.alerts import Alert
from enclave.attention.customers import stopped_customers
from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory.restock import IS_OPEN
from enclave.periods import Period, require_trading_span, rolling, trading_span
from enclave.store import Reader, Writer, saved_connections
from enclave.ui.page import revenue_charts
from enclave.ui.page.actions import Actions

actions = Actions("overview")

Fields = Mapping[str, object]

_ROWS = 7
_OPEN_ORDERS = f"""
    SELECT purchase_order AS number, any_value(supplier) AS supplier, sum(quantity - received) AS outstanding,
           max(due_on) AS due_on, coalesce(min(due_on) < ?, false) AS is_overdue,
           bool_or(status = 'raised') AS is_unsent
    FROM restock_orders WHERE {IS_OPEN} GROUP BY purchase_order ORDER BY purchase_order DESC
"""


@actions.read
def shop(db: Reader) -> Fields:
    """The days that the orders cover and the periods to offer. Without orders, only whether any are on their way."""
    if not (span := trading_span(db)):
        return {"is_connected": bool(saved_connections.every(db))}
    periods = [asdict(choice) for choice in rolling.choices(span)]
    return {"first": span.first, "newest": span.last, "periods": periods, "period": summary.first_period(span)}


@actions.read
def kpis(db: Reader, period: str, against: str | None = None) -> Fields:
    span = require_trading_span(db)
    days, baseline = summary.compared(span, period, against)
    if not days.days_within(span):
        raise EnclaveError(f"There are no orders {wording.during(days)}. They run from {span.dates}.", "not_found")
    is_compared = _is_covered(baseline, span)
    title = f"{days.title} against {baseline.title}." if is_compared else f"{days.title}."
    lack = f" The orders do not reach back over {baseline.title}, so there is nothing to compare with."
    return {
        "first": days.first,
        "last": days.last,
        "title": title[0].upper() + title[1:] + lack * (not is_compared),
        "figures": [_tile(kpi, is_compared) for kpi in summary.kpis(db, days, baseline)],
    }


@actions.read
def movers(db: Reader, period: str, against: str | None = None) -> Fields:
    span, lens = require_trading_span(db), Lens.of_operator(db)
    days, baseline = summary.compared(span, period, against)
    if not (days.days_within(span) and _is_covered(baseline, span)):
        return {"risers": [], "fallers": []}

    def described(mover: Mover) -> Fields:
        key = dict(mover.part)[PRODUCT] or ""
        figures = {"after": mover.after.value, "difference": mover.difference}
        return {"title": lens.product(db, key)[1] or key, "scope": dict(mover.part), **figures}

    risers, fallers = summary.risers_and_fallers(db, lens, days, baseline)
    return {"risers": list(map(described, risers)), "fallers": list(map(described, fallers))}


@actions.read
def trend(db: Reader, period: str, kind: Literal["years", "parts"] = "years") -> Fields:
    """Charts the period's year against the year before. Without orders in an earlier year, it charts "parts"."""
    span = require_trading_span(db)
    year = min(rolling.resolve(period, span.last).last, span.last).year
    has_years = year > span.first.year
    drawn = revenue_charts.years(db, span, year) if has_years and kind == "years" else revenue_charts.parts(db, span)
    return {**drawn, "has_years": has_years}


@actions.read
def stock(db: Reader) -> Fields:
    """Low stock, open purchase orders, and the alerts that are quick to find."""
    short = inventory.needing_attention(db)
    on_order: list[Fields] = db.records(dict, _OPEN_ORDERS, [clock.today()])
    counts = [position.counted_on for position in short[:_ROWS] if position.counted_on]
    old = data_quality.old_orders(db, span) if (span := trading_span(db)) else ()
    found = [
        *old,
        *stockroom.stock_alert(db, short),
        *stockroom.purchase_order_alerts(db),
        *data_quality.doubtful_goods(db),
    ]
    return {
        "alerts": _listed(db, found),
        "counted": db.value("SELECT count(*) > 0 FROM products WHERE stock IS NOT NULL"),
        "counted_on": min(counts, default=None) or db.value("SELECT max(counted_on) FROM stock_levels"),
        "short": [position.product_id for position in short],
        "products": [
            {name: getattr(position, name) for name in ("product_id", "name", "stock", "days_of_cover", "is_out")}
            for position in short[:_ROWS]
        ],
        "open": len(on_order),
        "orders": on_order[:_ROWS],
    }


@actions.read
def news(db: Reader) -> Fields:
    """The alerts that need a slow search of the orders."""
    from enclave.attention.sales import sales_alerts  # it loads NumPy, which the key figures need not wait for

    found = sales_alerts(db, span) if (span := trading_span(db)) else None
    return {"judged": found is not None, "alerts": _listed(db, [*(found or ()), *stopped_customers(db)])}


@actions.write
def dismiss(db: Writer, key: str, facts: list[str]) -> None:
    alerts.dismiss(db, key, facts)


@actions.write
def restore_alerts(db: Writer) -> None:
    alerts.restore(db)


def _listed(db: Reader, found: Iterable[Alert]) -> list[Fields]:
    dismissed = alerts.dismissed(db, listed := list(found))
    return [{**asdict(alert), "dismissed": alert.key in dismissed} for alert in listed]


def _is_covered(baseline: Period, span: Period) -> bool:
    """Nine days in ten are enough, since a shop's first order may come a few days into its first month or year."""
    return baseline.days_within(span) >= 0.9 * baseline.days


def _tile(kpi: Kpi, is_compared: bool) -> Fields:
    """One key figure. The change of a percentage is given in points, and any other as a fraction."""
    tile = {"title": kpi.title, "format": kpi.unit, "metric": kpi.metric, "value": kpi.after}
    if not is_compared or kpi.before is None or kpi.after is None:
        return tile
    difference: Decimal = kpi.after - kpi.before
    change = {"points": difference} if kpi.unit == "percent" else {"fraction": relative(kpi.before, kpi.after)}
    return {**tile, "before": kpi.before, "change": {**change, "bad": wording.is_bad(METRICS[kpi.metric], difference)}}
