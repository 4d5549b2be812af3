"""The record of every change to a product, its stock or a restock order, with who proposed it and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

from enclave.approvals.changes import Origin
from enclave.base import clock
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.store import Reader, Topic, Writer
from enclave.store.bulk import insert_all

Figure = Literal["price", "unit_cost", "reorder_level", "lead_time_days", "pack_size"]
Step = Literal["raised", "sent", "received", "cancelled", "unsent", "reopened"]
LineEdit = Literal["line_quantity", "line_cost"]
# A count is of the kind "stock".
Kind = Figure | Step | LineEdit | Literal["due_on", "stock", "adjusted", "moved", "is_goods", "archived", "supplier"]

BY_HAND = Origin(OPERATOR.name, "")
# SQL with a column for each field of a `HistoryEntry`.
ENTRIES = """
    SELECT c.*, coalesce(name, product_id) AS name,
           (SELECT purchase_order FROM restock_orders WHERE number = restock_number) AS purchase_order,
           change_id IN (SELECT reverts FROM product_changes WHERE reverts IS NOT NULL) AS reverted
    FROM product_changes c LEFT JOIN product_records USING (product_id)
"""


@dataclass(frozen=True, kw_only=True)
class Fact:
    """A change to record in `product_changes`. schema/21-history.sql explains the fields."""

    product_id: str
    kind: Kind
    before: Decimal | None = None
    after: Decimal | None = None
    restock_number: int | None = None
    quantity: Decimal | None = None
    left_platform_price: bool = False
    counted_before: date | None = None
    reverts: int | None = None
    location: str | None = None
    destination: str | None = None
    name_before: str | None = None
    name_after: str | None = None

    @property
    def due_days(self) -> tuple[date | None, ...]:
        """The old and the new due day, for a change of the kind "due_on"."""
        return tuple(date.fromisoformat(each) if each else None for each in (self.name_before, self.name_after))


@dataclass(frozen=True, kw_only=True)
class HistoryEntry(Fact):
    change_id: int
    changed_at: datetime
    proposed_by: str
    reason: str
    name: str
    purchase_order: int | None
    reverted: bool


def next_id(db: Reader) -> int:
    return int(db.value("SELECT coalesce(max(change_id), 0) + 1 FROM product_changes"))


def record(db: Writer, facts: Sequence[Fact], origin: Origin) -> None:
    first = next_id(db)
    shared = {"changed_at": clock.now(), "proposed_by": origin.by, "reason": origin.reason}
    insert_all(db, "product_changes", [vars(fact) | shared | {"change_id": n} for n, fact in enumerate(facts, first)])
    db.announce(Topic.PRODUCTS)


def entry(db: Reader, change_id: int) -> HistoryEntry:
    found = db.records(HistoryEntry, f"FROM ({ENTRIES}) WHERE change_id = ?", [change_id])
    if not found:
        raise EnclaveError("That change is not in the history.", "not_found")
    return found[0]


def steps_of(db: Reader, restock_number: int) -> list[HistoryEntry]:
    return db.records(HistoryEntry, f"FROM ({ENTRIES}) WHERE restock_number = ? ORDER BY change_id", [restock_number])
