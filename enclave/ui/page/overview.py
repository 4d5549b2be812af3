"""What the Overview view asks of Python. Each section asks by itself, so that the quick ones draw first."""

from collections.abc import Mapping
from decimal import Decimal

from enclave import inventory
from enclave.analysis import explanation, summary, wording
from enclave.analysis.anomalies import survey
from enclave.analysis.explanation import Explanation
from enclave.analysis.figures import Change
from enclave.analysis.metrics import METRICS, Metric, MetricName, is_recorded, recorded_metric
from enclave.analysis.slices import Lens
from enclave.base import formats
from enclave.board import charts, plots
from enclave.board.cards import Format
from enclave.periods import Period, latest, like_for_like, require_trading_span, trading_span
from enclave.store import Profile, Reader
from enclave.ui.page.actions import Actions

actions = Actions("overview")

Fields = Mapping[str, object]
Label = dict[str, str | None]

_ROWS = 7
_ALERTS = 3
_MOST_LINES = 6
# An anomaly from before the newest two periods is history, not news.
_RECENT_PERIODS = 2


@actions.read
def kpis(db: Reader) -> Fields | None:
    """None for a shop without orders."""
    if not (span := trading_span(db)):
        return None
    period = summary.newest_period(span)
    figures = [
        {
            "metric": kpi.metric.name,
            "format": _format(kpi.metric),
            "value": kpi.after,
            "fraction": kpi.fraction,
            "bad": wording.is_bad(kpi.metric, kpi.after - kpi.before),
        }
        for kpi in summary.kpis(db, period)
    ]
    title = f"{period.title} against {period.previous().title if period.grain else f'the {period.days} days before'}"
    return {"newest": span.last, "period": period.name, "title": title, "figures": figures}


@actions.read
def trend(db: Reader) -> Fields | None:
    if not (span := trading_span(db)):
        return None
    found = summary.revenue_trend(db, span)
    last = found.periods[-1]
    points = [(day, value if found.by else "Revenue", revenue) for day, value, revenue in found.points]
    is_tangled = len({series for _, series, _ in points}) > _MOST_LINES
    chart = charts.chart("stacked_bar" if is_tangled else "line", points, "money")
    if span.last < last.last:
        chart["remarks"].append(f"The last {last.grain} runs only to {formats.day(span.last)}.")
    return {
        "title": f"Revenue by {f'{found.by} and ' if found.by else ''}{last.grain}",
        "chart": {**chart, "unfinished": span.last < last.last},
        # What a click on a point asks about, by its x value and by its series.
        "periods": {str(period.first): period.name for period in found.periods},
        "scopes": {plots.label(value): {found.by: value} for _, value, _ in found.points if found.by},
    }


@actions.read
def alerts(db: Reader) -> Fields:
    if not trading_span(db):
        return {"judged": False, "alerts": []}
    lens = Lens.of_operator(db)
    found = survey(db, lens, METRICS["revenue"], newest=_RECENT_PERIODS)
    strongest = {anomaly.part: anomaly for anomaly in reversed(found.anomalies)}
    listed = [
        {
            "title": wording.alert(anomaly, wording.slice_title(lens.label(db, anomaly.part))),
            "actual": anomaly.actual.value,
            "expected": anomaly.expected.value,
            "question": {"period": anomaly.period.name, "focus": dict(anomaly.part)},
        }
        for anomaly in sorted(strongest.values(), key=lambda anomaly: -anomaly.weight)[:_ALERTS]
    ]
    return {"judged": bool(found.judged), "alerts": listed}


@actions.read
def stock(db: Reader) -> Fields:
    short, on_order = inventory.needing_attention(db), inventory.restock_orders(db, "open")
    counts = [position.counted_on for position in short[:_ROWS] if position.counted_on]
    return {
        "counted": db.value("SELECT count(*) > 0 FROM products WHERE stock IS NOT NULL"),
        "counted_on": min(counts, default=None) or db.value("SELECT max(counted_on) FROM stock_levels"),
        "short": [position.product_id for position in short],
        "out": sum(position.is_out for position in short),
        "lost_per_day": sum(position.lost_per_day for position in short),
        "products": [
            {name: getattr(position, name) for name in ("product_id", "name", "stock", "days_of_cover", "is_out")}
            for position in short[:_ROWS]
        ],
        "open": len(on_order),
        "orders": [
            {name: getattr(order, name) for name in ("id", "name", "outstanding", "due_on", "is_overdue")}
            for order in on_order[:_ROWS]
        ],
    }


@actions.read
def choices(db: Reader) -> Fields:
    """What the form for a question offers."""
    span = require_trading_span(db)
    periods = [*latest(span, "month", 24)[::-1], *latest(span, "quarter", 8)[::-1], *latest(span, "year", 5)[::-1]]
    return {
        "metrics": [name for name in METRICS if is_recorded(db, name)],
        "periods": [{"name": period.name, "title": period.title} for period in periods],
    }


@actions.read
def explain(
    db: Reader,
    period: str,
    baseline: str | None = None,
    metric: MetricName = "revenue",
    scope: Label | None = None,
    focus: Label | None = None,
) -> Fields:
    """`focus` is an alert's slice. Where it is no cause of the whole shop's change, the answer looks inside it."""
    lens, measure, asked = Lens.of_operator(db), recorded_metric(db, metric), Period.parse(period)
    periods = (asked, Period.parse(baseline)) if baseline else like_for_like(asked, require_trading_span(db))
    found = explanation.explain(db, lens, measure, *periods, lens.resolve(db, scope or {}))
    if focus and focus not in (dict(cause.part) for cause in found.causes):
        found = explanation.explain(db, lens, measure, *periods, lens.resolve(db, focus))
    titles = [wording.slice_title(lens.label(db, cause.part)) for cause in found.causes]
    steps = [(title, cause.step) for title, cause in zip(titles, found.causes, strict=True)]
    split = found.change.split()
    return {
        "scope": [
            {"dimension": name, "value": value, "title": wording.slice_title(lens.label(db, ((name, value),)))}
            for name, value in found.scope
        ],
        "headline": wording.headline(found, db.load(Profile).currency),
        "periods": " ".join([f"Compares {found.period.title} with {found.baseline.title}.", *found.caveats()]),
        "verdict": wording.verdict(found, titles),
        "format": _format(measure),
        "where": steps and _waterfall(found, [*steps, ("Everything else", found.rest.difference)]),
        "how": _waterfall(found, [("Volume", split.volume), ("Price", split.price), ("Mix", split.mix)]),
        "causes": [
            {"title": title, "slice": dict(cause.part), **_figures(measure, cause.change)}
            for title, cause in zip(titles, found.causes, strict=True)
        ],
        "out_of_stock": _out_of_stock(db, found),
    }


def _format(metric: Metric) -> Format:
    return "money" if metric.is_money else "number"


def _figures(metric: Metric, change: Change) -> Fields:
    bad = wording.is_bad(metric, change.difference)
    return {"before": change.before.value, "after": change.after.value, "fraction": change.fraction, "bad": bad}


def _waterfall(found: Explanation, steps: list[tuple[str, Decimal]]) -> charts.Chart:
    before, after = ("Before", found.change.before.value), ("After", found.change.after.value)
    return charts.waterfall(before, steps, after, _format(found.metric))


def _out_of_stock(db: Reader, found: Explanation) -> list[Fields]:
    changes = [cause.change for cause in found.causes] or [found.change]
    ids = dict.fromkeys(product for change in changes for product in found.out_of_stock_in(change))
    positions = inventory.positions(db, ids)
    return [{"product_id": each, "name": positions[each].name, "on_order": positions[each].on_order} for each in ids]
