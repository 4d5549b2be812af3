"""Turns an explanation or a survey into an agent's reply, leaving out figures that come from too few customers."""

from collections.abc import Sized
from datetime import date
from decimal import Decimal

from enclave.analysis import metrics
from enclave.analysis.anomalies import Anomaly, Survey
from enclave.analysis.explanation import Cause, Explanation
from enclave.analysis.figures import Figure, FigureChange
from enclave.analysis.metrics import Metric, MetricName
from enclave.analysis.slices import Lens, Slice, in_any
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted
from enclave.periods import Period, require_trading_span, rolling, whole_period
from enclave.store import Reader, masks

Fields = dict[str, object]

_OUT_OF_STOCK_NAMED = 5
_COARSER = {"day": "week", "week": "month", "month": "quarter", "quarter": "year"}
_FINER = {"quarter": "month", "month": "week", "week": "day"}
# With fewer lines than this in a period, only a collapse could be told from chance.
_THIN = 30


def shared_metric(db: Reader, lens: Lens, name: MetricName) -> Metric:
    if private := sorted(lens.hidden_columns & (metrics.METRICS[name].columns | {"order_date"})):
        raise EnclaveError(f"The operator keeps {' and '.join(private)} private, which this needs.", "refused")
    return metrics.recorded_metric(db, name)


def allowed_periods(db: Reader, lens: Lens, period: str, baseline: str | None) -> tuple[Period, Period]:
    span = require_trading_span(db)
    asked = _allowed(lens, rolling.resolve(period, span.last), span)
    if not baseline:
        return asked, asked.previous()
    return asked, _allowed(lens, rolling.resolve_baseline(baseline, asked, span.last), span)


def _allowed(lens: Lens, period: Period, span: Period) -> Period:
    if not lens.is_strict:
        return period
    whole = whole_period(period, span)
    if not (whole and whole.grain):
        said = f"At the strict level a period is one whole day, week, month, quarter or year, and {period.name} is not."
        raise EnclaveError(f"{said} Write one like 2025-03, 2025-Q1 or 2025-W10.", "refused")
    return whole


def explanation_reply(db: Reader, lens: Lens, found: Explanation) -> Fields:
    if lens.is_strict and not found.baseline.days_within(found.span):
        raise EnclaveError(
            f"There are no orders in {found.baseline.name}. They run from {found.span.name}.", "not_found"
        )
    if not _may_show(lens, found.change):
        coarser = _COARSER.get(found.period.grain or "", "longer period")
        raise EnclaveError(
            f"Fewer than {lens.group_size} customers stand behind this figure in one of the two periods. "
            f"Ask about a {coarser}{' or a wider slice' * bool(found.scope)}.",
            "refused",
        )
    named = [cause for cause in found.causes if _may_name(lens, cause.change.before, cause.change.after)]
    shown: list[list[Slice]] = [[], []]
    for cause in named:
        for side in _safe_sides(lens, found, cause.part, shown):
            shown[side].append(cause.part)
    causes = [_cause(db, lens, found, cause, shown) for cause in named]
    notes = found.caveats()
    reply: Fields = {"period": found.period.name, "baseline": found.baseline.name, "metric": found.metric.name}
    reply |= _figures(lens, found, found.change)
    if hidden := _count_hidden(lens, found.causes, named):
        reply["hidden"] = hidden
        notes.append(f"{counted(hidden, 'cause')} with too few customers to name: try a longer period.")
    if any(len(side) < len(named) for side in shown):
        notes.append(f"A null figure would single out fewer than {lens.group_size} customers.")
    elif causes and not hidden and not lens.is_strict:
        reply["rest_change_pct"] = _percent(found.rest.fraction)
    if days := _trading_days(db, lens, found):
        reply["trading_days"] = days
        notes += _effect_of_days(found)
    if not lens.is_strict:
        reply["one_off"] = found.one_off is not None
        notes += ["One order or credit makes a third or more of the change."] * (found.one_off is not None)
    if behind := _left_behind(db, lens, found):
        reply["left_behind"] = behind
    if not (named if lens.is_strict else found.causes):
        notes += ["No slice moved differently from the rest."] * (found.is_comparable and not behind)
        reply |= _out_of_stock(db, lens, found, found.change)
    return reply | {"causes": causes, "movers": _movers(db, lens, found, shown)} | _note(notes)


def first_day(db: Reader, since: str | None) -> date:
    if not since:
        return date.min
    span = require_trading_span(db)
    if (first := rolling.resolve(since, span.last).first) > span.last:
        raise EnclaveError(f"There are no orders since {first}. They run from {span.name}.", "not_found")
    return first


def survey_reply(db: Reader, lens: Lens, metric: Metric, found: Survey) -> Fields:
    named = [each for each in found.anomalies if _may_name_anomaly(lens, each)]
    reply: Fields = {"metric": metric.name, "grain": found.grain}
    notes = []
    if found.judged:
        reply["searched"] = f"{found.judged[0].first}..{found.judged[-1].last}"
    else:
        finer = f" Try the grain {_FINER[found.grain]}." if found.grain in _FINER else ""
        notes.append(f"The orders cover too few {found.grain}s to tell what is usual.{finer}")
    if hidden := _count_hidden(lens, found.anomalies, named):
        reply["hidden"] = hidden
    if found.judged and (hidden or found.lines_a_period < _THIN) and found.grain != "quarter":
        notes.append(f"A {found.grain} has few customers in this shop. Try the grain {_COARSER[found.grain]}.")
    return reply | {"anomalies": [_anomaly(db, lens, each) for each in named]} | _note(notes)


def _count_hidden(lens: Lens, found: Sized, named: Sized) -> int:
    """At the strict level, that a small cell exists is hidden too."""
    return 0 if lens.is_strict else len(found) - len(named)


def _may_show(lens: Lens, change: FigureChange) -> bool:
    """For a slice that the agent chose. At the strict level it must not learn that one is empty, rather than small."""
    return all(
        map(lens.has_enough_customers if lens.is_strict else lens.allows, (change.before.mask, change.after.mask))
    )


def _may_name(lens: Lens, *sides: Figure) -> bool:
    has_enough = any(lens.has_enough_customers(side.mask) for side in sides)
    return has_enough and (not lens.is_strict or all(lens.allows(side.mask) for side in sides))


def _may_name_anomaly(lens: Lens, anomaly: Anomaly) -> bool:
    return lens.has_enough_customers(anomaly.actual.mask) or _may_name(lens, anomaly.expected, anomaly.actual)


def _safe_sides(lens: Lens, found: Explanation, part: Slice, shown: list[list[Slice]]) -> list[int]:
    """The sides (0 before, 1 after) on which the slice's figure may be shown beside those in `shown`.

    It needs enough customers by itself, and so does its difference from the total and from each figure shown.
    """
    ledger, safe = found.ledger, []
    for side, others in enumerate(shown):
        changes = [ledger.change(part), ledger.change(outside=[*others, part])]
        changes += [ledger.change(a, [b]) for other in others for a, b in ((other, part), (part, other))]
        if all(lens.allows((change.before, change.after)[side].mask) for change in changes):
            safe.append(side)
    return safe


def _movers(db: Reader, lens: Lens, found: Explanation, shown_causes: list[list[Slice]]) -> list[Fields]:
    """A mover is skipped unless both its figures can be shown."""
    shown, named = [list(side) for side in shown_causes], []
    for part in found.movers:
        if len(_safe_sides(lens, found, part, shown)) == len(shown):
            named.append(part)
            shown = [[*side, part] for side in shown]
    changes = {part: found.ledger.change(part) for part in found.in_order(named)}
    return [
        {"slice": lens.label(db, part), "before": change.before.value, "after": change.after.value}
        for part, change in changes.items()
    ]


def _left_behind(db: Reader, lens: Lens, found: Explanation) -> list[Fields]:
    """Without figures, which could be subtracted from the others."""
    changes = {part: found.ledger.change(part) for part in found.left_behind}
    return [
        {"slice": lens.label(db, part)} for part, each in changes.items() if _may_name(lens, each.before, each.after)
    ]


def _trading_days(db: Reader, lens: Lens, found: Explanation) -> Fields:
    """At the strict level they are left out if any day has too few customers."""
    thin = f"""SELECT 1 FROM orders WHERE {in_any([found.baseline, found.period])} GROUP BY order_date
               HAVING bit_count(bit_or({masks.quickest(db)})) < {lens.group_size} LIMIT 1"""
    return {} if lens.is_strict and db.rows(thin) else {"before": found.days.before, "after": found.days.after}


def _effect_of_days(found: Explanation) -> list[str]:
    if found.causes or not found.days_matter:
        return []
    kind = "trading days" if found.days.is_regular else "days"
    return [f"The difference in {kind} accounts for {found.days.step:+.0f}."]


def _cause(db: Reader, lens: Lens, found: Explanation, cause: Cause, shown: list[list[Slice]]) -> Fields:
    before, after = (cause.part in side for side in shown)
    figures = _figures(lens, found, cause.change)
    if not (before and after):
        figures = {"before": figures["before"] if before else None, "after": figures["after"] if after else None}
    elif found.is_against(cause.change.difference):
        figures["against_change"] = True
    return {"slice": lens.label(db, cause.part)} | figures | _out_of_stock(db, lens, found, cause.change)


def _figures(lens: Lens, found: Explanation, change: FigureChange) -> Fields:
    figures: Fields = {
        "before": change.before.value,
        "after": change.after.value,
        "change_pct": _percent(change.fraction),
    }
    split = change.split()
    # The split adds up each product's own change, however few customers that has.
    if lens.allows(split.price_mask) and "quantity" not in lens.hidden_columns and not lens.is_strict:
        figures |= {"volume": split.volume, "price": split.price, "mix": split.mix}
    return figures


def _out_of_stock(db: Reader, lens: Lens, found: Explanation, change: FigureChange) -> Fields:
    if "product_id" in lens.hidden_columns:
        return {}
    # Naming a product reveals that someone in the slice bought it, so it needs enough customers too.
    sold = {each: change.by_product[each][: 2 if lens.is_strict else 1] for each in found.out_of_stock_in(change)}
    lost = [each for each, sides in sold.items() if all(lens.allows(side.mask) for side in sides)]
    products = (lens.product(db, each) for each in lost[:_OUT_OF_STOCK_NAMED])
    named = [{"product_id": product_id, "name": name or product_id} for product_id, name in products]
    return {"out_of_stock": named} if named else {}


def _anomaly(db: Reader, lens: Lens, anomaly: Anomaly) -> Fields:
    actual, expected = (f.value if lens.allows(f.mask) else None for f in (anomaly.actual, anomaly.expected))
    return {
        "period": anomaly.period.name,
        **({"until": anomaly.until.name} if anomaly.until != anomaly.period else {}),
        "slice": lens.label(db, anomaly.part),
        "kind": anomaly.kind,
        "change_pct": None if actual is None or expected is None else _percent(anomaly.fraction),
        "actual": actual,
        "expected": expected,
    }


def _percent(fraction: Decimal | None) -> Decimal | None:
    return None if fraction is None else round(100 * fraction, 1)


def _note(sentences: list[str]) -> Fields:
    return {"note": " ".join(sentences)} if sentences else {}
