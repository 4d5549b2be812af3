"""Two years of orders with growth, seasons and one problem: Aurora Supply's products run out as February 2025 ends."""

import calendar
import math
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from itertools import accumulate
from random import Random

from demo.catalogue import Product
from demo.customers import SHARE_OF_ORDERS, Customer, pick
from demo.suppliers import AURORA

LINES = 59_615
LAST_DAY = date(2025, 3, 31)

_MONTHS = [date(2023 + (3 + n) // 12, (3 + n) % 12 + 1, 1) for n in range(24)]
_ORDERS_A_MONTH = 1130
_MONTHLY_GROWTH = 1.014
# Orders in each calendar month from January on, relative to a usual month.
_SEASON = (0.96, 0.95, 0.95, 0.96, 0.98, 0.95, 0.92, 0.97, 1.04, 1.06, 1.22, 1.28)
_PEAK_MONTH = {"Lighting": 12, "Bags": 7, "Stationery": 9}
# The same for each weekday from Monday on.
_WEEKDAYS = (1.15, 1.15, 1.1, 1.05, 1.0, 0.75, 0.8)
_CHANNELS = {"Online": 56, "Marketplace": 27, "Retail": 17}
_AURORA_SHARE_OF_EMEA_LINES = 0.285
# The range of each region's change in revenue from February to March 2025. The two months are drawn until they fit.
_MARCH = {"EMEA": (-0.523, -0.517), "North America": (0.01, 0.03), "APAC": (-0.02, 0.0), "LATAM": (0.0, 0.035)}


@dataclass(frozen=True)
class Line:
    product: Product
    quantity: int
    discount: Decimal

    @property
    def amount(self) -> Decimal:
        return round(self.quantity * self.product.price * (1 - self.discount), 2)


@dataclass(frozen=True)
class Order:
    day: date
    customer: Customer
    channel: str
    status: str
    lines: list[Line]

    @property
    def is_sale(self) -> bool:
        """False for an order that earned nothing."""
        return self.status not in ("cancelled", "returned")


class _Market:
    """One region's customers, and what they like to buy."""

    def __init__(self, rng: Random, region: str, customers: list[Customer], products: list[Product]) -> None:
        self.rng, self.region = rng, region
        self.customers = [customer for customer in customers if customer.region == region]
        self.loyalty = list(accumulate(rng.lognormvariate(0, 0.8) for _ in self.customers))
        self.aurora = [product for product in products if product.supplier == AURORA]
        self.others = [product for product in products if product.supplier != AURORA]

    def month(self, first: date) -> list[Order]:
        age = _MONTHS.index(first)
        usual = _ORDERS_A_MONTH * SHARE_OF_ORDERS[self.region] * _MONTHLY_GROWTH**age * _SEASON[first.month - 1]
        days = [first + timedelta(n) for n in range(calendar.monthrange(first.year, first.month)[1])]
        count = round(self.rng.gauss(usual, usual**0.5 / 2))
        demand = list(accumulate(product.popularity * _in_season(product, first) for product in self.others))
        # Customers join over time, so that there are new ones and returning ones.
        known = round(len(self.customers) * (0.45 + 0.55 * age / (len(_MONTHS) - 1)))
        buyers = self.rng.choices(self.customers[:known], cum_weights=self.loyalty[:known], k=count)
        dates = self.rng.choices(days, [_WEEKDAYS[day.weekday()] for day in days], k=count)
        orders = (self._order(day, buyer, demand) for day, buyer in zip(dates, buyers, strict=True))
        return [order for order in orders if order.lines]

    def _order(self, day: date, customer: Customer, demand: list[float]) -> Order:
        rng = self.rng
        wanted = dict.fromkeys(self._product(demand) for _ in range(rng.choices((1, 2, 3, 4), (44, 33, 16, 7))[0]))
        quantities = (82, 14, 3, 1) if customer.segment == "Consumer" else (55, 27, 12, 6)
        on_sale = 0.4 if day.month == 11 else 0.16
        discount = Decimal(rng.choice((5, 10, 10, 15, 20)) if rng.random() < on_sale else 0) / 100
        lines = [
            Line(product, rng.choices((1, 2, 3, 4), quantities)[0], discount)
            for product in wanted
            if product.supplier != AURORA or day < _MONTHS[-1]
        ]
        status = pick(rng, {"completed": 94, "returned": 4, "cancelled": 2})
        if status != "cancelled" and (LAST_DAY - day).days < rng.randint(0, 4):
            status = "pending"
        return Order(day, customer, pick(rng, _CHANNELS), status, lines)

    def _product(self, demand: list[float]) -> Product:
        if self.region == "EMEA" and self.rng.random() < _AURORA_SHARE_OF_EMEA_LINES:
            return self.rng.choices(self.aurora, [product.popularity for product in self.aurora])[0]
        return self.rng.choices(self.others, cum_weights=demand)[0]


def make_orders(rng: Random, customers: list[Customer], products: list[Product]) -> list[Order]:
    orders: list[Order] = []
    for region, (least, most) in _MARCH.items():
        market = _Market(rng, region, customers, products)
        for month in _MONTHS[:-2]:
            orders += market.month(month)
        while True:
            february, march = map(market.month, _MONTHS[-2:])
            if least < _revenue(march) / _revenue(february) - 1 < most:
                break
        orders += february + march
    rng.shuffle(orders)
    return sorted(_trimmed(orders), key=lambda order: order.day)


def _in_season(product: Product, month: date) -> float:
    peak = _PEAK_MONTH.get(product.category)
    return 1 if peak is None else 1 + 0.15 * math.cos((month.month - peak) * math.tau / 12)


def _revenue(orders: list[Order]) -> float:
    return float(sum(line.amount for order in orders if order.is_sale for line in order.lines))


def _trimmed(orders: list[Order]) -> Iterator[Order]:
    """Leaves out a few orders from before February 2025, so that there are exactly `LINES` lines."""
    excess = sum(len(order.lines) for order in orders) - LINES
    assert 0 <= excess < LINES / 50, f"adjust _ORDERS_A_MONTH: there are {excess:+} lines"
    for order in orders:
        if order.day < _MONTHS[-2] and len(order.lines) <= excess:
            excess -= len(order.lines)
        else:
            yield order
