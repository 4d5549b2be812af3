import pytest

from enclave.privacy.bounded import runner
from enclave.store import Topic

PAIRS = """
    SELECT a.{0}, b.{0}, count(DISTINCT a.order_id) AS n FROM orders a JOIN orders b ON a.order_id = b.order_id {1}
    a.{0} < b.{0} GROUP BY ALL ORDER BY n DESC LIMIT 1
"""


@pytest.mark.parametrize(("column", "joined_by"), [("product_id", "AND"), ("product", "WHERE")])
def test_too_many_pairs_are_narrowed_to_the_most_ordered_products(agent_on, empty_path, monkeypatch, column, joined_by):
    agent = agent_on(empty_path)

    def add(lines):
        with agent.store.write() as db:
            db.execute(f"""
                INSERT INTO orders (order_id, customer_id, product_id, product, order_date, status, amount, revenue)
                SELECT n, n, item, item, '2025-01-01', 'completed', 1, 1 FROM ({lines}) lines(n, item);
                INSERT INTO product_records (product_id, name)
                SELECT DISTINCT product_id, product FROM orders ANTI JOIN product_records USING (product_id)
            """)
            db.announce(Topic.ORDERS)

    add("SELECT n, unnest(['cup', 'saucer']) FROM range(5) t(n)")
    whole = agent("run_sql", sql=PAIRS.format(column, joined_by))
    add("SELECT 9, 'rare ' || n FROM range(15000) t(n)")
    monkeypatch.setattr(runner, "PROCESS_MEMORY", 0)  # so that it gives up early
    narrowed = agent("run_sql", sql=PAIRS.format(column, joined_by))
    assert whole["rows"] == narrowed["rows"] == [["cup", "saucer", 5]]
    assert ("note" in whole, "only the 300 most ordered" in narrowed["note"]) == (False, True)
