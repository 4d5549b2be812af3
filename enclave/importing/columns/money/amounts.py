"""Settles which columns are a line's quantity, price and amount: by arithmetic, by their headers, or by asking."""

from dataclasses import replace
from itertools import permutations, product

from enclave.importing.columns.fields import AMOUNT_FIELDS, FIELDS, KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.matching import best_named
from enclave.importing.columns.money.arithmetic import explain
from enclave.importing.columns.money.candidates import (
    COLUMNS_TRIED,
    WHAT,
    discount_field,
    named,
    suggested_field,
    unnamed,
)
from enclave.importing.columns.samples import is_at_times_less, times
from enclave.importing.values import currencies


def converted(layout: Layout) -> Layout:
    """Where rows are in several currencies, takes the amount that the file has converted, and no other money."""
    amounts = (at for at in (*layout.indexes("amount"), *layout.free) if suggested_field(layout, at) == "amount")
    found = [at for at in amounts if currencies.in_header(layout.title(at)) or layout.says(at, "converted")]
    is_overruled = layout.chosen.intersection(layout.indexes(*AMOUNT_FIELDS)).difference(found)
    if len(layout.texts("currency")) < 2 or len(found) != 1 or is_overruled:
        return layout
    for field in [field for field in layout.columns if FIELDS[field].type in ("money", "rate", "currency")]:
        layout = layout.proving(layout.at(field), KEEP)
    return layout.proving(found[0], "amount").noting(f"{layout.shown(found[0])} counts, as it is in one currency.")


def without_sums(layout: Layout) -> Layout:
    """Compares the amounts in pairs. One that includes charges is not revenue, and one before a discount is gross."""
    if layout.has("amount") and not layout.is_guessed("amount"):
        return layout
    others = layout.guessed("gross_amount", "order_total")
    suggested = {at: suggested_field(layout, at) for at in unnamed(layout)}
    vague, unknown = ([at for at in suggested if suggested[at] == each] for each in ("amount", KEEP))
    sums = set()
    candidates = [*dict.fromkeys([*layout.named("amount"), *others, *vague, *unknown])]
    pairs = permutations(candidates[:COLUMNS_TRIED], 2)
    found = {pair: formula for pair in pairs if (formula := explain(layout, *map(layout.figures, pair)))}
    for (total, base), formula in found.items():
        # A column with an unknown header counts only where it explains the amount that would be taken.
        is_irrelevant = base in unknown and layout.field_of(total) != "amount"
        has_better = any(pair[0] == total and other.misses < formula.misses for pair, other in found.items())
        if is_irrelevant or has_better or base in sums or layout.field_of(base) == "order_total":
            continue
        if base in unknown and formula.charges:
            layout = layout.noting(f"{layout.shown(total)} is {layout.shown(base)} plus charges, which are left out.")
        if formula.discount or formula.refunds:
            layout = replace(layout.proving(base, "gross_amount"), discount_unit=formula.discount)
            layout = layout if formula.charges else layout.proving(total, "amount")
        elif formula.charges and not (base in layout.proven and layout.field_of(base) == "gross_amount"):
            layout = layout.proving(base, "amount")
        if formula.charges:
            sums.add(total)
            layout = layout.proving(total, "order_total" if layout.field_of(total) == "order_total" else KEEP)
    return layout


def by_multiplying(layout: Layout) -> Layout:
    """Takes three columns of which two multiply to the third, even if some of their headers are unknown."""
    figures = layout.figures
    amounts = best_named(named(layout, "amount")) or layout.indexes("gross_amount")
    counts, prices = named(layout, "quantity"), named(layout, "unit_price")
    unknown = [at for at in unnamed(layout) if at not in {*counts, *prices, *amounts}][:COLUMNS_TRIED]
    whole = list(filter(layout.sample.is_whole, unknown))
    totals = amounts or [*filter(figures, layout.guessed("net_price")), *unknown]
    for count, price, amount in product(counts or whole, prices or unknown, totals):
        is_new = bool({count, price, amount} & set(unknown))
        if len({count, price, amount}) < 3 or (is_new and any(map(layout.sample.is_zero_or_one, (count, price)))):
            continue
        tried = layout.proving(count, "quantity").proving(price, "unit_price")
        if formula := explain(tried, figures(amount), times(figures(count), figures(price))):
            is_gross = layout.field_of(amount) == "gross_amount" and not (formula.discount or formula.charges)
            tried = tried if is_gross else tried.proving(amount, "amount")
            text = f"{layout.shown(count)} times {layout.shown(price)} gives {layout.shown(amount)}"
            return tried.noting(f"{text}, so they are read as quantity, price and amount.") if is_new else tried
    return layout


def by_names(layout: Layout) -> Layout:
    """Takes each field's best-named column. Asks if several are named equally well and their values differ."""
    for field, what in WHAT.items():
        rivals = best_named(named(layout, field))
        different = sorted({tuple(layout.figures(at)): at for at in reversed(rivals)}.values())
        if len(different) > 1 and not (field == "unit_price" and layout.has("amount", "gross_amount")):
            raise layout.which(what, field, different)
        layout = layout.taking(rivals[0], field) if rivals else layout
    counts = [at for at in unnamed(layout) if layout.says(at, "count") and not layout.says(at, "no_quantity")]
    if len(counts) == 1 and layout.has("unit_price") and not layout.has("quantity", *AMOUNT_FIELDS):
        text = f"{layout.shown(counts[0])} is read as the quantity."
        return layout.taking(counts[0], "quantity").noting(text, layout.answer("It is not", KEEP, counts[0]))
    return layout


def require_amount(layout: Layout) -> Layout:
    """Where no amount is known, asks about the columns that only suggest an amount or the missing price."""
    if layout.has(*AMOUNT_FIELDS, "net_price"):
        return layout
    # Beside a list price, another price may be the one that was paid.
    is_priced = layout.has("unit_price") and not (layout.is_guessed("unit_price") and layout.says("unit_price", "list"))
    wanted, worth, vague = ["amount"] if is_priced else ["amount", "unit_price"], layout.before_discounts, {}
    figures = layout.figures
    for at in unnamed(layout):
        field, formula = suggested_field(layout, at), explain(layout, figures(at), worth)
        if field == "unit_price" and not discount_field(layout) and is_at_times_less(figures(at), figures(field)):
            vague[at] = field
        elif not (formula and formula.discount) and is_at_times_less(layout.figures(at), worth):
            vague[at] = "amount"
        elif field in wanted and not formula:
            vague[at] = field
    if not (vague or layout.has("unit_price")):
        vague = {at: "amount" for at in unnamed(layout) if layout.sample.has_currency(at) or not layout.has_product}
    if not vague:
        return layout
    answers = [layout.answer(f"{layout.shown(at)} is {WHAT[field]}", field, at) for at, field in vague.items()]
    if (parts := [at for at in vague if vague[at] == "amount"])[1:] and not worth:
        answers.append(layout.answer("Add them all up", "amount_part", *parts))
    none = layout.answer("None: count quantity times price", KEEP, *vague)
    raise layout.asking("which column says what a sale is worth?", *answers, none)


def require_final_amount(layout: Layout) -> Layout:
    """Asks about another amount that is at times lower, and so may be after a discount that no column shows."""
    for at in layout.named("amount") if layout.is_guessed("amount") else ():
        # What was paid may be less than the total, but not less than the subtotal.
        is_rival = layout.says("amount", "subtotal") or not layout.says(at, "way_to_pay")
        if is_rival and at in layout.free and is_at_times_less(layout.figures(at), layout.figures("amount")):
            raise layout.which(WHAT["amount"], "amount", [layout.at("amount"), at])
    return layout


def one_piece_each(layout: Layout) -> Layout:
    """Lines with no amount and no quantity are one piece each. Asks if an unknown column could be a count."""
    if layout.has("quantity", "amount", "gross_amount") or (layout.has("order_total") and not layout.has("unit_price")):
        return layout
    if counts := list(filter(layout.sample.is_whole, unnamed(layout))):
        pairs = product(("quantity", "amount"), counts[:3])
        raise layout.asking(
            "no column is known as the quantity or the amount.",
            *(layout.answer(f"{layout.shown(at)} is the {field}", field, at) for field, at in pairs),
            layout.answer("Each row is one piece", KEEP, *counts),
        )
    return layout.noting("with no quantities, each row counts as one piece.")
