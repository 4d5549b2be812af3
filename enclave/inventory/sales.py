"""What each product sold in a period, and which stock is not selling."""

from dataclasses import dataclass
from datetime import date, timedelta

from enclave.forecasting.history import RECENT_DAYS
from enclave.periods import Period
from enclave.store.columns import IS_SOLD

# Stock that would last longer than this is overstock.
OVERSTOCK_DAYS = 180


@dataclass(frozen=True)
class Steps:
    """The equal intervals in which a product's trend is drawn.

    They end with the period, so the last one is complete.
    """

    days: int
    count: int

    @classmethod
    def within(cls, period: Period) -> "Steps":
        """Single days for up to a fortnight. Longer periods use whole weeks, since sales differ by weekday."""
        days = 1 if period.days <= 14 else 7 * -(-period.days // (7 * 14))
        return cls(days, max(period.days // days, 1))


def sales_query(period: Period) -> str:
    """A row for each product with a line in the period. `trend` has its revenue in each of the steps, oldest first."""
    steps = Steps.within(period)
    trend = ", ".join(f"sum(if(steps_ago = {n}, revenue, 0))" for n in reversed(range(steps.count)))
    return f"""
        SELECT product_id, sum(units) AS units, sum(revenue) AS revenue, sum(costed - cost) AS margin,
               sum(costed) AS revenue_with_cost, [{trend}]::FLOAT[] AS trend
        FROM (
            SELECT product_id, (DATE '{period.last}' - order_date) // {steps.days} AS steps_ago,
                   sum(if({IS_SOLD}, quantity, 0)) AS units, sum(revenue) AS revenue, sum(cost) AS cost,
                   sum(if(cost IS NULL, 0, revenue)) AS costed
            FROM orders WHERE {period.sql} GROUP BY ALL
        )
        GROUP BY product_id
    """


def is_dead(newest: date) -> str:
    """An SQL condition for dead stock, on the columns `stock` and `last_sold`.

    A product that was out of stock until a recent delivery is not dead, as it had no chance to sell.
    """
    since = newest - timedelta(RECENT_DAYS - 1)
    refilled = (
        f"SELECT product_id FROM product_changes WHERE kind = 'received' AND before <= 0 AND changed_at >= '{since}'"
    )
    return f"(stock > 0 AND coalesce(last_sold < DATE '{since}', true) AND product_id NOT IN ({refilled}))"
