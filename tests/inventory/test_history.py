from datetime import date
from decimal import Decimal

import pytest

from enclave.approvals.changes import Origin
from enclave.base.errors import EnclaveError
from enclave.inventory import BY_HAND, edit, history, restock, restock_edits, unsent
from enclave.inventory.reverting import revert
from tests.inventory.shops import add_product, order, position, receive, sell
from tests.support import set_stock


@pytest.fixture(autouse=True)
def product(db):
    add_product(db, price=10, unit_cost=4, stock=2, counted_on=date(2025, 1, 1))


def reprice(db, price, product_id="A"):
    edit(db, "price", {product_id: Decimal(price)}, BY_HAND)


def step(db, kind):
    return next(entry for entry in history.steps_of(db, 1) if entry.kind == kind).change_id


def test_a_change_is_kept_with_who_proposed_it_and_why(db):
    edit(db, "price", {"A": Decimal(12)}, Origin("Claude", 'It\'s "too" cheap.'))
    reprice(db, 12)
    entry = history.entry(db, db.value("SELECT max(change_id) FROM product_changes"))
    assert (entry.before, entry.after, entry.proposed_by, entry.reason) == (10, 12, "Claude", 'It\'s "too" cheap.')


@pytest.mark.parametrize(
    ("figure", "value"),
    [("price", "0.009"), ("price", None), ("unit_cost", "1e12"), ("lead_time_days", "1.5")],
)
def test_a_senseless_figure_is_refused(db, figure, value):
    with pytest.raises(EnclaveError):
        edit(db, figure, {"A": value and Decimal(value)}, BY_HAND)
    assert db.rows("FROM product_changes") == []


def test_a_new_cost_does_not_rewrite_past_margins(db):
    sell(db, "A", [0])
    db.execute("UPDATE orders SET cost = 4")
    edit(db, "unit_cost", {"A": Decimal(9)}, BY_HAND)
    assert (position(db).unit_cost, db.value("SELECT cost FROM orders")) == (9, 4)


@pytest.mark.parametrize("figure", ["price", "unit_cost", "reorder_level", "lead_time_days", "pack_size"])
def test_a_revert_leaves_the_product_exactly_as_it_was(db, figure):
    before = db.rows("FROM product_records")
    edit(db, figure, {"A": Decimal(7)}, BY_HAND)
    assert getattr(position(db), figure) == 7
    revert(db, 1, BY_HAND)
    assert db.rows("FROM product_records") == before
    with pytest.raises(EnclaveError, match="already been reverted"):
        revert(db, 1, BY_HAND)


def test_a_revert_never_overwrites_a_later_change(db):
    reprice(db, 12)
    reprice(db, 14)
    with pytest.raises(EnclaveError, match="price has changed since"):
        revert(db, 1, BY_HAND)
    revert(db, 2, BY_HAND)
    revert(db, 1, BY_HAND)
    assert position(db).price == 10


def test_an_order_can_be_walked_back_step_by_step(db):
    order(db, 10)
    restock_edits.send(db, [1], BY_HAND)
    receive(db, 1, 4)
    restock_edits.cancel(db, [1], BY_HAND)
    with pytest.raises(EnclaveError, match="have been received"):
        revert(db, step(db, "raised"), BY_HAND)
    states = []
    for kind in ["cancelled", "received", "sent", "raised"]:
        revert(db, step(db, kind), BY_HAND)
        states.append((restock.numbered(db, [1])[0].status, position(db).stock, position(db).on_order))
    assert states == [("partial", 6, 6), ("sent", 2, 10), ("raised", 2, 10), ("cancelled", 2, 0)]


def test_a_receipt_stands_once_the_stock_has_been_counted_again(db):
    receive(db, order(db, 10).number, 10)
    set_stock(db, {"A": 3})
    with pytest.raises(EnclaveError, match="counted since"):
        revert(db, step(db, "received"), BY_HAND)


def test_a_price_waits_for_export_while_it_differs_from_the_platforms(db):
    waiting = []
    for price in [12, 13, 10, 15]:
        reprice(db, price)
        waiting.append(unsent.count(db))
    unsent.mark_sent(db, unsent.every(db))
    waiting.append(unsent.count(db))
    revert(db, 4, BY_HAND)
    assert [*waiting, unsent.count(db)] == [1, 1, 0, 1, 0, 1]


def test_a_price_changed_while_its_file_was_written_still_waits(db):
    reprice(db, 12)
    saved = unsent.every(db)
    reprice(db, 13)
    unsent.mark_sent(db, saved)
    assert unsent.count(db) == 1
