"""Tells a whole order's total and discount from its lines' own, and checks them against the sum of those lines."""

from dataclasses import replace
from itertools import product

from enclave.importing.columns.fields import AMOUNT_FIELDS, DISCOUNT_FIELDS, KEEP
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money import discounts, second_discounts
from enclave.importing.columns.money.arithmetic import Formula, explain
from enclave.importing.columns.money.candidates import COLUMNS_TRIED, unnamed
from enclave.importing.columns.samples import Figures, Sample, is_at_times_less, is_near, mostly, times


def among_lines(layout: Layout) -> Layout:
    """Sets the orders' figures apart from the lines', so that no later step counts them on each line."""
    worth, pieces = times(layout.pieces, layout.figures("unit_price")), layout.pieces

    def is_orders(at: int) -> bool:
        # An order's lines may have equal amounts because they have equal prices.
        cells, rows = layout.figures(at), (row for order in layout.long_orders for row in order if worth and worth[row])
        is_worth = mostly(is_near(cells[row], worth[row], pieces[row]) for row in rows if cells[row])
        return layout.is_once_an_order(at) and not is_worth

    whole, lines = list(filter(is_orders, _money(layout))), layout
    totals = list(filter(is_orders, _totals(layout)))
    for at in totals:
        lines = lines.proving(at, KEEP)
    if not lines.has("amount") and (others := list(lines.named("amount"))):
        lines = lines.taking(others[0], "amount")
    if not (whole and lines.line_values):
        return layout
    if totals:
        final = max(totals, key=lambda at: not layout.says(at, "subtotal"))
        lines = replace(lines.taking(final, "order_total"), proven=lines.proven - {final})
    return _checked(lines, whole, lines)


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
    # A bill that is split evenly has equal payments.
    is_split = not (layout.has_product or layout.has("category", "quantity") or layout.says(field, "whole_line"))
    if not is_once or is_priced or len(prices) < 2 or is_split:
        return layout
    labels = {"order_total": "It is the whole order's total", "amount": "It is each line's own amount"}
    raise layout.asking_about(field, "is the same on every line of an order.", **labels)


def of_headers(layout: Layout, lines: Layout) -> Layout:
    return _checked(layout, _money(layout), lines) if lines.line_values else layout


def _totals(layout: Layout) -> list[int]:
    guessed = layout.guessed(*sorted(AMOUNT_FIELDS))
    vague = (at for at in unnamed(layout) if layout.says(at, "amount"))
    return [at for at in dict.fromkeys([*guessed, *layout.named("amount"), *vague]) if layout.figures(at)]


def _money(layout: Layout) -> list[int]:
    """The columns that may be a total or a discount."""
    off = [*layout.guessed(*sorted(DISCOUNT_FIELDS)), *(at for at in layout.free if layout.says(at, "discount"))]
    return [at for at in dict.fromkeys([*_totals(layout), *off, *unnamed(layout)]) if any(layout.figures(at))]


def _checked(layout: Layout, whole: list[int], lines: Layout) -> Layout:
    """Looks for the way from the sum of an order's lines to its total, with or without a discount."""
    orders, sums = _by_order(layout, lines)
    totals = [at for at in whole if mostly(map(bool, orders.figures(at))) and not layout.says(at, "discount")]
    totals = sorted(totals, key=lambda at: layout.says(at, "subtotal"))[:COLUMNS_TRIED]
    for total, at in product(totals, [at for at in whole if not layout.says(at, "no_discount")][:COLUMNS_TRIED]):
        formula = explain(orders.taking(at, "discount"), orders.figures(total), sums)
        if formula and formula.discount and total != at:
            # Measured against prices, it includes whatever discounts the lines turn out to have.
            money = "coupon" if lines.figures("amount") else "order_discount"
            layout = layout.proving(at, money if formula.discount == "money" else "coupon_percent")
            text = f"{layout.shown(at)} is the whole order's discount, and is spread over its lines."
            return _with_total(layout, whole, total, formula).noting(text, layout.answer("It is no discount", KEEP, at))
    called = [at for at in whole if layout.says(at, "discount") and not layout.says(at, "charge")]
    off = next((at for at in whole if layout.field_of(at) in DISCOUNT_FIELDS or at in called), None)
    orders = orders if off is None else orders.taking(off, "discount")
    for total in totals:
        if formula := explain(orders, orders.figures(total), sums):
            layout = _with_total(layout, whole, total, formula)
            # A discount that the final total does not reflect is in the lines already.
            if off is not None and not layout.says(total, "subtotal"):
                return layout if lines.figures("amount") and lines.before_discounts else layout.proving(off, KEEP)
            break
    return layout if off is None else _with_unproven(layout, off, lines, discounts.is_money(orders, sums))


def _with_unproven(layout: Layout, off: int, lines: Layout, is_money: bool) -> Layout:
    """A known discount comes off prices. Stated amounts may be after it, and an unknown one may be a way to pay."""
    field, own = layout.field_of(off), explain(lines, lines.figures("amount"), lines.before_discounts)
    if (own and own.discount) or field == "discount_percent" or (field == "discount" and not is_money):
        return layout
    if field in DISCOUNT_FIELDS and lines.before_discounts:
        return layout.taking(off, "order_discount")
    if off in second_discounts.in_order(layout):
        return layout
    text = f"{layout.shown(off)} may be an order's discount. It is not taken off."
    field = "coupon_percent" if second_discounts.is_percent(layout, off) else "coupon"
    return layout.proving(off, KEEP).noting(text, layout.answer("Take it off", field, off))


def _with_total(layout: Layout, whole: list[int], total: int, formula: Formula) -> Layout:
    """Keeps a total only if the lines should add up to it. Their amounts are now known to be without its charges."""
    for at in (at for at in whole if layout.field_of(at) in AMOUNT_FIELDS):
        layout = layout.proving(at, KEEP)
    if not formula.charges:
        return layout.taking(total, "order_total")
    layout = layout.taking(total, "paid") if layout.has("refund") else layout
    return layout.proving(layout.at("amount"), "amount") if layout.has("amount") else layout


def _by_order(layout: Layout, lines: Layout) -> tuple[Layout, Figures]:
    """The layout with one row for each order, and what that order's lines add up to."""
    worth, cells = lines.line_values, layout.sample.rows
    columns = (zip(*(cells[row] for row in order), strict=True) for order in layout.orders)
    rows = [[next(filter(None, column), None) for column in order] for order in columns]
    sums: list[float | None] = [sum(worth[row] or 0 for row in order) for order in lines.orders]
    if lines is not layout:
        numbers = (lines.sample.rows[order[0]][lines.at("order_id")] for order in lines.orders)
        by_number = dict(zip(numbers, sums, strict=True))
        sums = [by_number.get(row[layout.at("order_id")]) for row in rows]
    return replace(layout, sample=Sample(lambda: rows)).without("quantity", *DISCOUNT_FIELDS), sums
