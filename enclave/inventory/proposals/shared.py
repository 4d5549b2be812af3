"""Lookups and reply fields that the proposals have in common."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from decimal import Decimal

from enclave.approvals.changes import Approved, Line
from enclave.base.errors import EnclaveError
from enclave.base.formats import counted, shown
from enclave.inventory.stock import Position, positions
from enclave.store import Reader, locations


def require(db: Reader, product_ids: Collection[str]) -> list[Position]:
    found = positions(db, product_ids)
    if set(product_ids) - found.keys():
        raise EnclaveError("One of the products is no longer in the shop.", "not_found")
    return [found[key] for key in product_ids]


def named(products: Sequence[Position]) -> str:
    """The product's name, or the number of products, for a dialog's title."""
    names = {product.product_id: product.name for product in products}
    return products[0].name if len(names) == 1 else counted(len(names), "product")


def location_named(db: Reader, name: str) -> str:
    """An existing location's name, as the shop spells it. Agents cannot add one, as a typo would split the stock."""
    known = locations.names(db)
    if (found := locations.find(db, name)) is None:
        raise EnclaveError(f"There is no location {shown(name)}.", "not_found", candidates=list(known.values()))
    return known[found]


def operator_edits(lines: Iterable[Line], approved: Approved, public: Mapping[str, str]) -> dict[str, object]:
    """The reply fields that list the lines that the operator edited or left out.

    `public` maps each line's key to the product id that the agent knows.
    """
    proposed: dict[str, Decimal] = {line.key: line.value for line in lines}
    found = {
        "edited": [
            {"product_id": public[key], "proposed": value, "approved": approved[key]}
            for key, value in proposed.items()
            if approved.get(key, value) != value
        ],
        "left_out": list(dict.fromkeys(public[key] for key in proposed if key not in approved)),
    }
    return {name: each for name, each in found.items() if each}
