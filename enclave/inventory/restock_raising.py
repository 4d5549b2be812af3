"""Creates restock orders, and groups them into one purchase order for each supplier."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import ClassVar

from enclave.approvals.changes import Origin
from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.inventory import history, restock
from enclave.inventory.amounts import QUANTITY
from enclave.inventory.restock import RestockOrder
from enclave.inventory.restock_edits import status_change
from enclave.store import Document, Writer
from enclave.store.bulk import ONE_OF, as_json, insert_all


class Numbering(Document, frozen=True):
    key: ClassVar[str] = "purchase_order_numbers"

    # Numbers up to this one are never given to a new purchase order. Format 1 could name a purchase order after any of
    # its lines, so a supplier may have seen each line's number.
    used_up_to: int = 0


@dataclass(frozen=True)
class RestockLine:
    """A product to order. Fields that are None come from its `buying_terms`, and the due day from its lead time."""

    product_id: str
    quantity: Decimal
    supplier: str | None = None
    unit_cost: Decimal | None = None
    due_on: date | None = None
    supplier_sku: str | None = None


def raise_orders(
    db: Writer, lines: Sequence[RestockLine], origin: Origin, *, onto: RestockOrder | None = None
) -> list[RestockOrder]:
    """Creates a restock order for each line, and a purchase order for each supplier.

    With `onto`, the lines are added to that restock order's purchase order instead.
    """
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
        if (supplier or "").lower() != (usual_supplier or "").lower():  # the usual supplier's price list does not apply
            cost, sku = average_cost, None
        terms = {
            "quantity": QUANTITY.checked(line.quantity, line.product_id),
            "unit_cost": cost if line.unit_cost is None else line.unit_cost,
            "due_on": line.due_on or restock.due_after(lead_time),
            "supplier_sku": line.supplier_sku or sku,
        }
        numbers = {"number": number, "purchase_order": document}
        rows.append({"product_id": line.product_id, "supplier": supplier, **numbers, **terms, **shared})
    insert_all(db, "restock_orders", rows)
    orders = restock.numbered(db, range(first, first + len(lines)))
    history.record(db, [status_change(order, "raised") for order in orders], origin)
    return orders
