"""Findings in the operator's words."""

from collections.abc import Mapping
from decimal import Decimal

from enclave import formats
from enclave.analysis.anomalies import Anomaly
from enclave.analysis.explanation import Explanation
from enclave.analysis.metrics import Metric


def slice_title(label: Mapping[str, str | None]) -> str:
    return " · ".join(value or f"No {name}" for name, value in label.items()) or "Whole shop"


def amount(metric: Metric, value: Decimal, currency: str | None) -> str:
    return formats.money(value, currency) if metric.is_money else formats.number(value)


def is_bad(metric: Metric, difference: Decimal) -> bool:
    return difference > 0 if metric.name == "returns" else difference < 0


def alert(anomaly: Anomaly, title: str) -> str:
    """For an anomaly of revenue."""
    when, fraction = anomaly.period.title, anomaly.fraction
    if not anomaly.actual.value:
        return f"{title} sold nothing in {when}"
    if fraction is None:
        return f"{title} began to sell by {when}"
    side = "below" if fraction < 0 else "above"
    return f"{title}: revenue {formats.percent(abs(fraction), 0)} {side} the usual in {when}"


def headline(found: Explanation, currency: str | None) -> str:
    change, name = found.change, found.metric.name.capitalize()
    before, after = (amount(found.metric, figure.value, currency) for figure in (change.before, change.after))
    if not change.difference:
        return f"{name} stayed at {after}"
    by = f" {formats.percent(abs(change.fraction))}" if change.fraction else ""
    return f"{name} {'fell' if change.difference < 0 else 'rose'}{by}, from {before} to {after}"


def verdict(found: Explanation) -> str:
    if not (found.change.before.mask and found.change.after.mask):
        return "One of the two periods has nothing to compare with."
    if not found.causes:
        return "No part of it moved differently from the rest: the change is spread evenly, or is noise."
    rest = found.rest.fraction
    moved = "" if rest is None else f" Everything else {'fell' if rest < 0 else 'rose'} {formats.percent(abs(rest))}."
    count = len(found.causes)
    return f"{formats.counted(count, 'cause')} {'stands' if count == 1 else 'stand'} out from the noise.{moved}"
