"""Works out what each order line is worth and what it cost. What each column means is settled by now."""

from collections.abc import Set

from enclave.base import formats
from enclave.importing.columns.money.candidates import discount_field
from enclave.importing.log import note
from enclave.importing.rows.parts import Part
from enclave.importing.values.numbers import LARGEST

_GROSS = "coalesce(gross_amount, quantity * unit_price)"
_NET = f"({_GROSS} - sign({_GROSS}) * coalesce(nullif(abs(discount_amount), 0), abs({_GROSS}) * discount, 0))"
# A price that was rounded to the cent can be half a cent off for each piece.
_DIFFERS = f"abs(amount - {_NET}) > 0.011 + 0.005 * abs(coalesce(quantity, 0))"
# Rows without an order id are each an order of their own.
ORDER = "PARTITION BY order_id, CASE WHEN order_id IS NULL THEN position END"


def of_order(part: Part, field: str) -> str:
    """SQL for an order's figure: the sum of its lines' own, or else the one that stands once or on each of its rows."""
    differs = f"min(abs({field})) < max(abs({field}))"
    is_of_lines = part.value("1", f"WHERE order_id IS NOT NULL GROUP BY order_id HAVING {differs} LIMIT 1")
    return f"{'sum' if is_of_lines else 'max'}(abs({field})) OVER ({ORDER})"


def with_plain_discounts(part: Part) -> Part:
    """`discount` becomes a fraction, and `discount_amount` the line's money."""
    layout, unit = part.layout, part.layout.discount_unit
    pieces = "quantity" if layout.has("quantity") else "1"
    if layout.has("rebate"):
        # Free shipping is written as a rebate of just the shipping.
        shipping = "shipping" if layout.has("shipping") else "NULL"
        return part.amended(discount_amount=f"if(abs(rebate) = abs({shipping}), 0, rebate)")
    field = discount_field(layout)
    if field == "discount_amount":
        part = part.amended(discount_amount=f"discount_amount * {pieces}") if unit == "money each" else part
        return part.amended(discount="NULL::DOUBLE") if layout.has("discount") else part
    if field not in ("discount", "discount_percent"):
        return part
    rate = {"fraction": field, "percent": f"abs({field}) / 100"}.get(unit or "", "NULL")
    money = {"money": field, "money each": f"{field} * {pieces}"}.get(unit or "", "NULL")
    columns = {"discount": f"(CASE {field}_unit WHEN '%' THEN abs({field}) / 100 WHEN '' THEN {rate} END)::DOUBLE"}
    if money != "NULL" or part.exist(f"{field}_unit NOT IN ('', '%')"):
        columns["discount_amount"] = f"CASE {field}_unit WHEN '%' THEN NULL WHEN '' THEN {money} ELSE {field} END"
    part = part.rejecting(f"{columns['discount']} > 1", layout.title(field), field, "is more than 100%")
    return part.amended(**columns)


def worked_out(part: Part, has: Set[str]) -> Part:
    """Gives each line an amount. The part has a column for every field, and `has` names those that the files fill."""
    platform = part.layout.platform
    priced = "gross_amount" in has or {"quantity", "unit_price"} <= has
    by_total = "order_total" in has and not has & {"amount", "gross_amount", "unit_price", "net_price"}
    has_totals = {"order_id", "order_total"} <= has and not by_total
    has_totals &= not platform or part.layout.says("order_total", "subtotal")
    if has_totals and priced and part.layout.is_guessed("unit_price") and not has & {"amount", "gross_amount"}:
        part = _with_prices_checked(part)
    part = _with_totals_spread(part) if by_total else _with_stated_amounts(part, has, priced)
    free = "true" if platform.unpriced_is_free else "quantity = 0 OR status = 'cancelled'"
    part = part.amended(amount=f"coalesce(amount, {_NET}, CASE WHEN {free} THEN 0 END)")
    if part.exist(f"(abs(amount) < {LARGEST}) IS NOT TRUE"):
        part = _without_unvalued(part)
    if not (platform or "quantity" in has):
        part = _with_negatives_noted(part, has)
    if "is_credit" in has:
        # Some files write a refund as a positive amount, and only its type tells.
        most = f"sum(amount) FILTER (NOT is_credit) OVER ({ORDER})" if platform.caps_refunds else "NULL"
        part = part.amended(amount=f"if(is_credit, -least(abs(amount), {most}), amount)")
    if "second_percent" in has:
        part = part.amended(amount=f"amount * (1 - {_fraction('second_percent')})")
    if "order_discount" in has and (priced or "amount" not in has) and not by_total:
        part = _with_order_discounts(part)
    if has & {"coupon", "coupon_percent"} and not by_total:
        share = f"max({_fraction('coupon_percent')}) OVER ({ORDER}) * sum(amount) OVER ({ORDER})"
        part = _spread(part, f"coalesce({of_order(part, 'coupon')}, {share})")
    # A total that is proven to include charges is not expected to equal its lines.
    includes_charges = part.layout.proven.intersection(part.layout.indexes("order_total"))
    if has_totals and not includes_charges and (count := _orders_off(part, "amount")):
        orders = formats.counted(count, "order")
        part = part.noting(f"the lines of {orders} do not add up to its total. The lines count.")
    return _with_price_and_cost(_with_discount_rate(part, has), has)


def _with_stated_amounts(part: Part, has: Set[str], priced: bool) -> Part:
    if has & {"included", "included_rate"}:
        without = "(amount - sign(amount) * coalesce(abs(included), 0))"
        part = part.amended(paid="amount", amount=f"{without} / (1 + {_fraction('included_rate')})")
        # Tax is rounded, so quantity times price is the more exact where the two agree.
        part = part.amended(amount=f"if(NOT {_DIFFERS}, {_NET}, amount)")
    if "amount" in has and priced:
        part = _with_differences_noted(part)
    elif {"amount", "paid"} <= has:
        # A refund may state only what went back with tax. Its sale shows what share of that is revenue.
        share = f"sum(amount) OVER ({ORDER}) / nullif(sum(paid) FILTER (amount IS NOT NULL) OVER ({ORDER}), 0)"
        part = part.amended(amount=f"coalesce(amount, round(paid * coalesce({share}, 1), 2))").kept()
    elif "net_price" in has:
        part = part.amended(amount="quantity * net_price")
    elif not has & {"amount", "gross_amount", "unit_price"}:
        part = part.amended(unit_price="list_price").noting("with no prices, lines are valued at the products' prices.")
    elif priced and (at := part.value("min(position)", f"WHERE quantity < 0 AND {_GROSS} > 0")) is not None:
        text = "the quantity is negative, and so is the price, which adds to the revenue."
        part = part.logging(note(f"{part.place(at)}: {text}"))
    return part


def _fraction(rate: str) -> str:
    return f"coalesce(abs({rate}) / if(abs({rate}) < 1, 1, 100), 0)"


def _orders_off(part: Part, worth: str) -> int:
    """How many orders' totals differ from the sum of their lines, if each line is `worth` this."""
    differs = f"abs(max(order_total) - sum({worth})) > 0.011 * count(*) AND count(not_revenue) = 0"
    return part.staging.count(
        f"(SELECT 1 FROM {part.relation} WHERE order_id IS NOT NULL GROUP BY order_id HAVING {differs})"
    )


def _with_prices_checked(part: Part) -> Part:
    """Prices that add up to the orders' totals without their quantities are those of whole lines."""
    if not (off := _orders_off(part, "quantity * unit_price")) or 2 * _orders_off(part, "unit_price") >= off:
        return part
    text = f"{part.layout.shown('unit_price')} adds up to the orders' totals, so it is the price of the whole line."
    return part.amended(gross_amount="unit_price", unit_price="NULL::DOUBLE").noting(text)


def _with_differences_noted(part: Part) -> Part:
    count, at = part.staging.row(f"SELECT count(*), min(position) FROM {part.relation} WHERE {_DIFFERS}")
    if not count:
        return part
    amount, computed = part.staging.row(f"SELECT amount, {_NET} FROM {part.relation} WHERE position = {at}")
    title, worth = part.layout.shown("amount"), part.layout.worth_in_words
    return part.noting(
        f"on {formats.counted(count, 'line')} {title} differs from {worth}, "
        f"and the stated amount counts. {part.place(at)} has {amount:,.2f} against {computed:,.2f}."
    )


def _with_negatives_noted(part: Part, has: Set[str]) -> Part:
    """In an account's statement, a negative row may be a withdrawal or a purchase."""
    unexplained = "amount < 0 AND status = 'completed'" + " AND is_credit IS NOT TRUE" * ("is_credit" in has)
    count, at = part.value("[count(*), arg_min(position, amount)]", f"WHERE {unexplained}")
    text = "a negative amount, taken for a refund. If it is a withdrawal or an expense, revenue is too low."
    return (
        part.noting(f"{formats.counted(count, 'row has', 'rows have')} {text} See {part.place(at)}.") if count else part
    )


def _with_totals_spread(part: Part) -> Part:
    """Only the whole order has a value. Its lines share it by their list prices, or else by their quantities."""
    over = f"OVER ({ORDER})"
    weight = f"coalesce(nullif(abs(quantity), 0), 1) * if(bool_and(coalesce(list_price, 0) > 0) {over}, list_price, 1)"
    total = f"max(order_total) {over}"
    so_far, whole = f"sum(weight) OVER ({ORDER} ORDER BY position)", f"sum(weight) {over}"
    share = f"round({total} * {so_far} / {whole}, 4) - round({total} * ({so_far} - weight) / {whole}, 4)"
    part = part.amended(weight=weight).amended(amount=share).kept()
    return part.noting("only each order has a total. It counts as it stands, and is spread over the order's lines.")


def _without_unvalued(part: Part) -> Part:
    title = part.layout.title
    if part.layout.has("quantity") and not part.layout.has("amount", "gross_amount"):
        part = part.rejecting("amount IS NULL AND quantity IS NULL", title("quantity"), "NULL", "the cell is empty")
    column = title("amount") or title("gross_amount") or title("unit_price") or title("order_total")
    fault = "the cell is empty, so the line has no amount" if column else "has no price in any product file"
    part = part.rejecting("amount IS NULL", column, "NULL" if column else "coalesce(product, product_id)", fault)
    return part.rejecting(f"abs(amount) >= {LARGEST}", title("quantity"), "quantity", "makes the amount too large")


def _with_order_discounts(part: Part) -> Part:
    if part.exist("order_id IS NULL AND abs(order_discount) > amount AND amount > 0"):
        part = part.noting("without order numbers, an order's discount comes off one line only, down to zero.")
    over = f"OVER ({ORDER})"
    stated, off_goods = f"max(abs(order_discount)) {over}", f"sum({_GROSS}) {over} - max(order_total) {over}"
    if part.layout.platform and part.layout.says("order_total", "subtotal"):
        # Shopify counts free shipping as a discount. Its subtotal shows how much of it came off the goods.
        stated = f"""CASE WHEN {off_goods} > 0.005 OR (abs({off_goods}) <= 0.005 AND {stated} <= max(shipping) {over})
                     THEN least({stated}, {off_goods}) ELSE {stated} END"""
    # The order's discount includes the discounts on its lines.
    return _spread(part, f"{stated} - greatest(sum({_GROSS} - amount) {over}, 0)")


def _spread(part: Part, discount: str) -> Part:
    """Spreads an order's discount over its lines by value, so that the shares add up exactly."""
    over = f"OVER ({ORDER})"
    left = f"least(greatest(coalesce({discount}, 0), 0), greatest(sum(amount) {over}, 0))"
    part = part.amended(
        rate=f"coalesce({left} / nullif(sum(amount) {over}, 0), 0)",
        running=f"sum(amount) OVER ({ORDER} ORDER BY position)",
    )
    share = "round(rate * running, 2) - round(rate * (running - amount), 2)"
    return part.as_table(f"SELECT * REPLACE (amount - ({share}) AS amount) FROM {part.relation}")


def _with_discount_rate(part: Part, has: Set[str]) -> Part:
    if not has & {"discount_amount", "order_discount", "coupon", "coupon_percent", "second_percent"}:
        return part.amended(discount="coalesce(discount, 0)") if "discount" in has else part
    if has & {"gross_amount", "unit_price"}:
        return part.amended(discount=f"round(coalesce(1 - amount / nullif({_GROSS}, 0), discount, 0), 6)")
    if "discount_amount" not in has:
        return part
    off = "abs(discount_amount)"
    return part.amended(discount=f"round(coalesce({off} / nullif(abs(amount) + {off}, 0), 0), 6)")


def _with_price_and_cost(part: Part, has: Set[str]) -> Part:
    """A refund gets a negative quantity, however it was written. A line with a negative price is a voucher."""
    is_refund = f"amount < 0 AND ((unit_price < 0) IS NOT TRUE OR {'is_credit' if 'is_credit' in has else 'false'})"
    part = part.amended(quantity=f"if({is_refund}, -abs(quantity), quantity)")
    before_discount = "coalesce(gross_amount, amount / nullif(1 - coalesce(discount, 0), 0))"
    price = f"coalesce(unit_price, {before_discount} / nullif(quantity, 0))"
    stated_cost = "if(amount < 0, -abs(cost), cost)" if "cost" in has else "amount - profit"
    return part.amended(
        unit_price=f"if(quantity < 0, abs({price}), {price})", cost=f"coalesce({stated_cost}, unit_cost * quantity)"
    )
