from datetime import timedelta
from decimal import Decimal

import pytest

from enclave import inventory
from enclave.base import clock
from enclave.inventory import BY_HAND, purchase_orders, wording
from tests.inventory.shops import add_product, order, position, receive, sell, trade_since


def low(db):
    return [product.product_id for product in inventory.low_stock(db)]


def test_a_need_of_18_with_15_on_order_suggests_3(db):
    add_product(db, stock=0, reorder_level=18)
    order(db, 15)
    assert position(db).suggested_quantity == 3


@pytest.mark.parametrize(("pack", "suggested"), [(6, 36), (None, 32), (0, 32), (32, 32), (Decimal("2.5"), 32.5)])
def test_filling_from_8_up_to_40_rounds_up_to_whole_packs(db, pack, suggested):
    add_product(db, stock=8, reorder_level=40, pack_size=pack)
    assert position(db).suggested_quantity == suggested


def test_it_covers_the_lead_time_safety_stock_and_a_cycle(db):
    add_product(db, stock=10, lead_time_days=9)
    sell(db, "A", range(120), quantity=2)
    product = position(db)
    safety = round(product.wait_safety, 1)
    assert 0 < safety < 10
    level, suggested = round(22 + safety), round(22 + safety) + 28 - 10
    assert (product.demand.rate, product.proposed_level, product.suggested_quantity) == (2, level, suggested)
    assert [float(figure) for _, figure in wording.reasoning(product)] == [22, safety, 28, level + 28, 10, suggested]


def test_oversold_units_are_ordered_too(db):
    add_product(db, stock=-4, reorder_level=10)
    assert position(db).suggested_quantity == 14


@pytest.mark.parametrize(("due_in", "is_low"), [(90, True), (15, True), (14, False), (-3, False), (None, False)])
def test_a_delivery_later_than_twice_the_lead_time_does_not_hide_a_shortage(db, due_in, is_low):
    add_product(db, stock=2, reorder_level=10, lead_time_days=7)
    purchase_orders.reschedule(db, order(db, 50).number, due_in and clock.today() + timedelta(due_in), BY_HAND)
    assert (low(db) == ["A"], position(db).on_order, position(db).suggested_quantity) == (is_low, 50, 8 * is_low)


def test_stock_at_the_reorder_level_is_not_low(db):
    add_product(db, stock=6, ordered_elsewhere=4, reorder_level=10)
    assert low(db) == []


@pytest.mark.parametrize("out_for", [30, 85, 200])
def test_days_out_of_stock_are_not_zero_demand(db, out_for):
    add_product(db, stock=0)
    trade_since(db, 400)
    sell(db, "A", range(out_for, 400), quantity=3)
    assert position(db).demand.rate == pytest.approx(3, rel=0.1)


def test_a_delivery_to_an_empty_shelf_keeps_the_rate(db):
    add_product(db, stock=0)
    trade_since(db, 400)
    sell(db, "A", range(30, 400), quantity=3)
    receive(db, order(db, 5).number, 5)
    assert position(db).demand.rate == pytest.approx(3, rel=0.1)


def test_a_silence_with_stock_on_the_shelf_counts(db):
    add_product(db, stock=50)
    trade_since(db, 400)
    sell(db, "A", range(45, 120), quantity=2)
    assert position(db).demand.rate < 1


def test_a_slow_seller_is_measured_over_a_year(db):
    add_product(db, stock=1)
    trade_since(db, 700)
    sell(db, "A", [100, 180, 250, 330, 500])
    assert position(db).demand.rate == pytest.approx(4 / 365, rel=0.3)
    assert low(db) == []


def test_one_sale_before_a_stock_out_is_not_a_sale_a_day(db):
    add_product(db, stock=0)
    trade_since(db, 60)
    sell(db, "A", [60])
    assert position(db).demand.rate == pytest.approx(1 / 28, rel=0.3)


def test_cancelled_returned_and_credited_units_are_not_demand(db):
    add_product(db, stock=5)
    sell(db, "A", range(10), quantity=2)
    sell(db, "A", [1], quantity=-10)
    sell(db, "A", [2], quantity=500, status="cancelled")
    sell(db, "A", [3], quantity=500, status="returned")
    assert position(db).demand.rate == pytest.approx(1, rel=0.1)


def test_low_products_are_ranked_by_the_revenue_lost_each_day(db):
    for product_id, stock, price in [("cheap", 0, 1), ("covered", 50, 900), ("dear", 0, 40), ("halfway", 5, 40)]:
        add_product(db, product_id, stock=stock, price=price, reorder_level=100, lead_time_days=10)
        sell(db, product_id, range(90))
    ranked = [(product.product_id, round(product.lost_per_day)) for product in inventory.low_stock(db)]
    assert ranked == [("dear", 40), ("halfway", 20), ("cheap", 1), ("covered", 0)]


def test_a_product_without_a_reorder_level_is_judged_by_a_proposed_one(db):
    for product_id, stock in [("short", 5), ("ample", 500), ("uncounted", None)]:
        add_product(db, product_id, stock=stock)
        sell(db, product_id, range(90))
    assert low(db) == ["short"]


def test_a_reorder_level_set_too_low_does_not_hide_a_product_that_is_running_out(db):
    add_product(db, stock=5, reorder_level=2, lead_time_days=10)
    sell(db, "A", range(90))
    assert (low(db), [product.product_id for product in inventory.needing_attention(db)]) == ([], ["A"])


def test_imported_columns_do_not_confuse_the_rate(db):
    for name in ("units", "sold", "stock", "days_ago"):
        db.execute(f"ALTER TABLE orders ADD COLUMN {name} VARCHAR")
    add_product(db, stock=5)
    sell(db, "A", range(90))
    assert position(db).demand.rate == pytest.approx(1, rel=0.1)
