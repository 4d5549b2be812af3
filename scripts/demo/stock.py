"""The stockroom on the demo's last day: Aurora Supply's four products are out, and three more are low."""

import math
from collections import Counter
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import count
from random import Random

from demo.catalogue import Product
from demo.sales import LAST_DAY, Order
from demo.suppliers import AURORA, LEAD_TIME_DAYS, SOLSTICE
from enclave.base.callers import OPERATOR
from enclave.store import Writer, ledger
from enclave.store.locations import MAIN

# Of both the restock orders and the purchase orders, so the first new ones are RS-1042 and PO-1042.
_LAST_NUMBER = 1041
_SAFETY_DAYS = 7
# The three products that are low, by their rank in units sold, and the share of their reorder level that is left.
_RUNNING_LOW = {2: 0.3, 9: 0.55, 17: 0.8}
# By supplier, the stock as a multiple of the reorder level. The fans are left over from last summer.
_FIXED_STOCK: dict[str, float] = {AURORA: 0, SOLSTICE: 6}


def add_stock(db: Writer, rng: Random, products: list[Product], orders: list[Order]) -> None:
    rates = _daily_sales(orders)
    best_sellers = sorted((p for p in products if p.supplier != AURORA), key=lambda p: -rates[p])
    low = {best_sellers[rank]: left for rank, left in _RUNNING_LOW.items()}
    counts = []
    for product in products:
        lead_time = LEAD_TIME_DAYS[product.supplier]
        level = 5 * math.ceil(max(rates[product] * (lead_time + _SAFETY_DAYS), 1) / 5)
        if (left := _FIXED_STOCK.get(product.supplier)) is None:
            left = low.get(product, rng.uniform(1.8, 4))
        db.insert(
            "product_records",
            product_id=product.product_id,
            name=product.name,
            category=product.category,
            supplier=product.supplier,
            price=product.price,
            unit_cost=product.unit_cost,
            reorder_level=level,
            lead_time_days=lead_time,
            pack_size=product.pack_size,
            attributes={"brand": [product.name.split()[0]], "colour": [product.colour]},
        )
        counts.append(ledger.Movement(product.product_id, MAIN, "count", LAST_DAY, Decimal(round(level * left))))
    ledger.record(db, counts)
    refilled = rng.sample([product for product in best_sellers[:40] if product not in low], 8)
    deliveries = {date(2024, 12, 9): [product for product in products if product.supplier == AURORA]}
    deliveries |= {date(2025, 1, 13) + timedelta(weeks=week): [product] for week, product in enumerate(refilled)}
    _add_purchase_orders(db, deliveries, rates)


def _daily_sales(orders: list[Order]) -> dict[Product, float]:
    """Over January and February 2025, when everything was still in stock."""
    sold: Counter[Product] = Counter()
    for order in orders:
        if order.is_sale and date(2025, 1, 1) <= order.day < date(2025, 3, 1):
            sold.update({line.product: line.quantity for line in order.lines})
    return {line.product: sold[line.product] / 59 for order in orders for line in order.lines}


def _add_purchase_orders(db: Writer, deliveries: dict[date, list[Product]], rates: dict[Product, float]) -> None:
    """One for each day, all of them received in full."""
    numbers = count(_LAST_NUMBER + 1 - sum(map(len, deliveries.values())))
    for purchase_order, (day, products) in enumerate(deliveries.items(), start=_LAST_NUMBER + 1 - len(deliveries)):
        for product in products:
            _add_received_line(db, next(numbers), purchase_order, product, day, units=rates[product] * 60)


def _add_received_line(db: Writer, number: int, purchase_order: int, product: Product, day: date, units: float) -> None:
    quantity = math.ceil(units / product.pack_size) * product.pack_size
    db.insert(
        "restock_orders",
        number=number,
        purchase_order=purchase_order,
        product_id=product.product_id,
        supplier=product.supplier,
        quantity=quantity,
        received=quantity,
        unit_cost=product.unit_cost,
        status="received",
        raised_at=datetime.combine(day, time(12)),
        due_on=day + timedelta(LEAD_TIME_DAYS[product.supplier]),
        raised_by=OPERATOR.name,
        reason="Two months of sales.",
    )
