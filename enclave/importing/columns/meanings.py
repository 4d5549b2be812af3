"""Settles what each money column measures: a piece, a line or an order, and before or after discounts and tax."""

import re
from dataclasses import replace

from enclave.importing.columns.arithmetic import (
    Formula,
    charges,
    discount_field,
    explain,
    is_constant,
    is_money_off,
    is_rate,
    within,
)
from enclave.importing.columns.fields import DISCOUNT_FIELDS, KEEP, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money import WHAT
from enclave.importing.columns.samples import Figures, is_at_times_less, is_near, mostly, times
from enclave.importing.read.tables import STORED_NUMBER

_HAS_UNIT = re.compile(rf"[^\d\s.,()+\-{STORED_NUMBER}]")


def of_totals(layout: Layout) -> Layout:
    """A total that varies within an order is a line's. Asks about the lines' only amount if it does not."""
    field = "amount" if layout.has("amount") else "order_total"
    if not (layout.is_guessed(field) and (totals := layout.figures(field))):
        return layout
    is_once, is_priced = layout.is_once_an_order(field), layout.before_discounts or layout.has("net_price")
    if field == "order_total":
        # With a row for each order, it is that row's amount, unless it is above the price for no known reason.
        worth = layout.before_discounts
        fits = not is_priced or explain(layout, totals, worth) or is_at_times_less(totals, worth)
        is_lines = not is_once if layout.long_orders else fits and all(not each[1:] for each in layout.orders)
        return layout.taking(field, "amount") if is_lines else layout
    # In a shop with one price for everything, an order's lines have equal amounts anyway.
    prices = {round(total / (count or 1), 2) for total, count in zip(totals, layout.pieces, strict=True) if total}
    if not is_once or is_priced or len(prices) < 2:
        return layout
    labels = {"order_total": "It is the whole order's total", "amount": "It is each line's own amount"}
    raise layout.asking_about(field, "is the same on every line of an order.", **labels)


def of_prices(layout: Layout) -> Layout:
    """Finds a "price" that is for the whole line and not for one piece."""
    prices, net_prices = layout.figures("unit_price"), layout.figures("net_price")
    if layout.is_guessed("net_price"):
        if layout.has("amount"):
            return layout.without("net_price")
        # A piece never costs more after a discount than before it.
        each = zip(net_prices, prices, layout.pieces, strict=False)
        is_above = mostly(abs(net) > abs(price) for net, price, count in each if net and price and (count or 0) > 1)
        if is_above or explain(layout, net_prices, layout.figures("gross_amount")):
            return layout.moving("net_price", "amount")
    if not (layout.is_guessed("unit_price") and layout.has("quantity")) or layout.at("unit_price") in layout.proven:
        return layout
    at = layout.at("unit_price")
    if stated := layout.figures("amount") or layout.figures("gross_amount"):
        return layout.taking(at, "gross_amount") if explain(layout, stated, prices) else layout
    if not is_constant(layout, prices, per_piece=True):
        return layout
    text = f"{layout.shown(at)} rises in step with the quantity, so it is read as the price of the whole line."
    as_line = layout.taking(at, "gross_amount" if layout.has(*DISCOUNT_FIELDS) else "amount")
    return as_line.noting(text, layout.answer("It is the price of one piece", "unit_price", at))


def require_line_amount(layout: Layout) -> Layout:
    """Asks about an "amount" that behaves like the missing price or the missing quantity."""
    amounts, prices = layout.figures("amount"), layout.figures("unit_price")
    if not layout.is_guessed("amount") or (at := layout.at("amount")) in layout.proven:
        return layout
    is_odd = not layout.has("quantity") and _is_no_multiple(amounts, prices)
    if not prices and is_constant(layout, amounts, per_piece=False):
        field, why = "unit_price", "stays the same for a product whatever the quantity"
    elif is_odd and layout.sample.is_whole(at) and not explain(layout, amounts, prices):
        field, why = "quantity", "holds whole numbers that are not multiples of the price"
    else:
        return layout
    raise layout.asking_about(at, f"{why}.", **{each: f"It is {WHAT[each]}" for each in (field, "amount")})


def require_final_amount(layout: Layout) -> Layout:
    """Asks about another amount that is at times lower, and so may be after a discount that no column shows."""
    for at in layout.named("amount") if layout.is_guessed("amount") else ():
        # What was paid may be less than the total, but not less than the subtotal.
        is_rival = layout.says("amount", "subtotal") or not layout.says(at, "way_to_pay")
        if is_rival and at in layout.free and is_at_times_less(layout.figures(at), layout.figures("amount")):
            raise layout.which(WHAT["amount"], "amount", [layout.at("amount"), at])
    return layout


def of_amounts(layout: Layout) -> Layout:
    """A stated amount is the revenue, unless arithmetic shows that it includes charges or is before a discount."""
    amounts, worth = layout.figures("amount"), layout.before_discounts
    if not layout.is_guessed("amount"):
        return layout
    at, title, discount = layout.at("amount"), layout.shown("amount"), discount_field(layout)
    if not worth and (at in layout.proven or layout.says(at, "net") or not charges(layout)):
        return layout
    if worth and layout.table.stores_numbers and not any(amounts):  # formulas that no spreadsheet has calculated yet
        return layout.without("amount").noting(f"{title} is zero throughout, so it is worked out.")
    formula = explain(layout, amounts, worth) if worth else within(layout)
    if formula and formula.charges:
        return _with_charges(layout, formula)
    if not worth and layout.says(at, "may_include_charges"):
        fields = {each: "included_rate" if is_rate(layout, each) else "included" for each in charges(layout)}
        answers = (layout.answer(f"Take {layout.shown(each)} off", field, each) for each, field in fields.items())
        return layout.noting(
            f"{title} counts as it stands. If it includes tax or shipping, revenue is too high.", *answers
        )
    if formula and not formula.discount and any(layout.figures(discount)):
        if layout.says(at, "subtotal") or discount == "order_discount":
            return layout.taking(at, "gross_amount").noting(f"{title} is before the discount, which is taken off.")
        take_off = layout.answer("Take the discount off", "gross_amount", at)
        return layout.noting(f"{layout.shown(discount)} is not taken off {title}.", take_off)
    above = [a > w for a, w in zip(amounts, worth, strict=False) if a and w and w > 0]
    # Without a quantity, a multiple of the price may simply be several pieces.
    needs_cause = layout.has("quantity") or _is_no_multiple(amounts, worth)
    if not formula and needs_cause and above and all(above) and not layout.says(at, "net"):
        base = layout.shown("gross_amount") if layout.has("gross_amount") else "quantity times price"
        raise layout.asking_about(
            at,
            f"is always more than {base}, and no column says why.",
            other=f"It includes tax or shipping: count {base}",
            amount="It is what the goods were sold for",
        )
    return layout


def _with_charges(layout: Layout, formula: Formula) -> Layout:
    """Takes the charges off the amount, or drops it where another column states the line's worth without them."""
    text = f"{layout.shown('amount')} includes {' and '.join(layout.shown(at) for at, _ in formula.charges)}."
    if layout.has("gross_amount") or (layout.has("unit_price") and not layout.has("quantity")):
        layout = layout.proving(layout.at("amount"), KEEP)
    for at, divisor in formula.charges if layout.has("amount") else ():
        layout = layout.taking(at, "included_rate" if divisor else "included")
    layout = layout if formula.discount else layout.without(*DISCOUNT_FIELDS)
    return replace(layout, discount_unit=formula.discount).noting(f"{text} Charges are left out of the revenue.")


def of_refunds(layout: Layout) -> Layout:
    """Refunds are not taken off an amount that is after them already: by arithmetic, or else as net sales are."""
    fields = list(filter(layout.is_guessed, ("refund", "returned_quantity")))
    if not (fields and layout.is_guessed("amount")):
        return layout
    if formula := explain(layout, layout.figures("amount"), layout.before_discounts):
        return (
            layout.proving(layout.at(fields[0]), KEEP).without(*fields, "gross_amount") if formula.refunds else layout
        )
    if layout.says("amount", "after_refunds"):
        return layout.without(*fields)
    text = f"{layout.shown(fields[0])} is taken off {layout.shown('amount')}."
    return layout.noting(text, layout.answer("It has come off already", KEEP, fields[0]))


def of_discounts(layout: Layout) -> Layout:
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
    if signs or is_money_off(layout, layout.before_discounts):
        return replace(layout, discount_unit="money")
    if layout.has("amount", "net_price"):
        return layout.without(field)
    raise layout.asking(
        f"a discount of {max(bare):g} in {layout.shown(at)} could be a percentage or money.",
        layout.answer(f"{max(bare):g}% off", "discount_percent", at),
        layout.answer(f"{max(bare):g} off the order", "order_discount", at)
        if layout.is_once_an_order(at)
        else layout.answer(f"{max(bare):g} off the line", "discount_amount", at),
    )


def of_costs(layout: Layout) -> Layout:
    """Settles whether a bare "Cost" is for one piece or for the whole line."""
    costs, pieces = layout.figures("cost"), layout.pieces
    if not layout.is_guessed("cost") or layout.says("cost", "whole_line"):
        return layout
    worth = layout.figures("amount") or layout.before_discounts
    several = [row for row, each in enumerate(zip(pieces, costs, worth, strict=False)) if all(each) and each[0] != 1]
    by_profit = [a - p if a and p is not None else None for a, p in zip(worth, layout.figures("profit"), strict=False)]

    def gives_profit(line_costs: Figures) -> bool:
        return bool(by_profit) and mostly(is_near(line_costs[row], by_profit[row], pieces[row]) for row in several)

    of_line = times(costs, pieces)
    if is_constant(layout, costs, per_piece=False) or gives_profit(of_line):
        return layout.taking("cost", "unit_cost")
    would_lose = mostly(abs(of_line[row] or 0) > abs(worth[row] or 0) for row in several)
    if not several or is_constant(layout, costs, per_piece=True) or gives_profit(costs) or would_lose:
        return layout
    text = "could be the cost of one piece or of the whole line."
    raise layout.asking_about("cost", text, unit_cost="Of one piece", cost="Of the whole line")


def of_name(layout: Layout) -> Layout:
    """A bare "Name" beside a quantity is a product's if it keeps to the product's id. Where nothing tells, asks."""
    if not (layout.is_titled("customer_name", "name") and layout.has("quantity")) or layout.has("product"):
        return layout
    if not layout.has(*PRODUCT_FIELDS, "email", "phone", "address"):
        text = "could name products or customers."
        raise layout.asking_about("customer_name", text, product="Products", customer_name="Customers")
    sample, at, ids = layout.sample, layout.at("customer_name"), layout.indexes(*PRODUCT_FIELDS)
    is_proven = ids and (len(sample.groups(ids)) > 1 or sample.varies(at, layout.indexes("order_id")))
    return layout.moving("customer_name", "product") if is_proven and not sample.varies(at, ids) else layout


def _is_no_multiple(amounts: Figures, prices: Figures) -> bool:
    return mostly(not is_near(a / p, max(round(a / p), 1)) for a, p in zip(amounts, prices, strict=False) if a and p)
