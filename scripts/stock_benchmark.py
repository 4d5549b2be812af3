"""Measures the accuracy of sales rates on simulated products, and the speed of forecasts and stock queries.

python scripts/stock_benchmark.py accuracy
python scripts/stock_benchmark.py speed --lines 60000000 --products 50000
python scripts/stock_benchmark.py forecasts ORDERS.csv
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

from bench.shops import ENCLAVE, cost_of

from enclave import forecasting, inventory
from enclave.inventory.stock import ORDERING_DAYS
from enclave.store import Profile, Reader, Store, Writer, ledger
from enclave.store.bulk import insert_all
from enclave.store.locations import MAIN

_TODAY = date(2025, 3, 31)
_HISTORY_DAYS, _LEAD_DAYS, _PRODUCTS_EACH = 400, 14, 200
_QUANTITIES = (1, 1, 1, 2, 2, 5)
# Each kind of product: its orders a day, and the days ago on which it could not be bought.
_KINDS = {
    "Steady": (1.0, range(0)),
    "Out for the last 45 days": (1.0, range(45)),
    "Out for 30 days, then back": (1.0, range(20, 50)),
    "Launched 30 days ago": (1.0, range(30, _HISTORY_DAYS)),
    "Slow: an order a month": (1 / 30, range(0)),
}


def accuracy(store: Store, seed: int) -> None:
    rng = Random(seed)
    print("| Product | Median error | Of a plain 90-day average | Lead times covered |\n|---|--:|--:|--:|")
    for kind, (orders_a_day, unavailable) in _KINDS.items():
        product_ids = [f"{kind} {number}" for number in range(_PRODUCTS_EACH)]
        with store.write() as db:
            plain = [_simulate(db, rng, key, orders_a_day, unavailable) for key in product_ids]
            forecasting.refresh(db)
            found = inventory.positions(db, product_ids).values()
        true_rate = orders_a_day * statistics.mean(_QUANTITIES)
        error, plain_error = (
            statistics.median(abs(rate / true_rate - 1) for rate in rates)
            for rates in ([product.demand.rate for product in found], plain)
        )
        covered = statistics.mean(
            sum(quantity for _, quantity in _orders(rng, orders_a_day, _LEAD_DAYS + ORDERING_DAYS))
            <= product.proposed_level
            for product in found
            for _ in range(50)
        )
        print(f"| {kind} | {error:.0%} | {plain_error:.0%} | {covered:.0%} |")


def speed(store: Store, lines: int, products: int) -> None:
    from enclave.ui.products.catalogue_facts import read_facts
    from enclave.ui.products.rows import Filter, listing
    from enclave.ui.table import Sort

    _fill(store, lines, products)
    with store.read() as db:
        survey = read_facts(db, "last-90-days")
    searched = listing(survey, Filter(text="product 12"))
    cases: dict[str, Callable[[Reader], object]] = {
        "One product": lambda db: inventory.positions(db, ["P7"]),
        "Needs attention": inventory.needing_attention,
        "Products: the figures of all": lambda db: read_facts(db, "last-90-days"),
        "Products: a search": lambda db: (searched.count(db), searched.page(db, Sort("status"), 0, 400)),
    }
    print(f"| {products:,} products, {lines:,} lines | Seconds, median of 3 |\n|---|--:|")
    for name, work in cases.items():
        print(f"| {name} | {statistics.median(_seconds(store, work) for _ in range(3)):.2f} |")


def forecasts(store: Store, orders: Path) -> None:
    """Times the forecasts as a share of a real shop's import, and then on made-up shops with more and more products."""
    path = store.path.with_name("imported.duckdb")
    importing = cost_of([*ENCLAVE, "import", orders, "--store", path]).seconds
    with Store(path) as imported:
        ours = _forecasting_seconds(imported)
    share = ours / (importing - ours)
    print(f"{orders.name}: {ours:.2f} s, {share:.2f} of the rest of its import, which is {importing:.1f} s in all")
    for products in (5_000, 12_500, 25_000, 50_000):
        with Store.create(path.with_name(f"{products}.duckdb"), Profile()) as made_up:
            _fill(made_up, 120 * products, products)
            seconds = _forecasting_seconds(made_up)
        print(f"{products:,} products: {seconds:.2f} s, {1e6 * seconds / products:.0f} µs each")


def _forecasting_seconds(store: Store) -> float:
    def once() -> float:
        started = time.perf_counter()
        with store.write() as db:
            forecasting.refresh(db)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(3))


def _orders(rng: Random, orders_a_day: float, days: int) -> Iterator[tuple[int, int]]:
    """Each order's day and quantity."""
    moment = rng.expovariate(orders_a_day)
    while moment < days:
        yield int(moment), rng.choice(_QUANTITIES)
        moment += rng.expovariate(orders_a_day)


def _simulate(db: Writer, rng: Random, product_id: str, orders_a_day: float, unavailable: range) -> float:
    """Adds a product with its sales, and returns its plain 90-day average."""
    sales = [(ago, quantity) for ago, quantity in _orders(rng, orders_a_day, _HISTORY_DAYS) if ago not in unavailable]
    stock = 0 if 0 in unavailable else 10
    db.insert("product_records", product_id=product_id, name=product_id, lead_time_days=_LEAD_DAYS)
    line = {"product_id": product_id, "status": "completed", "amount": 1, "revenue": 1}
    insert_all(db, "orders", [line | {"order_date": _TODAY - timedelta(ago), "quantity": n} for ago, n in sales])
    ledger.record(db, [ledger.Movement(product_id, MAIN, "count", _TODAY, Decimal(stock))])
    return sum(quantity for ago, quantity in sales if ago < 90) / 90


def _fill(store: Store, lines: int, products: int) -> None:
    """Two years in date order. A few products sell most, and many sell seldom."""
    with store.write() as db:
        db.execute(f"""
            INSERT INTO product_records BY NAME
            SELECT 'P' || n AS product_id, 'Product ' || n AS name, 'Supplier ' || n % 200 AS supplier,
                   5 + n % 90 AS price, 20 AS reorder_level, 7 + n % 20 AS lead_time_days
            FROM range({products}) t(n);
            INSERT INTO orders BY NAME
            SELECT DATE '{_TODAY}' - (729 - n * 730 // {lines})::INTEGER AS order_date, 'completed' AS status,
                   'P' || floor({products} * (hash(n) / 2 ** 64) ** 3)::INTEGER AS product_id, 1 + n % 3 AS quantity,
                   10 AS amount, 10 AS revenue
            FROM range({lines}) t(n)
        """)
        counts = db.rows("SELECT product_id, (hash(product_id) % 300)::DECIMAL FROM product_records")
        ledger.record(db, [ledger.Movement(product_id, MAIN, "count", _TODAY, stock) for product_id, stock in counts])
        forecasting.refresh(db)


def _seconds(store: Store, work: Callable[[Reader], object]) -> float:
    with store.read() as db:
        started = time.perf_counter()
        work(db)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["accuracy", "speed", "forecasts"])
    parser.add_argument("orders", nargs="?", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--lines", type=int, default=600_000)
    parser.add_argument("--products", type=int, default=50_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Store.create(Path(folder) / "shop.duckdb", Profile()) as store:
        if options.what == "accuracy":
            accuracy(store, options.seed)
        elif options.what == "forecasts":
            forecasts(store, options.orders or parser.error("give a file of orders"))
        else:
            speed(store, options.lines, options.products)


if __name__ == "__main__":
    main()
