"""Settles which columns are a line's quantity, price and amount: by arithmetic, by a name, or else by asking."""

from dataclasses import replace
from itertools import permutations, product

from enclave.importing.columns.arithmetic import explain
from enclave.importing.columns.fields import AMOUNT_FIELDS, KEEP
from enclave.importing.columns.figures import AMOUNT_WORD, COUNT_WORD, PRICE_WORD, SampledSales, is_near, times
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.matching import best_named
from enclave.ingest.decisions import Unsettled

WHAT = {"amount": "the amount of a sale", "quantity": "the quantity", "unit_price": "the price of one piece"}
_MOST_TRIED = 6


def without_sums(sales: SampledSales) -> Layout:
    """Of two amounts, one that is the other plus charges is no revenue, and one that a discount comes off is gross."""
    layout, sample = sales.layout, sales.sample
    if layout.has("amount") and not layout.is_guessed("amount"):
        return layout
    others = [layout.at(field) for field in ("gross_amount", "order_total") if layout.is_guessed(field)]
    vague = [at for at in sales.unnamed() if _by_word(sales, at) == "amount"]
    sums: set[int] = set()
    for total, base in permutations(list(dict.fromkeys([*layout.named("amount"), *others, *vague]))[:_MOST_TRIED], 2):
        formula = explain(sales, sample.figures(total), sample.figures(base))
        if not formula or base in sums or layout.field_of(base) == "order_total":
            continue
        if formula.discount:
            layout = replace(layout.settling(base, "gross_amount"), discount_unit=formula.discount)
            layout = layout if formula.charges else layout.settling(total, "amount")
        elif formula.charges and not (layout.discount_unit and layout.field_of(base) == "gross_amount"):
            layout = layout.settling(base, "amount")
        if formula.charges:
            sums.add(total)
            layout = layout if layout.field_of(total) == "order_total" else layout.settling(total, KEEP)
    return layout


def by_multiplying(sales: SampledSales) -> Layout:
    """Takes the columns for which quantity times price is the amount, also if some have no usual name."""
    layout, figures = sales.layout, sales.sample.figures
    amounts = best_named(_named(sales, "amount")) or layout.columns.get("gross_amount", ())
    counts, prices = _named(sales, "quantity"), _named(sales, "unit_price")
    unnamed = [at for at in sales.unnamed() if at not in {*counts, *prices, *amounts}][:_MOST_TRIED]
    whole = list(filter(sales.sample.is_whole, unnamed))
    for count, price, amount in product(counts or whole, prices or unnamed, amounts or unnamed):
        is_new = bool({count, price, amount} & set(unnamed))
        if len({count, price, amount}) < 3 or (is_new and set(figures(count)) <= {None, 1}):
            continue
        tried = layout.settling(count, "quantity").settling(price, "unit_price")
        if explain(replace(sales, layout=tried), figures(amount), times(figures(count), figures(price))):
            tried = tried if layout.field_of(amount) == "gross_amount" else tried.settling(amount, "amount")
            said = f"{layout.shown(count)} times {layout.shown(price)} gives {layout.shown(amount)}"
            return tried.noting(f"{said}, so they are read as quantity, price and amount.") if is_new else tried
    return layout


def by_names(sales: SampledSales) -> Layout:
    """Where no column has a usual name, the one whose name contains a word for the field is taken."""
    for field, what in WHAT.items():
        layout, rivals = sales.layout, best_named(_named(sales, field))
        is_lacking = not layout.has(*AMOUNT_FIELDS, "unit_price", "net_price")
        if field == "quantity":  # a word is too little evidence for one that prices are multiplied by
            is_lacking = layout.has("amount") and not layout.has("quantity")
        if is_lacking:
            rivals = [at for at in sales.unnamed() if _by_word(sales, at) == field]
            layout = replace(layout, loose=layout.loose.union(rivals))
        different = sorted({tuple(sales.sample.figures(at)): at for at in reversed(rivals)}.values())
        if len(different) > 1 and not (field == "unit_price" and layout.has("amount", "gross_amount")):
            raise layout.which(what, field, different)
        sales = replace(sales, layout=layout.taking(rivals[0], field) if rivals else layout)
    return sales.layout


def beside_prices(sales: SampledSales) -> Layout:
    """Quantity times price is not taken for the amount while another column may state it, with discounts in it."""
    layout, worth, pieces = sales.layout, sales.before_discounts, sales.pieces
    if layout.has(*AMOUNT_FIELDS, "net_price") or not layout.has("unit_price"):
        return layout

    def agrees(at: int) -> bool:
        rows = zip(sales.sample.figures(at), worth, pieces, strict=False)
        return any(is_near(figure, each, count) for figure, each, count in rows if each and (count or 0) > 1)

    named = [at for at in sales.unnamed() if _by_word(sales, at) == "amount"]
    if len(agreeing := list(filter(agrees, named))) == 1:
        return layout.taking_loosely(agreeing[0], "amount")
    if named:
        worked_out = layout.answer("None: count quantity times price", KEEP, *named)
        raise layout.which(WHAT["amount"], "amount", named, worked_out)
    return layout


def one_piece_each(sales: SampledSales) -> Layout:
    """For lines with no amount and no quantity. Beside a column that may be a count, that is not sure."""
    layout = sales.layout
    if layout.has("quantity", "amount", "gross_amount") or (layout.has("order_total") and not layout.has("unit_price")):
        return layout
    if counts := list(filter(sales.sample.is_whole, sales.unnamed())):
        as_counts = [layout.answer(f"{layout.shown(at)} is the quantity", "quantity", at) for at in counts[:3]]
        as_amounts = [layout.answer(f"{layout.shown(at)} is the amount", "amount", at) for at in counts[:3]]
        raise Unsettled(
            f"{layout.table.name} has no column that is known as the quantity or the amount.",
            *(*as_counts, *as_amounts, layout.answer("Each row is one piece", KEEP, *counts)),
            change_totals=True,
        )
    return layout.noting("with no quantities, each row counts as one piece.")


def _named(sales: SampledSales, field: str) -> dict[int, int]:
    """The columns that are in question for the field, with their names' ranks."""
    layout = sales.layout
    is_open = not layout.has(field) or (layout.is_guessed(field) and layout.at(field) not in layout.proven)
    found = {at: rank for at, rank in layout.named(field).items() if is_open and sales.sample.figures(at)}
    return found or dict.fromkeys(layout.columns.get(field, ()), 0)


def _by_word(sales: SampledSales, at: int) -> str | None:
    words = sales.layout.words(at)
    if PRICE_WORD.search(words) and "tota" not in words:
        return "unit_price"
    if COUNT_WORD.search(words) and sales.sample.is_whole(at):
        return "quantity"
    return "amount" if AMOUNT_WORD.search(words) else None
