"""What an agent is not told, and that the operator is."""

from enclave.analysis.explanation import explain
from enclave.analysis.metrics import METRICS
from enclave.analysis.slices import Lens
from enclave.periods import Period
from enclave.store.columns import share

AUGUST = "2021-08"
IN_AUGUST = "order_date >= '2021-08-01'"


def said(agent):
    return " ".join(reply.text for reply in agent.received)


def set_shared(agent, column, shared, relation="orders"):
    with agent.store.write() as db:
        share(db, relation, column, shared)


def sell_to_one_customer(agent, channel, where):
    agent.sql(f"UPDATE orders SET channel = '{channel}', customer_id = 'C1', _crowd = NULL WHERE {where}")


def operators_causes(agent):
    with agent.store.read() as db:
        return explain(db, Lens.of_operator(db), METRICS["revenue"], Period.parse(AUGUST)).causes


def test_an_imported_column_is_searched_once_it_is_shared(shop):
    agent = shop()
    agent.sql('ALTER TABLE orders ADD COLUMN "Sales rep" VARCHAR')
    agent.sql("""UPDATE orders SET "Sales rep" = 'Secret ' || hash(order_id) % 5""")
    agent.plant({"Sales rep": "Secret 2"}, volume=0.1)
    assert agent("explain_change", period=AUGUST)["causes"] == []
    assert agent("explain_change", period=AUGUST, slice={"Sales rep": "x"})["code"] == "invalid"
    agent("find_anomalies")
    assert "Secret" not in said(agent)
    set_shared(agent, "Sales rep", True)
    assert agent("explain_change", period=AUGUST)["causes"][0]["slice"] == {"Sales rep": "Secret 2"}


def test_a_column_made_private_is_neither_cause_nor_metric(shop):
    agent = shop()
    agent.plant({"segment": "Segment 1"}, volume=0.1)
    set_shared(agent, "segment", False, "customers")
    set_shared(agent, "cost", False)
    assert agent("explain_change", period=AUGUST)["causes"] == []
    assert agent("find_anomalies", metric="margin")["code"] == "refused"
    assert [cause.part for cause in operators_causes(agent)] == [(("segment", "Segment 1"),)]


def test_a_private_product_name_never_leaves(shop):
    agent = shop()
    agent.sql("UPDATE product_records SET name = 'Mug for Anna', name_private = true WHERE product_id = 'P0'")
    agent.sell_out("P0")
    agent.plant({"product_id": "P0"}, volume=0)
    assert agent("explain_change", period=AUGUST)["causes"][0]["slice"] == {"product_id": "P0"}
    assert agent("find_anomalies")["anomalies"][0]["slice"] == {"product_id": "P0"}
    assert agent("explain_change", period=AUGUST, slice={"product": "mug for anna"})["code"] == "not_found"
    assert "Anna" not in said(agent)


def test_a_cause_that_fell_to_one_customer_is_named_without_that_figure(shop):
    agent = shop()
    inside = f"region = 'Region 1' AND {IN_AUGUST}"
    first = f"SELECT min(order_id) FROM orders WHERE {inside} AND revenue > 0"
    agent.sql(f"DELETE FROM orders WHERE {inside} AND order_id > ({first})")
    reply = agent("explain_change", period=AUGUST)
    (cause,) = reply["causes"]
    (truth,) = operators_causes(agent)
    assert cause == {"slice": {"region": "Region 1"}, "before": float(truth.change.before.value), "after": None}
    assert "rest_change_pct" not in reply
    assert truth.change.after.value > 0
    (anomaly,) = agent("find_anomalies")["anomalies"]
    assert (anomaly["actual"], anomaly["change_pct"]) == (None, None)
    assert "wider slice" in agent("explain_change", period=AUGUST, slice={"region": "Region 1"})["error"]


def test_the_total_less_a_cause_does_not_single_out_a_customer(shop):
    agent = shop()
    sell_to_one_customer(agent, "Trade", "channel <> 'Channel 0'")
    agent.plant({"channel": "Channel 0"}, volume=0.2)
    reply = agent("explain_change", period=AUGUST)
    assert reply["causes"] == [{"slice": {"channel": "Channel 0"}, "before": None, "after": None}]


def test_one_customers_slice_is_neither_named_nor_hinted(shop):
    agent = shop()
    sell_to_one_customer(agent, "Lone buyer", "channel = 'Channel 2'")
    agent.plant({"channel": "Lone buyer"}, volume=0)
    assert agent("explain_change", period=AUGUST)["hidden"] == 1
    assert agent("find_anomalies")["hidden"] == 1
    assert agent("explain_change", period=AUGUST, slice={"channel": "Lone"})["candidates"] == ["Channel 0", "Channel 1"]
    assert "Lone buyer" not in said(agent)
    assert agent("explain_change", period=AUGUST, slice={"channel": "Lone buyer"})["code"] == "not_found"


def test_a_small_shop_steers_to_a_longer_period(shop):
    agent = shop(orders_a_month=30)
    ((day,),) = agent.sql("""SELECT max(order_date) FROM (
        SELECT order_date FROM orders WHERE revenue > 0 GROUP BY 1 HAVING count(DISTINCT customer_id) = 1)""")
    assert "Ask about a week" in agent("explain_change", period=str(day))["error"]
    assert "Try the grain week" in agent("find_anomalies", grain="day")["note"]
    assert agent("explain_change", period=AUGUST)["after"] > 0
