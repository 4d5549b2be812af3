from decimal import Decimal

import pytest

from enclave.base.errors import EnclaveError
from enclave.inventory import (
    BY_HAND,
    RestockLine,
    history,
    purchase_orders,
    raise_orders,
    restock_edits,
    reverting,
    suppliers,
)
from enclave.inventory.suppliers import Supplier
from tests.inventory.shops import add_product, position


@pytest.fixture(autouse=True)
def orders(db):
    """PO-1 to Acme for A and C, and PO-2 to nobody for B."""
    add_product(db, "A", stock=10, supplier="Acme", unit_cost=2)
    add_product(db, "B", stock=0)
    add_product(db, "C", stock=0, supplier="ACME", unit_cost=5)
    add_product(db, "D", supplier="Acme", unit_cost=1)
    raise_orders(db, [RestockLine(key, Decimal(10)) for key in "ABC"], BY_HAND)


def lines(db, number=1):
    return {line.product_id: line.ordered for line in purchase_orders.get(db, number).lines}


def test_it_keeps_its_number_whatever_is_done_to_its_lines(db):
    restock_edits.cancel(db, [1], BY_HAND)
    purchase_orders.add_line(db, 1, "D", Decimal(7), BY_HAND)
    restock_edits.edit(db, 3, "line_quantity", Decimal(12), BY_HAND)
    restock_edits.edit(db, 3, "line_cost", Decimal(4), BY_HAND)
    order = purchase_orders.get(db, 1)
    assert (order.file_stem, lines(db), order.total) == ("PO-1 ACME", {"C": 12, "D": 7}, 55)
    assert db.rows("SELECT number, total FROM purchase_orders ORDER BY 1") == [(1, 55), (2, None)]


def test_it_is_raised_sent_and_received_in_parts(db):
    def status():
        return purchase_orders.get(db, 1).status

    assert status() == "raised"
    purchase_orders.send(db, 1, BY_HAND)
    assert status() == "sent"
    purchase_orders.receive(db, 1, {1: Decimal(10), 3: Decimal(4)}, BY_HAND, "Van")
    assert (status(), position(db, "C").on_order) == ("partial", 6)
    assert db.rows("SELECT location, stock FROM stock_levels WHERE product_id = 'A' ORDER BY 1") == [
        ("Main", 10),
        ("Van", 10),
    ]
    restock_edits.edit(db, 3, "line_quantity", Decimal(4), BY_HAND)
    assert status() == "received"
    with pytest.raises(EnclaveError, match="PO-1 is already received"):
        purchase_orders.add_line(db, 1, "D", Decimal(1), BY_HAND)


def test_a_line_that_is_added_after_sending_is_still_to_be_sent(db):
    purchase_orders.send(db, 1, BY_HAND)
    purchase_orders.add_line(db, 1, "D", Decimal(1), BY_HAND)
    assert [line.product_id for line in purchase_orders.get(db, 1).unsent_lines] == ["D"]


def test_a_receipt_moves_the_average_cost_and_reverting_it_moves_that_back(db):
    restock_edits.edit(db, 1, "line_cost", Decimal(5), BY_HAND)
    purchase_orders.receive(db, 1, {1: Decimal(5)}, BY_HAND)
    assert position(db).unit_cost == (10 * 2 + 5 * 5) / 15
    receipt = next(step for step in history.steps_of(db, 1) if step.kind == "received")
    reverting.revert(db, receipt.change_id, BY_HAND)
    assert (position(db).unit_cost, position(db).stock) == (2, 10)


def test_an_edit_of_a_line_can_be_reverted(db):
    restock_edits.edit(db, 1, "line_quantity", Decimal(99), BY_HAND)
    reverting.revert(db, history.next_id(db) - 1, BY_HAND)
    assert lines(db)["A"] == 10


@pytest.mark.parametrize(
    ("change", "says"),
    [
        (lambda db: purchase_orders.add_line(db, 1, "A", Decimal(1), BY_HAND), "already on PO-1"),
        (lambda db: purchase_orders.receive(db, 1, {2: Decimal(1)}, BY_HAND), "not on PO-1"),
        (lambda db: purchase_orders.receive(db, 1, {1: Decimal(0)}, BY_HAND), "at least one line"),
        (lambda db: restock_edits.edit(db, 1, "line_quantity", Decimal(2), BY_HAND), "3 of Product A have already"),
        (lambda db: purchase_orders.set_supplier(db, 1, "Other"), "already to"),
        (lambda db: purchase_orders.get(db, 3), "no purchase order PO-3"),
        (lambda db: suppliers.save(db, Supplier("acme")), "already a supplier"),
        (lambda db: suppliers.save(db, Supplier("New", email="a@b.test\nBcc: c@d.test")), "Write the email"),
        (lambda db: suppliers.remove(db, "Acme"), "supplies 3 of your products"),
    ],
)
def test_what_cannot_be_done_says_why(db, change, says):
    purchase_orders.receive(db, 1, {1: Decimal(3)}, BY_HAND)
    with pytest.raises(EnclaveError, match=says):
        change(db)


def test_a_renamed_supplier_keeps_its_products_and_its_orders(db):
    suppliers.save(db, Supplier("Acme Ltd", 9, terms="Net 30"), was="Acme")
    assert [each.name for each in suppliers.everyone(db)] == ["Acme Ltd"]
    assert (purchase_orders.get(db, 1).supplier.terms, position(db, "C").lead_days) == ("Net 30", 9)
