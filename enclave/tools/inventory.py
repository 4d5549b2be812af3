"""Tools for stock, prices and restock orders."""

from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from enclave import inventory
from enclave.approvals.changes import Change, Drafted
from enclave.inventory import lookup, plan, reports
from enclave.inventory.amounts import FIGURES, LARGEST, QUANTITY, Amount
from enclave.inventory.proposals.prices import repricing
from enclave.inventory.proposals.restocks import restocking
from enclave.inventory.restock import Status
from enclave.privacy.replies import Answer
from enclave.purchasing import rules
from enclave.store import Reader
from enclave.tools.arguments import Arguments, Name, Reason
from enclave.tools.definition import read_tool, write_tool

# A dialog should hold no more lines than the operator can read.
Lines = Field(min_length=1, max_length=50)


class QuantityLine(Arguments):
    product_id: Name
    quantity: Annotated[float, Field(gt=0, le=int(LARGEST), description="In units, not packs.")]


class PriceLine(Arguments):
    product_id: Name
    price: Annotated[float, Field(ge=0.01, le=int(LARGEST), description="The new selling price of one unit.")]


@read_tool("Look up a product")
def get_product(db: Reader, query: Annotated[Name, Field(description="A product_id, or words of its name.")]) -> Answer:
    """One product's price, cost, stock by location, units sold, forecast, open orders and suggested quantity."""
    product_id = lookup.find_product(db, query)
    return reports.of_product(db, inventory.positions(db, [product_id], for_agent=True)[product_id])


@read_tool("List low stock")
def list_low_stock(
    db: Reader,
    supplier: Name | None = None,
    until: Annotated[date, Field(description="Like 2025-12-31.")] | None = None,
) -> Answer:
    """The products whose stock plus what is on order is below their reorder level, those that lose the most revenue
    first. `suggested_quantity` allows for the forecast, lead time, safety stock, what is on order, packs and minimums,
    and can go straight to create_restock_order. `also_running_out` has up to five more that are not below their level,
    but will be out before a delivery could come. With `until`, it is the buying plan: all that will not last to that
    day, with quantities to last until then.
    """
    if until:
        plan.require_plannable(db, until)
    short = inventory.needing_attention(
        db, supplier and lookup.find_supplier(db, supplier), until=until, for_agent=True
    )
    return reports.of_plan(db, short) if until else reports.of_low_stock(db, short)


@read_tool("List restock orders")
def list_restock_orders(db: Reader, status: Literal["open", Status] | None = None) -> Answer:
    """The shop's orders to its suppliers, open ones first and the newest first. `open` means raised, sent or partial
    (partly received).
    """
    return reports.of_orders(inventory.restock_orders(db, status))


@write_tool("Propose restock orders")
def create_restock_order(db: Reader, lines: Annotated[list[QuantityLine], Lines], reason: Reason) -> Change:
    """Asks the operator to approve a restock order for each line, and waits for the answer. Put all lines in one call.
    The operator may edit or leave out lines: the reply says what was really ordered. They then send the order to the
    supplier themselves. Stock rises only on receipt.
    """
    quantities = by_product(db, [(line.product_id, line.quantity) for line in lines], QUANTITY)
    return Drafted(reason, lambda db: restocking(db, quantities, rules.objections))


@write_tool("Propose new prices", destructive=True)
def set_product_price(db: Reader, lines: Annotated[list[PriceLine], Lines], reason: Reason) -> Change:
    """Asks the operator to approve new selling prices, and waits for the answer. Put all lines in one call. The
    operator may edit or leave out lines: the reply says what was really changed.
    """
    prices = by_product(db, [(line.product_id, line.price) for line in lines], FIGURES["price"])
    return Drafted(reason, lambda db: repricing(db, prices))


def by_product(db: Reader, lines: Sequence[tuple[str, float]], amount: Amount) -> Mapping[str, Decimal]:
    """Each line's value, checked as an `amount`, under the store's id of its product."""
    product_ids = lookup.require_products(db, [product_id for product_id, _ in lines])
    values = (amount.checked(Decimal(str(value)), given) for given, value in lines)
    return dict(zip(product_ids, values, strict=True))
