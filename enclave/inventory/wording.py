"""Stock in the operator's words: evidence, warnings, the reasoning behind a suggestion, and the history."""

from collections.abc import Sequence
from decimal import Decimal

from enclave.base import formats
from enclave.base.formats import counted, exact_money, number
from enclave.inventory.amounts import FIGURES
from enclave.inventory.history import Fact
from enclave.inventory.restock import RestockOrder, restock_id
from enclave.inventory.stock import CYCLE_DAYS, Position

# A restock that leaves more than this many times the target is questioned.
_FAR_ABOVE = 3
# So is a price that moves by more than this share.
_LARGE_MOVE = Decimal("0.5")
# A rate from fewer days than this says so.
_FEW_DAYS = 14


def evidence(position: Position) -> str:
    parts = []
    if position.demand.is_idle:
        parts.append(f"Last sold {formats.day(position.demand.last_sale)}")
    elif position.demand.rate:
        days = position.demand.days
        caution = f", going by only {counted(days, 'day')}" if days < _FEW_DAYS else ""
        parts.append(f"Sells {_daily_rate(position)} a day{caution}")
    elif position.demand.window:
        parts.append(f"No sales in {counted(position.demand.window, 'day')}")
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
        sources = [f"{number(order.outstanding)} on {order.id}{_due(order)}" for order in earlier]
        if (elsewhere := position.on_order - sum(order.outstanding for order in earlier)) > 0:
            sources.append(f"{number(elsewhere)} according to the imported file")
        warnings.append(f"Already on order: {'; '.join(sources)}.")
    total = (position.stock or 0) + position.arriving + quantity
    if position.target and total > _FAR_ABOVE * position.target and quantity > (position.pack_size or 1):
        lasts = f": enough for {counted(round(float(total) / rate), 'day')}" if (rate := position.demand.rate) else ""
        warnings.append(f"Far above the need of {number(position.suggested_quantity)}{lasts}.")
    elif not position.target and position.demand.window:
        warnings.append(f"It has hardly sold in {counted(position.demand.window, 'day')}.")
    if position.price is not None and position.unit_cost is not None and position.price < position.unit_cost:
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
    """The steps from the sales rate to the suggested quantity, each a label and its figure."""
    demand, steps = position.demand, []
    if demand.rate:
        lead_time = "assumed lead time" if position.lead_time_days is None else "lead time"
        steps += [
            (f"{number(demand.units)} sold in {counted(demand.days, 'day')} on sale", f"{_daily_rate(position)} a day"),
            (f"In {position.lead_days} days of {lead_time}", number(demand.rate * position.lead_days, 1)),
            ("Plus safety stock", number(position.safety_stock, 1)),
        ]
    if position.level > position.proposed_level:
        steps.append(("Raised to your reorder level" if demand.rate else "Reorder level", number(position.level)))
    if demand.rate:
        steps.append((f"Plus {CYCLE_DAYS} days of sales", number(round(demand.rate * CYCLE_DAYS))))
    steps.append(("Fill up to", number(position.target)))
    steps.append(("Less in stock", "not counted" if position.stock is None else number(position.stock)))
    if position.arriving:
        steps.append(("Less on order", number(position.arriving)))
    if position.due_too_late:
        steps.append(("Due too late to count", number(position.due_too_late)))
    packs = f", in packs of {number(position.pack_size)}" if position.pack_size not in (None, 0, 1) else ""
    return [*steps, (f"Suggested{packs}", number(position.suggested_quantity))]


def described(fact: Fact, currency: str | None) -> str:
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
    if fact.restock_number is None:
        amount = next(amount for figure, amount in FIGURES.items() if figure == fact.kind)
        return f"{amount.label} {amount.written(fact.before, currency)} → {amount.written(fact.after, currency)}"
    units = fact.quantity or Decimal(0)
    return {
        "raised": "{id} raised for {units}",
        "sent": "{id} sent",
        "unsent": "{id} marked as not sent",
        "received": "{id}: {units} received" if units > 0 else "{id}: receipt of {units} undone",
        "cancelled": "{id} cancelled",
        "reopened": "{id} reopened",
    }[fact.kind].format(id=restock_id(fact.restock_number), units=number(abs(units)))


def _due(order: RestockOrder) -> str:
    return f", due {formats.day(order.due_on)}" if order.due_on else ""


def _daily_rate(position: Position) -> str:
    rate = position.demand.rate
    return number(rate, 1 if rate >= 1 else 2 if rate >= 0.1 else 3)
