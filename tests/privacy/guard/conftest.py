"""Made-up shops in which each personal value holds CANARY, and one line's amount is 7777.77."""

import pytest

from enclave.privacy.limits import Limits
from enclave.store import Profile, Store, masks
from tests.support import Agent, set_stock

SHOP = """
    CREATE TEMP MACRO u(i, salt) AS hash(hash(i::BIGINT) + salt::UBIGINT * 7919) % 10007 / 10007;
    INSERT INTO product_records (product_id, name, category, supplier, price, unit_cost, reorder_level)
    SELECT 'P' || i, 'Product ' || i, ['Coffee', 'Tea', 'Gear', 'Gifts'][1 + i % 4], 'Supplier ' || i % 3,
           15 + i * 2.5, 8 + i, 20
    FROM range(24) t(i);
    INSERT INTO customers
    SELECT 'CANARY-' || i, 'CANARY name ' || i, 'CANARY' || i || '@example.test', 'CANARY phone', 'CANARY street',
           ['Consumer', 'Business'][1 + i % 2], 'Country ' || i % 9, ['North', 'South', 'East'][1 + i % 9 // 3]
    FROM range({orders} // 3) t(i);
    INSERT INTO orders BY NAME
    SELECT 'CANARY-N' || i AS order_id, n AS line_no, DATE '2025-01-01' + (i * 730 // {orders})::INT AS order_date,
           CASE WHEN i % 20 > 0 THEN c.customer_id END AS customer_id, region, country,
           ['Web', 'Store', 'Market'][1 + floor(u(i, 1) * 3)::INT] AS channel,
           CASE WHEN u(i, 2) < 0.06 THEN 'returned' ELSE 'completed' END AS status,
           product_id, p.name AS product, category, supplier, 1 + floor(u(i * 4 + n, 3) * 5) AS quantity,
           price AS unit_price, CASE WHEN u(i * 4 + n, 4) < 0.3 THEN 0.1 ELSE 0 END AS discount,
           round(quantity * price * (1 - discount), 2) AS amount,
           if(status = 'completed', amount, 0) AS revenue, if(status = 'completed', quantity * unit_cost, 0) AS cost
    FROM range({orders}) t(i) JOIN range(1, 4) l(n) ON n <= 1 + i % 3
    JOIN customers c ON c.customer_id = 'CANARY-' || floor(u(i, 5) * ({orders} // 3))::INT
    JOIN product_records p ON product_id = 'P' || floor(u(i * 4 + n, 6) * 24)::INT;

    INSERT INTO customers VALUES ('CANARY-V', 'CANARY', 'CANARY', 'CANARY', 'CANARY', 'Consumer', 'Country 0', 'North');
    INSERT INTO product_records (product_id, name, price, name_private) VALUES ('MUG', 'Mug for CANARY', 9, true);
    INSERT INTO orders (order_id, line_no, order_date, customer_id, region, country, channel, status, product_id,
                        product, category, supplier, quantity, unit_price, discount, amount, revenue, cost)
    SELECT 'V1', n, '2026-03-14', 'CANARY-V', 'North', 'Country 0', 'Web', 'completed', id, name, 'Tea', 'Supplier 0',
           quantity, 9, 0, amount, amount, 5
    FROM (VALUES (1, 'P7', 'Product 7', 77, 7777.77), (2, 'MUG', 'Mug for CANARY', 1, 9),
                 (3, 'P23', 'Vase engraved for CANARY', 1, 9)) t(n, id, name, quantity, amount);
    ALTER TABLE orders ADD COLUMN "Gift note" VARCHAR DEFAULT 'From CANARY';
"""


def made_up_shop(folder, orders):
    with Store.create(folder / "shop.duckdb", Profile(name="Made Up")) as store, store.write() as db:
        db.execute(SHOP.format(orders=orders))
        masks.fill(db)
        set_stock(db, {f"P{i}": i * 7 % 60 for i in range(24)})
    return Agent(folder / "shop.duckdb")


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    agent = made_up_shop(tmp_path_factory.mktemp("busy"), 6000)
    yield agent
    agent.close()


@pytest.fixture(scope="module")
def quiet(tmp_path_factory):
    """Most of its days have fewer than three customers."""
    agent = made_up_shop(tmp_path_factory.mktemp("quiet"), 1500)
    yield agent
    agent.close()


@pytest.fixture(scope="module")
def strict(tmp_path_factory):
    agent = made_up_shop(tmp_path_factory.mktemp("strict"), 1500)
    with agent.store.write() as db:
        db.save(Limits(level="strict", max_rows=10_000, max_bytes=1_000_000, daily_bytes=10**9))
    yield agent
    agent.close()
