"""Settles whether a price, an amount or a cost is that of one piece or of the whole line."""

from enclave.importing.columns.fields import DISCOUNT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.arithmetic import explain, is_constant, is_no_multiple
from enclave.importing.columns.money.candidates import WHAT
from enclave.importing.columns.samples import Figures, is_near, mostly, times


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
    is_odd = not layout.has("quantity") and is_no_multiple(amounts, prices)
    if not prices and is_constant(layout, amounts, per_piece=False):
        field, why = "unit_price", "stays the same for a product whatever the quantity"
    elif is_odd and layout.sample.is_whole(at) and not explain(layout, amounts, prices):
        field, why = "quantity", "holds whole numbers that are not multiples of the price"
    else:
        return layout
    raise layout.asking_about(at, f"{why}.", **{each: f"It is {WHAT[each]}" for each in (field, "amount")})


def of_costs(layout: Layout) -> Layout:
    """Settles whether a bare "Cost" is for one piece or for the whole line."""
    costs, pieces = layout.figures("cost"), layout.pieces
    if not layout.is_guessed("cost") or layout.says("cost", "whole_line"):
        return layout
    worth = layout.line_values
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
