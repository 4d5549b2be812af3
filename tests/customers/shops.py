"""Small shops whose customers' habits are plain to see."""

from datetime import date, timedelta

from enclave.store import Topic

NEWEST = date(2025, 12, 31)


def ago(days):
    return NEWEST - timedelta(days)


def every(gap, times, last):
    """How many days ago each order was."""
    return [last + gap * order for order in range(times)]


def sell(db, customer_id, days_ago, amount=100, **fields):
    for days in days_ago:
        line = {"order_id": f"{customer_id}-{days}", "status": "completed", "revenue": amount, "product": "Tea"}
        db.insert("orders", customer_id=customer_id, order_date=ago(days), amount=amount, **line | fields)
    db.announce(Topic.ORDERS)


def regulars(db):
    """Five monthly customers who spend 120 each, so that the shop's usual gap is 30 days."""
    for number in range(5):
        sell(db, f"R{number}", every(30, 6, last=number), 20)


def with_two_who_stopped(db):
    """Ada spent 900 a month until 130 days ago, and customer 17850, who has no name, 300 until 150 days ago."""
    regulars(db)
    sell(db, "C-78215c79147448", every(30, 4, last=130), 900)
    sell(db, "17850", every(30, 10, last=150), 300)
    sell(db, "small", every(30, 4, last=130), 5)
    db.insert("customers", customer_id="C-78215c79147448", name="Ada <b>Núñez</b>", email="ada@example.test")
