"""A shop in which every open day is alike, so that what a change comes to can be worked out by hand."""

from enclave.store import Topic

A_DAY = 600


def trade(db, first, last, closed="false"):
    """Twelve customers buy three products for 50 an order, on each `day` that is not `closed`."""
    db.execute(f"""
        INSERT INTO product_records BY NAME
        SELECT 'P' || n AS product_id, ['Tea', 'Jam', 'Oats'][n + 1] AS name, 50 AS price FROM range(3) t(n)
        WHERE product_id NOT IN (SELECT product_id FROM product_records);

        INSERT INTO orders BY NAME
        SELECT day || '/' || n AS order_id, day AS order_date, 'C' || n AS customer_id, 'completed' AS status,
               product_id, name AS product, 1 AS quantity, 50 AS unit_price, 50 AS amount, 50 AS revenue
        FROM (SELECT day::DATE AS day FROM generate_series(DATE '{first}', DATE '{last}', INTERVAL 1 DAY) t(day))
        JOIN range(12) u(n) ON NOT ({closed}) JOIN product_records ON product_id = 'P' || n % 3
    """)
    db.announce(Topic.ORDERS)


def one_order(db, order_id, day, amount):
    """A negative amount makes it a credit."""
    line = {"customer_id": "C1", "status": "completed", "product_id": "P0", "product": "Tea", "unit_price": 50}
    db.insert("orders", order_id=order_id, order_date=day, quantity=amount / 50, amount=amount, revenue=amount, **line)
    db.announce(Topic.ORDERS)
