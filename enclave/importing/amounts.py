"""Works out what each order line is worth and what it cost."""

import re

from enclave.base import formats
from enclave.base.formats import shown
from enclave.importing import names, suspicions
from enclave.importing.findings import Findings, Part
from enclave.importing.numbers import LARGEST

_GROSS = "coalesce(gross_amount, quantity * unit_price)"
_NET = f"({_GROSS} - sign({_GROSS}) * coalesce(nullif(abs(discount_amount), 0), abs({_GROSS}) * discount, 0))"
# A price that was rounded to the cent can be half a cent off for each piece.
_SLACK = "(0.011 + 0.005 * abs(coalesce(quantity, 0)))"
_DIFFERS = f"abs(amount - {_NET}) > {_SLACK}"
# What a total may add to the goods. The tax is money, a percentage or a fraction.
_TAXES = ("coalesce(tax, 0)", f"{_NET} * tax / 100", f"{_NET} * tax")
_CHARGES = (*_TAXES, "shipping", *(f"{tax} + coalesce(shipping, 0)" for tax in _TAXES))
# Rows without an order id are each an order of their own.
_ORDER = "PARTITION BY order_id, CASE WHEN order_id IS NULL THEN position END"
_BARE_COST = names.keys("cost, kosten, cout, coste, costo, product cost, item cost")


def worked_out(findings: Findings, part: Part, lines: str, has: set[str]) -> str:
    """`lines` has every field, filled or not, and `has` names the filled ones. Afterwards each line has an amount."""
    staging, layout = findings.staging, part.layout
    priced = "gross_amount" in has or {"quantity", "unit_price"} <= has
    if layout.platform and layout.platform.includes_charges:
        charges = "sign(amount) * (coalesce(abs(tax), 0) + coalesce(abs(shipping), 0))"
        lines = staging.amended(lines, amount=f"amount - {charges}")
    elif "amount" in has and priced:
        lines, has = _checked_against_prices(findings, part, lines, has)
    elif priced and "net_price" in has:
        lines, has = _by_net_prices(findings, lines), has | {"amount"}
    elif not layout.platform:
        suspicions.require_plain_meanings(findings, part, lines, has)
    by_total = "order_total" in has and not has & {"amount", "gross_amount", "unit_price"}
    if by_total:
        lines = _with_totals_spread(findings, part, lines)
    elif not has & {"amount", "gross_amount", "unit_price"}:
        findings.notes.append(f"{part.name} has no prices, so its lines are valued at the products' prices.")
        lines = staging.amended(lines, unit_price="list_price")
    if has & {"tax", "shipping"} and not has & {"gross_amount", "unit_price"} and not layout.platform:
        _warn_of_added_charges(findings, part)
    if priced and "amount" not in has:
        _warn_of_two_negatives(findings, part, lines)
    free = "true" if layout.platform and layout.platform.unpriced_is_free else "quantity = 0 OR status = 'cancelled'"
    lines = staging.amended(lines, amount=f"coalesce(amount, {_NET}, CASE WHEN {free} THEN 0 END)")
    if staging.value(f"SELECT 1 FROM {lines} WHERE (abs(amount) < {LARGEST}) IS NOT TRUE LIMIT 1"):
        lines = _without_unvalued(findings, part, lines)
    if "is_credit" in has:
        # Some files write a refund as a positive amount, and only its type tells.
        lines = staging.amended(lines, amount="CASE WHEN is_credit THEN -abs(amount) ELSE amount END")
    if "order_discount" in has and (priced or "amount" not in has) and not by_total:
        lines = _with_order_discounts(findings, lines, "subtotal" in names.key(layout.title("order_total")))
    return _completed(findings, part, lines, has)


def _by_net_prices(findings: Findings, lines: str) -> str:
    """A price after discounts is the whole line's if it is above the price of one piece."""
    of_line = f"SELECT avg((abs(net_price) > abs(unit_price) * 1.25)::INT) > 0.5 FROM {lines} WHERE quantity > 1"
    return findings.staging.amended(
        lines, amount="net_price" if findings.staging.value(of_line) else "quantity * net_price"
    )


def _with_totals_spread(findings: Findings, part: Part, lines: str) -> str:
    """Only the whole order has a value. Its lines share it by their list prices, or else by their quantities."""
    findings.notes.append(f"{part.name} gives only each order's total, which is spread over the order's lines.")
    over = f"OVER ({_ORDER})"
    weight = f"coalesce(nullif(abs(quantity), 0), 1) * if(bool_and(coalesce(list_price, 0) > 0) {over}, list_price, 1)"
    lines = findings.staging.amended(lines, weight=weight)
    total = f"max(order_total) {over}"
    so_far, whole = f"sum(weight) OVER ({_ORDER} ORDER BY position)", f"sum(weight) {over}"
    share = f"round({total} * {so_far} / {whole}, 4) - round({total} * ({so_far} - weight) / {whole}, 4)"
    return findings.staging.kept(findings.staging.amended(lines, amount=share))


def _warn_of_added_charges(findings: Findings, part: Part) -> None:
    title = part.layout.title("amount") or part.layout.title("order_total")
    if re.search("total|gesamt|brutto|ttc", key := names.key(title)) and not re.search("sub|sous|net|ht$", key):
        findings.notes.append(
            f"{part.name}: {shown(title)} counts as it stands. If it includes tax or shipping, revenue is too high."
        )


def _warn_of_two_negatives(findings: Findings, part: Part, lines: str) -> None:
    position = findings.staging.value(f"SELECT min(position) FROM {lines} WHERE quantity < 0 AND {_GROSS} > 0")
    if position is not None:
        findings.notes.append(
            f"{part.place(position)}: the quantity is negative and the amount comes out "
            "positive, so it adds to the revenue. A credit has only one of quantity and price negative."
        )


def _without_unvalued(findings: Findings, part: Part, lines: str) -> str:
    title = part.layout.title
    if part.layout.has("quantity") and not part.layout.has("amount", "gross_amount"):
        unknown = "amount IS NULL AND quantity IS NULL"
        lines = findings.reject(part.loaded, lines, unknown, title("quantity"), "NULL", "the cell is empty")
    column = title("amount") or title("gross_amount") or title("unit_price") or title("order_total")
    fault = "the cell is empty, so the line has no amount" if column else "has no price in any product file"
    value = "NULL" if column else "coalesce(product, product_id)"
    lines = findings.reject(part.loaded, lines, "amount IS NULL", column, value, fault)
    too_large = f"abs(amount) >= {LARGEST}"
    return findings.reject(part.loaded, lines, too_large, title("quantity"), "quantity", "makes the amount too large")


def _checked_against_prices(findings: Findings, part: Part, lines: str, has: set[str]) -> tuple[str, set[str]]:
    """A stated amount wins, unless it provably is something else: the order's total, or a total with tax."""
    staging, title = findings.staging, shown(part.layout.title("amount"))
    if not staging.value(f"SELECT 1 FROM {lines} WHERE {_DIFFERS} LIMIT 1"):
        return lines, has
    # A program that writes formulas leaves a zero for their results.
    if part.layout.table.stores_numbers and not staging.value(f"SELECT 1 FROM {lines} WHERE amount <> 0 LIMIT 1"):
        findings.notes.append(f"{part.name}: {title} is zero throughout, so each line is worth quantity times price.")
        return staging.amended(lines, amount="NULL::DOUBLE"), has - {"amount"}
    if "amount" not in part.layout.chosen:
        for added in _CHARGES if has & {"tax", "shipping"} else ():
            explained = f"coalesce(abs(amount - ({added}) - {_NET}) <= {_SLACK}, false)"
            if staging.value(f"SELECT avg({explained}::INT) > 0.9 FROM {lines} WHERE {_DIFFERS}"):
                findings.notes.append(f"{part.name}: {title} includes tax or shipping, which is taken off.")
                lines = staging.amended(lines, amount=f"CASE WHEN {explained} THEN amount - ({added}) ELSE amount END")
                break
        if staging.value(f"""
            SELECT count(*) > 0 AND avg((alike AND abs(total - net) < abs(total - largest))::INT) > 0.9
            FROM (SELECT min(amount) = max(amount) AS alike, max(amount) AS total, sum({_NET}) AS net,
                         max({_NET}) AS largest
                  FROM {lines} WHERE order_id IS NOT NULL GROUP BY order_id HAVING count(*) > 1)
        """):
            findings.notes.append(
                f"{part.name}: {title} is the whole order's total, so each line is worth quantity times price."
            )
            return _without_order_totals(findings, lines, has)
    count, position = staging.row(f"SELECT count(*), min(position) FROM {lines} WHERE {_DIFFERS}")
    if count:
        amount, computed = staging.row(f"SELECT amount, {_NET} FROM {lines} WHERE position = {position}")
        findings.notes.append(
            f"{part.name}: on {formats.counted(count, 'line')} {title} differs from quantity times price, "
            f"and the stated amount counts. "
            f"{part.place(position)} has {amount:,.2f} against {computed:,.2f}."
        )
    return lines, has


def _without_order_totals(findings: Findings, lines: str, has: set[str]) -> tuple[str, set[str]]:
    """Beside the order's total, a discount that is the same on each of its lines is the order's too."""
    staging = findings.staging
    lines, has = staging.amended(lines, amount="NULL::DOUBLE"), has - {"amount"}
    varies = f"SELECT 1 FROM {lines} GROUP BY order_id HAVING min(discount_amount) < max(discount_amount) LIMIT 1"
    if "discount_amount" not in has or staging.value(varies):
        return lines, has
    moved = {"order_discount": "coalesce(order_discount, discount_amount)", "discount_amount": "NULL::DOUBLE"}
    return staging.amended(lines, **moved), has | {"order_discount"}


def _with_order_discounts(findings: Findings, lines: str, has_subtotal: bool) -> str:
    """Spreads an order's discount over its lines by value, so that the shares add up exactly."""
    staging = findings.staging
    over = f"OVER ({_ORDER})"
    stated, off_goods = f"max(abs(order_discount)) {over}", f"sum({_GROSS}) {over} - max(order_total) {over}"
    if has_subtotal:
        # Shopify counts free shipping as a discount. Its subtotal shows how much of it came off the goods.
        stated = f"""CASE WHEN {off_goods} > 0.005 OR (abs({off_goods}) <= 0.005 AND {stated} <= max(shipping) {over})
                     THEN least({stated}, {off_goods}) ELSE {stated} END"""
    # The order's figure includes what its lines already show.
    shown_already = f"greatest(sum({_GROSS} - amount) {over}, 0)"
    left = f"least(greatest(coalesce({stated} - {shown_already}, 0), 0), greatest(sum(amount) {over}, 0))"
    lines = staging.amended(
        lines,
        rate=f"coalesce({left} / nullif(sum(amount) {over}, 0), 0)",
        running=f"sum(amount) OVER ({_ORDER} ORDER BY position)",
    )
    share = "round(rate * running, 2) - round(rate * (running - amount), 2)"
    return staging.table(f"SELECT * EXCLUDE (rate, running) REPLACE (amount - ({share}) AS amount) FROM {lines}")


def _completed(findings: Findings, part: Part, lines: str, has: set[str]) -> str:
    staging = findings.staging
    discount = "coalesce(discount, 0)" if "discount" in has else "discount"
    if has & {"discount_amount", "order_discount"}:
        discount = f"round(coalesce(1 - amount / nullif({_GROSS}, 0), discount, 0), 6)"
        if not has & {"gross_amount", "unit_price"}:
            discount = "round(coalesce(abs(discount_amount) / nullif(abs(amount) + abs(discount_amount), 0), 0), 6)"
    lines = staging.amended(lines, discount=discount)
    # A refund is often written with the count of what came back, and only the money negative.
    quantity = "CASE WHEN amount < 0 AND coalesce(unit_price, 0) >= 0 THEN -abs(quantity) ELSE quantity END"
    price = f"coalesce(gross_amount, amount / nullif(1 - coalesce(discount, 0), 0)) / nullif({quantity}, 0)"
    own_cost = "cost * quantity" if "cost" in has and _is_cost_of_one(findings, part, lines) else "cost"
    return staging.amended(
        lines,
        quantity=quantity,
        unit_price=f"coalesce(unit_price, {price})",
        cost=f"coalesce(amount - profit, {own_cost}, unit_cost * {quantity})"
        if "cost" not in has
        else f"coalesce({own_cost}, unit_cost * {quantity})",
    )


def _is_cost_of_one(findings: Findings, part: Part, lines: str) -> bool:
    """A bare "Cost" is a piece's if it stays the same whatever the quantity."""
    title = part.layout.title("cost")
    if names.key(title) not in _BARE_COST or "cost" in part.layout.chosen:
        return False
    as_piece, as_line, below_price, by_profit = findings.staging.row(f"""
        SELECT count(DISTINCT (product_id, cost)), count(DISTINCT (product_id, round(cost / quantity, 2))),
               avg((cost < amount / quantity)::INT) FILTER (quantity > 1),
               avg((abs(amount - cost - profit) < 0.02)::INT)
        FROM {lines} WHERE quantity > 0 AND cost > 0
    """)
    by_values = below_price == 1 if as_piece == as_line else as_piece < as_line and (below_price or 0) > 0.5
    of_one = by_values and (by_profit or 0) < 0.9 and not (as_piece == as_line and title == "cost")
    if below_price is not None and (of_one or as_piece == as_line):
        meaning, other = ("one piece", "cost") if of_one else ("the whole line", "unit_cost")
        findings.notes.append(
            f"{part.name}: {shown(title)} is read as the cost of {meaning}. "
            f'If that is wrong, use --map "{title}={other}".'
        )
    return bool(of_one)
