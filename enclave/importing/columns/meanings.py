"""Settles what the money columns mean: a piece's, a line's or an order's; before or after discounts and tax."""

import re
from dataclasses import replace

from enclave.importing.columns.arithmetic import discount_field, explain
from enclave.importing.columns.context import SUBTOTAL
from enclave.importing.columns.fields import COST, DISCOUNT_FIELDS, KEEP, PRODUCT_FIELDS
from enclave.importing.columns.figures import SampledSales, is_near, times
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import mostly
from enclave.importing.read.tables import STORED_NUMBER
from enclave.ingest.decisions import Unsettled

_HAS_UNIT = re.compile(rf"[^\d\s.,()+\-{STORED_NUMBER}]")
# A name such as "Total" or "Gross", unlike "Subtotal" or "Net total".
_WITH_CHARGES = re.compile(r"(?!.*(sub|sous|net|\bht\b|ex[ck]?l?\b)).*(tota|gesamt|brut|ttc|paid|in[ck]l).*")


def of_totals(sales: SampledSales) -> Layout:
    """An amount that is the same on all lines of an order may be the whole order's, and the other way round."""
    layout, rows, pieces, worth = sales.layout, sales.sample.rows, sales.pieces, sales.before_discounts
    field = "amount" if layout.has("amount") else "order_total"
    if not (layout.has("order_id") and layout.is_guessed(field) and (totals := sales.of(field))):
        return layout
    at = layout.at(field)
    goods = [layout.at(each) for each in (*PRODUCT_FIELDS, "category", "quantity", "unit_price") if layout.has(each)]
    orders = sales.groups("order_id", "order_date")
    orders = [order for order in orders if len({tuple(rows[row][each] for each in goods) for row in order}) > 1]
    if field == "order_total":
        varies = mostly(len({totals[row] for row in order} - {None}) > 1 for order in orders)
        return layout.taking(at, "amount") if varies else layout
    if not mostly(len({totals[row] for row in order}) == 1 for order in orders):
        return layout
    if worth and not mostly(all(is_near(totals[row], worth[row], pieces[row]) for row in order) for order in orders):
        if (off := sales.of("discount_amount")) and all(len({off[row] for row in order}) == 1 for order in orders):
            layout = layout.taking(layout.at("discount_amount"), "order_discount")
        text = f"{layout.shown(at)} is the whole order's total, so each line is worth quantity times price."
        return layout.taking(at, "order_total").noting(text)
    # A shop with one price for everything also has orders of like lines.
    if worth or len({round(total / (count or 1), 2) for total, count in zip(totals, pieces, strict=True) if total}) < 2:
        return layout
    raise layout.asking(
        f"{layout.shown(at)} is the same on every line of an order.",
        layout.answer("It is the whole order's total", "order_total", at),
        layout.answer("It is each line's own amount", "amount", at),
    )


def of_prices(sales: SampledSales) -> Layout:
    """Finds the prices that are those of whole lines."""
    layout, prices = sales.layout, sales.of("unit_price")
    if layout.is_guessed("net_price"):
        # A piece never costs more after a discount than before it.
        each = zip(sales.of("net_price"), prices, sales.pieces, strict=False)
        is_above = mostly(abs(net) > abs(price) for net, price, count in each if net and price and (count or 0) > 1)
        if layout.has("amount"):
            return layout.without("net_price")
        if is_above or explain(sales, sales.of("net_price"), sales.of("gross_amount")):
            return layout.taking(layout.at("net_price"), "amount")
    if not (layout.is_guessed("unit_price") and layout.has("quantity")) or layout.at("unit_price") in layout.proven:
        return layout
    at = layout.at("unit_price")
    if stated := sales.of("amount") or sales.of("gross_amount"):
        return layout.taking(at, "gross_amount") if explain(sales, stated, prices) else layout
    if not sales.is_constant(prices, per_piece=True):
        return layout
    text = f"{layout.shown(at)} rises in step with the quantity, so it is read as the price of the whole line."
    as_line = layout.taking(at, "gross_amount" if layout.has(*DISCOUNT_FIELDS) else "amount")
    return as_line.noting(text, layout.answer("It is the price of one piece", "unit_price", at))


def of_amounts(sales: SampledSales) -> Layout:
    """A stated amount counts, unless it provably is something else."""
    layout, amounts, worth = sales.layout, sales.of("amount"), sales.before_discounts
    if not layout.is_guessed("amount"):
        return layout
    at, title = layout.at("amount"), layout.shown(layout.at("amount"))
    if not worth:
        is_open = at not in layout.proven and _WITH_CHARGES.fullmatch(layout.words(at))
        text = f"{title} counts as it stands. If it includes tax or shipping, revenue is too high."
        return layout.noting(text) if is_open and sales.charges() else layout
    formula, discount = explain(sales, amounts, worth), discount_field(layout)
    if layout.table.stores_numbers and not any(amounts):  # a program that writes formulas leaves zeros as results
        return layout.without("amount").noting(f"{title} is zero throughout, so it is worked out.")
    if formula and formula.charges:
        layout = layout.without("amount", *(() if formula.discount else DISCOUNT_FIELDS))
        return replace(layout, discount_unit=formula.discount).noting(f"{title} includes charges, which are left out.")
    if formula and not formula.discount and discount and any(sales.of(discount)):
        if SUBTOTAL.search(layout.words(at)) or discount == "order_discount":
            return layout.taking(at, "gross_amount").noting(f"{title} is before the discount, which is taken off.")
        take_off = layout.answer("Take the discount off", "gross_amount", at)
        return layout.noting(f"{layout.shown(layout.at(discount))} is not taken off {title}.", take_off)
    above = [a > w for a, w in zip(amounts, worth, strict=False) if a and w and w > 0]
    is_net = re.search(r"\bnet|\bht\b|liquid", layout.words(at))
    if not formula and layout.has("quantity") and above and all(above) and not is_net:
        raise layout.asking(
            f"{title} is always more than quantity times price, and no column says why.",
            layout.answer("It includes tax or shipping: count quantity times price", KEEP, at),
            layout.answer("It is what the goods were sold for", "amount", at),
        )
    return layout


def of_discounts(sales: SampledSales) -> Layout:
    """Whether a bare number is a fraction, a percentage or money."""
    layout, field = sales.layout, discount_field(sales.layout)
    if field is None or layout.discount_unit:
        return layout
    if field == "discount_percent" and not layout.is_guessed(field):
        return replace(layout, discount_unit="percent")
    formula = explain(sales, sales.of("amount") or sales.of("order_total"), sales.before_discounts)
    if (formula and formula.discount) or field not in ("discount", "discount_percent"):
        return replace(layout, discount_unit=formula.discount if formula else None)
    at = layout.at(field)
    cells = [(text, d) for text, d in zip(sales.sample.cells(at), sales.of(field), strict=False) if text and d]
    bare = [d for text, d in cells if not _HAS_UNIT.search(text)]
    signs = {"%" in text for text, _ in cells if _HAS_UNIT.search(text)}
    if not bare or (0 < min(bare) < 1 and max(bare) <= 1):
        return replace(layout, discount_unit="fraction")
    if field == "discount_percent" or signs == {True}:
        return replace(layout, discount_unit="percent")
    if signs or not 0 < max(bare) <= 100:
        return replace(layout, discount_unit="money")
    if layout.has("amount", "net_price"):
        return layout.without(field)
    raise Unsettled(
        f"{layout.table.name}, column {layout.shown(at)}: a discount of {max(bare):g} could be a percentage or money.",
        layout.answer(f"{max(bare):g}% off", "discount_percent", at),
        layout.answer(f"{max(bare):g} off the line", "discount_amount", at),
        change_totals=True,
    )


def of_costs(sales: SampledSales) -> Layout:
    """Whether a bare "Cost" is a piece's or the line's."""
    layout, costs, pieces = sales.layout, sales.of("cost"), sales.pieces
    if not layout.is_titled("cost", f"{COST}, product cost, item cost") or set(pieces) <= {None, 1} or not any(costs):
        return layout
    at, worth = layout.at("cost"), sales.of("amount") or sales.before_discounts
    by_profit = [a - p if a and p is not None else None for a, p in zip(worth, sales.of("profit"), strict=False)]
    several = [row for row, count in enumerate(pieces) if (count or 0) > 1 and costs[row] and worth and worth[row]]
    of_line = times(costs, pieces)
    if sales.is_constant(costs, per_piece=False) or (
        by_profit and mostly(is_near(of_line[row], by_profit[row], pieces[row]) for row in several)
    ):
        return layout.taking(at, "unit_cost")
    if (
        not several
        or sales.is_constant(costs, per_piece=True)
        or (by_profit and mostly(is_near(costs[row], by_profit[row]) for row in several))
        # As a piece's cost, it would make most of these lines a loss.
        or mostly((of_line[row] or 0) > (worth[row] or 0) for row in several)
    ):
        return layout
    raise layout.asking(
        f"{layout.shown(at)} could be the cost of one piece or of the whole line.",
        layout.answer("Of one piece", "unit_cost", at),
        layout.answer("Of the whole line", "cost", at),
    )
