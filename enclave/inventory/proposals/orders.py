"""Proposals about a purchase order: to change it, to cancel it, and to receive its goods."""

import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal

from enclave.approvals.changes import Approved, Draft, Editable, Effect, Line, Origin
from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.base.formats import number
from enclave.inventory import purchase_orders, restock, restock_edits, wording
from enclave.inventory.amounts import ORDERED, QUANTITY
from enclave.inventory.proposals.shared import location_named, operator_edits, require
from enclave.inventory.purchase_orders import PurchaseOrder
from enclave.inventory.restock import RestockOrder
from enclave.inventory.stock import Position
from enclave.store import Reader, Writer

_DUE = "due"


def find(db: Reader, given: str) -> int:
    """Parses a purchase order's id, such as "PO-7" or "7".

    A line's id, such as "RS-7", is refused, because the change would then apply to its whole purchase order.
    """
    if not (found := re.fullmatch(r"(PO|RS)?[- #]?(\d{1,9})", given.upper(), re.ASCII)):
        raise EnclaveError("A purchase order is named like PO-7. list_restock_orders has them.")
    if found[1] == "RS":
        (line,) = restock.numbered(db, [int(found[2])])
        raise EnclaveError(
            f"{line.id} is the line for {line.public_id} on {restock.purchase_order_id(line.purchase_order)}. Give "
            "that purchase order, and name the product in `lines` if only it is meant."
        )
    return purchase_orders.get(db, int(found[2])).number


def changing(db: Reader, order_number: int, quantities: Mapping[str, Decimal], due_on: date | None) -> Draft:
    """A quantity of 0 cancels a line, and a product that the order lacks is added."""
    order, products = _open(db, order_number), require(db, quantities)
    present = {line.product_id: line for line in order.open_lines}
    changed = [
        each
        for each in products
        if quantities[each.product_id] != (present[each.product_id].quantity if each.product_id in present else 0)
    ]
    lines = [_quantity_line(each, present.get(each.product_id), quantities[each.product_id]) for each in changed]
    if due_on and {line.due_on for line in order.open_lines} != {due_on}:
        effect = Effect(formats.day(due_on), warnings=("That day has passed.",) * (due_on < clock.today()))
        key, before = f"{_DUE} {due_on}", formats.day(order.due_on)
        lines.append(Line(key, "Due", before, Decimal(1), lambda _: effect, is_optional=True, has_cost=False))
    if not lines:
        raise EnclaveError(f"{order.id} is like that already. Give other `lines`, another `due_on`, or `cancel`.")

    def apply(db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        values = {each.product_id: approved[each.product_id] for each in changed if each.product_id in approved}
        # Add before cancelling, since an order closes when it has no open line.
        for product_id in values.keys() - present.keys():
            purchase_orders.add_line(db, order.number, product_id, values[product_id], origin)
        if f"{_DUE} {due_on}" in approved:
            purchase_orders.reschedule(db, order.number, due_on, origin)
        for line in (line for key, line in present.items() if key in values):
            if values[line.product_id]:
                restock_edits.edit(db, line.number, "line_quantity", values[line.product_id], origin)
            else:
                restock_edits.cancel(db, [line.number], origin)
        public = {each.product_id: each.public_id for each in changed} | {f"{_DUE} {due_on}": "due_on"}
        return _order_status(db, order) | operator_edits(lines, approved, public)

    return Draft(f"Change {order.id}", lines, apply, _facts(order), _if_sent(order))


def cancelling(db: Reader, order_number: int) -> Draft:
    order = _open(db, order_number)
    lines = [
        Line(
            line.id,
            line.name,
            f"{number(line.outstanding)} outstanding",
            line.outstanding,
            lambda _: Effect("Cancelled"),
        )
        for line in order.open_lines
    ]

    def apply(db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        purchase_orders.cancel(db, order.number, origin)
        return _order_status(db, order) | {"cancelled": [line.id for line in order.open_lines]}

    return Draft(f"Cancel {order.id}", lines, apply, _facts(order), _if_sent(order))


def receiving(db: Reader, order_number: int, quantities: Mapping[str, Decimal] | None, location: str | None) -> Draft:
    """Without `quantities`, all that is outstanding has arrived."""
    order, place = _open(db, order_number), location and location_named(db, location)
    arrived = [line for line in order.open_lines if quantities is None or line.product_id in quantities]
    products = {each.product_id: each for each in require(db, quantities or [line.product_id for line in arrived])}
    if not_on_order := products.keys() - {line.product_id for line in arrived}:
        raise EnclaveError(f"{order.id} has no open line for {products[min(not_on_order)].public_id}.", "not_found")
    lines = [
        _receipt_line(products[line.product_id], line, quantities[line.product_id] if quantities else line.outstanding)
        for line in arrived
    ]

    def apply(db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        taken = [line for line in arrived if line.id in approved]
        purchase_orders.receive(db, order.number, {line.number: approved[line.id] for line in taken}, origin, place)
        stock = {each.product_id: each.stock for each in require(db, products)}
        received = [
            {"product_id": line.public_id, "quantity": approved[line.id], "stock": stock[line.product_id]}
            for line in taken
        ]
        public = {line.id: line.public_id for line in arrived}
        return {"received": received} | _order_status(db, order) | operator_edits(lines, approved, public)

    return Draft(f"Receive {order.id}", lines, apply, (*_facts(order), *([("Into", place)] if place else [])))


def _open(db: Reader, order_number: int) -> PurchaseOrder:
    if not (order := purchase_orders.get(db, order_number)).open_lines:
        raise EnclaveError(f"{order.id} is already {order.status}.", "refused")
    return order


def _quantity_line(product: Position, line: RestockOrder | None, quantity: Decimal) -> Line:
    received, cost = (line.received, line.unit_cost) if line else (Decimal(0), product.cost)
    if 0 < quantity < received:
        raise EnclaveError(f"{number(received)} of {product.public_id} have already been received.")

    def effect(value: Decimal) -> Effect:
        broken = wording.broken_terms(product, value)
        after = f"{number(value)} ordered" + f" ({broken})" * bool(broken) if value else "Cancelled"
        return Effect(after, value * cost if value and cost is not None else None)

    before = f"{number(line.quantity)} ordered" if line else "Not on the order"
    editable = replace(ORDERED.editable, least=received) if line else QUANTITY.editable
    shown = (product.name, before, quantity, effect, wording.evidence(product))
    return Line(product.product_id, *shown, editable=editable if quantity else None, is_optional=True)


def _receipt_line(product: Position, line: RestockOrder, quantity: Decimal) -> Line:
    if quantity > line.outstanding:
        raise EnclaveError(
            f"Only {number(line.outstanding)} of {line.public_id} are outstanding. "
            "If more came, raise its quantity with update_purchase_order first."
        )

    def effect(value: Decimal) -> Effect:
        stock = "" if product.stock is None else f"{number(product.stock + value)} in stock, "
        return Effect(f"{stock}{number(line.outstanding - value)} outstanding")

    stock = "" if product.stock is None else f"{number(product.stock)} in stock, "
    editable = Editable("Arrived", QUANTITY.least, line.outstanding)
    before = f"{stock}{number(line.outstanding)} outstanding"
    return Line(line.id, line.name, before, quantity, effect, editable=editable, is_optional=True)


def _facts(order: PurchaseOrder) -> tuple[tuple[str, str], ...]:
    return (("Supplier", order.supplier_name),)


def _if_sent(order: PurchaseOrder) -> tuple[str, ...]:
    return ("The supplier has this order already. Enclave does not tell them.",) * (order.status != "raised")


def _order_status(db: Reader, before: PurchaseOrder) -> dict[str, object]:
    order = purchase_orders.get(db, before.number)
    outstanding = [{"product_id": line.public_id, "quantity": line.outstanding} for line in order.open_lines]
    return {"purchase_order": order.id, "status": order.status, "due": order.due_on, "outstanding": outstanding}
