"""Where an order goes, how fast, and what the shop expects that to cost."""

from collections.abc import Mapping
from decimal import Decimal
from typing import ClassVar, Literal, get_args

from pydantic import BaseModel, Field

from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.purchasing.cart import agent_name
from enclave.store import Document, Topic, Writer

Speed = Literal["standard", "express"]

LABELS = {
    "name": "Recipient",
    "address": "Street address",
    "city": "City",
    "region": "State or region",
    "postal_code": "Postal code",
    "country": "Country",
    "phone": "Phone",
}
REQUIRED = ("name", "address", "city", "postal_code", "country")
LONGEST_FIELD = 120
_HIGHEST_RATE = 1_000_000


class Written(BaseModel, frozen=True, defer_build=True):
    value: str
    agent: str


class Delivery(Document, frozen=True):
    """The address and `speed`. An agent's values override the operator's but are kept apart, so they can be undone."""

    key: ClassVar[str] = "delivery"
    topic: ClassVar[Topic] = Topic.DESK

    typed: dict[str, str] = Field(default_factory=dict)
    written: dict[str, Written] = Field(default_factory=dict)
    # What agents had written at the latest checkout, which the operator saw and approved.
    approved: dict[str, str] = Field(default_factory=dict)

    def value(self, field: str) -> str:
        return self.written[field].value if field in self.written else self.typed.get(field, "")

    def written_by(self, caller: Caller) -> dict[str, str]:
        return {field: each.value for field, each in self.written.items() if each.agent == caller.name and each.value}

    @property
    def speed(self) -> Speed:
        return "express" if self.value("speed") == "express" else "standard"

    @property
    def missing(self) -> list[str]:
        return [field for field in REQUIRED if not self.value(field)]

    @property
    def address(self) -> str:
        return ", ".join(filter(None, map(self.value, LABELS)))

    @property
    def confirmed_lines(self) -> list[str]:
        """The address for a purchase order: only what the operator typed or approved, never an agent's later edits."""
        value = Delivery(typed=self.typed | self.approved).value
        town = " ".join(filter(None, map(value, ("city", "region", "postal_code"))))
        return list(filter(None, [value("name"), value("address"), town, value("country"), value("phone")]))


class Rates(Document, frozen=True):
    """The shop's own estimates of one supplier's delivery charge. No supplier is asked."""

    key: ClassVar[str] = "delivery_rates"
    topic: ClassVar[Topic] = Topic.DESK

    standard: Decimal = Decimal(10)
    express: Decimal = Decimal(30)

    def of(self, speed: Speed) -> Decimal:
        return self.express if speed == "express" else self.standard


def fill_in(db: Writer, fields: Mapping[str, str], caller: Caller) -> None:
    """Fields that are left out stay as they are, and an empty one is cleared."""
    delivery = db.load(Delivery)
    given = {field: _tidied(field, value) for field, value in fields.items()}
    if agent := agent_name(caller):
        written = {field: Written(value=value, agent=agent) for field, value in given.items()}
        db.save(delivery.model_copy(update={"written": delivery.written | written}))
    else:
        left = {field: each for field, each in delivery.written.items() if field not in given}
        approved = {field: value for field, value in delivery.approved.items() if field not in given}
        db.save(Delivery(typed=delivery.typed | given, written=left, approved=approved))


def confirm(db: Writer) -> None:
    """Notes that the operator has approved the details as they stand."""
    delivery = db.load(Delivery)
    db.save(delivery.model_copy(update={"approved": {field: each.value for field, each in delivery.written.items()}}))


def discard_written(db: Writer) -> None:
    """Goes back to what the operator typed."""
    db.save(Delivery(typed=db.load(Delivery).typed))


def set_rate(db: Writer, speed: Speed, rate: Decimal) -> None:
    if not (rate.is_finite() and 0 <= rate <= _HIGHEST_RATE):
        raise EnclaveError(f"A delivery estimate is an amount from 0 to {_HIGHEST_RATE:,}.")
    db.save(db.load(Rates).model_copy(update={speed: round(rate, 2)}))


def _tidied(field: str, value: str) -> str:
    """Reduces the value to one line of visible characters, so that nothing in it is hidden from the dialog."""
    value = " ".join("".join(c for c in value if c.isprintable() or c.isspace()).split())
    if field == "speed":
        if value not in get_args(Speed):
            raise EnclaveError("The delivery speed is either standard or express.")
    elif field not in LABELS:
        raise EnclaveError(f"The delivery details have no field {field[:40]!r}.")
    elif len(value) > LONGEST_FIELD:
        raise EnclaveError(f"{LABELS[field]} can have at most {LONGEST_FIELD} characters.")
    return value
