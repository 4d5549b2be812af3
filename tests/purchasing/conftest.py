from datetime import timedelta

import pytest

from enclave.base import clock
from enclave.purchasing.desk import open_desk
from enclave.store import Store
from enclave.ui.approval import dialog
from tests.purchasing.office import OFFERS, add_offers
from tests.support import set_stock


@pytest.fixture
def office_path(empty_path):
    with Store(empty_path) as store, store.write() as db:
        add_offers(db, OFFERS)
        db.insert("product_records", product_id="MUG-1", name="Blue Mug", supplier="Kiln", price=9, unit_cost=4)
        set_stock(db, {"MUG-1": 3})
        db.insert("product_records", product_id="JAM-1", name="Plum Jam", price=6)
        open_desk(db)
    return empty_path


@pytest.fixture
def buyer(agent_on, office_path):
    """An agent at the open desk, with no window."""
    return agent_on(office_path)


@pytest.fixture
def office(app_on, office_path, monkeypatch):
    """The window. These tests approve hundreds of times, so the button is spared its inert half second."""
    monkeypatch.setattr(dialog, "INERT_MS", 0)
    return app_on(office_path)


@pytest.fixture
def let_pass(monkeypatch):
    def move_clock(**time):
        now = clock.now
        monkeypatch.setattr(clock, "now", lambda: now() + timedelta(**time))

    return move_clock
