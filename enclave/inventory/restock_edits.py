"""Changes an existing restock order's quantity, cost, due day or status, and records that in the history."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Literal

from enclave.approvals.changes import Origin
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.inventory import history, restock
from enclave.inventory.amounts import FIGURES, QUANTITY
from enclave.inventory.history import Fact
from enclave.inventory.restock import OPEN, RestockOrder, Status, purchase_order_id
from enclave.store import Writer
from enclave.store.bulk import ONE_OF, as_json


def edit(
    db: Writer,
    number: int,
    kind: history.LineEdit,
    value: Decimal | None,
    origin: Origin,
    *,
    reverts: int | None = None,
) -> None:
    """Changes an open line's quantity or unit cost. Lowering the quantity to what was received completes the line."""
    (order,) = restock.numbered(db, [number])
    require_status(order, OPEN, "changed")
    before, column = (order.quantity, "quantity") if kind == "line_quantity" else (order.unit_cost, "unit_cost")
    if kind == "line_quantity":
        value = QUANTITY.checked(value or Decimal(0), order.name)
        if value < order.received:
            raise EnclaveError(f"{formats.number(order.received)} of {order.name} have already been received.")
    elif value is not None:
        value = FIGURES["unit_cost"].checked(value, order.name)
    if value != before:
        status = "received" if kind == "line_quantity" and value == order.received else order.status
        db.execute(f"UPDATE restock_orders SET {column} = ?, status = ? WHERE number = ?", [value, status, number])
        fact = Fact(
            product_id=order.product_id, kind=kind, before=before, after=value, restock_number=number, reverts=reverts
        )
        history.record(db, [fact], origin)


def reschedule(
    db: Writer, orders: Sequence[RestockOrder], due_on: date | None, origin: Origin, *, reverts: int | None = None
) -> None:
    moved = [order for order in orders if order.due_on != due_on]
    numbers = as_json(order.number for order in moved)
    db.execute(f"UPDATE restock_orders SET due_on = ? WHERE number::VARCHAR {ONE_OF}", [due_on, numbers])
    facts = [
        Fact(
            product_id=order.product_id,
            kind="due_on",
            restock_number=order.number,
            name_before=str(order.due_on) if order.due_on else None,
            name_after=str(due_on) if due_on else None,
            reverts=reverts,
        )
        for order in moved
    ]
    history.record(db, facts, origin)


def send(db: Writer, numbers: Iterable[int], origin: Origin) -> None:
    """Marks the orders as sent. Nothing is transmitted."""
    _set_status(db, restock.numbered(db, numbers), ("raised",), "sent", origin)


def cancel(db: Writer, numbers: Iterable[int], origin: Origin, *, reverts: int | None = None) -> None:
    """Cancels what is outstanding. What has been received stays in stock."""
    _set_status(db, restock.numbered(db, numbers), OPEN, "cancelled", origin, reverts)


def book(db: Writer, order: RestockOrder, quantity: Decimal, status: Status) -> None:
    """Adds to the order's received quantity, without changing the stock. A negative quantity reverts a receipt."""
    update = "UPDATE restock_orders SET received = received + ?, status = ? WHERE number = ?"
    db.execute(update, [quantity, status, order.number])


def step_back(db: Writer, order: RestockOrder, status: Status, origin: Origin, *, reverts: int) -> None:
    """Reverts the sending or the cancelling of an order."""
    db.execute("UPDATE restock_orders SET status = ? WHERE number = ?", [status, order.number])
    kind: history.Step = "reopened" if order.status == "cancelled" else "unsent"
    history.record(db, [status_change(replace(order, status=status), kind, reverts)], origin)


def _set_status(
    db: Writer,
    orders: Sequence[RestockOrder],
    allowed: tuple[Status, ...],
    status: Literal["sent", "cancelled"],
    origin: Origin,
    reverts: int | None = None,
) -> None:
    for order in orders:
        require_status(order, allowed, status)
    numbers = as_json(order.number for order in orders)
    db.execute(f"UPDATE restock_orders SET status = ? WHERE number::VARCHAR {ONE_OF}", [status, numbers])
    history.record(db, [status_change(order, status, reverts) for order in orders], origin)


def require_status(order: RestockOrder, allowed: tuple[Status, ...], action: str) -> None:
    if order.status not in allowed:
        state = "partly received" if order.status == "partial" else order.status
        raise EnclaveError(
            f"{order.name} on {purchase_order_id(order.purchase_order)} is already {state}, so it cannot be {action}.",
            "stale",
        )


def status_change(order: RestockOrder, kind: history.Step, reverts: int | None = None) -> Fact:
    """The history entry for an order's new status."""
    return Fact(
        product_id=order.product_id, kind=kind, restock_number=order.number, quantity=order.outstanding, reverts=reverts
    )
