"""Alerts about stock that is running out, and purchase orders that are unsent or overdue."""

from collections.abc import Iterator, Sequence

from enclave.attention.alerts import Alert
from enclave.base import clock, formats
from enclave.inventory import Position
from enclave.inventory.stock import IS_EMPTY_SHELF
from enclave.store import Profile, Reader


def stock_alert(db: Reader, short: Sequence[Position]) -> Iterator[Alert]:
    """One alert for all the products in `short`. Its count of those out of stock includes any that are on order."""
    if not short:
        return
    out, coming = db.row(f"SELECT count(*), count(*) FILTER (on_order > 0) FROM products WHERE {IS_EMPTY_SHELF}")
    low = sum(not each.is_out for each in short)
    are = formats.counted(out or low, "product is", "products are")
    title = (
        f"{are} out of stock" + f", and {formats.number(low)} running low" * bool(low) if out else f"{are} running low"
    )
    lost = sum(each.lost_per_day * max(each.lead_days, 1) for each in short)
    at_stake = f"About {formats.round_money(lost, db.load(Profile).currency)} of revenue is at stake"
    details = [
        f"{at_stake} until an order placed today arrives." if lost >= 1 else "",
        f"Of those that are out, {formats.counted(coming, 'is', 'are')} on order." if coming else "",
    ]
    yield Alert(
        key="stock",
        facts=tuple(f"{'out' if each.is_out else 'low'} {each.product_id}" for each in short),
        title=title,
        detail=" ".join(filter(None, details)),
        at_stake=lost,
        action="Restock",
        opens="products",
        request={"restock": [each.product_id for each in short]},
        tone="bad" if out else "warn",
    )


def purchase_order_alerts(db: Reader) -> Iterator[Alert]:
    """One alert for unsent orders and one for overdue ones. At stake is the cost of the goods not yet received."""
    kinds = {
        "unsent": ("status = 'raised'", "raised_at::DATE", "has not been sent", "have not been sent", "Raised"),
        "overdue": (
            f"status IN ('sent', 'partial') AND due_on < '{clock.today()}'",
            "due_on",
            "is overdue",
            "are overdue",
            "Due",
        ),
    }
    for key, (condition, day, one, several, verb) in kinds.items():
        numbers, suppliers, oldest, cost = db.row(f"""
            SELECT list(DISTINCT purchase_order::VARCHAR), list_sort(list_distinct(list(supplier))), min({day}),
                   sum((quantity - received)::DOUBLE * unit_cost)
            FROM restock_orders WHERE {condition}
        """)
        if numbers:
            parts = [
                suppliers and formats.several(suppliers, "supplier"),
                cost and formats.round_money(cost, db.load(Profile).currency),
                f"{verb} on {formats.day(oldest)}" + " or later" * (len(numbers) > 1),
            ]
            title = formats.counted(len(numbers), f"purchase order {one}", f"purchase orders {several}")
            yield Alert(
                key, tuple(numbers), title, " · ".join(filter(None, parts)), cost or 0, "Open", "restock", tone="warn"
            )
