"""Small shops whose right answers can be worked out by hand."""

from datetime import date, timedelta
from decimal import Decimal

from enclave import forecasting, inventory
from enclave.inventory import BY_HAND, RestockLine, receiving
from enclave.store.bulk import insert_all
from tests.support import set_stock

NEWEST = date(2025, 3, 31)


def add_product(db, product_id="A", stock=None, counted_on=None, **figures):
    db.insert("product_records", **{"product_id": product_id, "name": f"Product {product_id}", **figures})
    if stock is not None:
        set_stock(db, {product_id: stock}, counted_on)


def sell(db, product_id, days_ago, quantity=1, status="completed"):
    """An order line on each of the given days before the newest order's."""
    amount = 10 * quantity
    line = {"product_id": product_id, "quantity": quantity, "status": status, "amount": amount, "revenue": amount}
    insert_all(db, "orders", [line | {"order_date": NEWEST - timedelta(days)} for days in days_ago])
    forecasting.refresh(db)


def trade_since(db, days_ago):
    """Gives the shop a history of that length, through another product."""
    sell(db, "other", [0, days_ago])


def position(db, product_id="A", until=None):
    return inventory.positions(db, [product_id], until=until)[product_id]


def order(db, quantity, product_id="A", **terms):
    (raised,) = inventory.raise_orders(db, [RestockLine(product_id, Decimal(quantity), **terms)], BY_HAND)
    return raised


def receive(db, number, quantity):
    receiving.receive(db, {number: Decimal(quantity)}, BY_HAND)
