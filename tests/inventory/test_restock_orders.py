from datetime import date, timedelta
from decimal import Decimal

import pytest

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory import BY_HAND, catalogue, movements, restock, restock_edits
from tests.inventory.shops import add_product, order, position, receive


@pytest.fixture(autouse=True)
def product(db):
    add_product(db, stock=2, supplier="Acme", unit_cost=Decimal("1.5"), lead_time_days=7)


def state(db):
    return restock.numbered(db, [1])[0].status, position(db).stock, position(db).on_order


def test_an_order_takes_its_terms_from_the_product(db):
    raised = order(db, 10)
    assert (raised.id, raised.supplier, raised.cost) == ("RS-1", "Acme", 15)
    assert raised.due_on == clock.today() + timedelta(7)


def test_a_senseless_lead_time_does_not_stop_an_order(db):
    add_product(db, "far", lead_time_days=2_000_000_000)
    add_product(db, "past", lead_time_days=-3)
    assert [order(db, 1, key).due_on for key in ("far", "past")] == [None, clock.today()]
    order(db, 1, "far", due_on=clock.today())
    assert position(db, "far").arriving == 2


def test_something_new_can_be_ordered_on_other_terms(db):
    catalogue.add_product(db, "N", "Novelty", attributes={"colour": ["red"]})
    catalogue.add_product(db, "A", "Not its name")
    raised = order(db, 3, "N", supplier="Other", unit_cost=Decimal(0), due_on=date(2031, 1, 2))
    assert (raised.name, raised.supplier, raised.cost, raised.due_on) == ("Novelty", "Other", 0, date(2031, 1, 2))
    assert (position(db, "N").stock, position(db, "N").on_order, position(db).name) == (0, 3, "Product A")


def test_stock_rises_only_on_receipt(db):
    order(db, 10)
    assert state(db) == ("raised", 2, 10)
    restock_edits.send(db, [1], BY_HAND)
    assert state(db) == ("sent", 2, 10)
    receive(db, 1, "3.5")
    assert state(db) == ("partial", 5.5, 6.5)
    receive(db, 1, "6.5")
    assert state(db) == ("received", 12, 0)


def test_cancelling_keeps_what_was_received(db):
    order(db, 10)
    receive(db, 1, 4)
    restock_edits.cancel(db, [1], BY_HAND)
    assert state(db) == ("cancelled", 6, 0)
    with pytest.raises(EnclaveError, match="Product A on PO-1 is already cancelled"):
        receive(db, 1, 1)


@pytest.mark.parametrize("quantity", ["11", "0", "-1", "NaN"])
def test_an_impossible_receipt_is_refused(db, quantity):
    order(db, 10)
    with pytest.raises(EnclaveError, match="Product A"):
        receive(db, 1, quantity)
    assert state(db) == ("raised", 2, 10)


def test_a_stock_that_was_never_counted_stays_unknown(db):
    movements.count(db, "A", None, BY_HAND)
    receive(db, order(db, 10).number, 10)
    assert state(db) == ("received", None, 0)
