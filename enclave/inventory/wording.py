"""Texts about stock for the operator: sales evidence, warnings, how a suggestion was computed, and history lines."""

from collections.abc import Sequence
from decimal import Decimal

from enclave.base import formats
from enclave.base.formats import counted, exact_money, number
from enclave.inventory.amounts import FIGURES
from enclave.inventory.history import Fact
from enclave.inventory.purchase_orders import PurchaseOrder
from enclave.inventory.restock import RestockOrder, purchase_order_id
from enclave.inventory.stock import ORDERING_DAYS, Position
from enclave.inventory.suppliers import Supplier

# A restock gets a warning if it leaves more than this many times the target level.
_FAR_ABOVE = 3
# A new price gets a warning if it differs by more than this share.
_LARGE_MOVE = Decimal("0.5")
# A sales rate that is based on fewer days than this gets a caveat.
_FEW_DAYS = 14


def evidence(position: Position) -> str:
    parts, demand = [], position.demand
    if demand.is_idle or (demand.last_sale and not round(demand.rate, 3)):
        parts.append(f"Last sold {formats.day(demand.last_sale)}")
    elif demand.rate:
        caution = f", going by only {counted(demand.window, 'day')}" if demand.window < _FEW_DAYS else ""
        parts.append(f"Expected to sell {_daily_rate(position)} a day{caution}")
    elif demand.window:
        parts.append(f"No sales in {counted(demand.window, 'day')}")
    if position.is_out:
        parts.append("out of stock")
    elif position.days_of_cover is not None:
        parts.append(f"{counted(round(position.days_of_cover), 'day')} of cover")
    if (margin := position.margin_at(position.price)) is not None:
        parts.append(f"{formats.percent(margin, 0)} margin")
    text = " · ".join(parts)
    return text[:1].upper() + text[1:]


def restock_warnings(position: Position, quantity: Decimal, earlier: Sequence[RestockOrder]) -> tuple[str, ...]:
    warnings = []
    if position.on_order > 0:
        sources = [
            f"{number(order.outstanding)} on {purchase_order_id(order.purchase_order)}{_due(order)}"
            for order in earlier
        ]
        if (elsewhere := position.on_order - sum(order.outstanding for order in earlier)) > 0:
            sources.append(f"{number(elsewhere)} according to the imported file")
        warnings.append(f"Already on order: {'; '.join(sources)}.")
    total = (position.stock or 0) + position.arriving + quantity
    if position.target and total > _FAR_ABOVE * position.target and quantity > position.smallest_order:
        days = round(float(total) / rate) if (rate := position.demand.rate) else None
        lasts = f": enough for {counted(days, 'day')} at today's pace" if days else ""
        warnings.append(f"Far above the need of {number(position.suggested_quantity)}{lasts}.")
    elif not position.target and position.demand.window:
        warnings.append(f"It has hardly sold in {counted(position.demand.window, 'day')}.")
    if position.archived:
        warnings.append("It is archived.")
    if position.price is not None and position.cost is not None and position.price < position.cost:
        warnings.append("It sells below cost.")
    return tuple(warnings)


def price_warnings(position: Position, price: Decimal, currency: str | None) -> tuple[str, ...]:
    warnings = []
    if position.unit_cost is not None and price < position.unit_cost:
        warnings.append(f"Below cost: each one costs {exact_money(position.unit_cost, currency)}.")
    if position.price and abs(move := price / position.price - 1) > _LARGE_MOVE:
        warnings.append(f"A large {'rise' if move > 0 else 'cut'}: {formats.percent(abs(move), 0)}.")
    return tuple(warnings)


def reasoning(position: Position) -> list[tuple[str, str]]:
    """The steps from the forecast to the suggested quantity, each a label and its figure."""
    steps = _until_steps(position) if position.until else _cycle_steps(position)
    steps.append(("Fill up to", number(position.target)))
    if position.stock is not None and position.stock < 0:
        steps.append(("Plus sold beyond the stock", number(-position.stock)))
    else:
        steps.append(("Less in stock", "not counted" if position.stock is None else number(position.stock)))
    if position.arriving:
        steps.append(("Less on order", number(position.arriving)))
    if position.due_too_late:
        steps.append(("Due too late to count", number(position.due_too_late)))
    terms = buying_terms(position)
    return [*steps, (f"Suggested, {terms}" if terms else "Suggested", number(position.suggested_quantity))]


def buying_terms(position: Position) -> str:
    packs = f"in packs of {number(position.pack_size)}" if position.pack_size not in (None, 0, 1) else ""
    minimum = f"at least {number(position.minimum_quantity)}" if (position.minimum_quantity or 0) > 1 else ""
    return ", ".join(filter(None, [packs, minimum]))


def broken_terms(position: Position, quantity: Decimal) -> str:
    """Says how the quantity breaks the supplier's minimum or pack size. Empty if it does not."""
    if quantity and quantity < (position.minimum_quantity or 0):
        return f"under the minimum of {number(position.minimum_quantity)}"
    if position.pack_size and position.pack_size != 1 and quantity % position.pack_size:
        return f"not whole packs of {number(position.pack_size)}"
    return ""


def timing(position: Position) -> list[str]:
    if position.until and position.lead_days >= (position.until - position.demand.as_of).days:
        return [f"An order placed now would not arrive before {formats.day(position.until)}."]
    if position.is_running_out and not position.is_out:
        return [f"It runs out on {formats.day(position.runs_out_on)}, before an order placed now arrives."]
    return []


def order_warnings(order: PurchaseOrder, currency: str | None) -> list[str]:
    """The warnings about a purchase order that has not been sent in full."""
    warnings, supplier = [], order.supplier
    if order.unsent_lines and order.status != "raised":
        warnings.append(f"{counted(len(order.unsent_lines), 'line has', 'lines have')} not been sent yet.")
    if order.status == "raised" and supplier and (short := supplier.short_of_minimum(order.total)):
        warnings.append(under_minimum(supplier, short, currency))
    if order.status == "raised" and not (supplier and supplier.address):
        warnings.append("The supplier has no address yet." if supplier else "It has no supplier yet.")
    return warnings


def under_minimum(supplier: Supplier, short: Decimal, currency: str | None) -> str:
    missing, minimum = (formats.money(amount, currency) for amount in (short, supplier.minimum_order))
    return f"{missing} under {supplier.name}'s minimum order of {minimum}."


def _until_steps(position: Position) -> list[tuple[str, str]]:
    whose = "Expected, with your own figures," if position.demand.is_overruled else "Expected"
    return [
        (f"{whose} to sell by {formats.day(position.until)}", number(position.expected, 1)),
        ("Plus safety stock", number(position.safety_stock, 1)),
    ]


def _cycle_steps(position: Position) -> list[tuple[str, str]]:
    sells, steps = position.expected > 0 and not position.demand.is_idle, []
    if sells:
        lead_time = f"{position.lead_days} days of {'assumed ' * (position.lead_time_days is None)}lead time"
        steps += [
            (f"Expected in {lead_time} and {ORDERING_DAYS} to order", number(position.wait_units, 1)),
            ("Plus safety stock", number(position.wait_safety, 1)),
        ]
    if position.level > position.proposed_level:
        steps.append(("Raised to your reorder level" if sells else "Reorder level", number(position.level)))
    if sells:
        cycle = position.target - max(position.level, position.proposed_level)
        steps.append((f"Plus the {position.cycle_days} days after that", number(cycle)))
    return steps


def described(fact: Fact, purchase_order: int | None, currency: str | None) -> str:
    """A change, as a line of the history."""
    at = f" at {fact.location}" if fact.location else ""
    match fact.kind:
        case "stock":
            return f"Stock count{at} {number(fact.before)} → {number(fact.after)}"
        case "adjusted":
            return f"Stock{at} adjusted {number(fact.before)} → {number(fact.after)}"
        case "moved":
            return f"{number(fact.quantity)} moved from {fact.location} to {fact.destination}"
        case "is_goods":
            return f"{'Kept' if fact.before == fact.after else 'Marked'} as {'goods' if fact.after else 'not goods'}"
        case "archived":
            return "Archived" if fact.after else "Taken out of the archive"
        case "supplier":
            return f"Supplier {fact.name_before or formats.MISSING} → {fact.name_after or formats.MISSING}"
    order = purchase_order_id(purchase_order or 0)
    if fact.kind == "due_on":
        return f"{order}: due {' → '.join(map(formats.day, fact.due_days))}"
    if fact.kind in ("unit_cost", "line_cost") and fact.restock_number is not None:
        costs = f"{exact_money(fact.before, currency)} → {exact_money(fact.after, currency)}"
        return f"{order}: {'average cost' if fact.kind == 'unit_cost' else 'unit cost'} {costs}"
    if fact.restock_number is None:
        amount = next(amount for figure, amount in FIGURES.items() if figure == fact.kind)
        return f"{amount.label} {amount.written(fact.before, currency)} → {amount.written(fact.after, currency)}"
    units = fact.quantity or Decimal(0)
    return {
        "raised": "{id} raised for {units}",
        "line_quantity": f"{{id}}: quantity {number(fact.before)} → {number(fact.after)}",
        "sent": "{id} sent",
        "unsent": "{id} marked as not sent",
        "received": "{id}: {units} received" if units > 0 else "{id}: receipt of {units} undone",
        "cancelled": "{id}: {units} cancelled",
        "reopened": "{id}: line reopened",
    }[fact.kind].format(id=order, units=number(abs(units)))


def _due(order: RestockOrder) -> str:
    return f", due {formats.day(order.due_on)}" if order.due_on else ""


def _daily_rate(position: Position) -> str:
    rate = position.demand.rate
    return number(rate, 1 if rate >= 1 else 2 if rate >= 0.1 else 3)
