"""Settles which columns are a line's quantity, price and amount: by arithmetic, by their headers, or by asking."""

from dataclasses import replace
from itertools import permutations, product

from enclave.importing.columns.arithmetic import COLUMNS_TRIED, charges, discount_field, explain, is_left, unnamed
from enclave.importing.columns.fields import AMOUNT_FIELDS, DISCOUNT_FIELDS, FIELDS, KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.matching import best_named
from enclave.importing.columns.samples import is_at_times_less, is_near, times
from enclave.importing.values import currencies

WHAT = {"amount": "the amount of a sale", "quantity": "the quantity", "unit_price": "the price of one piece"}


def converted(layout: Layout) -> Layout:
    """Where rows are in several currencies, takes the amount that the file has converted, and no other money."""
    named = (at for at in (*layout.indexes("amount"), *layout.free) if _suggested_field(layout, at) == "amount")
    found = [at for at in named if currencies.in_header(layout.title(at)) or layout.says(at, "converted")]
    is_overruled = layout.chosen.intersection(layout.indexes(*AMOUNT_FIELDS)).difference(found)
    if len(layout.texts("currency")) < 2 or len(found) != 1 or is_overruled:
        return layout
    for field in [field for field in layout.columns if FIELDS[field].type in ("money", "rate", "currency")]:
        layout = layout.proving(layout.at(field), KEEP)
    return layout.proving(found[0], "amount").noting(f"{layout.shown(found[0])} counts, as it is in one currency.")


def with_hidden_discount(layout: Layout) -> Layout:
    """Takes a column with an unknown header for the discount, if only some rows have it and it explains an amount."""
    amounts = [*_named(layout, "amount"), *layout.indexes("gross_amount")]
    totals = [layout.figures(at) for at in amounts if not layout.says(at, "way_to_pay")]
    bases = [*map(layout.figures, amounts), layout.before_discounts]
    some = (at for at in layout.free if any(layout.figures(at)) and not all(layout.figures(at)))
    for at in (
        () if discount_field(layout) else [at for at in some if not layout.says(at, "no_discount")][:COLUMNS_TRIED]
    ):
        tried = layout.taking(at, "discount")
        if any((formula := explain(tried, *pair)) and formula.discount for pair in product(totals, bases)):
            return tried.noting(f"{layout.shown(at)} adds up as a discount.", layout.answer("It is none", KEEP, at))
    return layout


def without_payouts(layout: Layout) -> Layout:
    """A "Net" that is after the shop's fees or costs is no revenue. It stands behind a fee, or the sums show it."""
    figures = layout.figures
    own = [at for at in layout.every if layout.says(at, "sellers") and any(figures(at))]
    terms = [*map(figures, own), *(times(figures(at), layout.pieces) for at in layout.indexes("cost", "unit_cost"))]
    others = [figures(at) for at in (*charges(layout), *layout.indexes(*DISCOUNT_FIELDS)) if at not in own]
    amounts = [*layout.named("amount"), *layout.indexes("gross_amount")]
    for net in [at for at in layout.named("amount") if layout.says(at, "net") and at not in layout.chosen]:
        bases = list(filter(None, [layout.before_discounts, *(figures(at) for at in amounts if at != net)]))
        is_behind_fee = net - 1 in own and layout.says(net - 1, "fee")
        if bases and (is_behind_fee or any(is_left(figures(net), base, terms, others) for base in bases)):
            for at in (net, *(at for at in own if at in layout.free)):
                layout = layout.proving(at, KEEP)
    return layout


def without_sums(layout: Layout) -> Layout:
    """Compares the amounts in pairs. One that includes charges is not revenue, and one before a discount is gross."""
    if layout.has("amount") and not layout.is_guessed("amount"):
        return layout
    others = layout.indexes(*filter(layout.is_guessed, ("gross_amount", "order_total")))
    suggested = {at: _suggested_field(layout, at) for at in unnamed(layout)}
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
    amounts = best_named(_named(layout, "amount")) or layout.indexes("gross_amount")
    counts, prices = _named(layout, "quantity"), _named(layout, "unit_price")
    unknown = [at for at in unnamed(layout) if at not in {*counts, *prices, *amounts}][:COLUMNS_TRIED]
    whole = list(filter(layout.sample.is_whole, unknown))
    for count, price, amount in product(counts or whole, prices or unknown, amounts or unknown):
        is_new = bool({count, price, amount} & set(unknown))
        if len({count, price, amount}) < 3 or (is_new and any({*figures(at)} <= {None, 0, 1} for at in (count, price))):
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
        rivals = best_named(_named(layout, field))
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
        field, formula = _suggested_field(layout, at), explain(layout, figures(at), worth)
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
        answers.append(layout.answer("They add up to it", "amount_part", *parts))
    none = layout.answer("None: count quantity times price", KEEP, *vague)
    raise layout.asking("which column says what a sale is worth?", *answers, none)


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


def with_paid(layout: Layout) -> Layout:
    """Finds the total with tax, because a refund includes tax too, unless one equals its sale's amount without it."""
    amounts, refunds = layout.figures("amount"), layout.figures("refund")
    is_net = layout.says("refund", "net") or any(map(is_near, amounts, refunds))
    for at in layout.every if refunds and layout.has("tax") and not is_net else ():
        formula = explain(layout, layout.figures(at), amounts)
        if formula and (layout.at("tax"), None) in formula.charges and not formula.refunds:
            return layout.without("order_total").taking(at, "paid")
    return layout


def _named(layout: Layout, field: str) -> dict[int, int]:
    """The candidates for a field, each with the rank of its name."""
    is_open = not layout.has(field) or (layout.is_guessed(field) and layout.at(field) not in layout.proven)
    found = {at: rank for at, rank in layout.named(field).items() if is_open and layout.figures(at)}
    return found or dict.fromkeys(layout.indexes(field), 0)


def _suggested_field(layout: Layout, at: int) -> str:
    if layout.says(at, "price") and "tota" not in layout.title(at).lower():
        return "unit_price"
    is_count = layout.says(at, "count") and layout.sample.is_whole(at)
    return "amount" if layout.says(at, "amount") and not is_count else KEEP
