"""The cart tools' replies. They have nothing that the operator typed, other than how the rules were read."""

from collections.abc import Callable, Mapping, Sequence

from enclave.base.callers import Caller
from enclave.inventory import purchase_orders, restock
from enclave.privacy import replies
from enclave.purchasing import comparing
from enclave.purchasing.cart import CartLine
from enclave.purchasing.checkout import Purchase
from enclave.purchasing.comparing import Alternative
from enclave.purchasing.delivery import Delivery
from enclave.purchasing.gate import Gate
from enclave.purchasing.rules import Rules
from enclave.search import Item
from enclave.search.reports import shortened
from enclave.store import Profile, Reader

Report = dict[str, object]

_MOST_BYTES = 4000
# The longest that a name or value may be, tried in turn until the reply fits. At 0, names are left out.
_LENGTHS = (160, 70, 40, 0)
_MOST_BREACHES = 4
_NEXT_STEPS = {
    "cart": "Call update_cart.",
    "rules": "Change the cart (search_alternatives finds cheaper items), or call propose_constraint_change.",
    "delivery": "Call set_shipping_details, or ask the operator to fill in the address. Do not invent one.",
    "approval": "Call request_approval.",
}


def of_cart(gate: Gate, caller: Caller) -> Report:
    totals = {"subtotal": gate.subtotal, "delivery_cost": gate.delivery_cost, "total": gate.total}
    rest = totals | {"currency": gate.currency} | of_rules(gate) | of_delivery(gate.delivery, caller) | of_gate(gate)
    return _fitted(lambda length: {"lines": [_line(line, length) for line in gate.lines]} | rest)


def of_rules(gate: Gate) -> Report:
    budget, shown = gate.rules.budget, gate.rules.shown_to_agents
    return {"rules": [rule.label(gate.currency) for rule in shown]} | _present(
        budget=budget and budget.amount,
        budget_left=budget and budget.amount - gate.total,
        rules_withheld=len(gate.rules.unread) + len(gate.rules.rules) - len(shown) or None,
        breaches=[breach.text for breach in gate.breaches[:_MOST_BREACHES]] or None,
    )


def of_delivery(delivery: Delivery, caller: Caller) -> Report:
    return {"shipping": delivery.written_by(caller) | {"speed": delivery.speed, "missing": delivery.missing}}


def of_gate(gate: Gate) -> Report:
    first = next(iter(gate.missing), None)
    step = f"{gate.missing[first]} {_NEXT_STEPS[first]}" if first else "Call checkout."
    return {"checkout_offered": gate.is_open, "missing": list(gate.missing), "next": step}


def of_purchase(db: Reader, purchase: Purchase) -> Report:
    orders = restock.numbered(db, purchase.restock_numbers)
    summary = {
        "order_id": purchase.id,
        "purchase_orders": purchase_orders.holding(orders),
        "total": purchase.total,
        "delivery_cost": purchase.delivery_cost,
        "currency": db.load(Profile).currency,
        "speed": purchase.speed,
        "new_products": purchase.new_products,
        "note": "No payment was taken. The operator sends the purchase orders to the suppliers.",
    }

    def described(order: restock.RestockOrder, length: int) -> Report:
        core: Report = {
            "id": order.id,
            "product_id": order.public_id,
            "quantity": order.quantity,
            "status": order.status,
        }
        more = _present(supplier=order.supplier, unit_cost=order.unit_cost, due_on=order.due_on)
        return core | ({"name": shortened(order.public_name, length)} | more if length else {})

    return _fitted(lambda length: summary | {"orders": [described(order, length) for order in orders]})


def of_selection(items: Sequence[Item]) -> Report:
    return _fitted(lambda length: {"products": [_named(item, length) for item in items]})


def of_item(item: Item, rules: Rules, currency: str | None) -> Report:
    def report(length: int) -> Report:
        facts = {name: shortened(", ".join(values), length or 20) for name, values in item.facts.items()}
        return {"products": [_described(item, length, rules, currency)], "attributes": facts}

    return _fitted(report)


def of_comparison(items: Sequence[Item], rules: Rules, currency: str | None) -> Report:
    rows = comparing.side_by_side(items)

    def report(length: int) -> Report:
        cut = {name: [value and shortened(value, length or 20) for value in values] for name, values in rows.items()}
        return {
            "products": [_described(item, length or 40, rules, currency) for item in items],
            "differs": {name: values for name, values in cut.items() if comparing.differs(rows[name])},
            "same": {name: values[0] for name, values in cut.items() if length and not comparing.differs(rows[name])},
        }

    return _fitted(report)


def of_alternatives(item: Item, found: Sequence[Alternative]) -> Report:
    def described(each: Alternative, length: int) -> Report:
        gives_up = [shortened(loss, length or 40) for loss in each.gives_up[: None if length else 4]]
        return _named(each.item, length or 40) | {"saves": each.saves, "gives_up": gives_up}

    note = {} if found else {"note": "Nothing like it is both cheaper and inside the rules."}
    return _fitted(
        lambda length: {
            "product": _named(item, length),
            "alternatives": [described(each, length) for each in found],
            **note,
        }
    )


def _line(line: CartLine, length: int) -> Report:
    core: Report = {"product_id": line.id, "quantity": line.quantity, "price": line.price}
    warning = line.broken_pack and f"order whole packs of {line.broken_pack.normalize():f}"
    warning = f"order at least {line.unmet_minimum.normalize():f}" if line.unmet_minimum else warning
    more = _present(name=shortened(line.name, length), supplier=line.supplier, amount=line.amount, warning=warning)
    return core | more if length else core


def _named(item: Item, length: int) -> Report:
    return {"product_id": item.id, **({"name": shortened(item.name, length)} if length else {}), "price": item.price}


def _described(item: Item, length: int, rules: Rules, currency: str | None) -> Report:
    return _named(item, length) | _present(
        rating=item.rating,
        pack_size=item.pack_size,
        minimum_quantity=item.minimum_quantity,
        lead_time_days=item.lead_time_days,
        own=item.own or None,
        against_rules=[rule.label(currency) for rule in rules.broken_by(item)] or None,
    )


def _present(**fields: object) -> Report:
    return {name: value for name, value in fields.items() if value is not None}


def _fitted(report: Callable[[int], Mapping[str, object]]) -> Report:
    """The fullest form that fits in a reply."""
    for length in _LENGTHS:
        form = dict(report(length))
        if replies.size(replies.plain(form)) <= _MOST_BYTES:
            break
    return form
