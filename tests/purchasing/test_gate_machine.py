"""Random visits to the desk, beside a model of the gate that shares no code with it."""

from datetime import datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from enclave.base import clock
from enclave.base.callers import OPERATOR
from enclave.purchasing import cart, delivery, desk, gate
from tests.purchasing.office import ADDRESS, change_offers, have_approved, offered, type_address, write_rules

SUPPLIERS = {"DESK-2": "Timber Works", "MON-1": "Volt Supply"}
RATES = {"standard": 10, "express": 30}
# The budget, and the item that is refused.
RULES = {"": (None, None), "under $420": (420, None), "under $5,000, no monitors": (5000, "MON-1")}

# Two values for each part of the order, or three, so that a visit often changes something and changes it back.
CHANGES = st.one_of(
    st.tuples(st.just("quantity"), st.sampled_from(list(SUPPLIERS)), st.integers(0, 2)),
    st.tuples(st.just("price"), st.sampled_from(list(SUPPLIERS)), st.sampled_from([200, 250])),
    st.tuples(st.just("city"), st.none(), st.sampled_from(["Leeds", "York", ""])),
    st.tuples(st.just("speed"), st.none(), st.sampled_from(list(RATES))),
    st.tuples(st.just("rules"), st.none(), st.sampled_from(list(RULES))),
)


class Visit(RuleBasedStateMachine):
    def __init__(self, app, monkeypatch):
        super().__init__()
        self.app = app
        self.now = datetime(2025, 3, 1)
        monkeypatch.setattr(clock, "now", lambda: self.now)
        with app.store.write() as db:
            db.execute("DELETE FROM documents WHERE key <> 'profile'")
            db.execute("DELETE FROM restock_orders")
            db.execute("UPDATE offers SET price = 200")
            desk.open_desk(db)
            delivery.fill_in(db, ADDRESS, OPERATOR)
            cart.update(db, [("DESK-2", Decimal(1))], OPERATOR)
        self.is_open, self.approved_at, self.ordered, self.granted = True, None, [], None
        self.order = {("city", None): "Leeds", ("speed", None): "standard", ("rules", None): ""}
        for item in SUPPLIERS:
            self.order |= {("price", item): 200, ("quantity", item): int(item == "DESK-2")}

    @initialize()
    def start_at_an_open_gate(self):
        """Which is where there is something to get wrong."""
        self.approve()

    @property
    def cart(self):
        return {item: self.order["quantity", item] for item in SUPPLIERS if self.order["quantity", item]}

    @property
    def total(self):
        shipping = len({SUPPLIERS[item] for item in self.cart}) * RATES[self.order["speed", None]]
        return shipping + sum(self.order["price", item] * quantity for item, quantity in self.cart.items())

    @property
    def over_budget(self):
        budget = self.granted or RULES[self.order["rules", None]][0]
        return budget is not None and self.total > budget

    @property
    def missing(self):
        met = {
            "cart": self.cart,
            "rules": not self.over_budget and RULES[self.order["rules", None]][1] not in self.cart,
            "delivery": self.order["city", None],
            "approval": self.approved_at and self.now - self.approved_at < timedelta(minutes=30),
        }
        return [condition for condition, is_met in met.items() if not is_met]

    @precondition(lambda self: self.is_open)
    @rule(change=CHANGES)
    def change(self, change):
        part, item, value = change
        if part == "quantity":
            assert self.app.call("update_cart", lines=[{"product_id": item, "quantity": value}])["ok"]
        elif part == "price":
            change_offers(self.app.store, f"UPDATE offers SET price = {value} WHERE product_id = '{item}'")
        elif part == "city":
            type_address(self.app.store, ADDRESS | {"city": value})
        elif part == "speed":
            assert self.app.call("set_shipping_details", speed=value)["ok"]
        else:
            write_rules(self.app.store, value)
        differs = self.order.get((part, item)) != value or (part == "rules" and self.granted)
        if self.approved_at and differs and (part != "price" or item in self.cart):
            self.approved_at = None
        self.order[part, item] = value
        self.granted = None if part == "rules" else self.granted

    @precondition(lambda self: self.is_open and self.approved_at)
    @rule(change=CHANGES)
    def change_and_change_back(self, change):
        before = self.order[change[:2]]
        self.change(change)
        self.change((*change[:2], before))

    @precondition(lambda self: self.is_open)
    @rule()
    def approve(self):
        if self.missing == ["approval"]:
            assert have_approved(self.app)["ok"]
            self.approved_at = self.now
        else:
            assert self.app.call("request_approval")["code"] == "refused"

    @precondition(lambda self: self.is_open and self.missing == ["approval"])
    @rule(granted=st.booleans())
    def decide(self, granted):
        if granted:
            self.approve()
        else:
            pending = self.app.begin("request_approval")
            self.app.decline()
            assert self.app.finish(pending)["code"] == "declined"

    @precondition(lambda self: self.is_open and self.over_budget)
    @rule()
    def raise_the_budget(self):
        assert have_approved(self.app, "propose_constraint_change", reason="Needed", budget=self.total)["ok"]
        self.granted = self.total

    @precondition(lambda self: self.approved_at)
    @rule(minutes=st.sampled_from([29, 30]))
    def wait(self, minutes):
        self.now += timedelta(minutes=minutes)

    @precondition(lambda self: self.approved_at)
    @rule()
    def withdraw(self):
        with self.app.store.write() as db:
            gate.withdraw(db)
        self.approved_at = None

    @precondition(lambda self: self.approved_at or not self.is_open)
    @rule()
    def open_or_close_the_desk(self):
        with self.app.store.write() as db:
            (desk.close_desk if self.is_open else desk.open_desk)(db)
        self.is_open = not self.is_open

    @rule(fill_again=st.booleans())
    def check_out(self, fill_again):
        bought = self.cart
        assert self.app.call("checkout")["ok"] == (self.is_open and not self.missing)
        if self.is_open and not self.missing:
            self.ordered += bought.items()
            self.approved_at = None
            self.order |= {("quantity", item): 0 for item in SUPPLIERS}
            for item, quantity in bought.items() if fill_again else ():
                self.change(("quantity", item, quantity))

    @invariant()
    def agrees_with_the_model(self):
        tools, may_check_out = offered(self.app), self.is_open and not self.missing
        assert ("checkout" in tools) == may_check_out
        assert ("get_order" in tools) == (self.is_open and bool(self.ordered) and not may_check_out)
        assert sorted(self.app.rows("SELECT product_id, quantity FROM restock_orders")) == sorted(self.ordered)
        if self.is_open:
            told = self.app.call("get_cart")
            assert (told["missing"], told["total"]) == (self.missing, self.total)


@pytest.mark.timeout(600)
def test_checkout_is_offered_exactly_when_the_gate_is_open(office, monkeypatch):
    limits = settings(
        max_examples=8,
        stateful_step_count=12,
        deadline=None,
        derandomize=True,
        database=None,
        # Shrinking replays visits through the window, which takes many minutes.
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(lambda: Visit(office, monkeypatch), settings=limits)
