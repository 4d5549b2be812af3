"""Takes discounts off order lines. A whole order's is spread over its lines."""

from collections.abc import Set

from enclave.importing.columns.money.candidates import discount_field
from enclave.importing.orders.formulas import GROSS, ORDER, fraction, of_order
from enclave.importing.rows.parts import Part


def in_plain_units(part: Part) -> Part:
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


def with_further(part: Part, has: Set[str], priced: bool) -> Part:
    """Takes off what follows a line's first discount."""
    if "second_percent" in has:
        part = part.amended(amount=f"amount * (1 - {fraction('second_percent')})")
    if "order_discount" in has and (priced or "amount" not in has):
        part = _with_order_discounts(part)
    if has & {"coupon", "coupon_percent"}:
        share = f"max({fraction('coupon_percent')}) OVER ({ORDER}) * sum(amount) OVER ({ORDER})"
        part = _spread(part, f"coalesce({of_order(part, 'coupon')}, {share})")
    return part


def _with_order_discounts(part: Part) -> Part:
    if part.exist("order_id IS NULL AND abs(order_discount) > amount AND amount > 0"):
        part = part.noting("without order numbers, an order's discount comes off one line only, down to zero.")
    over = f"OVER ({ORDER})"
    stated, off_goods = f"max(abs(order_discount)) {over}", f"sum({GROSS}) {over} - max(order_total) {over}"
    if part.layout.platform and part.layout.says("order_total", "subtotal"):
        # Shopify counts free shipping as a discount. Its subtotal shows how much of it came off the goods.
        stated = f"""CASE WHEN {off_goods} > 0.005 OR (abs({off_goods}) <= 0.005 AND {stated} <= max(shipping) {over})
                     THEN least({stated}, {off_goods}) ELSE {stated} END"""
    # The order's discount includes the discounts on its lines.
    return _spread(part, f"{stated} - greatest(sum({GROSS} - amount) {over}, 0)")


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


def with_rate(part: Part, has: Set[str]) -> Part:
    if not has & {"discount_amount", "order_discount", "coupon", "coupon_percent", "second_percent"}:
        return part.amended(discount="coalesce(discount, 0)") if "discount" in has else part
    if has & {"gross_amount", "unit_price"}:
        return part.amended(discount=f"round(coalesce(1 - amount / nullif({GROSS}, 0), discount, 0), 6)")
    if "discount_amount" not in has:
        return part
    off = "abs(discount_amount)"
    return part.amended(discount=f"round(coalesce({off} / nullif(abs(amount) + {off}, 0), 0), 6)")
