from enclave.screen import Screen
from enclave.store import Topic
from enclave.store.columns import share


def test_the_agent_gets_true_totals_and_no_lines(agent):
    reply = agent("search_orders", region="EMEA", date_from="2025-03-01", date_to="2025-03-31")
    with agent.store.read() as db:
        true = db.row("""
            SELECT count(*), count(DISTINCT order_id), sum(quantity)::DOUBLE, sum(revenue)::DOUBLE
            FROM orders WHERE region = 'EMEA' AND order_date >= '2025-03-01'""")
    assert reply == {"ok": True, "shown_to_operator": True} | dict(
        zip(("lines", "orders", "units", "revenue"), true, strict=True)
    )


def test_one_customers_order_is_shown_to_the_operator_alone(agent):
    with agent.store.write() as db:
        lone = {"order_date": "2030-01-01", "customer_id": "C", "region": "Atlantis", "status": "completed"}
        db.insert("orders", **lone, quantity=7, amount=7777, revenue=7777)
        db.announce(Topic.ORDERS)
    reply = agent("search_orders", date_from="2030-01-01")
    assert (reply["hidden"], "revenue" in reply, "units" in reply) == (4, False, False)
    with agent.store.read() as db:
        assert str(db.load(Screen).orders.date_from) == "2030-01-01"
    assert "Atlantis" not in agent("search_orders", region="Mars")["regions"]


def test_a_private_column_is_neither_a_filter_nor_a_total(agent):
    with agent.store.write() as db:
        share(db, "orders", "region", False)
        share(db, "orders", "revenue", False)
    assert agent("search_orders", region="EMEA")["code"] == "refused"
    assert "revenue" not in agent("search_orders")


def test_no_matching_order_is_an_answer_of_zeros(agent):
    reply = agent("search_orders", date_from="2030-01-01")
    assert [reply[figure] for figure in ("lines", "orders", "units", "revenue")] == [0] * 4
