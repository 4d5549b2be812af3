"""How fast each product sells on the days when it can be bought."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import date, timedelta

from enclave.inventory.batches import ONE_OF, as_json
from enclave.store import Reader

RECENT_DAYS = 90
YEAR_DAYS = 365
# With sales on fewer days than this, the recent window says too little, and the year is used.
SLOW_BELOW = 10
# Nothing shorter counts as a stock-out, so that weekends and holidays do not.
_SHORTEST_GAP = 7
_GAP_BY_CHANCE = 0.01
# One sale just before a stock-out is not a sale every day.
_FEWEST_SLOW_DAYS = 28


@dataclass(frozen=True)
class Demand:
    """`units` sold in the last `window` days, of which the product was on sale for `days`."""

    window: int = 0
    days: int = 0
    units: float = 0
    revenue: float = 0
    # The sum of each line's quantity squared: a few large orders vary more than many small ones.
    squares: float = 0
    last_sale: date | None = None

    @property
    def rate(self) -> float:
        return self.units / self.days if self.days else 0

    def spread(self, days: float) -> float:
        """The standard deviation of what sells in so many days, if orders arrive independently."""
        return math.sqrt(self.squares / self.days * days) if self.rate else 0


@dataclass(frozen=True)
class _Sales:
    # A character for each day, the newest first: "1" if the product sold on it.
    calendar: str
    units: float
    revenue: float
    squares: float


def newest_day(db: Reader) -> date | None:
    """Sales rates treat the newest order's day as today."""
    day: date | None = db.value("SELECT max(order_date) FROM orders")
    return day


def measure(db: Reader, sold_out: Mapping[str, bool]) -> dict[str, Demand]:
    """The demand for the given products, each with whether it was out of stock on the newest order's day."""
    first, today = db.row("SELECT min(order_date), max(order_date) FROM orders")
    if today is None or not sold_out:
        return dict.fromkeys(sold_out, Demand())
    recent, year = (min(days, (today - first).days + 1) for days in (RECENT_DAYS, YEAR_DAYS))
    sales = _sales(db, sold_out, today, recent)
    slow = [key for key in sold_out if key not in sales or sales[key].calendar.count("1") < SLOW_BELOW]
    if slow and year > recent:
        sales |= _sales(db, slow, today, year)
    unsold = Demand(window=year, days=year)
    return {key: _demand(sales[key], today, out) if key in sales else unsold for key, out in sold_out.items()}


def days_on_sale(calendar: str, sold_out: bool) -> int:
    """Leaves out the days since a sold-out product's last sale, and silences too long to be chance.

    Such a silence is a past stock-out, or the time before the product's launch. One that lasts until today, with
    stock on the shelf, is a real lack of demand.
    """
    since_last_sale, *gaps = map(len, calendar.split("1"))
    selling_days = len(gaps)
    days = len(calendar) - (since_last_sale if sold_out else 0)
    for gap in sorted((gap for gap in gaps if gap >= _SHORTEST_GAP), reverse=True):
        quiet_day = 1 - selling_days / (days - gap)
        if selling_days < SLOW_BELOW or selling_days * quiet_day**gap >= _GAP_BY_CHANCE:
            break
        days -= gap
    return days if selling_days >= SLOW_BELOW else max(days, min(_FEWEST_SLOW_DAYS, len(calendar)))


def _demand(sales: _Sales, today: date, sold_out: bool) -> Demand:
    return Demand(
        window=len(sales.calendar),
        days=days_on_sale(sales.calendar, sold_out),
        units=max(sales.units, 0),
        revenue=max(sales.revenue, 0),
        squares=sales.squares,
        last_sale=today - timedelta(sales.calendar.index("1")),
    )


def _sales(db: Reader, product_ids: Collection[str], today: date, days: int) -> dict[str, _Sales]:
    rows = db.rows(
        f"""
        SELECT product_id,
               (bitstring_agg((DATE '{today}' - order_date)::INTEGER, 0, {days - 1}) FILTER (quantity > 0))::VARCHAR,
               sum(quantity)::DOUBLE, sum(revenue)::DOUBLE, sum(quantity::DOUBLE * quantity::DOUBLE)
        FROM orders
        WHERE order_date > DATE '{today}' - {days} AND status IN ('completed', 'pending') AND product_id {ONE_OF}
        GROUP BY product_id
        """,
        [as_json(product_ids)],
    )
    return {product_id: _Sales(calendar, *sums) for product_id, calendar, *sums in rows if calendar}
