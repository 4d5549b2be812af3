"""The one cart that the operator and the agents both edit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

from pydantic import BaseModel

from enclave import search
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.search import Item
from enclave.store import Document, Reader, Topic, Writer

# A cart of this size still fits in one reply to an agent.
MOST_LINES = 40
MOST_UNITS = 1_000_000
_STEPS_KEPT = 30
_SMALLEST_UNIT = Decimal("0.0001")


class CartEntry(BaseModel, frozen=True, defer_build=True):
    item_id: str
    # As they were when it was added, since a later price list may drop the item or give its id to a second one.
    name: str
    supplier: str | None
    quantity: Decimal
    # The agent that wrote it last. None is the operator.
    agent: str | None


class Cart(Document, frozen=True):
    key: ClassVar[str] = "cart"
    topic: ClassVar[Topic] = Topic.DESK

    entries: tuple[CartEntry, ...] = ()
    # The entries before each change, the latest first, for Undo.
    earlier: tuple[tuple[CartEntry, ...], ...] = ()


@dataclass(frozen=True)
class CartLine:
    """An entry at today's price."""

    entry: CartEntry
    # None once the catalogue no longer has it.
    item: Item | None
    # Whether the shop's own selling price stands in for what the item costs.
    cost_unknown: bool

    @property
    def id(self) -> str:
        return self.item.id if self.item else self.entry.item_id

    @property
    def name(self) -> str:
        return self.item.name if self.item else self.entry.name

    @property
    def supplier(self) -> str | None:
        return self.item.supplier if self.item else self.entry.supplier

    @property
    def quantity(self) -> Decimal:
        return self.entry.quantity

    @property
    def price(self) -> Decimal | None:
        return self.item.price if self.item and can_be_bought(self.item) else None

    @property
    def amount(self) -> Decimal:
        return (self.price or 0) * self.quantity

    @property
    def broken_pack(self) -> Decimal | None:
        """The size of the item's packs, if the quantity is no whole number of them."""
        pack = self.item.pack_size if self.item else None
        return pack if pack and pack > 1 and self.quantity % pack else None

    @property
    def unmet_minimum(self) -> Decimal | None:
        least = self.item.minimum_quantity if self.item else None
        return least if least and self.quantity < least else None


def can_be_bought(item: Item) -> bool:
    """An item needs a price, or the cart could not be checked against a budget."""
    return item.price is not None and item.price >= 0


def agent_name(caller: Caller) -> str | None:
    return None if caller.way == "operator" else caller.name


def lines(db: Reader) -> list[CartLine]:
    entries = db.load(Cart).entries
    found = search.find_items(db, (name for entry in entries for name in _ids(entry)))
    items = [next((found[name] for name in _ids(entry) if name in found), None) for entry in entries]
    uncosted = _uncosted(db, [item.product_id for item in items if item and item.own])
    return [
        CartLine(entry, item, item is not None and item.own and item.product_id in uncosted)
        for entry, item in zip(entries, items, strict=True)
    ]


def update(db: Writer, quantities: Sequence[tuple[str, Decimal]], caller: Caller, *, afresh: bool = False) -> None:
    """Sets each item's quantity, where 0 removes it. `afresh` empties the cart first."""
    held = {line.id: line.entry for line in lines(db)}
    entries = {} if afresh else dict(held)
    named: set[str] = set()
    for given, quantity in quantities:
        _check(quantity)
        item = None if given in held and not quantity else search.get_item(db, given)
        item_id = item.id if item else given
        if item_id in named:
            raise EnclaveError(f"{item_id} is listed twice. Give it once, with the whole quantity.")
        named.add(item_id)
        if item and quantity:
            entries[item_id] = _entry(item, quantity, caller)
        else:
            entries.pop(item_id, None)
    if len(entries) > MOST_LINES:
        raise EnclaveError(f"A cart holds at most {MOST_LINES} lines. Order these first, then start another.")
    _replace(db, tuple(entries.values()))


def add_packs(db: Writer, item_id: str, packs: int, caller: Caller) -> None:
    """Adds or removes whole packs. Going up from nothing jumps to the minimum, and going under it removes the line."""
    item = search.get_item(db, item_id)
    pack = max(item.pack_size or Decimal(1), Decimal(1))
    held = sum((line.quantity for line in lines(db) if line.id == item.id), Decimal(0)) / pack
    whole = math.floor(held) if packs > 0 else math.ceil(held)
    wanted, fewest = max(whole + packs, 0), math.ceil((item.minimum_quantity or 0) / pack)
    update(db, [(item.id, (wanted if wanted >= fewest else fewest * (packs > 0)) * pack)], caller)


def swap(db: Writer, item_id: str, other_id: str, caller: Caller) -> None:
    """Moves a line's quantity to another item."""
    held = {line.id: line.quantity for line in lines(db)}
    if item_id not in held:
        raise EnclaveError("That line is no longer in the cart.", "stale")
    update(db, [(item_id, Decimal(0)), (other_id, held[item_id] + held.get(other_id, 0))], caller)


def undo(db: Writer) -> None:
    if earlier := db.load(Cart).earlier:
        db.save(Cart(entries=earlier[0], earlier=earlier[1:]))


def _uncosted(db: Reader, product_ids: Sequence[str]) -> list[str]:
    """Those with neither a unit cost nor a price in their supplier's list."""
    query = "SELECT product_id FROM buying_terms WHERE list_contains(?, product_id) AND cost IS NULL"
    return db.values(query, [product_ids]) if product_ids else []


def _replace(db: Writer, entries: tuple[CartEntry, ...]) -> None:
    if (before := db.load(Cart)).entries != entries:
        db.save(Cart(entries=entries, earlier=(before.entries, *before.earlier)[:_STEPS_KEPT]))


def _entry(item: Item, quantity: Decimal, caller: Caller) -> CartEntry:
    if not can_be_bought(item):
        raise EnclaveError(
            f"{item.name[:80]} has no price, so it cannot go in the cart. "
            "The operator can give it a cost in Products, or import a price list that has one.",
            "refused",
        )
    return CartEntry(
        item_id=item.id, name=item.name, supplier=item.supplier, quantity=quantity, agent=agent_name(caller)
    )


def _check(quantity: Decimal) -> None:
    if not (quantity.is_finite() and 0 <= quantity <= MOST_UNITS) or quantity != quantity.quantize(_SMALLEST_UNIT):
        raise EnclaveError(f"A quantity is a number from 0 to {MOST_UNITS:,}, with at most four decimals.")


def _ids(entry: CartEntry) -> tuple[str, str]:
    """The ids to look for. The one with the supplier goes first, since another supplier may now use the plain id."""
    return f"{entry.item_id}@{entry.supplier or 'unknown'}", entry.item_id
