"""What an agent is told of an explanation or a survey: no figure that stands on too few customers."""

from decimal import Decimal

from enclave.analysis import metrics
from enclave.analysis.anomalies import Anomaly, Survey
from enclave.analysis.explanation import Cause, Explanation
from enclave.analysis.figures import Change
from enclave.analysis.metrics import Metric, MetricName
from enclave.analysis.slices import Lens, Slice
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted
from enclave.store import Reader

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


def explanation_reply(db: Reader, lens: Lens, found: Explanation) -> Fields:
    if not _may_show(lens, found.change):
        coarser = _COARSER.get(found.period.grain or "", "longer period")
        raise EnclaveError(
            f"Fewer than {lens.group_size} customers stand behind this figure in one of the two periods. "
            f"Ask about a {coarser}{' or a wider slice' * bool(found.scope)}.",
            "refused",
        )
    named = [cause for cause in found.causes if _may_name(lens, cause.change)]
    shown = _safe_together(lens, found, named)
    causes = [_cause(db, lens, found, cause, shown) for cause in named]
    notes = found.caveats()
    reply: Fields = {"period": found.period.name, "baseline": found.baseline.name, "metric": found.metric.name}
    reply |= _figures(lens, found, found.change)
    if hidden := len(found.causes) - len(named):
        reply["hidden"] = hidden
        notes.append(f"{counted(hidden, 'cause')} with too few customers to name: try a longer period.")
    if any(len(side) < len(named) for side in shown):
        notes.append(f"A null figure would single out fewer than {lens.group_size} customers.")
    elif causes and not hidden:
        reply["rest_change_pct"] = _percent(found.rest.fraction)
    if not found.causes:
        notes += ["No slice moved differently from the rest, beyond noise."] * found.is_comparable
        reply |= _out_of_stock(db, lens, found, found.change)
    return reply | {"causes": causes} | _note(notes)


def survey_reply(db: Reader, lens: Lens, metric: Metric, found: Survey) -> Fields:
    named = [each for each in found.anomalies if _may_name_anomaly(lens, each)]
    reply: Fields = {"metric": metric.name, "grain": found.grain}
    notes = []
    if found.judged:
        reply["searched"] = f"{found.judged[0].first}..{found.judged[-1].last}"
    else:
        finer = f" Try the grain {_FINER[found.grain]}." if found.grain in _FINER else ""
        notes.append(f"The orders cover too few {found.grain}s to tell what is usual.{finer}")
    if hidden := len(found.anomalies) - len(named):
        reply["hidden"] = hidden
    if found.judged and (hidden or found.lines_a_period < _THIN) and found.grain != "quarter":
        notes.append(f"A {found.grain} has few customers in this shop. Try the grain {_COARSER[found.grain]}.")
    return reply | {"anomalies": [_anomaly(db, lens, each) for each in named]} | _note(notes)


def _may_show(lens: Lens, change: Change) -> bool:
    return lens.allows(change.before.mask) and lens.allows(change.after.mask)


def _is_crowd(lens: Lens, mask: int) -> bool:
    return bool(mask) and lens.allows(mask)


def _may_name(lens: Lens, change: Change) -> bool:
    return _is_crowd(lens, change.before.mask) or _is_crowd(lens, change.after.mask)


def _may_name_anomaly(lens: Lens, anomaly: Anomaly) -> bool:
    return _is_crowd(lens, anomaly.expected.mask) or _is_crowd(lens, anomaly.actual.mask)


def _safe_together(lens: Lens, found: Explanation, causes: list[Cause]) -> list[list[Slice]]:
    """For each period, the causes whose figure may be shown, also once subtracted from the total or from another's."""
    sides: list[list[Slice]] = [[], []]
    for cause in causes:
        for side, shown in enumerate(sides):
            changes = [cause.change, found.ledger.change(outside=[*shown, cause.part])]
            changes += [found.ledger.change(a, [b]) for o in shown for a, b in ((o, cause.part), (cause.part, o))]
            if all(lens.allows((change.before, change.after)[side].mask) for change in changes):
                shown.append(cause.part)
    return sides


def _cause(db: Reader, lens: Lens, found: Explanation, cause: Cause, shown: list[list[Slice]]) -> Fields:
    before, after = (cause.part in side for side in shown)
    figures = _figures(lens, found, cause.change)
    if not (before and after):
        figures = {"before": figures["before"] if before else None, "after": figures["after"] if after else None}
    return {"slice": lens.label(db, cause.part)} | figures | _out_of_stock(db, lens, found, cause.change)


def _figures(lens: Lens, found: Explanation, change: Change) -> Fields:
    figures: Fields = {
        "before": change.before.value,
        "after": change.after.value,
        "change_pct": _percent(change.fraction),
    }
    split = change.split()
    if lens.allows(split.price_mask) and "quantity" not in lens.hidden_columns:
        figures |= {"volume": split.volume, "price": split.price, "mix": split.mix}
    return figures


def _out_of_stock(db: Reader, lens: Lens, found: Explanation, change: Change) -> Fields:
    if "product_id" in lens.hidden_columns:
        return {}
    # That a product sold in the slice at all is a fact about its buyers.
    products = [each for each in found.out_of_stock_in(change) if lens.allows(change.by_product[each][0].mask)]
    named = [
        {"product_id": each, "name": lens.product_name(db, each) or each} for each in products[:_OUT_OF_STOCK_NAMED]
    ]
    return {"out_of_stock": named} if named else {}


def _anomaly(db: Reader, lens: Lens, anomaly: Anomaly) -> Fields:
    actual, expected = (f.value if lens.allows(f.mask) else None for f in (anomaly.actual, anomaly.expected))
    return {
        "period": anomaly.period.name,
        "slice": lens.label(db, anomaly.part),
        "change_pct": None if actual is None or expected is None else _percent(anomaly.fraction),
        "actual": actual,
        "expected": expected,
    }


def _percent(fraction: Decimal | None) -> Decimal | None:
    return None if fraction is None else round(100 * fraction, 1)


def _note(sentences: list[str]) -> Fields:
    return {"note": " ".join(sentences)} if sentences else {}
