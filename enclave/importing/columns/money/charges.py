"""Keeps tax, shipping and tips out of the revenue, and the shop's own fees and costs in it."""

from collections.abc import Sequence
from dataclasses import replace

from enclave.importing.columns.fields import DISCOUNT_FIELDS, KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.arithmetic import Formula, explain, is_left, is_no_multiple
from enclave.importing.columns.money.candidates import charge_columns, suggested_field, unnamed
from enclave.importing.columns.samples import Figures, is_round_share, times

# Rates of tax go in quarters of a percent.
_RATE_STEPS = 400


def without_payouts(layout: Layout) -> Layout:
    """A "Net" that is after the shop's fees or costs is no revenue. It stands behind a fee, or the sums show it."""
    figures = layout.figures
    own = [at for at in layout.every if layout.says(at, "sellers") and any(figures(at))]
    terms = [*map(figures, own), *(times(figures(at), layout.pieces) for at in layout.indexes("cost", "unit_cost"))]
    others = [figures(at) for at in (*charge_columns(layout), *layout.indexes(*DISCOUNT_FIELDS)) if at not in own]
    amounts = [*layout.named("amount"), *layout.indexes("gross_amount")]
    for net in [at for at in layout.named("amount") if layout.says(at, "net") and at not in layout.chosen]:
        bases = list(filter(None, [layout.before_discounts, *(figures(at) for at in amounts if at != net)]))
        if _is_behind_fees(layout, net, bases) or any(is_left(figures(net), base, terms, others) for base in bases):
            for at in (net, *(at for at in own if at in layout.free)):
                layout = layout.proving(at, KEEP)
    return layout


def _is_behind_fees(layout: Layout, net: int, bases: Sequence[Figures]) -> bool:
    """Whether a "Net" stands to the right of a fee, and the table has another amount that does not lead to it."""
    fees = [at for at in range(net) if layout.says(at, "commission") and any(layout.figures(at))]
    if not fees or (layout.says(net, "of_goods") and net - 1 not in fees):
        return False
    has_other = bases or any(suggested_field(layout, at) == "amount" for at in unnamed(layout))
    return bool(has_other) and not any(explain(layout, layout.figures(net), base) for base in bases)


def within_amount(layout: Layout) -> Layout:
    """A stated amount is the revenue, unless the file shows that it includes charges."""
    if not layout.is_guessed("amount"):
        return layout
    amounts, worth = layout.figures("amount"), layout.before_discounts
    if not worth:
        return _without_a_price(layout)
    if any(worth) and not any(amounts):  # such as formulas that no spreadsheet has calculated yet
        return layout.without("amount").noting(f"{layout.shown('amount')} is zero throughout, so it is worked out.")
    if formula := explain(layout, amounts, worth):
        return _taken_off(layout, formula) if formula.charges else layout
    above = [a > w for a, w in zip(amounts, worth, strict=False) if a and w and w > 0]
    # Without a quantity, a multiple of the price may simply be several pieces.
    needs_cause = layout.has("quantity") or is_no_multiple(amounts, worth)
    has_cause = layout.says("amount", "net") or layout.has("included", "included_rate")
    if needs_cause and above and all(above) and not has_cause:
        raise layout.asking_about(
            "amount",
            f"is always more than {layout.worth_in_words}, and no column says why.",
            other=f"It includes tax or shipping: count {layout.worth_in_words}",
            amount="It is what the goods were sold for",
        )
    return layout


def _without_a_price(layout: Layout) -> Layout:
    """A tax is inside the amount if it is a round share only of what it leaves, or if the amount's header says so."""
    if layout.at("amount") in layout.proven or layout.says("amount", "net") or not (every := charge_columns(layout)):
        return layout
    added = [at for at in every if not (layout.says(at, "fee") or _is_rate(layout, at))]
    taxes = [at for at in added if layout.says(at, "tax") and not layout.is_once_an_order(at)]

    def is_taxed(without: Sequence[int]) -> bool:
        rows = zip(layout.figures("amount"), *map(layout.figures, without), strict=False)
        left = [amount and amount - sum(filter(None, off)) for amount, *off in rows]
        return is_round_share(layout.figures(taxes[0]), left, _RATE_STEPS)

    inside = next(filter(is_taxed, (added, taxes)), None) if taxes and not is_taxed(()) else None
    if inside := inside or (taxes if layout.says("amount", "with_tax") else None):
        return _taken_off(layout, Formula(None, tuple((at, None) for at in inside)))
    if not layout.says("amount", "may_include_charges"):
        return layout
    fields = {at: "included_rate" if _is_rate(layout, at) else "included" for at in every}
    text = f"{layout.shown('amount')} counts as it stands. If it includes tax or shipping, revenue is too high."
    return layout.noting(text, *(layout.answer(f"Take {layout.shown(at)} off", fields[at], at) for at in every))


def _taken_off(layout: Layout, formula: Formula) -> Layout:
    """Takes the charges off the amount, or drops it where another column states the line's worth without them."""
    text = f"{layout.shown('amount')} includes {' and '.join(layout.shown(at) for at, _ in formula.charges)}."
    if layout.has("gross_amount") or (layout.has("unit_price") and not layout.has("quantity")):
        layout = layout.proving(layout.at("amount"), KEEP)
    for at, divisor in formula.charges if layout.has("amount") else ():
        layout = layout.taking(at, "included_rate" if divisor else "included")
    layout = layout if formula.discount else layout.without(*DISCOUNT_FIELDS)
    return replace(layout, discount_unit=formula.discount).noting(f"{text} Charges are left out of the revenue.")


def _is_rate(layout: Layout, at: int) -> bool:
    """A tax has few rates, whereas its amounts differ as the sales do."""
    has_few = 2 * len(layout.texts(at)) < len(layout.texts("amount")) and all(layout.figures(at))
    return layout.says(at, "rate") or "%" in layout.texts(at)[0] or (layout.says(at, "tax") and has_few)
