"""Settles whether a table's second discount restates the first, is in the amount already, or is still to come off."""

from itertools import product

from enclave.importing.columns.fields import DISCOUNT_FIELDS, KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.arithmetic import explain, taken_off
from enclave.importing.columns.money.discounts import is_money
from enclave.importing.columns.samples import mostly


def set_aside(layout: Layout) -> Layout:
    """Leaves the first discount as the only one, so that the amounts are tested against it."""
    fields = in_order(layout)
    if len(fields) < 2:
        return layout
    first, second, *_ = fields
    if not _is_restated(layout, fields):
        is_settled = second in layout.chosen | layout.proven
        return layout if is_settled else layout.taking(second, KEEP).taking(first, fields[first])
    # An order's percentage that was proven against prices may be what its lines show in money.
    is_twice = layout.is_guessed("coupon_percent") and not layout.has("amount")
    return layout.without("coupon_percent") if is_twice else layout


def applied(layout: Layout) -> Layout:
    fields = in_order(layout)
    if len(fields) < 2 or (second := [*fields][1]) not in layout.free or _is_restated(layout, fields):
        return layout
    if layout.has("amount", "net_price") and not _is_before(layout, second):
        return layout
    percent = percent_field(layout, second)
    if fields[second] == "discount" and not is_money(layout.taking(second, "discount"), layout.before_discounts):
        text = "is a further discount, which could be a percentage or money."
        raise layout.asking_about(second, text, **{percent: "A percentage", "coupon": "Money"})
    text = f"{layout.shown(second)} is taken off as well as {layout.shown(next(iter(fields)))}."
    taken = layout.taking(second, percent if fields[second] == "discount_percent" else "coupon")
    return taken.noting(text, layout.answer("Do not take it off", KEEP, second))


def in_order(layout: Layout) -> dict[int, str]:
    """The discounts, with their fields. A line's comes before an order's, and one that explains the amount first."""
    if not (worth := layout.before_discounts):
        return {}
    fields = {at: field for field in DISCOUNT_FIELDS for at in layout.named(field)}
    fields |= {layout.at(field): field for field in (*DISCOUNT_FIELDS, "coupon_percent") if layout.has(field)}
    # A column of only 0 and 1 says whether there was a discount.
    filled = (at for at in fields if not layout.sample.is_zero_or_one(at))
    found = {at: "discount_percent" if is_percent(layout, at) else fields[at] for at in filled}

    def rank(at: int) -> tuple[bool, bool, int]:
        formula = explain(layout.without(*DISCOUNT_FIELDS).taking(at, found[at]), layout.figures("amount"), worth)
        return _is_of_order(layout, at), not (formula and formula.discount), at

    return found if len(found) < 2 else {at: found[at] for at in sorted(found, key=rank)}


def is_percent(layout: Layout, at: int) -> bool:
    return layout.field_of(at) == "coupon_percent" or "%" in layout.title(at) + layout.texts(at)[-1]


def percent_field(layout: Layout, at: int) -> str:
    return "coupon_percent" if _is_of_order(layout, at) else "second_percent"


def _is_of_order(layout: Layout, at: int) -> bool:
    return (at in layout.proven or layout.says(at, "of_order")) and layout.is_once_an_order(at)


def _is_before(layout: Layout, second: int) -> bool:
    """Whether the amount is after the first discount and no other, also on the rows that have the second."""
    amounts, worth = layout.figures("amount"), layout.before_discounts
    with_second = [amount if off else None for amount, off in zip(amounts, layout.figures(second), strict=False)]
    formula = explain(layout, amounts, worth)
    return bool(formula and formula.discount and explain(layout, with_second, worth))


def _is_restated(layout: Layout, fields: dict[int, str]) -> bool:
    """Whether the first two take the same off most orders that have both. A percentage may be rounded."""
    orders, worth = layout.orders or [[row] for row in range(len(layout.pieces))], layout.before_discounts
    slack = [0.011 + 0.005 * sum(abs(worth[row] or 0) for row in order) for order in orders]

    def by_order(at: int) -> list[list[float]]:
        ways = (sum, max) if layout.is_once_an_order(at) and fields[at] != "discount_percent" else (sum,)
        columns = taken_off(layout, at, fields[at])
        return [[way(off[row] for row in order) for order in orders] for off in columns for way in ways]

    pairs = (zip(*pair, slack, strict=True) for pair in product(*map(by_order, [*fields][:2])))
    return any(mostly(abs(one - other) <= most for one, other, most in each if one and other) for each in pairs)
