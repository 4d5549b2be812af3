from decimal import Decimal

import pytest

AUGUST = "2021-08"
IN_AUGUST = "order_date >= '2021-08-01'"


def causes(agent, period=AUGUST, **arguments):
    return [cause["slice"] for cause in agent("explain_change", period=period, **arguments)["causes"]]


@pytest.mark.parametrize(
    ("part", "factors"),
    [
        ({"region": "Region 1"}, {"volume": 0.4}),
        ({"channel": "Channel 0", "supplier": "Supplier 2"}, {"volume": 0.2}),
        ({"segment": "Segment 2"}, {"volume": 2}),
        ({"country": "Country 5"}, {"volume": 0}),
        ({"product": "Product 3"}, {"volume": 0}),
        ({"category": "Category 1"}, {"price": 1.1}),
        ({"region": "Region 2", "category": "Category 4"}, {"price": 0.5}),
    ],
)
def test_a_planted_incident_is_the_only_cause(shop, part, factors):
    agent = shop()
    agent.plant(part, **factors)
    assert causes(agent) == [part]


def test_several_causes_come_strongest_first(shop):
    agent = shop()
    agent.plant({"supplier": "Supplier 4"}, price=1.3)
    agent.plant({"region": "Region 0"}, volume=0.2)
    assert causes(agent) == [{"region": "Region 0"}, {"supplier": "Supplier 4"}]


def test_a_recovery_is_a_cause_too(shop):
    agent = shop()
    agent.plant({"supplier": "Supplier 1"}, at=6, volume=0.1)
    assert causes(agent) == [{"supplier": "Supplier 1"}]
    assert causes(agent, baseline="2021-06") == []


def test_a_change_that_is_spread_evenly_has_no_cause(shop):
    agent = shop()
    agent.plant({}, volume=0.5, price=1.2)
    assert causes(agent) == []
    assert causes(agent, "2021-02") == []


def test_of_two_channels_the_one_that_moved_is_the_cause(shop):
    agent = shop()
    agent.sql("UPDATE orders SET channel = 'Channel 0' WHERE channel = 'Channel 1'")
    agent.plant({"channel": "Channel 0"}, volume=0.4)
    agent.plant({"channel": "Channel 2"}, at=4, volume=0.4)
    assert causes(agent) == [{"channel": "Channel 0"}]
    assert causes(agent, "2021-05") == [{"channel": "Channel 2"}]


def test_one_huge_order_is_not_a_trend(shop):
    agent = shop()
    agent.sql(f"""INSERT INTO orders SELECT o.* REPLACE ('huge' AS order_id)
                  FROM (FROM orders WHERE {IN_AUGUST} ORDER BY order_id, line_no LIMIT 1) o, range(400)""")
    assert causes(agent) == []


def test_lines_without_a_value_are_a_slice(shop):
    agent = shop()
    agent.plant({"region": "Region 3"}, volume=0.2)
    agent.sql("UPDATE orders SET region = NULL WHERE region = 'Region 3'")
    assert causes(agent) == [{"region": None}]
    assert agent("explain_change", period=AUGUST, slice={"region": None})["change_pct"] < -70


def test_a_large_shop_is_searched_in_a_sample_and_counted_in_full(shop):
    agent = shop(orders_a_month=33_000)
    agent.plant({"region": "Region 0"}, volume=0.2)
    (cause,) = agent("explain_change", period=AUGUST)["causes"]
    ((truth,),) = agent.sql(f"SELECT sum(revenue) FROM orders WHERE region = 'Region 0' AND {IN_AUGUST}")
    assert (cause["slice"], cause["after"]) == ({"region": "Region 0"}, float(truth))


@pytest.mark.parametrize(
    ("metric", "total"),
    [
        ("revenue", "sum(revenue)"),
        ("units", "sum(quantity) FILTER (status = 'completed')"),
        ("orders", "count(DISTINCT order_id) FILTER (status = 'completed')"),
        ("margin", "sum(revenue - cost)"),
        ("returns", "sum(amount) FILTER (status = 'returned')"),
    ],
)
def test_each_metric_is_exact_and_its_parts_add_up(shop, metric, total):
    agent = shop()
    agent.sql(f"""UPDATE orders SET status = 'returned', revenue = 0, cost = 0
                  WHERE {IN_AUGUST} AND supplier = 'Supplier 3' AND hash(order_id) % 4 > 0""")
    reply = agent("explain_change", period=AUGUST, metric=metric)
    cause = reply["causes"][0]
    assert cause["slice"] == {"supplier": "Supplier 3"}
    for figures, where in ((reply, "true"), (cause, "supplier = 'Supplier 3'")):
        truth = agent.sql(f"""SELECT {total} FROM orders WHERE {where} AND order_date >= '2021-07-01'
                              GROUP BY month(order_date) ORDER BY month(order_date)""")
        exact = {key: Decimal(str(figures[key])) for key in ("before", "after", "volume", "price", "mix")}
        assert [(exact["before"],), (exact["after"],)] == truth
        assert exact["volume"] + exact["price"] + exact["mix"] == exact["after"] - exact["before"]


def test_a_price_change_is_put_down_to_price(shop):
    agent = shop()
    agent.plant({"category": "Category 1"}, price=0.5)
    (cause,) = agent("explain_change", period=AUGUST)["causes"]
    assert cause["price"] == pytest.approx(-cause["after"], rel=0.05)


def test_a_rise_in_cost_explains_a_margin(shop):
    agent = shop()
    agent.sql(f"UPDATE orders SET cost = cost * 1.3 WHERE {IN_AUGUST} AND supplier = 'Supplier 5'")
    assert causes(agent, metric="margin") == [{"supplier": "Supplier 5"}]
    assert causes(agent) == []


def test_empty_shelves_are_named_only_for_the_time_since_the_last_sale(shop):
    agent = shop()
    agent.sell_out("P0")
    for at in (3, 7):
        agent.plant({"product_id": "P0"}, at=at, volume=0)
    (april,), (august,) = (agent("explain_change", period=period)["causes"] for period in ("2021-04", AUGUST))
    assert "out_of_stock" not in april
    assert august["out_of_stock"] == [{"product_id": "P0", "name": "Product 0"}]


def test_the_demo_is_explained_by_aurora_in_few_bytes(agent):
    first = agent("find_anomalies")["anomalies"]
    reply = agent("explain_change", period="2025-03", slice={"Region": "emea"})
    assert [(each["period"], each["slice"]) for each in first] == [("2025-03", {"supplier": "Aurora Supply"})]
    (cause,) = reply["causes"]
    assert (round(reply["change_pct"]), cause["slice"], cause["after"]) == (-52, {"supplier": "Aurora Supply"}, 0)
    assert len(cause["out_of_stock"]) == 4
    assert sum(reply.size for reply in agent.received) < 1500


@pytest.mark.parametrize(
    ("arguments", "code", "taught"),
    [
        ({"period": "some time ago"}, "invalid", "2025-Q1"),
        ({"period": "2030"}, "not_found", "2023-04-01..2025-03-31"),
        ({"period": "2025-03", "baseline": "2025"}, "invalid", "overlaps"),
        ({"period": "2025-03", "slice": {"colour": "red"}}, "invalid", "supplier"),
        ({"period": "2025-03", "slice": {"region": "Europe's"}}, "not_found", "EMEA"),
        ({"period": "2025-03", "slice": {"region": "EM\0EA"}}, "not_found", "EMEA"),
        ({"period": "2025-03", "slice": {"product": "Nimbus Charging Dok"}}, "not_found", "Nimbus Charging Dock"),
    ],
)
def test_a_mistake_is_answered_with_what_would_work(agent, arguments, code, taught):
    assert agent("explain_change", **arguments)["code"] == code
    assert taught in agent.received[-1].text


def test_a_shop_says_what_it_lacks(agent_on, empty_path):
    agent = agent_on(empty_path)
    assert "no orders" in agent("find_anomalies")["error"]
    with agent.store.write() as db:
        db.execute("""INSERT INTO orders (order_date, status, amount, revenue)
                      SELECT DATE '2025-01-01' + (n // 20)::INTEGER, 'completed', 5, 5 FROM range(3000) t(n)""")
    assert "has a cost" in agent("explain_change", period="2025-02", metric="margin")["error"]
    assert agent("find_anomalies")["anomalies"] == []
    assert agent("explain_change", period="2025-02", metric="orders")["after"] == 560
    assert "none of the 31 days" in agent("explain_change", period="2025-01")["note"]


def test_a_source_can_be_the_cause(shop):
    agent = shop()
    agent.sql("UPDATE orders SET source = if(hash(order_id) % 3 = 0, 'Till', 'Web')")
    agent.plant({"source": "Till"}, volume=0.2)
    assert [cause["slice"] for cause in agent("explain_change", period="2021-08")["causes"]] == [{"source": "Till"}]
