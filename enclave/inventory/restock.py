"""The life of a restock order: raised, sent, received in part or in full, or cancelled."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import ClassVar, Literal

from enclave.approvals.changes import Origin
from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.inventory import history
from enclave.inventory.amounts import FIGURES, QUANTITY
from enclave.inventory.history import Fact
from enclave.inventory.lookup import PUBLIC_PRODUCTS
from enclave.store import Document, Reader, Writer
from enclave.store.bulk import ONE_OF, as_json, insert_all
from enclave.store.columns import OWN_SKU

Status = Literal["raised", "sent", "partial", "received", "cancelled"]

OPEN: tuple[Status, ...] = ("raised", "sent", "partial")
IS_OPEN = f"status IN {OPEN}"


class Numbering(Document, frozen=True):
    key: ClassVar[str] = "purchase_order_numbers"

    # Format 1 numbered a purchase order after any of its lines, so a supplier may have seen each of their numbers.
    used_up_to: int = 0


@dataclass(frozen=True)
class RestockLine:
    """What is left out comes from the product's `buying_terms`. It is due after the lead time."""

    product_id: str
    quantity: Decimal
    supplier: str | None = None
    unit_cost: Decimal | None = None
    due_on: date | None = None
    supplier_sku: str | None = None


@dataclass(frozen=True)
class RestockOrder:
    number: int
    purchase_order: int
    product_id: str
    name: str
    own_sku: str | None
    supplier_sku: str | None
    # As an agent may know them.
    public_id: str
    public_name: str
    supplier: str | None
    quantity: Decimal
    received: Decimal
    unit_cost: Decimal | None
    status: Status
    raised_at: datetime
    due_on: date | None
    raised_by: str
    reason: str | None

    @property
    def id(self) -> str:
        return restock_id(self.number)

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def outstanding(self) -> Decimal:
        return self.quantity - self.received if self.is_open else Decimal(0)

    @property
    def ordered(self) -> Decimal:
        """Less what was cancelled."""
        return self.received if self.status == "cancelled" else self.quantity

    @property
    def cost(self) -> Decimal | None:
        return None if self.unit_cost is None else self.quantity * self.unit_cost

    @property
    def is_overdue(self) -> bool:
        return self.is_open and self.due_on is not None and self.due_on < clock.today()


def restock_id(number: int) -> str:
    return f"RS-{number}"


def purchase_order_id(number: int) -> str:
    return f"PO-{number}"


def due_after(lead_time_days: int | None) -> date | None:
    """When an order placed today arrives. An imported lead time that makes no sense gives no day."""
    if lead_time_days is None or lead_time_days > FIGURES["lead_time_days"].most:
        return None
    return clock.today() + timedelta(max(lead_time_days, 0))


def restock_orders(db: Reader, status: Status | Literal["open"] | None = None) -> list[RestockOrder]:
    """Open orders first, and the newest first."""
    if status in (None, "open"):
        return _select(db, IS_OPEN if status else "true")
    return _select(db, "status = ?", [status])


def open_orders_of(db: Reader, product_ids: Iterable[str]) -> dict[str, list[RestockOrder]]:
    found: dict[str, list[RestockOrder]] = {}
    for order in _select(db, f"{IS_OPEN} AND product_id {ONE_OF}", [as_json(product_ids)]):
        found.setdefault(order.product_id, []).append(order)
    return found


def of_purchase_order(db: Reader, number: int) -> list[RestockOrder]:
    """By name, with a product's variants together in the order in which the catalogue has them."""
    in_order = "lower(coalesce(parent, name, product_id)), parent, product_records.rowid, number"
    return _select(db, "purchase_order = ?", [number], in_order)


def numbered(db: Reader, numbers: Iterable[int]) -> list[RestockOrder]:
    """In the order asked for."""
    numbers = list(numbers)
    found = {order.number: order for order in _select(db, f"number::VARCHAR {ONE_OF}", [as_json(numbers)])}
    if missing := [number for number in numbers if number not in found]:
        raise EnclaveError(f"There is no restock order {restock_id(missing[0])}.", "not_found")
    return [found[number] for number in numbers]


def raise_orders(
    db: Writer, lines: Sequence[RestockLine], origin: Origin, *, onto: RestockOrder | None = None
) -> list[RestockOrder]:
    """A restock order for each line, on a new purchase order for each supplier, or else on that of `onto`."""
    query = f"""
        SELECT product_id, supplier, cost, lead_time_days, supplier_sku, unit_cost
        FROM buying_terms JOIN (SELECT product_id, unit_cost FROM product_records) USING (product_id)
        WHERE product_id {ONE_OF}
    """
    usual = {key: terms for key, *terms in db.rows(query, [as_json(line.product_id for line in lines)])}
    first = db.value("SELECT coalesce(max(number), 0) + 1 FROM restock_orders")
    shared = {"status": "raised", "raised_at": clock.now(), "raised_by": origin.by, "reason": origin.reason}
    highest = max(db.value("SELECT max(purchase_order) FROM restock_orders") or 0, db.load(Numbering).used_up_to)
    rows, documents = [], dict[str, tuple[int, str | None]]()
    for number, line in enumerate(lines, first):
        if line.product_id not in usual:
            raise EnclaveError(f"There is no product {line.product_id}.", "not_found")
        usual_supplier, cost, lead_time, sku, average_cost = usual[line.product_id]
        supplier = line.supplier or usual_supplier
        document, supplier = (
            (onto.purchase_order, onto.supplier)
            if onto
            else documents.setdefault((supplier or "").lower(), (highest + len(documents) + 1, supplier))
        )
        if (supplier or "").lower() != (usual_supplier or "").lower():  # the price list is someone else's
            cost, sku = average_cost, None
        terms = {
            "quantity": QUANTITY.checked(line.quantity, line.product_id),
            "unit_cost": cost if line.unit_cost is None else line.unit_cost,
            "due_on": line.due_on or due_after(lead_time),
            "supplier_sku": line.supplier_sku or sku,
        }
        numbers = {"number": number, "purchase_order": document}
        rows.append({"product_id": line.product_id, "supplier": supplier, **numbers, **terms, **shared})
    insert_all(db, "restock_orders", rows)
    orders = numbered(db, range(first, first + len(lines)))
    history.record(db, [_step(order, "raised") for order in orders], origin)
    return orders


def edit(
    db: Writer,
    number: int,
    kind: history.LineEdit,
    value: Decimal | None,
    origin: Origin,
    *,
    reverts: int | None = None,
) -> None:
    """Changes an open line's quantity or its unit cost. A quantity of what has been received completes it."""
    (order,) = numbered(db, [number])
    require(order, OPEN, "changed")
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
    """Notes that the supplier has the orders."""
    _move(db, numbered(db, numbers), ("raised",), "sent", origin)


def cancel(db: Writer, numbers: Iterable[int], origin: Origin, *, reverts: int | None = None) -> None:
    """Gives up what is outstanding. What has been received stays in stock."""
    _move(db, numbered(db, numbers), OPEN, "cancelled", origin, reverts)


def book(db: Writer, order: RestockOrder, quantity: Decimal, status: Status) -> None:
    """The order's side of a receipt, or of its revert if the quantity is negative."""
    update = "UPDATE restock_orders SET received = received + ?, status = ? WHERE number = ?"
    db.execute(update, [quantity, status, order.number])


def step_back(db: Writer, order: RestockOrder, status: Status, origin: Origin, *, reverts: int) -> None:
    """Takes back the sending or the cancelling of an order."""
    db.execute("UPDATE restock_orders SET status = ? WHERE number = ?", [status, order.number])
    kind: history.Step = "reopened" if order.status == "cancelled" else "unsent"
    history.record(db, [_step(replace(order, status=status), kind, reverts)], origin)


def _move(
    db: Writer,
    orders: Sequence[RestockOrder],
    allowed: tuple[Status, ...],
    status: Literal["sent", "cancelled"],
    origin: Origin,
    reverts: int | None = None,
) -> None:
    for order in orders:
        require(order, allowed, status)
    numbers = as_json(order.number for order in orders)
    db.execute(f"UPDATE restock_orders SET status = ? WHERE number::VARCHAR {ONE_OF}", [status, numbers])
    history.record(db, [_step(order, status, reverts) for order in orders], origin)


def require(order: RestockOrder, allowed: tuple[Status, ...], action: str) -> None:
    if order.status not in allowed:
        state = "partly received" if order.status == "partial" else order.status
        raise EnclaveError(
            f"{order.name} on {purchase_order_id(order.purchase_order)} is already {state}, so it cannot be {action}.",
            "stale",
        )


def _step(order: RestockOrder, kind: history.Step, reverts: int | None = None) -> Fact:
    return Fact(
        product_id=order.product_id, kind=kind, restock_number=order.number, quantity=order.outstanding, reverts=reverts
    )


def _select(
    db: Reader, condition: str, parameters: Sequence[object] = (), order: str = f"{IS_OPEN} DESC, number DESC"
) -> list[RestockOrder]:
    return db.records(
        RestockOrder,
        f"""
        SELECT o.*, coalesce(name, product_id) AS name, {OWN_SKU} AS own_sku,
               coalesce(public_id, product_id) AS public_id, coalesce(public_name, product_id) AS public_name
        FROM restock_orders o LEFT JOIN product_records USING (product_id)
        LEFT JOIN ({PUBLIC_PRODUCTS}) USING (product_id)
        WHERE {condition} ORDER BY {order}
        """,
        parameters,
    )
