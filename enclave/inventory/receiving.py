"""A delivery: it is booked on its restock orders, raises the stock, and moves the average cost."""

from collections.abc import Mapping
from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.inventory import edits, movements, restock
from enclave.inventory.amounts import FINEST, QUANTITY
from enclave.inventory.restock import OPEN, RestockOrder
from enclave.store import Reader, Writer


def receive(db: Writer, quantities: Mapping[int, Decimal], origin: Origin, location: str | None = None) -> None:
    """By the restock orders' numbers. Without a `location`, each product goes to the first that has it."""
    orders = restock.numbered(db, quantities)
    for order in orders:
        restock.require(order, OPEN, "received")
        if QUANTITY.checked(quantities[order.number], order.name) > order.outstanding:
            raise EnclaveError(
                f"Only {formats.number(order.outstanding)} of {order.name} are outstanding. "
                "Raise the line's quantity first, or adjust the stock for the extra."
            )
    for order in orders:
        quantity = QUANTITY.checked(quantities[order.number], order.name)
        cost = _average_cost(db, order, quantity)
        restock.book(db, order, quantity, "received" if quantity == order.outstanding else "partial")
        movements.receive(db, order.product_id, quantity, order.number, origin, location)
        if cost is not None:
            edits.assign(db, "unit_cost", {order.product_id: cost}, origin, restock_number=order.number)


def _average_cost(db: Reader, order: RestockOrder, quantity: Decimal) -> Decimal | None:
    """Of what is on the shelf and what arrives. None where that changes nothing."""
    found = db.rows("SELECT greatest(stock, 0), unit_cost FROM products WHERE product_id = ?", [order.product_id])
    held, cost = found[0] if found else (0, None)
    if order.unit_cost is None or order.unit_cost == cost:
        return None
    if cost is None:
        return order.unit_cost
    average: Decimal = (held * cost + quantity * order.unit_cost) / (held + quantity)
    return average.quantize(FINEST)
