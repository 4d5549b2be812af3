"""Reverts a change in the history, unless a later change depends on it. The revert is recorded as a change too."""

from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base.errors import EnclaveError
from enclave.inventory import catalogue, edits, history, movements, not_goods, restock, restock_edits
from enclave.inventory.amounts import FIGURES, as_figure
from enclave.inventory.history import Figure, HistoryEntry
from enclave.inventory.restock import RestockOrder, Status
from enclave.store import Reader, Writer


def obstacle(db: Reader, entry: HistoryEntry) -> str | None:
    """Why the change cannot be reverted, or None if it can."""
    if entry.reverted:
        return "It has already been reverted."
    if entry.kind == "is_goods":
        return _decided_since(db, entry)
    if entry.kind in ("archived", "supplier"):
        row = db.rows("SELECT archived IS TRUE, supplier FROM product_records WHERE product_id = ?", [entry.product_id])
        is_unchanged = row and (
            row[0][1] == entry.name_after if entry.kind == "supplier" else row[0][0] == bool(entry.after)
        )
        return None if is_unchanged else "It has been changed again since."
    if entry.restock_number is None or entry.kind == "unit_cost":
        return _changed_since(db, entry, figure) if (figure := as_figure(entry.kind)) else movements.obstacle(db, entry)
    if entry.reverts is not None:
        return "It took back another step. Take that step again from the order."
    (order,) = restock.numbered(db, [entry.restock_number])
    match entry.kind:
        case "received":
            return movements.obstacle(db, entry)
        case "line_quantity" | "line_cost" | "due_on":
            now = {"line_quantity": order.quantity, "line_cost": order.unit_cost, "due_on": order.due_on}[entry.kind]
            made = entry.due_days[1] if entry.kind == "due_on" else entry.after
            return None if order.is_open and now == made else "The line has moved on since."
        case "raised" if order.received:
            return "Goods of this line have been received."
        case "raised":
            return None if order.is_open else "The line has been cancelled."
        case _:
            return None if order.status == entry.kind else "The line has moved on since."


def revert(db: Writer, change_id: int, origin: Origin) -> None:
    entry = history.entry(db, change_id)
    if why := obstacle(db, entry):
        raise EnclaveError(f"That change cannot be reverted. {why}", "stale")
    if entry.kind == "archived":
        catalogue.archive(db, [entry.product_id], bool(entry.before), origin, reverts=entry.change_id)
    elif entry.kind == "supplier":
        catalogue.set_supplier(db, [entry.product_id], entry.name_before, origin, reverts=entry.change_id)
    elif entry.restock_number is not None and entry.kind != "unit_cost":
        _revert_step(db, entry, restock.numbered(db, [entry.restock_number])[0], origin)
    elif entry.kind == "is_goods":
        not_goods.decide(db, {entry.product_id: bool(entry.before)}, origin, reverts=entry.change_id)
    elif figure := as_figure(entry.kind):
        edits.assign(db, figure, {entry.product_id: entry.before}, origin, reverts=entry.change_id)
    else:
        movements.revert(db, entry, origin)


def _revert_step(db: Writer, entry: HistoryEntry, order: RestockOrder, origin: Origin) -> None:
    match entry.kind:
        case "raised":
            restock_edits.cancel(db, [order.number], origin, reverts=entry.change_id)
        case "line_quantity" | "line_cost":
            restock_edits.edit(db, order.number, entry.kind, entry.before, origin, reverts=entry.change_id)
        case "due_on":
            restock_edits.reschedule(db, [order], entry.due_days[0], origin, reverts=entry.change_id)
        case "sent":
            restock_edits.step_back(db, order, "raised", origin, reverts=entry.change_id)
        case "cancelled":
            restock_edits.step_back(db, order, _open_status(db, order, order.received), origin, reverts=entry.change_id)
        case _:
            assert entry.quantity is not None, "a receipt has a quantity"
            left = order.received - entry.quantity
            status = "cancelled" if order.status == "cancelled" else _open_status(db, order, left)
            restock_edits.book(db, order, -entry.quantity, status)
            movements.revert(db, entry, origin)
            _revert_average_cost(db, entry, origin)


def _revert_average_cost(db: Writer, receipt: HistoryEntry, origin: Origin) -> None:
    """Reverts the change of average cost that a receipt caused, unless the cost has changed again since."""
    assert receipt.restock_number is not None
    later = [step for step in history.steps_of(db, receipt.restock_number) if step.change_id > receipt.change_id]
    if later[0].kind == "unit_cost" and not obstacle(db, later[0]):
        revert(db, later[0].change_id, origin)


def _open_status(db: Reader, order: RestockOrder, received: Decimal) -> Status:
    if received:
        return "partial"
    steps = history.steps_of(db, order.number)
    return "sent" if any(step.kind == "sent" and not step.reverted for step in steps) else "raised"


def _changed_since(db: Reader, entry: HistoryEntry, figure: Figure) -> str | None:
    now = db.rows(f"SELECT {figure} FROM product_records WHERE product_id = ?", [entry.product_id])
    if not now:
        return "The product is no longer in the shop."
    return None if now == [(entry.after,)] else f"The {FIGURES[figure].label.lower()} has changed since."


def _decided_since(db: Reader, entry: HistoryEntry) -> str | None:
    if entry.before == entry.after:
        return "It changed nothing. The product's Stock tab can mark it as not goods."
    now = db.value("SELECT is_goods FROM product_records WHERE product_id = ?", [entry.product_id])
    return None if now == bool(entry.after) else "It has been marked otherwise since."
