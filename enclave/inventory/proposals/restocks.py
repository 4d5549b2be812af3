"""A proposal of restock orders."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal

from enclave.approvals.changes import Approved, Draft, Effect, Line, Origin
from enclave.approvals.standing import RESTOCKS
from enclave.base.formats import number
from enclave.inventory import plan, purchase_orders, restock, wording
from enclave.inventory.amounts import QUANTITY
from enclave.inventory.proposals.shared import named, operator_edits, require
from enclave.inventory.restock import RestockOrder
from enclave.inventory.restock_raising import RestockLine, raise_orders
from enclave.inventory.stock import Position
from enclave.store import Profile, Reader, Writer

# Returns a warning for each purchasing rule that these quantities, by product id, would break.
Objections = Callable[[Reader, Mapping[str, Decimal]], Sequence[str]]

# With more orders than this, the reply has fewer fields for each, so that all fit within its size limit.
_MOST_IN_FULL = 30


def restocking(db: Reader, quantities: Mapping[str, Decimal], objections: Objections | None = None) -> Draft:
    products, earlier = require(db, quantities), restock.open_orders_of(db, quantities)
    lines = [_line(each, quantities[each.product_id], earlier.get(each.product_id, ())) for each in products]
    suppliers = sorted({product.supplier for product in products if product.supplier})
    facts = (("Suppliers" if len(suppliers) > 1 else "Supplier", ", ".join(suppliers)),) if suppliers else ()
    warnings = (*(objections(db, quantities) if objections else ()), *_under_minimums(db, products, quantities))

    def apply(db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        wanted = [RestockLine(key, approved[key]) for key in quantities if key in approved]
        orders = raise_orders(db, wanted, origin)
        costs = [order.cost for order in orders if order.cost is not None]
        return {
            "count": len(orders),
            "orders": [_raised(order, in_full=len(orders) <= _MOST_IN_FULL) for order in orders],
            "purchase_orders": purchase_orders.holding(orders),
            "total_cost": sum(costs) if len(costs) == len(orders) else None,
            **operator_edits(lines, approved, {each.product_id: each.public_id for each in products}),
        }

    return Draft(f"Restock {named(products)}", lines, apply, facts, warnings, RESTOCKS)


def _line(product: Position, quantity: Decimal, earlier: Sequence[RestockOrder]) -> Line:
    def effect(value: Decimal) -> Effect:
        after = f"{number(product.on_order + value)} on order"
        if broken := wording.broken_terms(product, value):
            after += f" ({broken})"
        cost = None if product.cost is None else value * product.cost
        return Effect(after, cost, wording.restock_warnings(product, value, earlier))

    stock = "Not counted" if product.stock is None else f"{number(product.stock)} in stock"
    shown = (product.name, f"{stock}, {number(product.on_order)} on order", quantity, effect, wording.evidence(product))
    return Line(product.product_id, *shown, product.supplier, editable=QUANTITY.editable, is_optional=True)


def _under_minimums(db: Reader, products: Sequence[Position], quantities: Mapping[str, Decimal]) -> Iterator[str]:
    currency = db.load(Profile).currency
    for order in plan.by_supplier(db, products):
        if order.supplier and (short := order.short_of_minimum(quantities)):
            yield f"As proposed, this is {wording.under_minimum(order.supplier, short, currency)}"


def _raised(order: RestockOrder, *, in_full: bool) -> dict[str, object]:
    more = {"status": order.status, "due": order.due_on} if in_full else {}
    return {"id": order.id, "product_id": order.public_id, "quantity": order.quantity, **more}
