"""The season ahead: fans that sell from late April to September, and not at all when the demo ends in March.

Each sale of a fan replaces that of another product with the same price. So the season changes the revenue of no order,
customer or day, and none of the lines of February and March that the demo's story is about.
"""

import math
from dataclasses import replace
from datetime import date
from decimal import Decimal
from random import Random

from demo.catalogue import Product
from demo.sales import Line, Order
from demo.suppliers import SOLSTICE

FANS = tuple(
    Product(product_id, name, "Cooling", SOLSTICE, Decimal(price), Decimal(cost), pack_size, colour, popularity=0)
    for product_id, name, price, cost, pack_size, colour in (
        ("NW-1125", "Gale Desk Fan", "54.99", "27.40", 6, "white"),
        ("NW-1126", "Gale Tower Fan", "83.99", "43.10", 4, "grey"),
        ("NW-1127", "Gale Clip Fan", "17.99", "8.25", 12, "navy"),
    )
)

_FAN_BY_PRICE = {fan.price: fan for fan in FANS}
# The season is a bell curve around 7 July. At its peak, this share of the lines at a fan's price are that fan.
_PEAK_SHARE = 0.5
_SPREAD_DAYS = 34
_HALF_SEASON_DAYS = 80


def with_summer_sales(rng: Random, orders: list[Order]) -> list[Order]:
    def maybe_a_fan(line: Line, day: date) -> Line:
        fan = _FAN_BY_PRICE.get(line.product.price)
        return replace(line, product=fan) if fan and rng.random() < _share_on(day) else line

    return [replace(order, lines=[maybe_a_fan(line, order.day) for line in order.lines]) for order in orders]


def _share_on(day: date) -> float:
    days = abs((day - date(day.year, 7, 7)).days)
    return _PEAK_SHARE * math.exp(-((days / _SPREAD_DAYS) ** 2) / 2) if days <= _HALF_SEASON_DAYS else 0
