"""The buying plan, and the terms that it shares with the cart, the dialog and the order."""

from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal

import pytest

from enclave import inventory, search
from enclave.attention.stockroom import stock_alert
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.inventory import BY_HAND, catalogue, plan, suppliers, wording
from enclave.inventory.proposals.restocks import restocking
from enclave.inventory.suppliers import Supplier
from enclave.purchasing import cart
from tests.inventory.shops import NEWEST, add_product, order, position, sell

UNTIL = NEWEST + timedelta(70)


@pytest.fixture(autouse=True)
def mug(db):
    add_product(db, name="Blue mug", stock=60, supplier="Kiln", price=20, unit_cost=8, pack_size=6)
    sell(db, "A", range(140), quantity=2)
    suppliers.save(db, Supplier("Kiln", 10, Decimal(2000)), was="Kiln")


def offer(db, product_id="A", name="Mug", supplier="KILN", price="9.5", **terms):
    db.insert("offers", product_id=product_id, name=name, supplier=supplier, price=Decimal(price), **terms)


def test_it_says_what_to_order_by_when_and_what_is_at_stake(db):
    (kiln,) = plan.make(db, UNTIL)
    (mug,) = kiln.products
    assert (mug.expected, mug.runs_out_on, mug.at_stake) == (140, NEWEST + timedelta(30), 80 * 20)
    assert mug.suggested_quantity % 6 == 0
    assert 0 <= mug.suggested_quantity - (140 + round(mug.safety_stock) - 60) < 6
    assert NEWEST + timedelta(10) < kiln.order_by <= NEWEST + timedelta(18)
    assert kiln.short_of_minimum({"A": Decimal(90)}) == 2000 - 90 * 8
    assert kiln.short_of_minimum({}) == 0
    steps = dict(wording.reasoning(mug))
    assert (steps["Expected to sell by 9 Jun 2025"], steps["Less in stock"]) == ("140", "60")


def test_what_lasts_is_left_out_and_so_is_what_is_archived_or_never_sells(db):
    add_product(db, "Dead", stock=0, reorder_level=5)
    assert plan.make(db, NEWEST + timedelta(14)) == []
    catalogue.archive(db, ["A"], True, BY_HAND)
    assert plan.make(db, UNTIL) == []


@pytest.mark.parametrize(("due_in", "counts"), [(70, True), (71, False)])
def test_a_delivery_counts_if_it_comes_by_that_day(db, due_in, counts):
    order(db, 500, due_on=NEWEST + timedelta(due_in))
    assert (plan.make(db, UNTIL) == []) == counts


def test_an_order_arrives_by_the_day_that_it_is_for(db):
    db.execute("UPDATE forecast_records SET dispersion = 100; UPDATE stock_balances SET stock = 400")
    needed = [
        each for day in (140, 160, 180) if (each := position(db, until=NEWEST + timedelta(day))).suggested_quantity
    ]
    assert needed
    assert all(each.order_by + timedelta(each.lead_days) <= each.until for each in needed)


def test_stock_below_zero_is_explained_as_sold(db):
    mug = replace(position(db, until=UNTIL), stock=Decimal(-7))
    assert dict(wording.reasoning(mug))["Plus sold beyond the stock"] == "7"


def test_the_day_to_order_is_never_in_the_past(db):
    suppliers.save(db, Supplier("Kiln", 45), was="Kiln")
    mug = position(db, until=UNTIL)
    assert (mug.order_by, wording.timing(mug)) == (
        NEWEST,
        ["It runs out on 30 Apr 2025, before an order placed now arrives."],
    )


@pytest.mark.parametrize("days", [0, -5, 731])
def test_a_day_that_cannot_be_planned_for_is_refused(db, days):
    with pytest.raises(EnclaveError, match="Give a day from 2025-04-01 to 2027-03-31"):
        plan.make(db, NEWEST + timedelta(days))


@pytest.mark.parametrize(
    "line",
    [{"supplier_sku": "K-7"}, {"product_id": "K-7", "name": "blue MUG"}, {"product_id": "K-7", "known_as": "K-7"}],
    ids=["by the shop's SKU", "by name", "by the supplier's SKU"],
)
def test_a_price_list_gives_one_cost_to_the_plan_the_cart_the_dialog_and_the_order(db, line):
    db.execute("UPDATE product_records SET supplier_sku = ?", [line.get("known_as")])
    offer(db, **{k: v for k, v in line.items() if k != "known_as"}, pack_size=25, minimum_quantity=210)
    offer(db, supplier="Someone else", price="1")
    mug = position(db, until=UNTIL)
    assert (mug.cost, mug.suggested_quantity, mug.unit_cost) == (Decimal("9.5"), 225, 8)
    cart.add_packs(db, "A", 1, OPERATOR)
    assert [(each.quantity, each.price) for each in cart.lines(db)] == [(225, Decimal("9.5"))]
    preview = restocking(db, {"A": Decimal(100)})
    effect = preview.lines[0].effect(Decimal(100))
    assert (effect.cost, effect.after) == (950, "100 on order (under the minimum of 210)")
    assert preview.warnings == ("As proposed, this is $1,050.00 under Kiln's minimum order of $2,000.00.",)
    raised = order(db, 225)
    assert (raised.unit_cost, raised.supplier_sku) == (Decimal("9.5"), "K-7")
    cart.add_packs(db, "A", -1, OPERATOR)
    assert cart.lines(db) == []


@pytest.mark.parametrize(("name", "supplier"), [("Mug, blue", "Potter"), ("Garden hose", None)])
def test_a_product_without_a_supplier_takes_only_an_offer_that_is_evidently_of_it(db, name, supplier):
    catalogue.set_supplier(db, ["A"], None, BY_HAND)
    offer(db, name=name, supplier="Potter")
    assert position(db).supplier == search.get_item(db, "A").supplier == supplier


def test_a_typed_lead_time_or_pack_wins_over_the_price_list(db):
    offer(db, pack_size=25, lead_time_days=30)
    assert (position(db).pack_size, position(db).lead_days) == (25, 30)
    inventory.edit(db, "pack_size", {"A": Decimal(5)}, BY_HAND)
    inventory.edit(db, "lead_time_days", {"A": Decimal(3)}, BY_HAND)
    assert (position(db).pack_size, position(db).lead_days) == (5, 3)


def test_every_empty_shelf_is_counted_whatever_is_on_order(db):
    for product_id in "BCDE":
        add_product(db, product_id, stock=0, reorder_level=5)
    order(db, 10, "B")
    order(db, 10, "C")
    catalogue.archive(db, ["E"], True, BY_HAND)
    (alert,) = stock_alert(db, inventory.needing_attention(db))
    assert (alert.title, alert.detail) == ("3 products are out of stock", "Of those that are out, 2 are on order.")


def test_a_product_that_is_out_of_season_is_planned_for_the_next_one(db):
    add_product(db, "Tinsel", stock=20, lead_time_days=30)
    sell(db, "Tinsel", [days for days in range(800) if (NEWEST - timedelta(days)).month == 12], quantity=5)
    tinsel = position(db, "Tinsel", date(2025, 12, 31))
    assert (tinsel.is_low, tinsel.expected) == (False, pytest.approx(155, rel=0.15))
    assert date(2025, 10, 1) < tinsel.order_by < date(2025, 11, 5)
