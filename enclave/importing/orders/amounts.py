"""Works out what each order line is worth and what it cost. What each column means is settled by now."""

from collections.abc import Set

from enclave.base import formats
from enclave.importing.log import note
from enclave.importing.orders import discounts
from enclave.importing.orders.formulas import GROSS, ORDER, fraction
from enclave.importing.rows.parts import Part
from enclave.importing.values.numbers import LARGEST

_NET = f"({GROSS} - sign({GROSS}) * coalesce(nullif(abs(discount_amount), 0), abs({GROSS}) * discount, 0))"
# A price that was rounded to the cent can be half a cent off for each piece.
_DIFFERS = f"abs(amount - {_NET}) > 0.011 + 0.005 * abs(coalesce(quantity, 0))"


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
    part = part if by_total else discounts.with_further(part, has, priced)
    # A total that is proven to include charges is not expected to equal its lines.
    includes_charges = part.layout.proven.intersection(part.layout.indexes("order_total"))
    if has_totals and not includes_charges and (count := _orders_off(part, "amount")):
        orders = formats.counted(count, "order")
        part = part.noting(f"the lines of {orders} do not add up to its total. The lines count.")
    return _with_price_and_cost(discounts.with_rate(part, has), has)


def _with_stated_amounts(part: Part, has: Set[str], priced: bool) -> Part:
    if has & {"included", "included_rate"}:
        without = "(amount - sign(amount) * coalesce(abs(included), 0))"
        part = part.amended(paid="amount", amount=f"{without} / (1 + {fraction('included_rate')})")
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
    elif priced and (at := part.value("min(position)", f"WHERE quantity < 0 AND {GROSS} > 0")) is not None:
        text = "the quantity is negative, and so is the price, which adds to the revenue."
        part = part.logging(note(f"{part.place(at)}: {text}"))
    return part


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
    if not count:
        return part
    return part.noting(
        f"{formats.counted(count, 'row has', 'rows have')} a negative amount, taken for a refund. "
        f"If it is a withdrawal or an expense, revenue is too low. See {part.place(at)}."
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
