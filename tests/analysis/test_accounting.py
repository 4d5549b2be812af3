"""What accounts for a change besides its causes: trading days, one order, and the plain biggest movers."""

import pytest

from enclave.ui.page import overview, why
from tests.analysis.steady_shop import A_DAY, one_order, trade

SUNDAYS_AND_EASTER = "isodow(day) = 7 OR day BETWEEN '2025-04-18' AND '2025-04-21'"


@pytest.fixture
def steady(agent_on, empty_path):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        trade(db, "2024-10-01", "2025-05-31", SUNDAYS_AND_EASTER)
    return agent


def explained(agent, period, **question):
    with agent.store.read() as db:
        return why.explain(db, period, **question)


def test_fewer_trading_days_account_for_a_fall(steady):
    reply = steady("explain_change", period="2025-04")
    assert reply["trading_days"] == {"before": 26, "after": 23}
    assert (reply["before"], reply["after"], reply["causes"], reply["one_off"]) == (26 * A_DAY, 23 * A_DAY, [], False)
    assert f"The difference in trading days accounts for -{3 * A_DAY}." in reply["note"]
    assert explained(steady, "2025-04")["verdict"].startswith(
        "There were 23 trading days against 26, which accounts for all of the fall."
    )


def test_one_credit_is_shown_to_the_operator_and_only_flagged_to_an_agent(steady):
    with steady.store.write() as db:
        one_order(db, "BIG-1", "2025-02-27", 9000)
        one_order(db, "BIG-2", "2025-05-06", -9000)
    reply = steady("explain_change", period="2025-05", baseline="2025-01")
    assert (reply["one_off"], reply["causes"]) == (True, [])
    assert "BIG" not in str(reply)

    told = explained(steady, "2025-05", against="2025-01")
    assert told["verdict"] == (
        "One credit of $9,000 on 6 May 2025 accounts for all of the fall. It cancels order BIG-1."
    )
    assert (told["order"]["order_id"], told["order"]["product"], told["order"]["quantity"]) == ("BIG-2", "Tea", 180)
    assert steady("explain_change", period="2025-05", metric="returns")["code"] == "refused"


def test_a_large_order_in_the_baseline_accounts_for_the_fall_after_it(steady):
    with steady.store.write() as db:
        one_order(db, "BIG", "2025-01-15", 9000)
    assert "One order of $9,000 on 15 Jan 2025 accounts for 83% of the fall." in explained(steady, "2025-02")["verdict"]


def test_a_refund_within_its_order_is_named_by_what_came_back(steady):
    with steady.store.write() as db:
        one_order(db, "SMALL", "2025-03-10", -50)
        one_order(db, "BIG", "2025-04-08", 9000)
        one_order(db, "BIG", "2025-04-08", -9000)
    assert "One credit of $9,000 on 8 Apr 2025" in explained(steady, "2025-04", metric="returns")["verdict"]


def test_an_invoice_of_no_value_is_no_order(steady):
    before = steady("explain_change", period="2025-04", metric="orders")["after"]
    with steady.store.write() as db:
        one_order(db, "WRITE-OFF", "2025-04-08", 0)
    assert steady("explain_change", period="2025-04", metric="orders")["after"] == before


def test_one_products_variants_take_one_place_among_the_fallers(shop):
    agent = shop()
    agent.plant({"category": "Category 0"}, volume=0.1)
    agent.sql("UPDATE product_records SET parent = 'Jacket' WHERE category = 'Category 0'")
    with agent.store.read() as db:
        fallers = [each["scope"]["product_id"] for each in overview.movers(db, "2021-08")["fallers"]]
    assert [int(each[1:]) % 5 == 0 for each in fallers] == [True, False, False, False, False]


def test_an_order_that_is_credited_at_once_moves_nothing(steady):
    with steady.store.write() as db:
        one_order(db, "BIG-1", "2025-04-08", 9000)
        one_order(db, "BIG-2", "2025-04-08", -9000)
    assert not steady("explain_change", period="2025-04")["one_off"]


@pytest.mark.parametrize(("period", "baseline", "named"), [
    ("last-month", None, ("2025-04", "2025-03")),
    ("this-month", "2025-01", ("2025-05", "2025-01")),
    ("last-quarter", None, ("2025-Q1", "2024-Q4")),
    ("last-week", None, ("2025-W21", "2025-W20")),
])  # fmt: skip
def test_periods_are_counted_from_the_newest_order(steady, period, baseline, named):
    reply = steady("explain_change", period=period, baseline=baseline)
    assert (reply["period"], reply["baseline"]) == named


def test_the_baseline_may_be_last_year(shop):
    reply = shop(months=24, orders_a_month=500)("explain_change", period="2022-07", baseline="last-year")
    assert reply["baseline"] == "2021-07"


def test_movers_are_exact_and_led_by_the_direction_of_the_change(shop):
    agent = shop()
    agent.plant({"supplier": "Supplier 1"}, volume=0.1)
    agent.plant({"supplier": "Supplier 2"}, volume=1.7)
    reply = agent("explain_change", period="2021-08")
    moves = [each["after"] - each["before"] for each in reply["movers"]]
    assert reply["after"] < reply["before"]
    assert len(moves) == 5
    assert moves[0] < 0 < moves[-1]
    assert sorted(moves, key=lambda move: move > 0) == moves
    for mover in reply["movers"]:
        ((name, value),) = list(mover["slice"].items())[:1]
        totals = agent.sql(f"""SELECT sum(revenue) FROM orders WHERE {name} = '{value}' AND order_date >= '2021-07-01'
                               GROUP BY month(order_date) ORDER BY month(order_date)""")
        assert [mover["before"], mover["after"]] == pytest.approx([float(total) for (total,) in totals])


def test_a_cause_that_went_against_the_change_is_worded_so(shop):
    agent = shop()
    agent.plant({"region": "Region 0"}, volume=0.1)
    agent.plant({"supplier": "Supplier 2"}, price=1.6)
    causes = agent("explain_change", period="2021-08")["causes"]
    assert [
        (each["slice"], each.get("against_change")) for each in causes if each["slice"] != {"region": "Region 0"}
    ] == [({"supplier": "Supplier 2"}, True)]
    verdict = explained(agent, "2021-08")["verdict"]
    assert verdict.startswith("The cause is Region 0. Supplier 2 went the other way, and rose by $")


def test_a_small_slice_is_no_cause_of_a_large_change(shop):
    agent = shop()
    agent.plant({"product_id": "P1"}, price=1.5)
    assert [each["slice"] for each in agent("explain_change", period="2021-08")["causes"]] == [{"product": "Product 1"}]
    agent.plant({}, volume=0.4)
    assert not any("product" in each["slice"] for each in agent("explain_change", period="2021-08")["causes"])


def test_a_slice_that_fell_less_than_the_rest_is_not_blamed(shop):
    agent = shop()
    agent.plant({}, volume=0.4)
    agent.plant({"supplier": "Supplier 1"}, price=1.4)
    assert explained(agent, "2021-08")["verdict"].startswith("Supplier 1 fell less than the rest.")


def test_deep_discounts_are_a_cause_of_lost_margin_and_not_of_lost_revenue(shop):
    agent = shop()
    agent.sql("""UPDATE orders SET discount = 0.7, amount = quantity * unit_price * 0.3,
                                   revenue = if(status = 'completed', quantity * unit_price * 0.3, 0)
                 WHERE order_date >= '2021-08-01' AND hash(order_id) % 5 = 0""")
    first, *_ = agent("explain_change", period="2021-08", metric="margin")["causes"]
    assert (list(first["slice"]), first["before"]) == (["discount_depth"], 0)
    assert first["after"] < 0
    assert "discount_depth" not in str(agent("explain_change", period="2021-08"))


def test_a_change_that_came_last_year_too_may_be_the_season(shop):
    agent = shop(months=36, orders_a_month=300, growth=0.02, peak=1.5, category_peak=2)
    assert "It may be the season: a year earlier it fell" in explained(agent, "2023-01")["verdict"]
    agent.plant({}, at=27, volume=0.4)
    assert "season" not in explained(agent, "2023-04")["verdict"]


def test_the_schema_says_when_refunds_are_negative_lines(steady):
    assert "negative lines" not in str(steady("get_schema"))
    with steady.store.write() as db:
        one_order(db, "credit", "2025-05-06", -50)
    assert "This shop keeps refunds as negative lines" in str(steady("get_schema"))


def test_a_slice_that_misses_a_peak_is_named_though_it_explains_none_of_it(agent):
    with agent.store.write() as db:
        db.execute("""
            INSERT INTO orders SELECT orders.* REPLACE (order_id || '+' || n AS order_id) FROM orders, range(2) t(n)
            WHERE order_date BETWEEN '2024-03-01' AND '2024-03-31' AND category <> 'Audio'
        """)
    reply = agent("explain_change", period="2024-03")
    assert (reply["causes"], reply["left_behind"][0]) == ([], {"slice": {"category": "Audio"}})
    assert "Audio did not follow the rest." in explained(agent, "2024-03")["verdict"]
