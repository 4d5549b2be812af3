"""Purchase orders: the documents that go to suppliers. Each line of one is a restock order."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory import receiving, restock, restock_edits, suppliers
from enclave.inventory.restock import RestockOrder, Status, purchase_order_id
from enclave.inventory.restock_raising import RestockLine, raise_orders
from enclave.inventory.suppliers import Supplier
from enclave.store import Reader, Topic, Writer

NO_SUPPLIER = "No supplier"
LONGEST_NOTES = 2000


@dataclass(frozen=True)
class PurchaseOrder:
    number: int
    supplier: Supplier | None
    status: Status
    notes: str
    # All lines, including cancelled ones. A product's variants are next to each other.
    every_line: tuple[RestockOrder, ...]

    @property
    def id(self) -> str:
        return purchase_order_id(self.number)

    @property
    def supplier_name(self) -> str:
        return self.supplier.name if self.supplier else NO_SUPPLIER

    @property
    def first_line(self) -> RestockOrder:
        return min(self.every_line, key=lambda line: line.number)

    @property
    def raised_on(self) -> date:
        return clock.local(self.first_line.raised_at).date()

    @property
    def lines(self) -> list[RestockOrder]:
        """The lines, without those that were cancelled before anything was received."""
        return [line for line in self.every_line if line.ordered]

    @property
    def open_lines(self) -> list[RestockOrder]:
        return [line for line in self.every_line if line.is_open]

    @property
    def unsent_lines(self) -> list[RestockOrder]:
        return [line for line in self.every_line if line.status == "raised"]

    @property
    def due_on(self) -> date | None:
        return max((line.due_on for line in self.open_lines or self.lines if line.due_on), default=None)

    @property
    def total(self) -> Decimal:
        """The total cost. Lines without a cost count as 0."""
        return sum((line.ordered * (line.unit_cost or 0) for line in self.lines), Decimal(0))

    @property
    def unpriced(self) -> int:
        return sum(line.unit_cost is None for line in self.lines)

    @property
    def file_stem(self) -> str:
        """A file name without an extension that is valid on every system, whatever the supplier is called."""
        words = "".join(sign if sign.isalnum() else " " for sign in self.supplier_name).split()
        return " ".join([self.id, *words])[:60].strip()


def get(db: Reader, number: int) -> PurchaseOrder:
    found = db.rows("SELECT supplier, status FROM purchase_orders WHERE number = ?", [number])
    if not found:
        raise EnclaveError(f"There is no purchase order {purchase_order_id(number)}.", "not_found")
    ((supplier, status),) = found
    notes = db.value("SELECT notes FROM purchase_order_notes WHERE purchase_order = ?", [number]) or ""
    lines = tuple(restock.of_purchase_order(db, number))
    return PurchaseOrder(number, suppliers.named(db, supplier) if supplier else None, status, notes, lines)


def holding(lines: Iterable[RestockOrder]) -> list[str]:
    """The ids of the purchase orders that these lines are on."""
    return [purchase_order_id(number) for number in sorted({line.purchase_order for line in lines})]


def add_line(db: Writer, number: int, product_id: str, quantity: Decimal, origin: Origin) -> None:
    """The new line is not sent, even if the others are."""
    order = _open(db, number)
    if same := next((line for line in order.open_lines if line.product_id == product_id), None):
        raise EnclaveError(f"{same.name} is already on {order.id}. Change its quantity there.")
    line = RestockLine(product_id, quantity, order.first_line.supplier, due_on=order.due_on)
    raise_orders(db, [line], origin, onto=order.first_line)


def set_supplier(db: Writer, number: int, name: str) -> None:
    """Sets the supplier of an order that was raised without one."""
    if (order := _open(db, number)).supplier:
        raise EnclaveError(f"{order.id} is already to {order.supplier.name}. Cancel it to order elsewhere.", "stale")
    query = "UPDATE restock_orders SET supplier = ? WHERE purchase_order = ?"
    db.execute(query, [suppliers.tidy_name(db, name), number])
    db.announce(Topic.PRODUCTS)


def set_notes(db: Writer, number: int, notes: str) -> None:
    if len(notes) > LONGEST_NOTES:
        raise EnclaveError(f"The notes can have at most {LONGEST_NOTES:,} characters, and have {len(notes):,}.")
    db.execute("DELETE FROM purchase_order_notes WHERE purchase_order = ?", [get(db, number).number])
    if notes.strip():
        db.insert("purchase_order_notes", purchase_order=number, notes=notes.strip())
    db.announce(Topic.PRODUCTS)


def reschedule(db: Writer, number: int, due_on: date | None, origin: Origin) -> None:
    restock_edits.reschedule(db, _open(db, number).open_lines, due_on, origin)


def send(db: Writer, number: int, origin: Origin) -> None:
    """Marks the order as sent. Nothing is transmitted."""
    if not (order := _open(db, number)).unsent_lines:
        raise EnclaveError(f"{order.id} is already marked as sent.", "stale")
    restock_edits.send(db, (line.number for line in order.unsent_lines), origin)


def cancel(db: Writer, number: int, origin: Origin) -> None:
    """Cancels what is outstanding. What has been received stays in stock."""
    restock_edits.cancel(db, (line.number for line in _open(db, number).open_lines), origin)


def receive(
    db: Writer, number: int, quantities: Mapping[int, Decimal], origin: Origin, location: str | None = None
) -> None:
    """Records a delivery.

    `quantities` is by line number. All lines are marked as sent, as the supplier has the order.
    """
    order = _open(db, number)
    if not_on_order := quantities.keys() - {line.number for line in order.every_line}:
        raise EnclaveError(f"{restock.restock_id(min(not_on_order))} is not on {order.id}.", "not_found")
    if not any(quantities.values()):
        raise EnclaveError("Enter how many arrived, on at least one line.")
    restock_edits.send(db, (line.number for line in order.unsent_lines), origin)
    receiving.receive(db, {line: units for line, units in quantities.items() if units}, origin, location)


def _open(db: Reader, number: int) -> PurchaseOrder:
    if not (order := get(db, number)).open_lines:
        raise EnclaveError(f"{order.id} is already {order.status}, so it cannot be changed.", "stale")
    return order
