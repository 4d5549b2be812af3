"""Restock orders, and the queries for them. Each is a purchase order's line for one product.

`restock_raising` creates them, `restock_edits` changes them, and `receiving` records their deliveries.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from typing import Literal

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory.amounts import FIGURES
from enclave.inventory.lookup import PUBLIC_PRODUCTS
from enclave.store import Reader
from enclave.store.bulk import ONE_OF, as_json
from enclave.store.columns import OWN_SKU

Status = Literal["raised", "sent", "partial", "received", "cancelled"]

OPEN: tuple[Status, ...] = ("raised", "sent", "partial")
IS_OPEN = f"status IN {OPEN}"


@dataclass(frozen=True)
class RestockOrder:
    number: int
    purchase_order: int
    product_id: str
    name: str
    own_sku: str | None
    supplier_sku: str | None
    # The product's id and name as agents see them.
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
        """The quantity, less any part that was cancelled."""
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
    """A purchase order's lines, sorted by name. A product's variants are together, in the catalogue's order."""
    in_order = "lower(coalesce(parent, name, product_id)), parent, product_records.rowid, number"
    return _select(db, "purchase_order = ?", [number], in_order)


def numbered(db: Reader, numbers: Iterable[int]) -> list[RestockOrder]:
    """The restock orders with these numbers, in the same order."""
    numbers = list(numbers)
    found = {order.number: order for order in _select(db, f"number::VARCHAR {ONE_OF}", [as_json(numbers)])}
    if missing := [number for number in numbers if number not in found]:
        raise EnclaveError(f"There is no restock order {restock_id(missing[0])}.", "not_found")
    return [found[number] for number in numbers]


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
