"""Findings in the operator's words."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from enclave.analysis.anomalies import Anomaly
from enclave.analysis.explanation import Explanation
from enclave.analysis.metrics import Metric
from enclave.base import formats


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
    if change.fraction and not round(change.fraction, 3):
        return f"{name} barely moved, from {before} to {after}"
    by = f" {formats.percent(abs(change.fraction))}" if change.fraction else ""
    return f"{name} {'fell' if change.difference < 0 else 'rose'}{by}, from {before} to {after}"


def verdict(found: Explanation, causes: Sequence[str]) -> str:
    if not found.is_comparable:
        return "One of the two periods has nothing in it, so all of it changed alike."
    if not causes:
        return "No part of it moved differently from the rest: the change is spread evenly, or is noise."
    named = f"The cause is {causes[0]}." if len(causes) == 1 else f"The largest of {len(causes)} causes is {causes[0]}."
    if not (rest := found.rest.fraction):
        return named
    return f"{named} Everything else {'fell' if rest < 0 else 'rose'} {formats.percent(abs(rest))}."
