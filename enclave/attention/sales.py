"""Alerts about recent falls in revenue or margin, rises in returns, and discounts that lose money."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from enclave.analysis import figures, one_offs, wording
from enclave.analysis.anomalies import Anomaly, survey
from enclave.analysis.metrics import METRICS, Metric, is_recorded
from enclave.analysis.slices import DISCOUNT_DEPTH, PRODUCT, Lens, Slice
from enclave.attention.alerts import Alert
from enclave.base import formats
from enclave.periods import Period, latest, like_for_like, natural_grain, rolling
from enclave.store import Profile, Reader

# Only anomalies in this many of the newest periods become alerts.
_RECENT_PERIODS = 2
_DISCOUNT_DAYS = 90
# Losses on discounts are reported only if they reach this share of the margin on all other sales.
_LEAST_LOSS = Decimal("0.05")


@dataclass(frozen=True)
class _Comparison:
    period: Period
    baseline: Period
    before: Decimal
    after: Decimal


def sales_alerts(db: Reader, span: Period) -> list[Alert] | None:
    """None where the orders are too few to tell what is usual."""
    lens, since = Lens.of_operator(db), latest(span, natural_grain(span), _RECENT_PERIODS)[0].first
    found: dict[tuple[bool, Slice], Alert] = {}
    for metric in (METRICS[name] for name in ("revenue", "margin", "returns") if is_recorded(db, name)):
        is_returns = metric.name == "returns"
        surveyed = survey(db, lens, metric, since=since, direction="rise" if is_returns else "fall")
        if not surveyed.judged:
            return None
        for anomaly in surveyed.anomalies:
            # Margin usually falls when revenue does, so a slice gets one alert for the two.
            if (is_returns, anomaly.part) not in found and (alert := _alert(db, lens, metric, anomaly, span)):
                found[is_returns, anomaly.part] = alert
    return [*found.values(), *_discounts_at_a_loss(db, lens, span)]


def _alert(db: Reader, lens: Lens, metric: Metric, anomaly: Anomaly, span: Period) -> Alert | None:
    """The alert for an anomaly, or None if it is about something that is not goods, or is no worse than before.

    An anomaly is measured against an expected value. The alert compares with a real earlier period instead, so that its
    figures are those that "See why" shows.
    """
    product = dict(anomaly.part).get(PRODUCT)
    if product and db.value("SELECT NOT is_goods FROM product_records WHERE product_id = ?", [product]):
        return None
    if not (found := next(_bad_comparisons(db, lens, metric, anomaly, span), None)):
        return None
    currency, difference = db.load(Profile).currency, found.after - found.before
    before, after = (formats.round_money(value, currency) for value in (found.before, found.after))
    detail = f"{after}, against {before} {wording.during(found.baseline)}."
    one_off = one_offs.behind(db, lens, metric, (found.baseline, found.period), anomaly.part, difference)
    if one_off and one_off.is_outsized:
        order = one_offs.look_up(db, one_off.order, metric)
        detail += f" {wording.one_off_sentence(one_off, order, difference, currency)}"
    question = {"period": found.period.name, "against": found.baseline.name, "metric": metric.name}
    return Alert(
        key=f"{metric.name} {anomaly.part}",
        facts=(anomaly.until.name,),
        title=_title(metric, lens.label(db, anomaly.part), found, anomaly.until),
        detail=detail,
        at_stake=float(abs(difference)),
        action="See why",
        opens="explanation",
        request={**question, "focus": dict(anomaly.part)},
    )


def _bad_comparisons(db: Reader, lens: Lens, metric: Metric, anomaly: Anomaly, span: Period) -> Iterator[_Comparison]:
    """The comparisons in which the anomaly's period is worse.

    The first is with the period before the anomaly began. The second is with last year, which shows a season that
    failed to come.
    """
    for earlier in (anomaly.began.previous(), rolling.year_before(anomaly.until)):
        period, baseline = like_for_like(anomaly.until, span, earlier)
        before, after = (figures.total(db, lens, metric, each, anomaly.part) for each in (baseline, period))
        if baseline.days_within(span) and wording.is_bad(metric, after - before):
            yield _Comparison(period, baseline, before, after)


def _title(metric: Metric, label: dict[str, str | None], found: _Comparison, whole: Period) -> str:
    name, when = wording.slice_title(label), "so far " * (found.period != whole) + wording.during(whole)
    if metric.name == "revenue" and not found.after:
        return f"{name if label else 'The shop'} sold nothing {when}"
    by = wording.percentage(found.before, found.after, 0)
    moved = f"{metric.name} {'rose' if found.after > found.before else 'fell'}{by} {when}"
    return f"{name}: {moved}" if label else moved[0].upper() + moved[1:]


def _discounts_at_a_loss(db: Reader, lens: Lens, span: Period) -> Iterator[Alert]:
    """Finds depths of discount that sell below cost. A steady loss is no anomaly, so the survey would miss it."""
    if DISCOUNT_DEPTH not in lens.dimensions:
        return
    days, margin = rolling.resolve(f"last-{_DISCOUNT_DAYS}-days", span.last), METRICS["margin"]
    bands: dict[str, Decimal] = dict(
        db.rows(f"""SELECT {lens.column(DISCOUNT_DEPTH)}, {margin.total} FROM orders
                    WHERE {days.sql} AND {margin.counted} AND discount > 0.005 GROUP BY 1 ORDER BY 2""")
    )
    losses = {band: -value for band, value in bands.items() if value < 0}
    lost = sum(losses.values(), Decimal(0))
    if not lost or lost < _LEAST_LOSS * (elsewhere := figures.total(db, lens, margin, days, ()) + lost):
        return
    currency = db.load(Profile).currency
    parts = [f"{band} lost {formats.round_money(loss, currency)}." for band, loss in losses.items()]
    yield Alert(
        key="discounts",
        facts=tuple(losses),
        title=f"Discounted sales lost {formats.round_money(lost, currency)} in the last {_DISCOUNT_DAYS} days",
        detail=f"{' '.join(parts)} All other sales made a margin of {formats.round_money(elsewhere, currency)}.",
        at_stake=float(lost) * 30 / _DISCOUNT_DAYS,
        action="Show",
        opens="products",
        request={"shown": "Sold at a loss"},
    )
