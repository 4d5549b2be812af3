"""A delivery: it is booked on its restock orders, raises the stock, and moves the average cost."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from enclave.approvals.changes import Origin
from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.inventory import edits, history, movements, restock, restock_edits
from enclave.inventory.amounts import FINEST, QUANTITY
from enclave.inventory.history import Fact
from enclave.inventory.movements import Balance
from enclave.inventory.restock import OPEN, RestockOrder
from enclave.store import Reader, Writer, ledger, locations
from enclave.store.bulk import ONE_OF, as_json
from enclave.store.ledger import Movement

Delivery = Sequence[tuple[RestockOrder, Decimal]]


def receive(db: Writer, quantities: Mapping[int, Decimal], origin: Origin, location: str | None = None) -> None:
    """By the restock orders' numbers. Without a `location`, each product goes to the first that has it."""
    delivery = [(order, _checked(order, quantities[order.number])) for order in restock.numbered(db, quantities)]
    costs = _average_costs(db, delivery)
    for order, quantity in delivery:
        restock_edits.book(db, order, quantity, "received" if quantity == order.outstanding else "partial")
    _shelve(db, delivery, None if location is None else locations.find_or_add(db, location), origin)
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
    """Of what is on the shelf and what arrives, for the lines that have a cost."""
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


def _shelve(db: Writer, delivery: Delivery, location_id: int | None, origin: Origin) -> None:
    """Enters all lines in the ledger at once, as each entry derives the stock anew. What was never counted stays so."""
    product_ids = [order.product_id for order, _ in delivery]
    before, names = movements.balances_of(db, product_ids), locations.names(db)
    firsts = {key: held[0].location_id for key, held in before.items()}
    places = {key: firsts.get(key, locations.MAIN) if location_id is None else location_id for key in product_ids}
    entries = [entry for key, held in before.items() for entry in movements.opening(held, places[key])]
    for change_id, (order, quantity) in enumerate(delivery, history.next_id(db)):
        # It follows the newest count, even one that a file dated in the future.
        day = max([clock.today(), *(each.counted_on for each in before.get(order.product_id, ()))])
        entries.append(Movement(order.product_id, places[order.product_id], "receipt", day, quantity, change_id))
    ledger.record(db, entries)
    after = movements.balances_of(db, product_ids)
    facts = [
        Fact(
            product_id=order.product_id,
            kind="received",
            before=_stock_at(before.get(order.product_id, ()), places[order.product_id]),
            after=_stock_at(after.get(order.product_id, ()), places[order.product_id]),
            quantity=quantity,
            restock_number=order.number,
            location=names[places[order.product_id]] if len(names) > 1 else None,
        )
        for order, quantity in delivery
    ]
    history.record(db, facts, origin)


def _stock_at(held: Sequence[Balance], location_id: int) -> Decimal | None:
    return next((each.stock for each in held if each.location_id == location_id), None)
