"""A period at a glance, for the operator: its key figures, and the products that rose and fell most."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from enclave.analysis import movers
from enclave.analysis.metrics import METRICS, MetricName, is_recorded
from enclave.analysis.movers import Mover
from enclave.analysis.slices import PRODUCT, Lens, Slice
from enclave.periods import Period, like_for_like, rolling
from enclave.store import Reader, quote

Unit = Literal["money", "number", "percent"]

_MOST_MOVERS = 5


@dataclass(frozen=True)
class Kpi:
    title: str
    unit: Unit
    # The metric whose explanation says most about it.
    metric: MetricName
    before: Decimal | None
    after: Decimal | None


def first_period(span: Period) -> str:
    """The newest month if the orders reach its end. Else whole weeks, so that both sides have the same weekdays."""
    return "this-month" if span.last == Period.around(span.last, "month").last else "last-4-weeks"


def compared(span: Period, period: str, against: str | None) -> tuple[Period, Period]:
    """A period and its baseline. If the orders end inside the period, both are cut to the same number of days."""
    asked = rolling.resolve(period, span.last)
    return like_for_like(asked, span, rolling.resolve_baseline(against, asked, span.last))


def kpis(db: Reader, period: Period, baseline: Period) -> list[Kpi]:
    """The figures that the shop records. Without order ids there is no count of orders: a line may be a day's total."""
    has_orders = bool(db.rows("SELECT 1 FROM orders WHERE order_id IS NOT NULL LIMIT 1"))
    metrics = [
        each for each in METRICS.values() if is_recorded(db, each.name) and (has_orders or each.name != "orders")
    ]
    totals = [f"coalesce({each.total} FILTER ({each.counted}), 0) AS {quote(each.name)}" for each in metrics]
    query = f"SELECT {', '.join(totals)}, sum(revenue) FILTER (cost IS NOT NULL) AS costed FROM orders"
    sides: list[dict[str, Any]] = [db.records(dict, f"{query} WHERE {each.sql}")[0] for each in (baseline, period)]

    def ratios(name: str, by: str) -> list[Decimal | None]:
        return [side[name] / side[by] if (side[by] or 0) > 0 else None for side in sides]

    found = []
    for metric in metrics:
        before, after = (Decimal(side[metric.name]) for side in sides)
        if before or after or metric.name != "returns":
            found.append(
                Kpi(metric.name.capitalize(), "money" if metric.is_money else "number", metric.name, before, after)
            )
        if metric.name == "orders":
            found.append(Kpi("Average order", "money", "revenue", *ratios("revenue", "orders")))
        if metric.name == "margin":
            found.append(Kpi("Margin %", "percent", "margin", *ratios("margin", "costed")))
    return found


def risers_and_fallers(db: Reader, lens: Lens, period: Period, baseline: Period) -> tuple[list[Mover], list[Mover]]:
    """By revenue, and goods only. Of a product's variants, only the one that rose or fell most is listed."""
    records = db.rows("SELECT product_id, coalesce(parent, product_id), is_goods FROM product_records")
    family: dict[Slice, str] = {((PRODUCT, product),): parent for product, parent, _ in records}
    not_goods = {((PRODUCT, product),) for product, _, is_goods in records if is_goods is False}
    moved = movers.measure(db, lens, METRICS["revenue"], (baseline, period), (), [PRODUCT])

    def largest(sign: int) -> list[Mover]:
        by_family: dict[object, Mover] = {}
        for each in moved:
            if each.difference * sign > 0 and each.part not in not_goods:
                by_family.setdefault(family.get(each.part, each.part), each)
        return list(by_family.values())[:_MOST_MOVERS]

    return largest(1), largest(-1)
