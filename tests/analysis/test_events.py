"""What happened once is reported once, and as what it was."""

from datetime import date

import pytest

from enclave.analysis.trading_days import Calendar
from enclave.periods import Period
from tests.analysis.steady_shop import one_order, trade


def events(agent, **arguments):
    found = agent("find_anomalies", **arguments)["anomalies"]
    return [(each["kind"], each["period"], each.get("until"), *list(each["slice"].values())[:1]) for each in found]


def test_a_launch_is_new_once(shop):
    agent = shop()
    agent.sql("DELETE FROM orders WHERE product_id = 'P0' AND order_date < '2021-06-01'")
    assert [(kind, period, part) for kind, period, _, part in events(agent)] == [("new", "2021-06", "Product 0")]


def test_a_long_outage_is_one_fall_and_its_end_is_no_rise(shop):
    agent = shop(months=24, orders_a_month=500)
    for month in (15, 16, 17):
        agent.plant({"region": "Region 0"}, at=month, volume=0.1)
    assert events(agent) == [("fall", "2022-04", "2022-06", "Region 0")]


def test_the_search_can_be_narrowed_by_time_and_direction(shop):
    agent = shop()
    agent.plant({"region": "Region 0"}, at=4, volume=0.1)
    agent.plant({"supplier": "Supplier 2"}, volume=2)
    fall, rise = ("fall", "2021-05", None, "Region 0"), ("rise", "2021-08", None, "Supplier 2")
    assert set(events(agent)) == {fall, rise}
    assert events(agent, direction="fall") == events(agent, direction="down") == [fall]
    assert events(agent, since="last-month") == events(agent, since="2021-06-15") == [rise]
    assert "no orders since 2022-01-01" in agent("find_anomalies", since="2022")["error"]


def test_one_huge_order_is_a_one_off(agent_on, empty_path):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        trade(db, "2024-09-01", "2025-05-31")
        one_order(db, "BIG", "2025-04-08", 9000)
    assert events(agent) == [("one_off", "2025-04", None)]


@pytest.mark.parametrize("grain", ["day", "week", "month"])
def test_days_on_which_the_shop_is_usually_closed_are_no_fall(agent_on, empty_path, grain):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        trade(db, "2024-06-01", "2025-01-31", "isodow(day) = 6 OR day BETWEEN '2024-12-23' AND '2025-01-03'")
    assert events(agent, grain=grain) == []


def test_a_week_in_which_an_open_shop_took_nothing_is_a_fall(agent_on, empty_path):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        trade(db, "2024-06-01", "2024-11-30", "isodow(day) = 6 OR day BETWEEN '2024-10-14' AND '2024-10-20'")
    assert events(agent, grain="week") == [("fall", "2024-W42", None)]


@pytest.mark.parametrize(("years", "usual_days"), [((2023, 2024), 17), ((2024,), 31)])
def test_a_summer_break_is_usual_once_another_year_has_it(years, usual_days):
    days = map(date.fromordinal, range(date(2023, 1, 1).toordinal(), date(2025, 1, 1).toordinal()))
    calendar = Calendar(day for day in days if not (day.year in years and day.month == 8 and day.day <= 14))
    assert calendar.usual_days(Period.around(date(2024, 8, 1), "month")) == usual_days
