"""A supplier's restock orders as the one document that goes to them."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory import restock
from enclave.inventory.restock import RestockOrder
from enclave.store import Profile, Reader

NO_SUPPLIER = "No supplier"


@dataclass(frozen=True)
class PurchaseOrder:
    shop: Profile
    supplier: str | None
    day: date
    lines: tuple[RestockOrder, ...]
    deliver_to: str

    @property
    def id(self) -> str:
        """After its first line, so that exporting it again gives the same number."""
        return f"PO-{self.lines[0].number}"

    @property
    def total(self) -> Decimal:
        """Of the lines that have a cost."""
        return sum((line.cost for line in self.lines if line.cost is not None), Decimal(0))

    @property
    def unpriced(self) -> int:
        return sum(line.cost is None for line in self.lines)

    @property
    def file_stem(self) -> str:
        """Safe on every file system, whatever the supplier is called."""
        words = "".join(sign if sign.isalnum() else " " for sign in self.supplier or NO_SUPPLIER).split()
        return " ".join([self.id, *words])[:60].strip()


def purchase_orders(db: Reader, numbers: Iterable[int], deliver_to: str = "") -> list[PurchaseOrder]:
    """One for each supplier of the given restock orders. Cancelled ones are left out."""
    by_supplier: dict[str | None, list[RestockOrder]] = {}
    for order in restock.numbered(db, sorted(numbers)):
        if order.status != "cancelled":
            by_supplier.setdefault(order.supplier, []).append(order)
    if not by_supplier:
        raise EnclaveError("A cancelled restock order has no purchase order. Select one that stands.")
    shop = db.load(Profile)
    return [
        PurchaseOrder(
            shop, supplier, clock.local(max(line.raised_at for line in lines)).date(), tuple(lines), deliver_to
        )
        for supplier, lines in by_supplier.items()
    ]
