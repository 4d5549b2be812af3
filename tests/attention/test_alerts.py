from datetime import date, timedelta

import pytest

from enclave import inventory
from enclave.attention import alerts, data_quality, stockroom
from enclave.attention.customers import stopped_customers
from enclave.attention.sales import sales_alerts
from enclave.base import clock
from enclave.inventory import restock_edits
from enclave.periods import trading_span
from enclave.ui.page import why
from scripts.planted_shop import Shape, made_up_store, month, plant
from tests.analysis.steady_shop import one_order, trade
from tests.customers.shops import with_two_who_stopped
from tests.inventory.shops import add_product, order


@pytest.fixture
def db(store):
    with store.write() as db:
        yield db


@pytest.fixture
def busy(tmp_path):
    """January to August 2021."""
    with made_up_store(tmp_path / "busy.duckdb", Shape(months=8, orders_a_month=1200)) as store, store.write() as db:
        yield db


def news(db):
    return sorted(sales_alerts(db, trading_span(db)), key=lambda each: -each.at_stake)


def words(found):
    return [(each.title, each.detail) for each in found]


def test_only_recent_bad_news_is_listed_and_the_most_money_first(busy):
    plant(busy, month(3), {"region": "Region 1"}, volume=0.1)
    plant(busy, month(7), {"supplier": "Supplier 2"}, volume=2)
    assert news(busy) == []
    plant(busy, month(7), {"product_id": "P1"}, volume=0)
    plant(busy, month(7), {"channel": "Channel 0"}, volume=0.2)
    channel, product = news(busy)
    assert channel.title == "Channel 0: revenue fell 80% in August 2021"
    assert product.title == "Product 1 sold nothing in August 2021"


def test_an_alert_has_the_figures_of_its_explanation(busy):
    plant(busy, month(7), {"region": "Region 0"}, volume=0.1)
    (alert,) = news(busy)
    (cause,) = why.explain(busy, **alert.request)["causes"]
    assert alert.detail == f"${cause['after']:,.0f}, against ${cause['before']:,.0f} in July 2021."
    assert alert.at_stake == pytest.approx(float(-cause["difference"]))


def test_a_rise_in_returns_is_bad_news_and_names_its_one_credit(db):
    trade(db, "2024-09-01", "2025-05-31")
    for number in range(9):
        one_order(db, f"small-{number}", date(2024, 9, 10) + timedelta(30 * number), -100)
    one_order(db, "BIG", "2025-05-06", -1900)
    (alert,) = news(db)
    assert alert.title == "Returns rose 1,900% in May 2025"
    assert alert.detail == (
        "$2,000, against $100 in April 2025. One credit of $1,900 on 6 May 2025 accounts for all of the rise."
    )
    assert why.explain(db, **alert.request)["order"]["order_id"] == "BIG"


def test_discounts_that_steadily_lose_money_are_named(db):
    trade(db, "2024-09-01", "2025-05-31")
    db.execute("UPDATE orders SET cost = 30, discount = 0")
    db.execute("UPDATE orders SET discount = 0.8, amount = 10, revenue = 10 WHERE customer_id = 'C0'")
    (alert,) = news(db)
    assert alert.title == "Discounted sales lost $1,800 in the last 90 days"
    assert alert.detail.endswith("All other sales made a margin of $19,800.")


def test_unsent_and_overdue_purchase_orders_are_named(db):
    add_product(db, supplier="Kiln & Co", unit_cost=4)
    order(db, 50)
    (unsent,) = stockroom.purchase_order_alerts(db)
    assert (unsent.title, unsent.at_stake) == ("1 purchase order has not been sent", 200)
    assert unsent.detail.startswith("Kiln & Co · $200 · Raised on ")
    restock_edits.send(db, [1], inventory.BY_HAND)
    assert words(stockroom.purchase_order_alerts(db)) == []
    db.execute("UPDATE restock_orders SET due_on = '2025-01-06'")
    assert words(stockroom.purchase_order_alerts(db)) == [
        ("1 purchase order is overdue", "Kiln & Co · $200 · Due on 6 Jan 2025")
    ]


def test_good_customers_who_stopped_are_counted(db):
    with_two_who_stopped(db)
    assert words(stopped_customers(db)) == [
        ("2 good customers have stopped buying", "They used to spend about $1,200 a month.")
    ]


@pytest.mark.parametrize(("age", "titles"), [(7, []), (8, ["8 days"]), (200, ["6 months"]), (800, ["2 years"])])
def test_orders_are_too_old_to_trust_after_a_week(db, age, titles):
    one_order(db, "A", clock.today() - timedelta(age), 50)
    found = data_quality.old_orders(db, trading_span(db))
    assert [each.title for each in found] == [f"The newest order is {title} old" for title in titles]


def test_a_source_that_has_gone_silent_is_named(db):
    trade(db, clock.today() - timedelta(60), clock.today())
    db.execute("UPDATE orders SET source = if(customer_id = 'C0', 'Market', 'Web')")
    for source_id, name in enumerate(("Market", "Web")):
        db.insert("sources", source_id=source_id, name=name)
    assert words(data_quality.old_orders(db, trading_span(db))) == []
    db.execute("DELETE FROM orders WHERE source = 'Market' AND order_date > ?", [clock.today() - timedelta(20)])
    (alert,) = data_quality.old_orders(db, trading_span(db))
    assert alert.title == "The newest order from Market is 20 days old"


def test_a_dismissed_alert_returns_only_with_something_new(db):
    def listed():
        return list(stockroom.stock_alert(db, inventory.needing_attention(db)))

    add_product(db, "A", stock=0, reorder_level=5)
    add_product(db, "B", stock=2, reorder_level=5)
    (alert,) = listed()
    alerts.dismiss(db, alert.key, alert.facts)
    order(db, 50, "B")
    assert alerts.dismissed(db, listed()) == ["stock"]
    add_product(db, "C", stock=0, reorder_level=5)
    assert alerts.dismissed(db, listed()) == []
