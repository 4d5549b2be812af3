"""When forecasts are made, how the operator overrules them, and what agents get of them."""

import threading
from datetime import timedelta
from decimal import Decimal

import duckdb
import pytest

from enclave import forecasting
from enclave.base.errors import EnclaveError
from enclave.forecasting import overrides
from enclave.forecasting.overrides import Override
from enclave.inventory import BY_HAND, not_goods
from enclave.privacy.limits import set_level
from enclave.shop import Shop
from enclave.store import Store
from tests.inventory.shops import NEWEST, add_product, position, sell
from tests.support import enclave


def forecasts(db, product_id="A"):
    return dict(db.rows("SELECT weeks, round(units) FROM forecasts WHERE product_id = ?", [product_id]))


def promote(db, first, last, units, product_id="A"):
    overrides.add(db, Override(product_id, NEWEST + timedelta(first), NEWEST + timedelta(last), Decimal(units)))


@pytest.fixture
def db(store):
    with store.write() as db:
        add_product(db, stock=100)
        sell(db, "A", range(140), quantity=2)
        yield db


def test_they_are_cumulative_from_the_day_after_the_newest_order(db):
    assert forecasts(db) == {4: 56, 8: 112, 13: 182, 26: 364}
    assert db.value("SELECT bool_and(high > units) FROM forecasts")
    assert position(db).runs_out_on == NEWEST + timedelta(50)


def test_what_is_not_goods_has_none(db):
    not_goods.decide(db, {"A": False}, BY_HAND)
    assert forecasts(db) == {}


def test_the_operators_figure_replaces_the_forecast_of_its_days_alone(db):
    promote(db, 26, 35, 200)
    assert forecasts(db) == {4: 50 + 60, 8: 92 + 200, 13: 162 + 200, 26: 344 + 200}
    overrides.remove(db, overrides.coming(db, "A")[0])
    assert forecasts(db)[8] == 112


def test_an_override_outlasts_new_orders_and_counts_only_for_the_days_left(db):
    promote(db, 1, 14, 140)
    sell(db, "A", range(-7, 0), quantity=2)
    assert forecasts(db)[4] == 70 + 42


def test_a_product_that_has_never_sold_can_be_given_a_figure(db):
    add_product(db, "New", stock=0)
    promote(db, 1, 28, 40, "New")
    assert forecasts(db, "New")[13] == 40
    assert position(db, "New", NEWEST + timedelta(60)).suggested_quantity > 40


@pytest.mark.parametrize(
    ("first", "last", "says"),
    [(0, 3, "Choose days"), (9, 8, "Choose days"), (1, 400, "Choose days"), (7, 9, "already")],
)
def test_days_that_cannot_be_overruled_are_refused(db, first, last, says):
    promote(db, 1, 7, 10)
    with pytest.raises(EnclaveError, match=says):
        promote(db, first, last, 10)


def test_they_are_current_when_an_import_ends(tmp_path):
    path = tmp_path / "shop.duckdb"
    for name, days, quantity, expected in (("a", range(1, 15), 1, 28), ("b", range(15, 29), 5, 100)):
        lines = "".join(f"{day},2025-02-{day:02},A,{quantity},5\n" for day in days)
        (file := tmp_path / f"{name}.csv").write_text(f"order_id,order_date,sku,quantity,unit_price\n{lines}")
        assert enclave("import", file, "--store", path).returncode == 0
        with duckdb.connect(path, read_only=True) as reader:
            ((units,),) = reader.execute("SELECT units::DOUBLE FROM forecasts WHERE weeks = 4").fetchall()
        assert units == pytest.approx(expected, rel=0.25)


def test_opening_does_not_wait_for_missing_forecasts_and_an_agents_call_does(empty_path, agent_on, monkeypatch):
    with Store(empty_path) as store, store.write() as db:
        add_product(db)
        sell(db, "A", range(70))
        db.execute("DELETE FROM forecast_runs; DELETE FROM forecast_records")
    may_go_on, make = threading.Event(), forecasting.make
    monkeypatch.setattr(forecasting, "make", lambda db: may_go_on.wait() and make(db))
    agent = agent_on(empty_path)
    with agent.store.read() as reader:
        assert forecasts(reader) == {}
    threading.Timer(0.2, may_go_on.set).start()
    assert agent("run_sql", sql="SELECT round(units) FROM forecasts WHERE weeks = 4")["rows"] == [[28]]


def test_a_shop_can_be_closed_while_they_are_made(demo_path):
    with Store(demo_path) as store, store.write() as db:
        db.execute("DELETE FROM forecast_runs")
    Shop(demo_path).close()
    with Shop(demo_path) as shop:
        shop.wait_for_forecasts()
        with shop.store.read() as reader:
            assert forecasting.is_current(reader)


@pytest.fixture
def buyers(agent_on, empty_path):
    """Everyone buys A, and two customers buy B. One customer alone bought A in March."""
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        for product_id in "AB":
            add_product(db, product_id, stock=0)
            sell(db, product_id, range(180))
        db.execute("""
            UPDATE orders SET _crowd = NULL, customer_id = CASE WHEN product_id = 'B' THEN day(order_date) % 2
                WHEN month(order_date) = 3 THEN 0 ELSE day(order_date) END
        """)
        db.announce_orders([])
    return agent


def test_agents_get_no_forecast_of_what_two_customers_bought(buyers):
    assert buyers("run_sql", sql="SELECT DISTINCT product_id FROM forecasts")["rows"] == [["A"]]
    assert buyers("get_product", query="B")["forecast"] is None
    first, *_ = buyers("get_product", query="A")["forecast"]
    assert (first["weeks"], round(first["units"])) == (4, 28)


def test_at_the_strict_level_a_hidden_month_moves_nothing_that_an_agent_is_told(buyers):
    def told():
        until = (NEWEST + timedelta(60)).isoformat()
        answers = buyers("run_sql", sql="FROM forecasts ORDER BY ALL"), buyers("list_low_stock", until=until)
        with buyers.store.read() as reader:
            return (*answers, buyers("get_product", query="A")), forecasts(reader)

    with buyers.store.write() as db:
        set_level(db, "strict")
    before, true_before = told()
    with buyers.store.write() as db:
        db.execute("UPDATE orders SET quantity = 2 WHERE month(order_date) = 3")
        db.announce_orders([])
    after, true_after = told()
    assert (after, len(before[0]["rows"]), before[1]["count"]) == (before, 4, 1)
    assert true_after[4] > true_before[4]


@pytest.mark.parametrize("line", ["NULL, NULL, 5", "'A', NULL, 5", "'A', -1, -5", "'A', 99999999999999, 0"])
def test_years_of_lines_that_say_little_stop_nothing(store, line):
    with store.write() as db:
        add_product(db, stock=1, price=1)
        db.execute(f"""
            INSERT INTO orders (order_date, status, revenue, product_id, quantity, amount)
            SELECT DATE '2020-01-01' + 9 * day::INTEGER, 'completed', 0, {line} FROM range(200) days(day)
        """)
        forecasting.refresh(db)
        assert (position(db).suggested_quantity > 0) == (forecasts(db)[4] > 0) == ("9999" in line)
