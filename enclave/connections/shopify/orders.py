"""Converts a Shopify order to lines. As in its export, amounts are after discounts, and keep tax included in prices."""

from collections import Counter
from datetime import tzinfo
from functools import cache

from enclave.connections.platform import Buyer, RemoteLine, RemoteOrder, with_credits
from enclave.connections.shopify import replies
from enclave.importing.values import statuses

_meaning = cache(statuses.meaning)
_NO_ADDRESS = replies.MailingAddress()


def converted(order: replies.ShopifyOrder, zone: tzinfo) -> RemoteOrder:
    status = "cancelled" if order.cancelled_at else _meaning(order.display_financial_status or "paid") or "completed"
    goods = [each for each in order.line_items.nodes if not each.is_gift_card]
    if order.test:
        lines = []
    elif status in ("cancelled", "returned"):
        lines = [_sale(each, each.quantity) for each in goods]
    else:
        lines = _sales_and_credits(order, goods)
    day = order.processed_at.astimezone(zone).date()
    return RemoteOrder(order.id, order.name, day, status, order.currency_code, order.source_name, _buyer(order), lines)


def _sales_and_credits(order: replies.ShopifyOrder, goods: list[replies.ShopifyLine]) -> list[RemoteLine]:
    """The lines of an order that counts as sold.

    Refunded units appear as a sale and a credit. Units that an edit removed do not appear at all.
    """
    # Shopify records a removal as a refund of no money.
    refunded = [line for each in order.refunds if each.total_refunded_set for line in each.refund_line_items.nodes]
    units: Counter[str] = Counter()
    for line in refunded:
        units[line.line_item.id] += line.quantity
    sold = {each.id: min(each.current_quantity + units[each.id], each.quantity) for each in goods}
    sales = {each.id: _sale(each, sold[each.id]) for each in goods if sold[each.id]}
    returned = [
        RemoteLine(-line.subtotal_set, sale.item, sale.sku, sale.name, sale.supplier, -line.quantity, sale.unit_price)
        for line in refunded
        if (sale := sales.get(line.line_item.id)) and line.subtotal_set
    ]
    return with_credits(list(sales.values()), returned, _money_alone(order) if order.refunds else 0)


def _money_alone(order: replies.ShopifyOrder) -> float:
    """What was refunded for neither goods nor shipping, without its share of the tax that was added."""
    rest, is_added = 0.0, not order.taxes_included
    for refund in order.refunds:
        rest += refund.total_refunded_set
        rest -= sum(each.subtotal_set + each.total_tax_set * is_added for each in refund.refund_line_items.nodes)
        rest -= sum(each.subtotal_amount_set + each.tax_amount_set for each in refund.refund_shipping_lines.nodes)
    subtotal = sum(_sale(each, each.quantity).amount for each in order.line_items.nodes)
    return rest * subtotal / (subtotal + order.total_tax_set * is_added) if subtotal else 0


def _sale(line: replies.ShopifyLine, quantity: int) -> RemoteLine:
    """The line for `quantity` of the item's units.

    Shopify's discount allocations cover all the original units, removed ones too, and include the line's share of order
    discounts.
    """
    price, discount = line.original_unit_price_set, sum(each.allocated_amount_set for each in line.discount_allocations)
    amount = round(quantity * (price - discount / line.quantity), 2) if quantity else 0
    item = line.variant.id if line.variant else None
    return RemoteLine(amount, item, line.sku or None, line.name, line.vendor or None, quantity, price)


def _buyer(order: replies.ShopifyOrder) -> Buyer:
    billing, shipping = order.billing_address or _NO_ADDRESS, order.shipping_address or _NO_ADDRESS
    place, name = shipping if shipping.country else billing, billing.name or shipping.name
    return Buyer(
        customer_id=f"shopify-{order.customer.id}" if order.customer and not (order.email or name) else None,
        email=order.email or None,
        customer_name=name or None,
        phone=order.phone or billing.phone or shipping.phone or None,
        address=place.address1 or None,
        country=place.country,
        region=place.province_code,
    )
