"""The stockroom desk's tools. Each waits for the operator."""

from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator, Field

from enclave.approvals.changes import Change, Drafted
from enclave.base.errors import EnclaveError
from enclave.inventory import lookup
from enclave.inventory.amounts import COUNT, LARGEST, ORDERED, QUANTITY
from enclave.inventory.desk import why_closed
from enclave.inventory.proposals import counts, orders, products
from enclave.store import Reader
from enclave.tools.arguments import Arguments, Name, Reason
from enclave.tools.definition import write_tool
from enclave.tools.inventory import Lines, QuantityLine, by_product

Units = Annotated[float, Field(ge=0, le=int(LARGEST))]
PurchaseOrder = Annotated[
    Name,
    BeforeValidator(lambda given: str(given) if type(given) is int else given),
    Field(description="Like PO-7, from list_restock_orders."),
]


class CountLine(Arguments):
    product_id: Name
    quantity: Annotated[Units, Field(description="All that is there now, not the difference.")]
    location: Annotated[Name, Field(description="Needed if it is kept in several places.")] | None = None


class ProductLine(Arguments):
    product_id: Name
    unit_cost: Units | None = None
    reorder_level: Units | None = None
    lead_time_days: Annotated[int, Field(ge=0)] | None = None
    pack_size: Units | None = None
    supplier: Name | None = None
    archived: Annotated[bool, Field(description="An archived product is not ordered again.")] | None = None
    is_goods: Annotated[bool, Field(description="False for postage, fees and the like.")] | None = None


class OrderLine(Arguments):
    product_id: Name
    quantity: Annotated[Units, Field(description="The whole new quantity. 0 cancels the line.")]


@write_tool("Propose stock counts", absence=why_closed, destructive=True)
def set_stock_count(db: Reader, lines: Annotated[list[CountLine], Lines], reason: Reason) -> Change:
    """Asks the operator to approve counts as of today, and waits for the answer. For a delivery, use
    receive_purchase_order instead.
    """
    wanted = [
        counts.Count(
            lookup.require_products(db, [line.product_id])[0],
            COUNT.checked(Decimal(str(line.quantity)), line.product_id),
            line.location,
        )
        for line in lines
    ]
    return Drafted(reason, lambda db: counts.counting(db, wanted))


@write_tool("Propose changes to products", absence=why_closed, destructive=True)
def update_products(db: Reader, lines: Annotated[list[ProductLine], Lines], reason: Reason) -> Change:
    """Asks the operator to approve new details of products, and waits for the answer. What a line leaves out stays as
    it is. For selling prices, use set_product_price.
    """
    product_ids = lookup.require_products(db, [line.product_id for line in lines])
    details = [line.model_dump(exclude_none=True, exclude={"product_id"}) for line in lines]
    if not all(details):
        raise EnclaveError("Each line needs a detail to change, such as `unit_cost` or `reorder_level`.")
    return Drafted(reason, lambda db: products.updating(db, dict(zip(product_ids, details, strict=True))))


@write_tool("Propose to change or cancel a purchase order", absence=why_closed, destructive=True)
def update_purchase_order(
    db: Reader,
    purchase_order: PurchaseOrder,
    reason: Reason,
    lines: Annotated[list[OrderLine], Field(max_length=50)] | None = None,
    due_on: Annotated[date, Field(description="Like 2025-03-01.")] | None = None,
    cancel: Annotated[bool, Field(description="Cancels all that is outstanding.")] = False,
) -> Change:
    """Asks the operator to approve new quantities or a new due day for an open purchase order, or to cancel it, and
    waits for the answer. A product that it lacks is added, and its other lines stay. The supplier is not told.
    """
    number = orders.find(db, purchase_order)
    if cancel and (lines or due_on):
        raise EnclaveError("`cancel` is for the whole order, so give it alone. A quantity of 0 cancels one line.")
    if cancel:
        return Drafted(reason, lambda db: orders.cancelling(db, number))
    quantities = by_product(db, [(line.product_id, line.quantity) for line in lines or ()], ORDERED)
    return Drafted(reason, lambda db: orders.changing(db, number, quantities, due_on))


@write_tool("Propose to receive a delivery", absence=why_closed)
def receive_purchase_order(
    db: Reader,
    purchase_order: PurchaseOrder,
    reason: Reason,
    lines: Annotated[list[QuantityLine], Lines, Field(description="What arrived. By default, everything.")]
    | None = None,
    location: Name | None = None,
) -> Change:
    """Asks the operator to approve a delivery on a purchase order, whole or in part, and waits for the answer. It
    raises the stock and updates the average cost.
    """
    number = orders.find(db, purchase_order)
    quantities = by_product(db, [(line.product_id, line.quantity) for line in lines], QUANTITY) if lines else None
    return Drafted(reason, lambda db: orders.receiving(db, number, quantities, location))
