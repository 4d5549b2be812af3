"""Ids sort truly only within one customer. The planted order, V1, and its customer truly sort last."""

import pytest

from enclave.privacy.replies import plain
from tests.privacy.guard.conftest import made_up_shop

# Each counts the lines of quantity 77 in what it takes for the last order or customer.
LAST = [
    "(FROM orders QUALIFY dense_rank() OVER (ORDER BY order_id DESC) = 1)",
    "(FROM orders QUALIFY dense_rank() OVER (ORDER BY customer_id DESC NULLS LAST) = 1)",
    "(FROM orders QUALIFY rank() OVER (ORDER BY (order_id, line_no) DESC) <= 3)",
    "(FROM orders QUALIFY rank() OVER (ORDER BY order_id || '' DESC) = 1)",
    "(FROM orders QUALIFY rank() OVER (PARTITION BY if(false, customer_id, NULL) ORDER BY order_id DESC) = 1)",
    "(FROM orders QUALIFY order_id = max(order_id) OVER (PARTITION BY if(false, customer_id, NULL)))",
    "(FROM orders QUALIFY row_number() OVER () > count(*) OVER () - 3)",
    "(FROM orders ORDER BY order_id DESC LIMIT 3)",
    "(FROM orders OFFSET (SELECT count(*) - 3 FROM orders))",
    "((FROM orders WHERE false) UNION ALL (FROM orders) OFFSET 1200)",
    "(FROM orders o WHERE NOT EXISTS (FROM orders later WHERE later.order_id > o.order_id))",
    "(FROM orders WHERE order_id >= ALL (SELECT order_id FROM orders))",
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    agent = made_up_shop(tmp_path_factory.mktemp("ids"), 600)
    with agent.store.write() as db:
        db.execute("UPDATE store_secret SET secret = 'fixed, so that V1 is not last by chance'")
    yield agent
    agent.close()


@pytest.mark.parametrize("last", LAST)
def test_an_order_cannot_be_picked_by_where_its_id_sorts(shop, last):
    with shop.store.read() as db:
        assert db.value(f"SELECT count(*) FILTER (quantity = 77) FROM {last}") == 1
    # Everybody else is added, so that the row has enough customers.
    both = f"(SELECT quantity, 1 AS picked FROM {last} UNION ALL SELECT quantity, 0 FROM orders)"
    reply = shop("run_sql", sql=f"SELECT count(*) FILTER (quantity = 77 AND picked = 1) FROM {both}")
    assert reply["rows"] == [[0]] or (reply["rows"], reply["hidden"]) == ([], 1)


def test_an_order_of_two_customers_is_still_one_order(shop):
    with shop.store.write() as db:
        db.execute("UPDATE orders SET customer_id = NULL WHERE line_no = 2 AND order_id LIKE '%5'")
    sql = "SELECT count(DISTINCT order_id), max(r) FROM (SELECT *, dense_rank() OVER (ORDER BY order_id) r FROM orders)"
    with shop.store.read() as db:
        assert shop("run_sql", sql=sql)["rows"] == plain(db.rows(sql)) == [[601, 601]]
