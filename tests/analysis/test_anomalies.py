import pytest

from enclave.store import Topic
from enclave.store.columns import share

SEASONAL = {"months": 36, "orders_a_month": 300, "growth": 0.02, "peak": 1.5, "category_peak": 2}


def anomalies(agent, **arguments):
    return [(each["period"], each["slice"]) for each in agent("find_anomalies", **arguments)["anomalies"]]


def test_incidents_are_listed_once_each_and_strongest_first(shop):
    agent = shop()
    agent.plant({"supplier": "Supplier 2"}, at=3, price=0.5)
    agent.plant({"region": "Region 0"}, at=5, volume=0.1)
    agent.plant({"channel": "Channel 1", "category": "Category 2"}, volume=0)
    assert anomalies(agent) == [
        ("2021-06", {"region": "Region 0"}),
        ("2021-04", {"supplier": "Supplier 2"}),
        ("2021-08", {"channel": "Channel 1", "category": "Category 2"}),
    ]


def test_the_whole_shop_can_stand_out(shop):
    agent = shop()
    agent.plant({}, at=6, volume=0.5)
    (found,) = agent("find_anomalies")["anomalies"]
    assert (found["period"], found["slice"], found["change_pct"]) == ("2021-07", {}, pytest.approx(-50, abs=8))


def test_growth_and_seasons_are_expected_but_a_peak_that_fails_is_not(shop):
    agent = shop(**SEASONAL)
    assert anomalies(agent) == []
    agent.plant({}, at=35, volume=0.4)
    assert anomalies(agent) == [("2023-12", {})]


def test_last_years_incident_is_not_expected_again(shop):
    agent = shop(months=24, orders_a_month=500)
    agent.plant({"region": "Region 0"}, at=6, volume=0.1)
    assert anomalies(agent) == [("2021-07", {"region": "Region 0"})]


@pytest.mark.parametrize("last_day", ["2021-08-02", "2021-08-11", "2021-08-24"])
@pytest.mark.parametrize("grain", ["month", "week"])
def test_an_unfinished_period_is_no_fall(shop, last_day, grain):
    agent = shop()
    agent.sql(f"DELETE FROM orders WHERE order_date > '{last_day}'")
    assert anomalies(agent, grain=grain) == []


def test_an_incident_shows_before_its_month_is_over(shop):
    agent = shop()
    agent.sql("DELETE FROM orders WHERE order_date > '2021-08-10'")
    agent.plant({"supplier": "Supplier 1"}, volume=0)
    assert anomalies(agent) == [("2021-08", {"supplier": "Supplier 1"})]


def test_a_young_shop_is_searched_by_week(shop):
    agent = shop()
    agent.sql("DELETE FROM orders WHERE order_date < '2021-07-01'")
    agent.sql("DELETE FROM orders WHERE channel = 'Channel 0' AND order_date BETWEEN '2021-08-16' AND '2021-08-22'")
    assert anomalies(agent) == [("2021-W33", {"channel": "Channel 0"})]
    assert "Try the grain week" in agent("find_anomalies", grain="month")["note"]


@pytest.fixture
def large_shop(shop):
    """Large enough to be sampled, with a rollup made after Region 0 fell."""
    agent = shop(orders_a_month=33_000)
    agent.plant({"region": "Region 0"}, volume=0.1)
    with agent.store.write() as db:
        db.announce(Topic.ORDERS)
    return agent


def test_a_large_shop_is_explained_from_its_kept_sample(large_shop):
    assert anomalies(large_shop) == [("2021-08", {"region": "Region 0"})]
    large_shop.sql("UPDATE orders SET channel = 'Channel 0' WHERE month(order_date) = 6")  # the sample stays as it was
    (cause,) = large_shop("explain_change", period="2021-08", baseline="2021-03")["causes"]
    assert cause["slice"] == {"region": "Region 0"}
    assert large_shop("explain_change", period="2021-07")["causes"] == []


def test_a_rollup_is_passed_over_once_the_lines_have_changed(large_shop):
    large_shop.plant({"channel": "Channel 1"}, at=5, volume=0.1)
    assert large_shop("explain_change", period="2021-06")["causes"][0]["slice"] == {"channel": "Channel 1"}


def test_a_rollup_tells_nothing_of_a_column_made_private(large_shop):
    with large_shop.store.write() as db:
        share(db, "orders", "region", False)
    assert "Region" not in str([large_shop("find_anomalies"), large_shop("explain_change", period="2021-08")])
