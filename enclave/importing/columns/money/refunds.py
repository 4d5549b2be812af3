"""Settles what a column of refunds holds, and whether it has come off the amount already."""

from enclave.importing.columns.fields import KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.arithmetic import explain
from enclave.importing.columns.money.candidates import charge_columns
from enclave.importing.columns.samples import mostly


def against_amount(layout: Layout) -> Layout:
    """Refunds are not taken off an amount that is after them already: by arithmetic, or else as net sales are."""
    fields = list(filter(layout.is_guessed, ("refund", "returned_quantity")))
    if not (fields and layout.is_guessed("amount")):
        return layout
    negatives = {-amount for amount in layout.figures("amount") if amount and amount < 0}
    if mostly(abs(back) in negatives for back in layout.figures("refund") if back):
        return layout.without(*fields)  # each refund has a row of its own too
    formula = explain(layout, layout.figures("amount"), layout.before_discounts)
    if formula and formula.refunds:
        return layout.proving(layout.at(fields[0]), KEEP).without(*fields, "gross_amount")
    if formula:
        return layout
    if layout.says("amount", "after_refunds"):
        return layout.without(*fields)
    text = f"{layout.shown(fields[0])} is taken off {layout.shown('amount')}."
    return layout.noting(text, layout.answer("It has come off already", KEEP, fields[0]))


def with_paid(layout: Layout) -> Layout:
    """Finds the total with tax, because a refund includes tax too."""
    if not layout.has("refund") or layout.has("paid", "included", "included_rate"):
        return layout
    amounts, taxes = layout.line_values, {at for at in charge_columns(layout) if layout.says(at, "tax")}
    for at in layout.every if taxes else ():
        formula = explain(layout, layout.figures(at), amounts)
        if formula and not formula.refunds and any(charge in taxes for charge, _ in formula.charges):
            return layout.without("order_total").taking(at, "paid")
    return layout


def are_pieces(layout: Layout) -> bool:
    """Whether "Returns" are whole numbers that never exceed the quantity."""
    pairs = list(zip(layout.figures("refund"), layout.figures("quantity"), strict=False))
    fits = bool(pairs) and all(abs(back) <= abs(sold or 0) for back, sold in pairs if back)
    return fits and layout.is_titled("refund", "returns") and layout.sample.is_whole(layout.at("refund"))
