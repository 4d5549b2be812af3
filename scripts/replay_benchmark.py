"""Replays a year of real sales, ordering each week by the first release's method and by today's.

    python scripts/replay_benchmark.py SALES.parquet ...

Each file has order_date, sku, category, quantity and unit_price. The first release's rate is read from git.
"""

import argparse
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cache, partial
from pathlib import Path
from typing import Any

import duckdb

from enclave import forecasting, inventory
from enclave.inventory.stock import ORDERING_DAYS
from enclave.store import Profile, Store, Writer, ledger
from enclave.store.bulk import as_json, as_relation, insert_all
from enclave.store.locations import MAIN

_FIRST_RELEASE = "afc2af4"
_LEAD_DAYS, _WEEKS = 14, 52
# The methods start with at least this much history. A data set too short for that and a year is replayed for less.
_FEWEST_WEEKS_KNOWN = 8
# Neither method can foresee a launch, so a product starts with enough stock for this many days of its real sales.
_FIRST_STOCK_DAYS = 28

# Gives the units to order of each product.
Method = Callable[[Writer], dict[str, float]]


@dataclass(frozen=True)
class Sales:
    by_day: dict[date, dict[str, float]]
    prices: dict[str, float]
    categories: dict[str, str | None]


def read_sales(path: Path) -> Sales:
    """A weekly set's units are spread over their week. Credits count only against their own day's sales."""
    with duckdb.connect() as db:
        db.execute("CREATE TABLE sales AS FROM read_parquet(?)", [str(path)])
        is_weekly = db.execute("SELECT count(DISTINCT dayofweek(order_date)) FROM sales").fetchall() == [(1,)]
        days = 7 if is_weekly else 1
        lines = db.execute(f"""
            SELECT order_date + day::INTEGER, sku,
                   sum(floor((quantity * (day + 1) + shift) / {days}) - floor((quantity * day + shift) / {days}))
                       AS units
            FROM (SELECT *, (hash(sku, order_date) % {days})::INTEGER AS shift FROM sales), range({days}) days(day)
            GROUP BY ALL HAVING units > 0 ORDER BY ALL
        """).fetchall()
        query = "SELECT sku, coalesce(median(unit_price::DOUBLE), 1), any_value(category) FROM sales GROUP BY sku"
        products = db.execute(query).fetchall()
    by_day: dict[date, dict[str, float]] = defaultdict(dict)
    for day, sku, units in lines:
        by_day[day][sku] = units
    return Sales(dict(by_day), {sku: price for sku, price, _ in products}, {sku: kind for sku, _, kind in products})


def by_forecast(db: Writer) -> dict[str, float]:
    forecasting.refresh(db)
    return {each.product_id: float(each.suggested_quantity) for each in inventory.needing_attention(db)}


def by_first_release(db: Writer, wait_days: int = _LEAD_DAYS, cycle_days: int = 30) -> dict[str, float]:
    query = f"""
        SELECT product_id, level + round(demand.rate * {cycle_days}) - stock - on_order FROM (
            SELECT *, round(demand.rate * {wait_days} + 1.645 * sqrt(demand.variance * {wait_days})) AS level
            FROM ({_first_release()["with_demand"](db, "products")})
        ) WHERE stock + on_order < greatest(level, demand.rate * {_LEAD_DAYS})
    """
    return {product_id: units for product_id, units in db.rows(query) if units > 0}


@cache
def _first_release() -> dict[str, Any]:
    """The names that the first release's demand.py defines."""
    command = ["git", "show", f"{_FIRST_RELEASE}:enclave/inventory/demand.py"]
    names: dict[str, Any] = {}
    exec(subprocess.run(command, capture_output=True, check=True, cwd=Path(__file__).parent).stdout, names)
    return names


class Replay:
    """A simulated shop. Demand that finds no stock is lost, and the method sees only what was sold."""

    def __init__(self, db: Writer, sales: Sales, method: Method) -> None:
        self._db, self._sales, self._method = db, sales, method
        self._stock: dict[str, float] = {}
        self._coming: dict[date, dict[str, float]] = {}

    def run(self) -> tuple[float, float]:
        """The share of the demand that was served, and the average stock in days of demand, both at selling prices."""
        sales, first, last = self._sales, min(self._sales.by_day), max(self._sales.by_day)
        start = max(last - timedelta(weeks=_WEEKS), first + timedelta(weeks=_FEWEST_WEEKS_KNOWN))
        products = [
            {"product_id": sku, "name": sku, "price": price, "category": sales.categories[sku]}
            for sku, price in sales.prices.items()
        ]
        insert_all(self._db, "product_records", [each | {"lead_time_days": _LEAD_DAYS} for each in products])
        unsaved = [(day, sold) for day, sold in sales.by_day.items() if day <= start]
        self._stock_up({sku for _, sold in unsaved for sku in sold}, start)
        wanted = served = held = 0.0
        for day in (start + timedelta(ahead) for ahead in range(1, (last - start).days + 1)):
            if (day - start).days % 7 == 1:
                self._review(day - timedelta(1), unsaved)
                unsaved = []
            demand = sales.by_day.get(day, {})
            self._stock_up(demand.keys() - self._stock.keys(), day)
            unsaved.append((day, sold := {sku: min(units, self._stock[sku]) for sku, units in demand.items()}))
            self._stock |= {sku: self._stock[sku] - units for sku, units in sold.items()}
            wanted, served, held = (
                wanted + self._value(demand),
                served + self._value(sold),
                held + self._value(self._stock),
            )
        return served / wanted, held / wanted

    def _value(self, units: dict[str, float]) -> float:
        return sum(self._sales.prices[sku] * count for sku, count in units.items())

    def _stock_up(self, skus: set[str], day: date) -> None:
        """Gives products their first stock."""
        days = (
            [self._sales.by_day.get(day + timedelta(ahead), {}) for ahead in range(_FIRST_STOCK_DAYS)] if skus else []
        )
        self._stock |= {sku: sum(sold.get(sku, 0) for sold in days) for sku in skus}

    def _review(self, day: date, unsaved: list[tuple[date, dict[str, float]]]) -> None:
        """The weekly review: saves the sales and the deliveries since the last one, and places the next order."""
        db, arrived = self._db, self._coming.pop(day, {})
        lines = [
            {"order_date": on, "product_id": sku, "quantity": units, "status": "completed"}
            | dict.fromkeys(("amount", "revenue"), units * self._sales.prices[sku])
            for on, sold in unsaved
            for sku, units in sold.items()
            if units
        ]
        insert_all(db, "orders", lines)
        receipt = {"kind": "received", "changed_at": day, "left_platform_price": False, "proposed_by": "", "reason": ""}
        first = db.value("SELECT count(*) FROM product_changes")
        receipts = [
            receipt | {"change_id": n, "product_id": sku, "before": self._stock[sku]}
            for n, sku in enumerate(arrived, first)
        ]
        insert_all(db, "product_changes", receipts)
        self._stock |= {sku: self._stock[sku] + units for sku, units in arrived.items()}
        ledger.record(
            db, [ledger.Movement(sku, MAIN, "count", day, Decimal(units)) for sku, units in self._stock.items()]
        )
        on_order: Counter[str] = Counter()
        for order in self._coming.values():
            on_order.update(order)
        rows = as_json({"id": sku, "units": on_order[sku]} for sku in self._stock)
        given = as_relation(["id", "units"])
        db.execute(f"UPDATE product_records SET ordered_elsewhere = units FROM {given} WHERE product_id = id", [rows])
        self._coming[day + timedelta(_LEAD_DAYS)] = self._method(db)


def replay(sales: Sales, method: Method) -> tuple[float, float]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Store.create(Path(folder, "shop.duckdb"), Profile()) as store,
        store.write() as db,
    ):
        return Replay(db, sales, method).run()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path)
    methods: dict[str, Method] = {
        "First release": by_first_release,
        "Its rate, in today's rhythm": partial(
            by_first_release, wait_days=_LEAD_DAYS + ORDERING_DAYS, cycle_days=_LEAD_DAYS
        ),
        "Today": by_forecast,
    }
    print(f"| Sales | {' | '.join(methods)} |\n|---|{'--:|' * len(methods)}")
    for path in parser.parse_args().files:
        results = (replay(read_sales(path), method) for method in methods.values())
        cells = (f"{served:.1%} from {days:.1f} days" for served, days in results)
        print(f"| {path.stem} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
