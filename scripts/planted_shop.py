"""Made-up shops with incidents planted in them, so that an analysis can be marked against the truth."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path

from enclave.periods import Period
from enclave.store import Profile, Store, Writer, ledger, quote
from enclave.store.locations import MAIN


@dataclass(frozen=True)
class Shape:
    orders_a_month: int = 2000
    months: int = 24
    products: int = 90
    most_lines: int = 4
    # Relative: the monthly growth, December's peak, one category's summer peak, and each product's monthly swing.
    growth: float = 0
    peak: float = 0
    category_peak: float = 0
    swing: float = 0


def month(index: int) -> Period:
    return Period.around(date(2021 + index // 12, index % 12 + 1, 1), "month")


@contextmanager
def made_up_store(path: Path, shape: Shape, seed: int = 0) -> Iterator[Store]:
    with Store.create(path, Profile(name="Made-up shop", currency="USD")) as store:
        with store.write() as db:
            _fill(db, shape, seed)
        yield store


def plant(db: Writer, period: Period, part: dict[str, str], *, volume: float = 1, price: float = 1) -> None:
    """Scales a slice's price, or its number of lines by up to 2."""
    tests = [
        "customer_id IN (SELECT customer_id FROM customers WHERE segment = ?)"
        if name == "segment"
        else f"{quote(name)} = ?"
        for name in part
    ]
    inside, values = " AND ".join([period.sql, *tests]), list(part.values())
    chosen = f"{inside} AND hash(order_id, product_id, 'planted') % 1000 < {1000 * abs(1 - volume)}"
    if volume < 1:
        db.execute(f"DELETE FROM orders WHERE {chosen}", values)
    elif volume > 1:
        db.execute(
            f"INSERT INTO orders SELECT * REPLACE (order_id || '+' AS order_id) FROM orders WHERE {chosen}", values
        )
    if price != 1:
        scaled = ", ".join(f"{column} = {column} * {price}" for column in ("unit_price", "amount", "revenue"))
        db.execute(f"UPDATE orders SET {scaled} WHERE {inside}", values)


def _fill(db: Writer, shape: Shape, seed: int) -> None:
    customers = max(20, shape.orders_a_month * shape.months // 3)
    last_day = month(shape.months - 1).last
    db.execute(f"""
        CREATE TEMP MACRO chance(key, purpose) AS hash(hash(key) // 2 + hash(purpose, {seed}) // 2) % 1000003 / 1000003;
        CREATE TEMP MACRO one_of(count, key, purpose) AS floor(pow(chance(key, purpose), 1.4) * count)::INTEGER;

        INSERT INTO product_records BY NAME
        SELECT 'P' || n AS product_id, 'Product ' || n AS name, 'Category ' || n % 5 AS category,
               'Supplier ' || n % 6 AS supplier, round(10 + 70 * chance(n, 'price'), 2) AS price,
               round(price * 0.55, 2) AS unit_cost
        FROM range({shape.products}) t(n);

        INSERT INTO customers BY NAME
        SELECT 'C' || n AS customer_id, 'Customer ' || n AS name, 'Segment ' || one_of(3, n, 'segment') AS segment,
               'Country ' || one_of(12, n, 'place') AS country, 'Region ' || one_of(12, n, 'place') % 4 AS region
        FROM range({customers}) t(n);

        INSERT INTO orders BY NAME
        WITH days AS (
            SELECT day::DATE AS order_date, date_diff('month', DATE '{month(0).first}', day) AS age,
                   {shape.orders_a_month / 30.4} * pow({1 + shape.growth}, age)
                   * (1 + {shape.peak} * (month(day) = 12)::INTEGER) AS usual
            FROM generate_series(DATE '{month(0).first}', DATE '{last_day}', INTERVAL 1 DAY) t(day)),
        visits AS (SELECT *, unnest(range(ceil(3 * usual)::INTEGER)) AS n FROM days),
        placed AS (
            SELECT order_date, age, order_date || '/' || n AS order_id,
                   'C' || floor(chance(order_id, 'who') * {customers})::INTEGER AS customer_id,
                   'Channel ' || one_of(3, order_id, 'channel') AS channel,
                   CASE WHEN chance(order_id, 'status') < 0.05 THEN 'returned' ELSE 'completed' END AS status
            FROM visits WHERE chance(order_id, 'placed') < usual / ceil(3 * usual)),
        lines AS (
            SELECT *, unnest(range(1, 2 + floor(chance(order_id, 'lines') * {shape.most_lines})::INTEGER)) AS line_no
            FROM placed),
        chosen AS (
            SELECT *, order_id || '/' || line_no AS line, 'P' || one_of({shape.products}, line, 'product') AS product_id
            FROM lines)
        SELECT order_id, line_no, order_date, customer_id, region, country, channel, status, product_id,
               p.name AS product, category, supplier, 1 + floor(pow(chance(line, 'units'), 3) * 5) AS quantity,
               price AS unit_price, CASE WHEN chance(order_id, 'discount') < 0.2 THEN 0.15 ELSE 0 END AS discount,
               round(quantity * price * (1 - discount), 2) AS amount,
               amount * (status = 'completed')::INTEGER AS revenue,
               quantity * unit_cost * (status = 'completed')::INTEGER AS cost
        FROM chosen JOIN customers USING (customer_id) JOIN product_records p USING (product_id)
        WHERE chance(line, 'kept') < (1 - {shape.swing} * chance(product_id || '/' || age, 'swing'))
              / (1 + {shape.category_peak} * (category = 'Category 0' AND month(order_date) <> 7)::INTEGER)
        ORDER BY order_date, order_id, line_no;
    """)
    ledger.record(db, [ledger.Movement(f"P{n}", MAIN, "count", last_day, Decimal(100)) for n in range(shape.products)])
