"""Which kinds of data a shop has. That decides which ready-made cards it is shown."""

from dataclasses import dataclass
from typing import Self

from enclave.board import timeframe
from enclave.periods import Grain, Period, natural_grain
from enclave.store import Reader, literal

# Each of these fields of `Facts` is true if the shop has any such row.
_FOUND_IN = {
    "order_numbers": "orders WHERE order_id IS NOT NULL",
    "baskets": "orders WHERE order_id IS NOT NULL AND product_id IS NOT NULL AND line_no > 1",
    "customers": "orders WHERE customer_id IS NOT NULL",
    "products": "orders WHERE product_id IS NOT NULL",
    "quantities": "orders WHERE quantity IS NOT NULL",
    "costs": "orders WHERE cost IS NOT NULL",
    "returns": "orders WHERE status = 'returned' OR revenue < 0",
    "stock": "products WHERE is_goods AND stock IS NOT NULL",
    "stock_costs": "products WHERE is_goods AND stock IS NOT NULL AND unit_cost IS NOT NULL",
    "stock_prices": "products WHERE is_goods AND stock IS NOT NULL AND price IS NOT NULL",
    "stock_categories": "products WHERE is_goods AND stock IS NOT NULL AND category IS NOT NULL",
}
_DIMENSIONS = ("category", "channel", "source", "region", "country")


@dataclass(frozen=True)
class Facts:
    # The board's period.
    days: Period
    # Whether there is a previous period to compare with.
    previous: bool
    # The columns of orders that have more than one value.
    dimensions: tuple[str, ...]
    # False if all orders fall on one weekday, which means that each row is a week's total.
    daily: bool
    order_numbers: bool
    baskets: bool
    customers: bool
    products: bool
    quantities: bool
    costs: bool
    returns: bool
    stock: bool
    stock_costs: bool
    stock_prices: bool
    stock_categories: bool

    @classmethod
    def of(cls, db: Reader, period: str) -> Self | None:
        """None for a shop without orders. Each query stops at its first matching row, so a large shop is quick too."""
        if not (frame := timeframe.of(db, period)):
            return None

        def exists(rows: str) -> bool:
            return bool(db.rows(f"SELECT 1 FROM {rows} LIMIT 1"))

        def varies(column: str) -> bool:
            one = db.value(f"SELECT {column} FROM orders WHERE {column} IS NOT NULL LIMIT 1")
            return one is not None and exists(f"orders WHERE {column} <> {literal(one)}")

        return cls(
            days=frame.days,
            previous=frame.previous is not None,
            dimensions=tuple(filter(varies, _DIMENSIONS)),
            daily=frame.span.days == 1 or varies("isodow(order_date)"),
            **{name: exists(rows) for name, rows in _FOUND_IN.items()},
        )

    @property
    def grain(self) -> Grain:
        """The unit of time for a chart that covers the period."""
        grain = "day" if self.days.days <= 31 else natural_grain(self.days)
        return "week" if grain == "day" and not self.daily else grain
