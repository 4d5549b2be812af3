from datetime import date, timedelta
from decimal import Decimal

import pytest

from enclave.approvals.changes import Origin
from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory import BY_HAND, history, movements, wording
from enclave.inventory.reverting import revert
from enclave.store import ledger
from tests.inventory.shops import add_product, order, position, receive, sell
from tests.support import set_stock

BROKEN = Origin("You", "Broken")
CHANGES = {
    "Stock count 17 → 9": lambda db: movements.count(db, "A", Decimal(9), BY_HAND),
    "Stock count 17 → —": lambda db: movements.count(db, "A", None, BY_HAND),
    "Stock count at Van — → 9": lambda db: movements.count(db, "A", Decimal(9), BY_HAND, "Van"),
    "Stock adjusted 17 → 15": lambda db: movements.adjust(db, "A", Decimal(-2), BROKEN),
    "5 moved from Main to Van": lambda db: movements.move(db, "A", Decimal(5), BY_HAND, None, "Van"),
}


@pytest.fixture(autouse=True)
def product(db):
    """20 were counted, and 3 have sold since."""
    add_product(db, stock=20, counted_on=date(2025, 1, 1))
    sell(db, "A", [0], quantity=3)
    ledger.derive(db)


def levels(db):
    return {each.location: each.stock for each in movements.balances(db, "A") if each.stock}


def test_a_balance_says_how_the_stock_comes_about(db):
    receive(db, order(db, 24).number, 24)
    movements.adjust(db, "A", Decimal(-2), BROKEN)
    movements.move(db, "A", Decimal(5), BY_HAND, "main", "Van")
    steps = [(b.counted, b.received, b.adjusted, b.moved, b.sold, b.stock) for b in movements.balances(db, "A")]
    assert (steps, position(db).stock) == ([(20, 24, -2, -5, 3, 34), (0, 0, 0, 5, 0, 5)], 39)


@pytest.mark.parametrize("told", CHANGES)
def test_each_change_is_in_the_history_and_can_be_reverted_and_redone(db, told):
    CHANGES[told](db)
    changed = levels(db)
    assert wording.described(history.entry(db, 1), None, None) == told
    revert(db, 1, BY_HAND)
    assert (levels(db), position(db).counted_on) == ({"Main": 17}, date(2025, 1, 1))
    revert(db, 2, BY_HAND)
    assert levels(db) == changed != {"Main": 17}


def test_sales_since_do_not_stand_in_the_way_of_a_revert(db):
    movements.adjust(db, "A", Decimal(-2), BROKEN)
    sell(db, "A", [1])
    revert(db, 1, BY_HAND)
    assert position(db).stock == 16


def test_a_later_count_at_either_end_settles_a_move(db):
    movements.move(db, "A", Decimal(5), BY_HAND, None, "Van")
    movements.count(db, "A", Decimal(4), BY_HAND, "Van")
    with pytest.raises(EnclaveError, match="counted since"):
        revert(db, 1, BY_HAND)


def test_a_count_that_agrees_still_dates_the_stock(db):
    movements.count(db, "A", Decimal(17), BY_HAND)
    assert (position(db).stock, position(db).counted_on) == (17, clock.today())


def test_a_count_here_beats_one_that_a_file_dated_in_the_future(db):
    set_stock(db, {"A": 50}, clock.today() + timedelta(9))
    movements.count(db, "A", Decimal(4), BY_HAND)
    assert position(db).stock == 4


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda db: movements.count(db, "A", Decimal(-1), BY_HAND), "must be from 0"),
        (lambda db: movements.count(db, "B", Decimal(1), BY_HAND), "no product B"),
        (lambda db: movements.count(db, "A", Decimal(1), BY_HAND, " "), "needs a name"),
        (lambda db: movements.adjust(db, "A", Decimal(-1), BY_HAND), "Say why"),
        (lambda db: movements.adjust(db, "A", Decimal(0), BROKEN), "changes nothing"),
        (lambda db: movements.adjust(db, "A", Decimal(1), BROKEN, "Van"), "Count it first"),
        (lambda db: movements.move(db, "A", Decimal(18), BY_HAND, None, "Van"), "has only 17"),
        (lambda db: movements.move(db, "A", Decimal(1), BY_HAND, None, "MAIN"), "another location"),
    ],
)
def test_a_senseless_change_is_refused(db, change, cause):
    with pytest.raises(EnclaveError, match=cause):
        change(db)
    assert (levels(db), db.rows("FROM product_changes")) == ({"Main": 17}, [])
