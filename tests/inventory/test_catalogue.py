"""Adding, archiving and editing many products."""

from decimal import Decimal

import pytest

from enclave.base.errors import EnclaveError
from enclave.inventory import BY_HAND, bulk_edits, catalogue, history, reverting
from enclave.inventory.bulk_edits import ROUNDINGS, BulkEdit
from enclave.inventory.catalogue import NewProduct
from tests.inventory.shops import add_product, position


def test_a_new_product_needs_a_name_and_a_sku_of_its_own(db):
    catalogue.create(db, NewProduct(" Blue  mug ", "MUG", stock=Decimal(4), figures={"price": Decimal(9)}))
    mug = position(db, "MUG")
    assert (mug.name, mug.stock, mug.price) == ("Blue mug", 4, 9)
    for product, says in ((NewProduct(" "), "needs a name"), (NewProduct("Cup", "mug"), "already has that SKU")):
        with pytest.raises(EnclaveError, match=says):
            catalogue.create(db, product)


@pytest.mark.parametrize(
    ("price", "percent", "rounding", "result"),
    [
        ("19.99", "5", "To the cent", "20.99"),
        ("12", "10%", "To end in .99", "12.99"),
        ("12", "+15 %", "To end in .95", "13.95"),
        ("12.40", "1", "To end in .99", "12.99"),
        ("12.20", "1", "To end in .99", "12.20"),
        ("12", "-30%", "To 0.50", "8.50"),
        ("0.30", "-10", "To a whole number", "0.30"),
    ],
)
def test_a_price_moves_by_a_percentage_and_is_never_rounded_the_other_way(db, price, percent, rounding, result):
    add_product(db, price=Decimal(price))
    edit = BulkEdit(bulk_edits.parse_percent(percent), ROUNDINGS[rounding])
    assert bulk_edits.apply(db, ["A"], edit, BY_HAND) == (result != price)
    assert position(db).price == Decimal(result)


@pytest.mark.parametrize("typed", ["five", "-100%", "1,5", "5%%"])
def test_what_is_no_percentage_is_refused(typed):
    with pytest.raises(EnclaveError, match="Write a change like"):
        bulk_edits.parse_percent(typed)


def test_every_part_of_an_edit_of_many_is_in_the_history_and_can_be_reverted(db):
    def state():
        return db.rows("SELECT price, unit_cost, lead_time_days, supplier, archived FROM products ORDER BY product_id")

    add_product(db, price=10, unit_cost=4, supplier="Old")
    add_product(db, "B")
    before = state()
    edit = BulkEdit(Decimal(10), cost_percent=Decimal(5), lead_time_days=Decimal(9), supplier="New")
    assert bulk_edits.apply(db, ["A", "B"], edit, BY_HAND) == 2
    catalogue.archive(db, ["B"], True, BY_HAND)
    assert state() == [(11, Decimal("4.2"), 9, "New", False), (None, None, 9, "New", True)]
    for change_id in reversed(range(1, history.next_id(db))):
        reverting.revert(db, change_id, BY_HAND)
    assert state() == before
