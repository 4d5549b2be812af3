"""The suppliers whose part of the cart is under their minimum order."""

from collections.abc import Iterator
from decimal import Decimal

from enclave.inventory import suppliers, wording
from enclave.purchasing.gate import Gate
from enclave.store import Reader


def under_minimums(db: Reader, now: Gate) -> Iterator[str]:
    totals: dict[str, Decimal] = {}
    for line in now.lines:
        if line.supplier:
            totals[line.supplier.lower()] = totals.get(line.supplier.lower(), Decimal(0)) + line.amount
    for name, total in totals.items():
        supplier = suppliers.named(db, name)
        if short := supplier.short_of_minimum(total):
            yield wording.under_minimum(supplier, short, now.currency)
