"""Single orders and credits that are large enough to move a whole period's figure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from enclave.analysis.metrics import ORDER, Metric
from enclave.analysis.slices import Lens, Slice, dimensions_of, in_any
from enclave.periods import Period
from enclave.store import Reader, literal

# How many orders are read for a period, so that some remain after an order and its credit have cancelled out.
_LARGEST = 6
# An order is outsized if it is this many times an ordinary period's largest.
_OUTSIZED = 2


@dataclass(frozen=True)
class LargeOrder:
    # Its order_id, or the number of its one row.
    key: str
    period: Period
    # What it adds to the metric, in the slice that was searched.
    value: Decimal

    @property
    def sql(self) -> str:
        return f"({ORDER} = {literal(self.key)} AND {self.period.sql})"

    def is_outsized(self, usual_largest: Decimal) -> bool:
        return abs(self.value) >= _OUTSIZED * abs(usual_largest)


@dataclass(frozen=True)
class OneOff:
    """An order that makes a third or more of a change, by being in the period or by having been in the baseline."""

    order: LargeOrder
    step: Decimal
    # False where the other period had one much like it, as happens in any small change.
    is_outsized: bool


@dataclass(frozen=True)
class Particulars:
    """The order itself, for the operator alone."""

    order_id: str | None
    day: date
    customer_id: str | None
    amount: Decimal
    noun: Literal["order", "credit", "return"]
    lines: int
    # Of its largest line.
    product: str | None
    quantity: Decimal | None
    # The same customer's earlier order that a credit takes back in full.
    cancels: str | None


def look_up(db: Reader, order: LargeOrder, metric: Metric) -> Particulars:
    """For returns, only the lines that came back are described: with the sale itself they could add up to nothing."""
    lines = f"{order.sql} AND {metric.counted}" if metric.name == "returns" else order.sql
    query = f"""
        SELECT *, (SELECT order_id FROM orders
                   WHERE found.amount < 0 AND customer_id = found.customer_id AND order_date <= found.day
                   GROUP BY order_id HAVING sum(orders.amount) = -found.amount
                   ORDER BY max(order_date) DESC LIMIT 1) AS cancels
        FROM (
            SELECT any_value(order_id) AS order_id, min(order_date) AS day, any_value(customer_id) AS customer_id,
                   sum(amount) AS amount, count(*) AS lines, arg_max(product, abs(amount)) AS product,
                   abs(arg_max(quantity, abs(amount))) AS quantity,
                   CASE WHEN bool_and(status = 'returned') THEN 'return'
                        WHEN sum(orders.amount) < 0 THEN 'credit' ELSE 'order' END AS noun
            FROM orders WHERE {lines}
        ) found
    """
    return db.records(Particulars, query)[0]


def behind(
    db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], scope: Slice, difference: Decimal
) -> OneOff | None:
    if metric.name == "orders" and abs(difference) > 3:  # each order adds 1, so none makes a third of more
        return None
    before, after = largest_orders(db, lens, metric, periods, scope)
    steps = [(order, -order.value, after) for order in before] + [(order, order.value, before) for order in after]
    found = [
        OneOff(order, step, order.is_outsized(size_of_largest(others)))
        for order, step, others in steps
        if makes_a_third(step, difference)
    ]
    return max(found, key=lambda each: abs(each.step), default=None)


def largest_orders(
    db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], part: Slice
) -> list[list[LargeOrder]]:
    """Each period's largest orders and credits, by size. An order that is credited in full there is left out."""
    which = " ".join(f"WHEN {period.sql} THEN {index}" for index, period in enumerate(periods))
    rows = db.rows(f"""
        SELECT period, max_by((key, value), (abs(value), key), {_LARGEST}) FROM (
            SELECT CASE {which} END AS period, {ORDER} AS key, {metric.total} AS value
            FROM {lens.source(dimensions_of(part))}
            WHERE {in_any(periods)} AND {metric.counted} AND {lens.condition(part)}
            GROUP BY 1, 2)
        GROUP BY 1
    """)
    found: dict[int, list[LargeOrder]] = defaultdict(list)
    for index, largest in rows:
        orders = found[index]
        for key, value in largest:
            if cancelled := next((each for each in orders if each.value == -value), None):
                orders.remove(cancelled)
            elif value:
                orders.append(LargeOrder(key, periods[index], Decimal(value)))
    return [found[index] for index in range(len(periods))]


def makes_a_third(step: Decimal, difference: Decimal) -> bool:
    return step * difference > 0 and 3 * abs(step) >= abs(difference)


def size_of_largest(orders: Sequence[LargeOrder]) -> Decimal:
    return abs(orders[0].value) if orders else Decimal(0)
