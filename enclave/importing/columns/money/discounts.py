"""Finds the discount, what its numbers mean, and whether the amount is after it."""

import re
from dataclasses import replace
from itertools import product

from enclave.importing.columns.fields import KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.arithmetic import explain
from enclave.importing.columns.money.candidates import COLUMNS_TRIED, discount_field, named
from enclave.importing.columns.samples import Figures, is_round_share
from enclave.importing.read.tables import STORED_NUMBER
from enclave.importing.values import currencies

_HAS_UNIT = re.compile(rf"[^\d\s.,()+\-{STORED_NUMBER}]")


def found(layout: Layout) -> Layout:
    """Takes a column with an unknown header for the discount, if only some rows have it and it explains an amount."""
    if discount_field(layout):
        return layout
    amounts = [*named(layout, "amount"), *layout.indexes("gross_amount")]
    totals = [layout.figures(at) for at in amounts if not layout.says(at, "way_to_pay")]
    bases = [*map(layout.figures, amounts), layout.before_discounts]
    some = (at for at in layout.free if any(layout.figures(at)) and not all(layout.figures(at)))
    for at in [at for at in some if not layout.says(at, "no_discount")][:COLUMNS_TRIED]:
        tried = layout.taking(at, "discount")
        if any((formula := explain(tried, *pair)) and formula.discount for pair in product(totals, bases)):
            return tried.noting(
                f"{layout.shown(at)} adds up as a discount.", layout.answer("It is no discount", KEEP, at)
            )
    return layout


def against_amount(layout: Layout) -> Layout:
    """An amount that ignores the discount counts as it stands, unless it is a subtotal."""
    field = discount_field(layout)
    if not (layout.is_guessed("amount") and any(layout.figures(field))):
        return layout
    formula = explain(layout, layout.figures("amount"), layout.before_discounts)
    if not formula or formula.discount:
        return layout
    title = layout.shown("amount")
    if layout.says("amount", "subtotal") or field == "order_discount":
        return layout.taking("amount", "gross_amount").noting(f"{title} is before the discount, which is taken off.")
    take_off = layout.answer("Take the discount off", "gross_amount", "amount")
    return layout.noting(f"{layout.shown(field)} is not taken off {title}.", take_off)


def with_unit(layout: Layout) -> Layout:
    """Settles whether a bare number is a fraction, a percentage or money."""
    field = discount_field(layout)
    if not field or layout.discount_unit:
        return layout
    if field == "discount_percent" and not layout.is_guessed(field):
        return replace(layout, discount_unit="percent")
    formula = explain(layout, layout.figures("amount") or layout.figures("order_total"), layout.before_discounts)
    if (formula and formula.discount) or field not in ("discount", "discount_percent"):
        return replace(layout, discount_unit=formula.discount if formula else None)
    at = layout.at(field)
    cells = [(row[at] or "", d) for row, d in zip(layout.sample.rows, layout.figures(field), strict=False) if d]
    bare = [d for text, d in cells if not _HAS_UNIT.search(text)]
    signs = {"%" in text for text, _ in cells if _HAS_UNIT.search(text)}
    if not bare or (0 < min(bare) < 1 and max(bare) <= 1):
        return replace(layout, discount_unit="fraction")
    if field == "discount_percent" or signs == {True}:
        return replace(layout, discount_unit="percent")
    if signs or is_money(layout, layout.before_discounts):
        return replace(layout, discount_unit="money")
    if layout.has("amount", "net_price"):
        return layout.without(field)
    whose, money = ("order", "order_discount") if layout.is_once_an_order(at) else ("line", "discount_amount")
    raise layout.asking(
        f"a discount of {max(bare):g} in {layout.shown(at)} could be a percentage or money.",
        layout.answer(f"{max(bare):g}% off", "discount_percent", at),
        layout.answer(f"{max(bare):g} off the {whose}", money, at),
    )


def is_money(layout: Layout, worth: Figures) -> bool:
    """Whether a bare discount is no percentage: by its sign, its size, or cents that come from a round percentage."""
    off = layout.figures("discount")
    has_cents = not layout.sample.is_whole(layout.at("discount")) and is_round_share(off, worth, 100)
    is_in_range = 0 < max(filter(None, off), default=0) <= 100
    return has_cents or not is_in_range or bool(currencies.in_header(layout.title("discount")))
