"""Counts, adjusts and moves stock. Each change is recorded in both the ledger and the history."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.inventory import history
from enclave.inventory.amounts import ADJUSTMENT, COUNT, QUANTITY
from enclave.inventory.history import Fact, HistoryEntry
from enclave.store import Reader, Writer, ledger, locations
from enclave.store.bulk import ONE_OF, as_json
from enclave.store.ledger import Kind, Movement


@dataclass(frozen=True)
class Balance:
    """A product's stock at one location: its newest count, and the sums of what came after."""

    product_id: str
    location_id: int
    location: str
    counted_on: date
    counted: Decimal
    received: Decimal
    adjusted: Decimal
    moved: Decimal
    carried: Decimal
    sold: Decimal
    stock: Decimal


def balances(db: Reader, product_id: str) -> list[Balance]:
    """The main location first. A product that has not been counted has none."""
    return balances_of(db, [product_id]).get(product_id, [])


def balances_of(db: Reader, product_ids: Iterable[str]) -> dict[str, list[Balance]]:
    query = f"""
        SELECT * EXCLUDE (count_entry) FROM stock_balances JOIN named_locations USING (location_id)
        WHERE product_id {ONE_OF} ORDER BY location_id
    """
    found: dict[str, list[Balance]] = {}
    for balance in db.records(Balance, query, [as_json(product_ids)]):
        found.setdefault(balance.product_id, []).append(balance)
    return found


def stock_at(held: Sequence[Balance], location_id: int) -> Decimal | None:
    return next((each.stock for each in held if each.location_id == location_id), None)


def count(db: Writer, product_id: str, quantity: Decimal | None, origin: Origin, location: str | None = None) -> None:
    """Records a count. A `quantity` of None stops tracking the product at that location.

    Here and in `adjust` and `move`, the location defaults to the first one at which the product has been counted.
    """
    shelf = _Shelf.of(db, product_id, location)
    if db.value("SELECT NOT is_goods FROM product_records WHERE product_id = ?", [product_id]):
        raise EnclaveError("It is marked as not goods, so it has no stock to count.")
    quantity = None if quantity is None else COUNT.checked(quantity, product_id)
    if quantity is not None or shelf.balance:
        ledger.record(db, [shelf.movement(db, "count", quantity)])
        history.record(db, [shelf.fact(db, "stock")], origin)


def adjust(db: Writer, product_id: str, change: Decimal, origin: Origin, location: str | None = None) -> None:
    """For what is broken, lost, found or given away."""
    shelf, change = _Shelf.of(db, product_id, location), ADJUSTMENT.checked(change, product_id)
    shelf.require_count("adjusted")
    if not change:
        raise EnclaveError("An adjustment of 0 changes nothing. Write -2 for two fewer, or 2 for two more.")
    if not origin.reason:
        raise EnclaveError("Say why the stock is adjusted, such as broken, lost or found.")
    ledger.record(db, [shelf.movement(db, "adjustment", change)])
    history.record(db, [replace(shelf.fact(db, "adjusted"), quantity=change)], origin)


def move(
    db: Writer, product_id: str, quantity: Decimal, origin: Origin, location: str | None, destination: str
) -> None:
    start, end = _Shelf.of(db, product_id, location), _Shelf.of(db, product_id, destination)
    there, quantity = start.require_count("moved"), QUANTITY.checked(quantity, product_id)
    if start.location_id == end.location_id:
        raise EnclaveError("Choose another location to move it to.")
    if quantity > there.stock:
        raise EnclaveError(
            f"{there.location} has only {formats.number(there.stock)}. If there are more, count them first."
        )
    ledger.record(
        db,
        [
            *opening(balances(db, product_id), end.location_id),
            start.movement(db, "move", -quantity),
            end.movement(db, "move", quantity),
        ],
    )
    names = locations.names(db)
    fact = replace(
        start.fact(db, "moved"), quantity=quantity, location=there.location, destination=names[end.location_id]
    )
    history.record(db, [fact], origin)


def opening(held: Sequence[Balance], location_id: int) -> list[Movement]:
    """The opening count of 0 that a location needs before it receives a product that is counted only elsewhere.

    It has the day of the first location's count. Sales that were deducted there, because this location had no count,
    then move here without changing the total.
    """
    if not held or any(each.location_id == location_id for each in held):
        return []
    return [Movement(held[0].product_id, location_id, "count", held[0].counted_on, Decimal(0))]


def obstacle(db: Reader, entry: HistoryEntry) -> str | None:
    """Why a change of stock cannot be reverted, if it cannot. A later count supersedes all changes before it."""
    entered, overtaken = db.row(
        f"""
        SELECT count(*), count(later.entry) FROM stock_movements own
        LEFT JOIN {ledger.UNREVERTED} later ON later.kind = 'count' AND (later.day, later.entry) > (own.day, own.entry)
                                         AND later.product_id = own.product_id AND later.location_id = own.location_id
        WHERE own.change_id = ?
        """,
        [entry.change_id],
    )
    # The migration from format 1 put only the latest count and later receipts in the ledger. Older changes have no
    # entry.
    is_older_than_ledger = not entered and entry.after is not None
    return "The stock has been counted since." if overtaken or is_older_than_ledger else None


def revert(db: Writer, entry: HistoryEntry, origin: Origin) -> None:
    """Marks the change's movements as reverted, or restores them if the change was itself a revert."""
    location = db.value(
        """SELECT location FROM stock_movements JOIN named_locations USING (location_id)
           WHERE change_id = ? ORDER BY entry""",
        [entry.change_id],
    )
    shelf = _Shelf.of(db, entry.product_id, location)
    strike = "UPDATE stock_movements SET reverted = NOT reverted, change_id = ? WHERE change_id = ?"
    db.execute(strike, [history.next_id(db), entry.change_id])
    ledger.derive(db, [entry.product_id])
    fact = replace(shelf.fact(db, entry.kind), restock_number=entry.restock_number, reverts=entry.change_id)
    if entry.kind == "moved":
        fact = replace(fact, quantity=entry.quantity, location=entry.destination, destination=entry.location)
    elif entry.quantity is not None:
        fact = replace(fact, quantity=-entry.quantity)
    history.record(db, [fact], origin)


@dataclass(frozen=True)
class _Shelf:
    """A product at a location, as it stood before a change."""

    product_id: str
    location_id: int
    balance: Balance | None

    @classmethod
    def of(cls, db: Writer, product_id: str, location: str | None) -> "_Shelf":
        if not db.value("SELECT count(*) FROM product_records WHERE product_id = ?", [product_id]):
            raise EnclaveError(f"There is no product {product_id}.", "not_found")
        counted = {each.location_id: each for each in balances(db, product_id)}
        location_id = min(counted, default=locations.MAIN) if location is None else locations.find_or_add(db, location)
        return cls(product_id, location_id, counted.get(location_id))

    def require_count(self, verb: str) -> Balance:
        if not self.balance:
            raise EnclaveError(f"It has not been counted there, so it cannot be {verb}. Count it first.")
        return self.balance

    def movement(self, db: Reader, kind: Kind, quantity: Decimal | None) -> Movement:
        """A movement that is linked to the next history entry. It is never dated before the newest count.

        That matters because a file may have dated a count in the future.
        """
        day = max(clock.today(), self.balance.counted_on if self.balance else date.min)
        return Movement(self.product_id, self.location_id, kind, day, quantity, history.next_id(db))

    def fact(self, db: Reader, kind: history.Kind) -> Fact:
        """The history entry for the change. Call it after the movement is in the ledger."""
        names = locations.names(db)
        return Fact(
            product_id=self.product_id,
            kind=kind,
            before=self.balance.stock if self.balance else None,
            after=stock_at(balances(db, self.product_id), self.location_id),
            counted_before=self.balance.counted_on if self.balance and kind == "stock" else None,
            location=names[self.location_id] if len(names) > 1 else None,
        )
