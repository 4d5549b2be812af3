"""Findings in the operator's words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import TYPE_CHECKING

from enclave.analysis.figures import relative
from enclave.analysis.metrics import Metric
from enclave.analysis.one_offs import OneOff, Particulars
from enclave.analysis.slices import Slice
from enclave.base import formats
from enclave.periods import Period

if TYPE_CHECKING:
    from enclave.analysis.explanation import Explanation


def slice_title(label: Mapping[str, str | None]) -> str:
    return " · ".join(value or f"No {name}" for name, value in label.items()) or "Whole shop"


def amount(metric: Metric, value: Decimal, currency: str | None) -> str:
    return formats.round_money(value, currency) if metric.is_money else formats.number(value, 1)


def during(period: Period) -> str:
    return f"{'on' if period.days == 1 else 'in' if period.grain else 'from'} {period.title}"


def is_bad(metric: Metric, difference: Decimal) -> bool:
    return difference > 0 if metric.name == "returns" else difference < 0


def percentage(before: Decimal, after: Decimal, decimals: int = 1) -> str:
    """With its leading space. There is none for a change from nothing, or from a profit to a loss."""
    return f" {formats.percent(abs(after / before - 1), decimals)}" if before > 0 and after >= 0 else ""


def headline(found: Explanation, currency: str | None) -> str:
    change, name = found.change, found.metric.name.capitalize()
    before, after = (amount(found.metric, figure.value, currency) for figure in (change.before, change.after))
    if not change.difference:
        return f"{name} stayed at {after}"
    if change.fraction and not round(change.fraction, 3):
        return f"{name} barely moved, from {before} to {after}"
    by = percentage(change.before.value, change.after.value)
    return f"{name} {_moved(change.difference)}{by}, from {before} to {after}"


def comparison(found: Explanation) -> str:
    partial = [
        f" The orders cover {f'only {days}' if days else 'none'} of the {each.days} days {during(each)}."
        for each in (found.baseline, found.period)
        if (days := each.days_within(found.span)) < each.days
    ]
    return f"Compares {found.period.title} with {found.baseline.title}.{''.join(partial)}"


def verdict(found: Explanation, titles: Mapping[Slice, str], order: Particulars | None, currency: str | None) -> str:
    """Its sentences come in the order of what each accounts for."""
    if not found.is_comparable:
        return "One of the two periods has nothing in it, so all of it changed alike."
    difference, said = found.change.difference, list(_causes(found, titles, currency))
    if found.one_off and order:
        said.append((found.one_off.step, one_off_sentence(found.one_off, order, difference, currency)))
    if found.days_matter:
        said.append((found.days.step, _days(found, currency)))
    sentences = [sentence for _, sentence in sorted(said, key=lambda each: -each[0] * difference)]
    sentences += [f"{titles[part]} did not follow the rest." for part in found.left_behind[:1]]
    if not found.causes and not found.left_behind and not order:
        sentences.append("No part of it clearly moved apart from the rest.")
    is_accounted_for = 2 * sum(step for step, _ in said) * difference >= difference * difference
    for part in found.movers[:1] * (not is_accounted_for):
        if not found.is_against(step := found.ledger.change(part).difference):
            sentences.append(f"{titles[part]} moved most, and makes {_share(step, difference)}.")
    return " ".join(sentences)


def last_year(found: Explanation, fraction: Decimal | None) -> str:
    """Where the same comparison went much the same way a year earlier, the season is the likeliest cause."""
    if not (fraction and (now := found.change.fraction) and 2 * fraction / now >= 1):
        return ""
    return f" It may be the season: a year earlier it {_moved(fraction)} {formats.percent(abs(fraction))} then."


def one_off_sentence(one_off: OneOff, order: Particulars, difference: Decimal, currency: str | None) -> str:
    """It gives the whole order's amount, without a sign, even where only a part of it is in the slice."""
    what = f"One {order.noun} of {formats.round_money(abs(order.amount), currency)} on {formats.day(order.day)}"
    cancels = f" It cancels order {order.cancels}." if order.cancels else ""
    return f"{what} accounts for {_share(one_off.step, difference)}.{cancels}"


def _days(found: Explanation, currency: str | None) -> str:
    days, change, (was, now) = found.days, found.change, found.days.compared
    counted = formats.counted(now, "trading day" if days.is_regular else "day")
    if found.is_against(days.step):
        effect = f"worked against the change by {amount(found.metric, abs(days.step), currency)}"
    else:
        effect = f"accounts for {_share(days.step, change.difference)}"
    said = f"There {'was' if now == 1 else 'were'} {counted} against {was}, which {effect}."
    if (
        now
        and min(change.before.value, change.after.value) >= 0
        and (daily := relative(change.before.value / was, change.after.value / now))
    ):
        said += f" Day for day, {found.metric.name} {_moved(daily)} {formats.percent(abs(daily))}."
    return said


def _causes(found: Explanation, titles: Mapping[Slice, str], currency: str | None) -> Iterator[tuple[Decimal, str]]:
    steps = [(cause.step, titles[cause.part]) for cause in found.causes if not found.lags(cause)]
    steps.sort(key=lambda each: -abs(each[0]))
    along, against = ([each for each in steps if found.is_against(each[0]) == way] for way in (False, True))
    if along:
        total, difference = sum((step for step, _ in along), Decimal(0)), found.change.difference
        if len(along) > 1:
            yield (
                total,
                f"{len(along)} causes account for {_share(total, difference)}, and the largest is {along[0][1]}.",
            )
        elif 2 * abs(total) >= abs(difference):
            rest = found.rest.fraction if found.rest.before.value > 0 and not against else None
            others = f" Everything else {_moved(rest)} {formats.percent(abs(rest))}." if rest else ""
            yield total, f"The cause is {along[0][1]}.{others}"
        else:
            yield total, f"{along[0][1]} stands out, and accounts for {_share(total, difference)}."
    for step, title in against[:1]:
        yield step, f"{title} went the other way, and {_moved(step)} by {amount(found.metric, abs(step), currency)}."
    for cause in [*filter(found.lags, found.causes)][:1]:
        yield Decimal(0), f"{titles[cause.part]} {_moved(cause.step)} less than the rest."


def _share(step: Decimal, difference: Decimal) -> str:
    change = "the fall" if difference < 0 else "the rise"
    return (
        f"all of {change}" if abs(step) >= abs(difference) else f"{formats.percent(step / difference, 0)} of {change}"
    )


def _moved(difference: Decimal) -> str:
    return "fell" if difference < 0 else "rose"
