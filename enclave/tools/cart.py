"""The purchasing desk's cart and checkout tools."""

from decimal import Decimal
from typing import Annotated

from pydantic import Field, StringConstraints

from enclave.approvals.changes import Change
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import Answer
from enclave.purchasing import cart, comparing, delivery, gate, reports, showcase
from enclave.purchasing.checkout import check_out, latest
from enclave.purchasing.delivery import Delivery, Speed
from enclave.purchasing.desk import why_closed
from enclave.purchasing.proposals import CartApproval, RuleChange
from enclave.purchasing.rules import Rules
from enclave.store import Profile, Reader, Writer
from enclave.tools.arguments import Arguments, Name, Reason
from enclave.tools.definition import read_tool, workspace_tool, write_tool

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=delivery.LONGEST_FIELD)]


class WantedItem(Arguments):
    product_id: Name
    quantity: Annotated[float, Field(ge=0, le=cart.MOST_UNITS, description="In units, not packs. 0 removes the line.")]


def _why_no_checkout(db: Reader) -> str | None:
    return why_closed(db) or ((why := gate.why_shut(db)) and f"{why} get_cart says what is missing.")


def _why_no_order(db: Reader) -> str | None:
    if why := why_closed(db):
        return why
    if latest(db) is None:
        return "Nothing has been checked out yet."
    return None if gate.why_shut(db) else "An approved cart is waiting for checkout."


@workspace_tool("Show products to the operator", absence=why_closed)
def show_products(
    db: Writer,
    caller: Caller,
    product_ids: Annotated[list[Name], Field(max_length=showcase.MOST_PICKED)],
    title: Annotated[Text, Field(description="A heading for the grid.")] = "",
) -> Answer:
    """Puts these items in the operator's grid, in this order. A single id opens that item's quick view instead, and
    replies with all its attributes. An empty list goes back to the search's results.
    """
    if len(product_ids) == 1:
        return reports.of_item(showcase.open_item(db, product_ids[0]), db.load(Rules), db.load(Profile).currency)
    if not product_ids:
        showcase.clear(db)
        return reports.of_selection([])
    return reports.of_selection(showcase.pick(db, product_ids, title, caller))


@workspace_tool("Compare products", absence=why_closed)
def compare_products(
    db: Writer, product_ids: Annotated[list[Name], Field(min_length=2, max_length=showcase.MOST_COMPARED)]
) -> Answer:
    """Sets items side by side, for you and on the operator's screen. Each attribute in `differs` lists its values in
    the order of `products`, with null where an item does not record it.
    """
    return reports.of_comparison(showcase.open_comparison(db, product_ids), db.load(Rules), db.load(Profile).currency)


@workspace_tool("Find cheaper alternatives", absence=why_closed)
def search_alternatives(db: Writer, product_id: Name) -> Answer:
    """Cheaper items of the same kind, each with what it `saves` on one unit and what it `gives_up`. None breaks a
    purchasing rule. The operator sees them too.
    """
    item = showcase.open_alternatives(db, product_id)
    return reports.of_alternatives(item, comparing.alternatives(db, item))


@read_tool("Read the cart", absence=why_closed)
def get_cart(db: Reader, caller: Caller) -> Answer:
    """The cart that you and the operator share, and the operator's purchasing `rules`: read them before you choose.
    `delivery_cost` is the shop's own estimate, and counts against the budget. `missing` says which of cart, rules,
    delivery and approval keep the checkout tool from being offered, and `next` what to do about the first.
    """
    return reports.of_cart(gate.inspect(db), caller)


@workspace_tool("Change the cart", absence=why_closed)
def update_cart(
    db: Writer,
    caller: Caller,
    lines: Annotated[list[WantedItem], Field(max_length=2 * cart.MOST_LINES)] | None = None,
    clear: Annotated[bool, Field(description="Empties the cart first.")] = False,
) -> Answer:
    """Sets the quantity of each of `lines`, and leaves the cart's other lines alone. Nothing is ordered yet. Any change
    voids an approval. Replies as get_cart does.
    """
    if not lines and not clear:
        raise EnclaveError("Give `lines` of {product_id, quantity}, or `clear: true` to empty the cart.")
    cart.update(db, [(line.product_id, Decimal(str(line.quantity))) for line in lines or ()], caller, afresh=clear)
    return reports.of_cart(gate.inspect(db), caller)


@workspace_tool("Fill in the delivery details", absence=why_closed)
def set_shipping_details(
    db: Writer,
    caller: Caller,
    name: Annotated[Text, Field(description="Who receives the goods.")] | None = None,
    address: Annotated[Text, Field(description="Street and number.")] | None = None,
    city: Text | None = None,
    region: Annotated[Text, Field(description="State or region, where the address has one.")] | None = None,
    postal_code: Text | None = None,
    country: Text | None = None,
    phone: Text | None = None,
    speed: Speed | None = None,
) -> Answer:
    """Sets the shop's own delivery address and the speed. Fields that you leave out stay as they are. Checkout needs
    name, address, city, postal_code and country; the operator may have typed them already, so give only those that
    get_cart lists as missing and that you were told. You can read back only what you wrote yourself.
    """
    values = (name, address, city, region, postal_code, country, phone, speed)
    fields = {key: value for key, value in zip((*delivery.LABELS, "speed"), values, strict=True) if value is not None}
    if not fields:
        raise EnclaveError("Give at least one field.", "invalid", **reports.of_delivery(db.load(Delivery), caller))
    delivery.fill_in(db, fields, caller)
    now = gate.inspect(db)
    costs = {"delivery_cost": now.delivery_cost, "total": now.total}
    return reports.of_delivery(now.delivery, caller) | costs | reports.of_gate(now)


@write_tool("Ask to change the purchasing rules", absence=why_closed)
def propose_constraint_change(
    db: Reader,
    reason: Reason,
    budget: Annotated[float, Field(gt=0, le=1e12, description="The whole new budget, not the increase.")] | None = None,
    lift: Annotated[list[Name], Field(max_length=10, description="Rules to drop, as get_cart words them.")]
    | None = None,
) -> Change:
    """Asks the operator to change the budget or to lift rules, and waits for the answer. With only a `reason`, it asks
    for just what the cart needs. It changes nothing by itself, and granting it does not approve the cart.
    """
    return RuleChange(reason, None if budget is None else Decimal(str(budget)), lift or ())


@write_tool("Ask the operator to approve the cart", absence=why_closed)
def request_approval(db: Reader, reason: Reason = "") -> Change:
    """Puts the cart to the operator, and waits for the answer. It must be inside the rules, with complete delivery
    details. Once they approve, a new tool named checkout is offered, until it is used, the approval expires, or
    anything about the order changes.
    """
    return CartApproval(reason)


@workspace_tool("Check out the approved cart", absence=_why_no_checkout, consequential=True)
def checkout(db: Writer, caller: Caller) -> Answer:
    """Places the order that the operator approved: raises a restock order for each line, adds new items to the shop's
    products, and empties the cart. No payment is taken. get_order then takes this tool's place.
    """
    return reports.of_purchase(db, check_out(db, caller))


@read_tool("Read the latest purchase", absence=_why_no_order)
def get_order(db: Reader, order_id: Name | None = None) -> Answer:
    """The latest checkout: its total, and the restock orders that it raised, each with its status now."""
    purchase = latest(db)
    if purchase is None or order_id not in (None, purchase.id):
        raise EnclaveError(
            "Only the latest purchase is kept here; leave `order_id` out. list_restock_orders has the earlier ones.",
            "not_found",
        )
    return reports.of_purchase(db, purchase)
