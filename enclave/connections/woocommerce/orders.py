"""Converts a WooCommerce order to lines. Amounts are after coupons and without tax, even if prices include it."""

from collections.abc import Sequence
from functools import cache

from enclave.connections.platform import Buyer, RemoteLine, RemoteOrder, with_credits
from enclave.connections.woocommerce import replies
from enclave.importing.choices import Status
from enclave.importing.values import statuses

NO_ORDERS = ("trash", "checkout-draft", "auto-draft")

meaning = cache(statuses.meaning)


def status(order: replies.WooOrder) -> Status:
    """An unknown status, such as a plugin's, counts as a sale: completed if the order is paid, or else pending."""
    return meaning(order.status) or ("completed" if order.date_paid else "pending")


def needs_refunds(order: replies.WooOrder) -> bool:
    """Whether the order's refunds must be fetched. A cancelled or fully refunded order has no revenue anyway."""
    return bool(order.refunds) and status(order) in ("completed", "pending")


def converted(order: replies.WooOrder, refunds: Sequence[replies.WooRefund]) -> RemoteOrder:
    sales = {each.id: _sale(each) for each in order.line_items}
    returned, money_alone = [], 0.0
    for refund in refunds:
        charges = (*refund.line_items, *refund.shipping_lines, *refund.fee_lines)
        money_alone += max(refund.amount + sum(each.total + each.total_tax for each in charges), 0)
        returned += [_credit(each, sales) for each in refund.line_items if each.total]
    lines = [] if order.status in NO_ORDERS else with_credits(list(sales.values()), returned, money_alone)
    day = order.date_created.date()
    return RemoteOrder(str(order.id), order.number, day, status(order), order.currency, None, _buyer(order), lines)


def _sale(line: replies.WooLine) -> RemoteLine:
    item, cost = line.variation_id or line.product_id, line.cost_of_goods_sold
    return RemoteLine(
        amount=line.total,
        item=str(item) if item else None,
        sku=line.sku or None,
        name=line.name,
        quantity=line.quantity,
        unit_price=line.subtotal / line.quantity if line.quantity else None,
        cost=(cost.value or None) if cost else None,  # WooCommerce has 0 for a cost that was never entered
    )


def _credit(line: replies.WooRefundLine, sales: dict[int, RemoteLine]) -> RemoteLine:
    ids = [str(each.value) for each in line.meta_data if each.key == "_refunded_item_id"]
    sale = next((sale for key, sale in sales.items() if str(key) in ids), None) or _sale(line)
    cost = sale.cost / sale.quantity * line.quantity if sale.cost and sale.quantity else None
    return RemoteLine(line.total, sale.item, sale.sku, sale.name, None, line.quantity, sale.unit_price, cost)


def _buyer(order: replies.WooOrder) -> Buyer:
    billing = order.billing
    place = order.shipping if order.shipping.country else billing
    name = " ".join(filter(None, (billing.first_name, billing.last_name)))
    return Buyer(
        customer_id=f"woocommerce-{order.customer_id}" if order.customer_id and not (billing.email or name) else None,
        email=billing.email or None,
        customer_name=name or None,
        phone=billing.phone or None,
        address=", ".join(filter(None, (place.address_1, place.address_2))) or None,
        country=place.country or None,
        region=place.state or None,
    )
