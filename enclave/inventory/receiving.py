"""Records a delivery: updates its restock orders, raises the stock, and recomputes the average cost."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.inventory import edits, history, movements, restock, restock_edits
from enclave.inventory.amounts import FINEST, QUANTITY
from enclave.inventory.history import Fact
from enclave.inventory.restock import OPEN, RestockOrder
from enclave.store import Reader, Writer, ledger, locations
from enclave.store.bulk import ONE_OF, as_json
from enclave.store.ledger import Movement

Delivery = Sequence[tuple[RestockOrder, Decimal]]


def receive(db: Writer, quantities: Mapping[int, Decimal], origin: Origin, location: str | None = None) -> None:
    """`quantities` is by restock order number. Without a `location`, each product goes to its first counted one."""
    delivery = [(order, _checked(order, quantities[order.number])) for order in restock.numbered(db, quantities)]
    costs = _average_costs(db, delivery)
    for order, quantity in delivery:
        restock_edits.book(db, order, quantity, "received" if quantity == order.outstanding else "partial")
    _add_to_stock(db, delivery, None if location is None else locations.find_or_add(db, location), origin)
    edits.assign(
        db, "unit_cost", costs, origin, restock_numbers={order.product_id: order.number for order, _ in delivery}
    )


def _checked(order: RestockOrder, quantity: Decimal) -> Decimal:
    restock_edits.require_status(order, OPEN, "received")
    if (quantity := QUANTITY.checked(quantity, order.name)) > order.outstanding:
        raise EnclaveError(
            f"Only {formats.number(order.outstanding)} of {order.name} are outstanding. "
            "Raise the line's quantity first, or adjust the stock for the extra."
        )
    return quantity


def _average_costs(db: Reader, delivery: Delivery) -> dict[str, Decimal]:
    """Each product's cost as the weighted average of its stock and the delivery. Lines without a cost are skipped."""
    query = f"SELECT product_id, greatest(stock, 0), unit_cost FROM products WHERE product_id {ONE_OF}"
    shelves = {key: rest for key, *rest in db.rows(query, [as_json(order.product_id for order, _ in delivery)])}
    costs = {}
    for order, quantity in delivery:
        held, cost = shelves[order.product_id]
        if order.unit_cost is not None:
            value = held * (order.unit_cost if cost is None else cost) + quantity * order.unit_cost
            costs[order.product_id] = (value / (held + quantity)).quantize(FINEST)
            shelves[order.product_id] = [held + quantity, costs[order.product_id]]
    return costs


def _add_to_stock(db: Writer, delivery: Delivery, location_id: int | None, origin: Origin) -> None:
    """Records the receipts in the ledger and the history. A product that was never counted stays uncounted.

    All lines go into the ledger in one call, since each call recomputes the balances.
    """
    product_ids = [order.product_id for order, _ in delivery]
    before, names = movements.balances_of(db, product_ids), locations.names(db)
    firsts = {key: held[0].location_id for key, held in before.items()}
    places = {key: firsts.get(key, locations.MAIN) if location_id is None else location_id for key in product_ids}
    entries = [entry for key, held in before.items() for entry in movements.opening(held, places[key])]
    for change_id, (order, quantity) in enumerate(delivery, history.next_id(db)):
        # A receipt is never dated before the newest count, which a file may have dated in the future.
        day = max([clock.today(), *(each.counted_on for each in before.get(order.product_id, ()))])
        entries.append(Movement(order.product_id, places[order.product_id], "receipt", day, quantity, change_id))
    ledger.record(db, entries)
    after = movements.balances_of(db, product_ids)
    facts = [
        Fact(
            product_id=order.product_id,
            kind="received",
            before=movements.stock_at(before.get(order.product_id, ()), places[order.product_id]),
            after=movements.stock_at(after.get(order.product_id, ()), places[order.product_id]),
            quantity=quantity,
            restock_number=order.number,
            location=names[places[order.product_id]] if len(names) > 1 else None,
        )
        for order, quantity in delivery
    ]
    history.record(db, facts, origin)
