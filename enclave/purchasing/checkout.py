"""Turns an approved cart into a purchase order for each supplier. No payment is taken, and no supplier is contacted."""

from datetime import datetime
from decimal import Decimal
from itertools import count
from typing import ClassVar

from pydantic import BaseModel

from enclave import inventory
from enclave.approvals.changes import Origin
from enclave.base import clock
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.inventory import RestockLine
from enclave.inventory.restock import due_after
from enclave.purchasing import delivery, gate
from enclave.purchasing.cart import Cart, CartLine
from enclave.purchasing.delivery import Speed
from enclave.purchasing.gate import GivenApproval
from enclave.search import Item
from enclave.store import Document, Reader, Topic, Writer

_FIRST_NUMBER = 1001


class Purchase(BaseModel, frozen=True, defer_build=True):
    number: int
    placed_at: datetime
    restock_numbers: tuple[int, ...]
    new_products: int
    speed: Speed
    delivery_cost: Decimal
    total: Decimal

    @property
    def id(self) -> str:
        """Shown only to agents. The operator sees the numbers of the purchase orders instead."""
        return f"PU-{self.number}"


class Receipt(Document, frozen=True):
    """The latest purchase. Of earlier ones, only the purchase orders are kept."""

    key: ClassVar[str] = "receipt"
    topic: ClassVar[Topic] = Topic.DESK

    purchase: Purchase | None = None


def latest(db: Reader) -> Purchase | None:
    return db.load(Receipt).purchase


def check_out(db: Writer, caller: Caller) -> Purchase:
    """Checks the gate, raises the orders and clears the approval in one transaction, so a cart is ordered once."""
    now = gate.inspect(db)
    if not now.is_open:
        raise EnclaveError(f"The cart cannot be checked out. {' '.join(now.missing.values())}", "refused")
    number = before.number + 1 if (before := latest(db)) else _FIRST_NUMBER
    products = _product_count(db)
    lines = [_restock_line(db, line, line.item) for line in now.lines if line.item]
    reason = f"From the purchasing desk, {now.delivery.speed} delivery. {now.approval.reason}"
    orders = inventory.raise_orders(db, lines, Origin(caller.name, reason.strip()))
    purchase = Purchase(
        number=number,
        placed_at=clock.now(),
        restock_numbers=tuple(order.number for order in orders),
        new_products=_product_count(db) - products,
        speed=now.delivery.speed,
        delivery_cost=now.delivery_cost,
        total=now.total,
    )
    delivery.confirm(db)
    for document in (Receipt(purchase=purchase), Cart(), GivenApproval()):
        db.save(document)
    return purchase


def _restock_line(db: Writer, line: CartLine, item: Item) -> RestockLine:
    due_on = due_after(item.lead_time_days)
    product_id = item.product_id if item.own else _adopt(db, item)
    cost = None if line.cost_unknown else item.price
    return RestockLine(product_id, line.quantity, item.supplier, cost, due_on, item.supplier_sku)


def _adopt(db: Writer, item: Item) -> str:
    """Makes an offer one of the shop's products. If other goods have its id, it becomes `ID-2`, `ID-3` and so on."""
    ids = (item.product_id if copy == 1 else f"{item.product_id}-{copy}" for copy in count(1))
    other_goods = "SELECT count(*) FROM product_records WHERE product_id = ? AND lower(name) <> lower(?)"
    product_id = next(each for each in ids if not db.value(other_goods, [each, item.name]))
    attributes = {name: list(values) for name, values in item.attributes.items()}
    inventory.add_product(
        db,
        product_id,
        item.name,
        category=item.category,
        supplier=item.supplier,
        unit_cost=item.price,
        lead_time_days=item.lead_time_days,
        pack_size=item.pack_size,
        minimum_quantity=item.minimum_quantity,
        supplier_sku=item.supplier_sku,
        attributes=attributes | ({"brand": [item.brand]} if item.brand else {}),
    )
    return product_id


def _product_count(db: Reader) -> int:
    return int(db.value("SELECT count(*) FROM product_records"))
