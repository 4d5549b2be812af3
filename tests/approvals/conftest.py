import pytest

from enclave.approvals.operator import Patience
from tests.support import TESTER


class Proposer:
    """Proposes changes to the demo's four products that are out of stock."""

    def __init__(self, app):
        self.app = app
        found = app.rows("SELECT product_id, name, price::DOUBLE FROM products WHERE stock = 0 ORDER BY 1")
        self.ids, self.names, self.prices = zip(*found, strict=True)

    def restock(self, *quantities, caller=TESTER, reason="Out of stock."):
        lines = [{"product_id": key, "quantity": q} for key, q in zip(self.ids, quantities or [12], strict=False) if q]
        return self.app.begin("create_restock_order", caller=caller, lines=lines, reason=reason)

    def price(self, price):
        return self.app.begin("set_product_price", lines=[{"product_id": self.ids[0], "price": price}], reason="r")

    def ordered(self):
        return [q for (q,) in self.app.rows("SELECT quantity FROM restock_orders WHERE number > 1041 ORDER BY number")]

    def states(self):
        return [state for (state,) in self.app.rows("SELECT state FROM proposals ORDER BY proposed_at")]

    def expire_after(self, seconds):
        with self.app.store.write() as db:
            db.save(Patience(seconds=seconds))


@pytest.fixture
def propose(app):
    return Proposer(app)
