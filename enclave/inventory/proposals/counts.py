"""A proposal of stock counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

from enclave.approvals.changes import Approved, Draft, Effect, Line, Origin
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.inventory import movements
from enclave.inventory.amounts import COUNT
from enclave.inventory.movements import Balance
from enclave.inventory.proposals.shared import location_named, named, operator_edits, require
from enclave.inventory.stock import Position
from enclave.store import Reader, Writer, locations


@dataclass(frozen=True)
class Count:
    product_id: str
    quantity: Decimal
    # May be left out for a product that is kept in one place.
    location: str | None


def counting(db: Reader, counts: Sequence[Count]) -> Draft:
    product_ids, places = [each.product_id for each in counts], list(locations.names(db).values())
    products, held = require(db, product_ids), movements.balances_of(db, product_ids)
    not_goods = db.values("SELECT product_id FROM product_records WHERE NOT is_goods")
    shelves: dict[str, tuple[Position, str, Balance | None]] = {}
    lines = []
    for count, product in zip(counts, products, strict=True):
        if product.product_id in not_goods:
            raise EnclaveError(f"{product.public_id} is marked as not goods, so it has no stock to count.")
        balances = {each.location: each for each in held.get(product.product_id, ())}
        if not count.location and len(balances) > 1:
            problem = f"{product.public_id} is kept in several places. Give the `location` of the count."
            raise EnclaveError(problem, "ambiguous", candidates=list(balances))
        location = location_named(db, count.location) if count.location else next(iter(balances), places[0])
        if (key := f"{product.product_id} at {location}") in shelves:
            raise EnclaveError(f"{product.public_id} is counted twice at {location}. Give one count.")
        shelves[key] = product, location, balances.get(location)
        label = product.name + f" at {location}" * (len(places) > 1)
        lines.append(_line(key, label, count.quantity, balances.get(location)))

    def apply(db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        done = []
        for key, (product, location, balance) in shelves.items():
            if key in approved:
                movements.count(db, product.product_id, approved[key], origin, location)
                figures = {"before": balance.stock if balance else None, "stock": approved[key]}
                done.append({"product_id": product.public_id, "location": location, **figures})
        return {
            "counts": done,
            **operator_edits(lines, approved, {key: each[0].public_id for key, each in shelves.items()}),
        }

    return Draft(f"Record {'counts' if len(lines) > 1 else 'a count'} of {named(products)}", lines, apply)


def _line(key: str, label: str, quantity: Decimal, balance: Balance | None) -> Line:
    def effect(value: Decimal) -> Effect:
        difference = f" ({formats.signed(value - balance.stock)})" if balance and value != balance.stock else ""
        return Effect(f"{formats.number(value)} in stock{difference}")

    before = f"{formats.number(balance.stock)} in stock" if balance else "Not counted"
    evidence = f"Last counted {formats.day(balance.counted_on)}." if balance else ""
    return Line(key, label, before, quantity, effect, evidence, editable=COUNT.editable, is_optional=True)
