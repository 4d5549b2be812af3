"""The data for the Purchasing view. Unlike the replies to agents in reports.py, it hides nothing."""

from collections.abc import Sequence
from itertools import zip_longest

from enclave import inventory, search
from enclave.base import clock
from enclave.inventory import purchase_orders, restock
from enclave.purchasing import checkout, comparing, delivery, gate, rule_parsing
from enclave.purchasing.cart import Cart, CartLine, can_be_bought
from enclave.purchasing.desk import Desk
from enclave.purchasing.gate import Gate
from enclave.purchasing.minimums import under_minimums
from enclave.purchasing.rules import Priority, Rule, Rules, Without
from enclave.purchasing.showcase import MOST_COMPARED, Sheet, Showcase, ShownItems, TypedSearch
from enclave.search import Item
from enclave.store import Profile, Reader

Shown = dict[str, object]

_TRAITS = 4


def of_search(db: Reader, count: int) -> Shown:
    result, rules, currency = search.current(db), db.load(Rules), db.load(Profile).currency
    question, request = result.question, result.search.request
    items = result.items if result.search.criteria else _varied(result.items)
    return {
        "request": request,
        "by_agent": bool(request) and request != db.load(TypedSearch).request,
        "searching": bool(result.search.criteria),
        "corrections": result.search.corrections,
        "unmatched": result.unmatched,
        "unread": result.search.unread,
        "chips": [{"id": chip.id, "label": chip.label, "kind": chip.kind} for chip in result.understood],
        "question": question and {"text": question.text, "options": question.options},
        "relax": [{"id": each.chip.id, "label": each.chip.label, "count": each.count} for each in result.relax],
        "found": len(result.pool),
        "catalogue_size": len(result.catalogue.items),
        "most_compared": MOST_COMPARED,
        "items": _items(db, items[:count], rules, currency),
    }


def of_desk(db: Reader) -> Shown:
    now, showcase = gate.inspect(db), db.load(Showcase)
    return {
        "is_open": db.load(Desk).is_open,
        "selection": showcase.selection and _selection(db, showcase.selection, now),
        "sheet": showcase.sheet and _sheet(db, showcase.sheet, now),
        "lines": [_line(line, now) for line in now.lines],
        "under_minimums": list(under_minimums(db, now)),
        "can_undo": bool(db.load(Cart).earlier),
        "purchase": None if now.lines else _purchase(db),
        "rules": _rules(now),
        "delivery": _delivery(now),
        "gate": _gate(now),
    }


def _varied(items: Sequence[Item]) -> list[Item]:
    """The best of each kind, then the second best of each, so that the first page shows the catalogue's breadth."""
    kinds: dict[str | None, list[Item]] = {}
    for item in items:
        kinds.setdefault(item.category or item.brand or item.supplier, []).append(item)
    return [item for turn in zip_longest(*kinds.values()) for item in turn if item]


def _items(db: Reader, items: Sequence[Item], rules: Rules, currency: str | None) -> list[Shown]:
    """The shop's own products come with their stock and their sales."""
    own = [item.product_id for item in items if item.own]
    shelves = {
        key: {"stock": each.stock, "on_order": each.on_order, "sold": each.demand.units, "days": each.demand.window}
        for key, each in (inventory.positions(db, own) if own else {}).items()
    }
    return [
        _item(item, rules, currency) | {"shelf": shelves.get(item.product_id) if item.own else None} for item in items
    ]


def _item(item: Item, rules: Rules, currency: str | None) -> Shown:
    traits = (
        values[0] if any(map(str.isalpha, values[0])) else f"{name} {values[0]}"  # a number needs its name
        for name, values in item.facts.items()
        if name not in ("supplier", "brand", "category")
    )
    return {
        "id": item.id,
        "name": item.name,
        "supplier": item.supplier,
        "price": item.price,
        "rating": item.rating,
        "pack_size": item.pack_size,
        "minimum_quantity": item.minimum_quantity,
        "lead_time_days": item.lead_time_days,
        "own": item.own,
        "buyable": can_be_bought(item),
        "traits": list(traits)[:_TRAITS],
        "against": [rule.label(currency) for rule in rules.broken_by(item)],
    }


def _selection(db: Reader, selection: ShownItems, now: Gate) -> Shown:
    items = _items(db, list(search.find_items(db, selection.item_ids).values()), now.rules, now.currency)
    return {"title": selection.title, "agent": selection.agent, "items": items}


def _sheet(db: Reader, sheet: Sheet, now: Gate) -> Shown | None:
    items = list(search.find_items(db, sheet.item_ids).values())
    if not items:
        return None
    rows = comparing.side_by_side(items)
    found = comparing.alternatives(db, items[0]) if sheet.kind == "alternatives" else []
    return {
        "kind": sheet.kind,
        "items": _items(db, items, now.rules, now.currency),
        "rows": [{"name": name, "values": each, "differs": comparing.differs(each)} for name, each in rows.items()],
        "alternatives": [
            _item(each.item, now.rules, now.currency) | {"saves": each.saves, "gives_up": each.gives_up}
            for each in found
        ],
    }


def _line(line: CartLine, now: Gate) -> Shown:
    return {
        "id": line.id,
        "name": line.name,
        "supplier": line.supplier,
        "quantity": line.quantity,
        "price": line.price,
        "amount": line.amount,
        "agent": line.entry.agent,
        "cost_unknown": line.cost_unknown,
        "broken_pack": line.broken_pack,
        "unmet_minimum": line.unmet_minimum,
        "against": [breach.rule.label(now.currency) for breach in now.breaches if breach.item_id == line.id],
    }


def _purchase(db: Reader) -> Shown | None:
    if (purchase := checkout.latest(db)) is None:
        return None
    return {
        "day": clock.local(purchase.placed_at).date(),
        "total": purchase.total,
        "new_products": purchase.new_products,
        "orders": purchase_orders.holding(restock.numbered(db, purchase.restock_numbers)),
    }


def _rules(now: Gate) -> Shown:
    def note(rule: Rule) -> str | None:
        if isinstance(rule, Without) and not rule.known:
            return "matched no item"
        return "not enforced" if isinstance(rule, Priority) else None

    broken = [breach.rule for breach in now.breaches]
    return {
        "text": now.rules.text,
        "longest": rule_parsing.LONGEST_TEXT,
        "read": [
            {"label": rule.label(now.currency), "broken": rule in broken, "note": note(rule)}
            for rule in now.rules.rules
        ],
        "unread": now.rules.unread,
        "granted": now.rules.granted,
    }


def _delivery(now: Gate) -> Shown:
    writers = {field: written.agent for field, written in now.delivery.written.items()}
    fields = [
        {"name": field, "label": label, "required": field in delivery.REQUIRED, "value": now.delivery.value(field)}
        for field, label in delivery.LABELS.items()
    ]
    return {
        "fields": fields,
        "longest": delivery.LONGEST_FIELD,
        "writers": writers,
        "speed": now.delivery.speed,
        "rates": now.rates,
    }


def _gate(now: Gate) -> Shown:
    expires_at = now.approval.expires_at
    return {
        "subtotal": now.subtotal,
        "shipments": now.shipments,
        "delivery_cost": now.delivery_cost,
        "total": now.total,
        "budget": now.rules.budget and now.rules.budget.amount,
        "missing": now.missing,
        "is_operators_own": not any(line.entry.agent for line in now.lines),
        "approved_until": f"{clock.local(expires_at):%H:%M}" if now.is_open else None,
        "seconds_left": (expires_at - now.now).total_seconds() if now.is_open else None,
    }
