"""What the approval dialog is given to show, and what is done with the operator's answer."""

from decimal import Decimal

import pytest

from enclave import forecasting
from enclave.approvals.changes import Drafted, Origin
from enclave.base.errors import EnclaveError
from enclave.inventory.proposals.prices import repricing as draft_prices
from enclave.inventory.proposals.restocks import restocking
from tests.inventory.shops import add_product, order, position, sell
from tests.support import set_stock

AGENT = Origin("Claude", "Because.")


@pytest.fixture(autouse=True)
def products(db):
    for product_id in "ABC":
        add_product(db, product_id, price=10, unit_cost=6, stock=8, reorder_level=20, lead_time_days=7, pack_size=6)
        sell(db, product_id, range(90), quantity=2)


def restock(**quantities):
    return Drafted("Because.", lambda db: restocking(db, {key: Decimal(value) for key, value in quantities.items()}))


def repricing(**prices):
    return Drafted("Because.", lambda db: draft_prices(db, {key: Decimal(value) for key, value in prices.items()}))


def shown(db, change):
    (line,) = change.preview(db).lines
    return line, line.effect(line.value)


def test_a_restock_shows_before_after_cost_and_evidence(db):
    line, effect = shown(db, restock(A=78))
    assert (line.before, effect.after) == ("8 in stock, 0 on order", "78 on order")
    assert (effect.cost, effect.warnings) == (468, ())
    assert line.evidence == "Expected to sell 2 a day · 4 days of cover · 40% margin"
    assert "not whole packs of 6" in line.effect(Decimal(10)).after


def test_a_restock_warns_of_earlier_orders_and_of_excess(db):
    order(db, 12)
    db.execute("UPDATE product_records SET ordered_elsewhere = 5")
    already, excess = shown(db, restock(A=975))[1].warnings
    assert "12 on PO-1, due" in already
    assert "5 according to the imported file" in already
    need = position(db).suggested_quantity
    assert excess == f"Far above the need of {need:.0f}: enough for 500 days at today's pace."


def test_a_price_shows_its_margin_and_warns_below_cost(db):
    line, effect = shown(db, repricing(A="5.995"))
    assert (line.before, effect.after) == ("$10.00", "$5.995 (-40.0%, 0% margin)")
    assert effect.warnings == ("Below cost: each one costs $6.00.",)
    assert line.effect(Decimal(6)).warnings == ()
    assert line.effect(Decimal(100)).warnings == ("A large rise: 900%.",)


@pytest.mark.parametrize("change", [restock(A=6), repricing(A=11)], ids=["restock", "price"])
@pytest.mark.parametrize(
    ("meanwhile", "holds"),
    [
        ("UPDATE product_records SET price = 12 WHERE product_id = 'A'", False),
        ("UPDATE product_records SET unit_cost = 7 WHERE product_id = 'A'", False),
        ({"A": 80}, False),
        ("UPDATE product_records SET supplier = 'Other' WHERE product_id = 'A'", False),
        ("UPDATE orders SET quantity = 9", False),
        ("UPDATE product_records SET category = 'Other'", True),
        ("UPDATE product_records SET price = 12 WHERE product_id = 'B'", True),
        ({"B": 0}, True),
    ],
)
def test_a_proposal_is_stale_exactly_when_what_was_shown_has_changed(db, change, meanwhile, holds):
    basis = change.preview(db).basis
    db.execute(meanwhile) if isinstance(meanwhile, str) else set_stock(db, meanwhile)
    forecasting.refresh(db)
    assert (change.preview(db).basis == basis) == holds


def test_the_reply_says_what_the_operator_edited_and_left_out(db):
    reply = restock(A=6, B=6, C=6).apply(db, {"A": Decimal(6), "C": Decimal(12)}, AGENT)
    assert [(o["id"], o["product_id"], o["quantity"]) for o in reply["orders"]] == [("RS-1", "A", 6), ("RS-2", "C", 12)]
    assert reply["edited"] == [{"product_id": "C", "proposed": 6, "approved": 12}]
    assert (reply["left_out"], reply["total_cost"]) == (["B"], 108)


def test_only_approved_prices_change(db):
    reply = repricing(A=11, B=11).apply(db, {"B": Decimal("10.5")}, AGENT)
    assert reply["prices"] == [{"product_id": "B", "before": 10, "price": 10.5}]
    assert (position(db, "A").price, position(db, "B").price) == (10, 10.5)
    assert db.rows("SELECT proposed_by, reason FROM product_changes") == [("Claude", "Because.")]


@pytest.mark.parametrize("change", [restock(A=6), repricing(A=11)], ids=["restock", "price"])
def test_the_operators_own_values_are_checked_too(db, change):
    with pytest.raises(EnclaveError, match="must be from"):
        change.apply(db, {"A": Decimal(0)}, AGENT)


def test_a_product_of_which_nothing_is_known_can_be_restocked_and_priced(db):
    db.execute("DELETE FROM orders")
    forecasting.refresh(db)
    add_product(db, "N")
    line, effect = shown(db, restock(N=5))
    assert (line.before, line.evidence, effect.cost, effect.warnings) == ("Not counted, 0 on order", "", None, ())
    assert restock(N=5).apply(db, {"N": Decimal(5)}, AGENT)["total_cost"] is None
    assert shown(db, repricing(N=5))[1].after == "$5.00"
