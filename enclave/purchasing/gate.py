"""The gate before checkout: open only while the operator's approval is of exactly the order that would be placed."""

import hashlib
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import ClassVar, Literal

from enclave.base import clock
from enclave.purchasing import cart
from enclave.purchasing.cart import CartLine
from enclave.purchasing.delivery import LABELS, Delivery, Rates
from enclave.purchasing.rules import Breach, Rules
from enclave.store import Document, Profile, Reader, Topic, Writer

APPROVAL_LASTS = timedelta(minutes=30)

Condition = Literal["cart", "rules", "delivery", "approval"]
Loss = Literal["changed", "withdrawn"]

_NOT_APPROVED = {
    None: "This cart has not been approved.",
    "changed": "The order changed after it was approved.",
    "withdrawn": "The approval was withdrawn.",
}


class GivenApproval(Document, frozen=True):
    key: ClassVar[str] = "cart_approval"
    topic: ClassVar[Topic] = Topic.DESK

    fingerprint: str | None = None
    given_at: datetime = datetime.min
    reason: str = ""
    # What ended the latest approval, where it went unused.
    lost: Loss | None = None

    @property
    def expires_at(self) -> datetime:
        return self.given_at + APPROVAL_LASTS


@dataclass(frozen=True)
class Gate:
    lines: list[CartLine]
    rules: Rules
    delivery: Delivery
    rates: Rates
    approval: GivenApproval
    currency: str | None
    now: datetime

    @property
    def subtotal(self) -> Decimal:
        return sum((line.amount for line in self.lines), Decimal(0))

    @property
    def shipments(self) -> int:
        return len({line.supplier for line in self.lines})

    @property
    def delivery_cost(self) -> Decimal:
        return self.shipments * self.rates.of(self.delivery.speed)

    @property
    def total(self) -> Decimal:
        return self.subtotal + self.delivery_cost

    @cached_property
    def breaches(self) -> list[Breach]:
        wanted = [(line.item, line.quantity) for line in self.lines if line.item]
        return self.rules.breaches(wanted, self.total, self.delivery.speed, self.currency)

    @cached_property
    def fingerprint(self) -> str:
        lines = sorted(
            repr((line.id, line.name, line.supplier, line.quantity.normalize(), line.price)) for line in self.lines
        )
        # An agent's write counts as a change even if it equals what the operator typed. Otherwise the agent could
        # test guesses at the address by watching whether the approval survives.
        address = [(self.delivery.value(field), field in self.delivery.written) for field in LABELS]
        speed = (self.delivery.speed, self.delivery_cost.normalize())
        whole = (lines, address, speed, self.currency, self.rules.model_dump_json())
        return hashlib.sha256(repr(whole).encode()).hexdigest()

    @cached_property
    def missing(self) -> dict[Condition, str]:
        """Each condition that is not met, and why. The words are for the operator and for agents alike."""
        fields = ", ".join(LABELS[field].lower() for field in self.delivery.missing)
        whys: dict[Condition, str | None] = {
            "cart": self._wrong_with_cart(),
            "rules": self._wrong_with_rules(),
            "delivery": fields and f"The delivery details lack: {fields}.",
            "approval": self._wrong_with_approval(),
        }
        return {condition: why for condition, why in whys.items() if why}

    @property
    def is_open(self) -> bool:
        return not self.missing

    def _wrong_with_cart(self) -> str | None:
        if gone := next((line for line in self.lines if line.price is None), None):
            return f"{gone.name[:80]} is no longer offered at a price. Remove it."
        return None if self.lines else "The cart is empty."

    def _wrong_with_rules(self) -> str | None:
        if not self.breaches:
            return None
        first, *others = self.breaches
        return first.text + (f" And {len(others)} more." if others else "")

    def _wrong_with_approval(self) -> str | None:
        if self.approval.fingerprint is None:
            return _NOT_APPROVED[self.approval.lost]
        if self.approval.fingerprint != self.fingerprint:
            return _NOT_APPROVED["changed"]
        return None if self.now < self.approval.expires_at else "The approval has expired."


def inspect(db: Reader) -> Gate:
    documents = db.load(Rules), db.load(Delivery), db.load(Rates), db.load(GivenApproval)
    return Gate(cart.lines(db), *documents, db.load(Profile).currency, clock.now())


def why_shut(db: Reader) -> str | None:
    """Why `checkout` is not offered. This runs after every commit, so it prices the cart only given an approval."""
    if (approval := db.load(GivenApproval)).fingerprint is None:
        return _NOT_APPROVED[approval.lost]
    return " ".join(inspect(db).missing.values()) or None


def withdraw(db: Writer, why: Loss = "withdrawn") -> None:
    if db.load(GivenApproval).fingerprint is not None:
        db.save(GivenApproval(lost=why))


def withdraw_if_changed(db: Writer) -> None:
    """Forgets an approval in the very transaction that outdates it, so that changing back cannot restore it."""
    if db.load(GivenApproval).fingerprint is not None:
        gate = inspect(db)
        if gate.approval.fingerprint != gate.fingerprint or gate.missing.keys() - {"approval"}:
            withdraw(db, "changed")
