"""Builds the demo store, Northwind Trading Co. The same seed gives the same rows."""

import argparse
import tempfile
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from random import Random

import duckdb
import pyarrow as pa
from demo.catalogue import make_products
from demo.customers import make_customers
from demo.offers import add_offers
from demo.sales import Order, make_orders
from demo.stock import add_stock
from demo.summer import FANS, with_summer_sales
from demo.suppliers import add_suppliers

from enclave import forecasting
from enclave.ingest import sources
from enclave.store import Profile, Store, Writer
from enclave.store.demo import ORIGINAL

SEED = 1
SOURCE = "Northwind"
PROFILE = Profile(
    name="Northwind Trading Co.",
    currency="USD",
    is_demo=True,
    address="1 Example Street\nExampleton",
    contact="buying@northwind.example",
)


def build(path: Path) -> None:
    rng = Random(SEED)
    products, customers = make_products(rng), make_customers(rng)
    orders = with_summer_sales(Random(SEED), make_orders(rng, customers, products))
    buyers = {order.customer for order in orders}
    with Store.create(path, PROFILE) as store, store.write() as db:
        _fill(db, "customers", [asdict(customer) for customer in customers if customer in buyers])
        _fill(db, "orders", list(_order_lines(orders)))
        sources.save(db, sources.Source(1, SOURCE))
        add_stock(db, rng, [*products, *FANS], orders)
        add_offers(db, SEED)
        add_suppliers(db)
        forecasting.refresh(db)


def _order_lines(orders: list[Order]) -> Iterator[dict[str, object]]:
    for number, order in enumerate(orders, start=100001):
        for line_no, line in enumerate(order.lines, start=1):
            yield {
                "order_id": f"SO-{number}",
                "source": SOURCE,
                "line_no": line_no,
                "order_date": order.day,
                "customer_id": order.customer.customer_id,
                "region": order.customer.region,
                "country": order.customer.country,
                "channel": order.channel,
                "status": order.status,
                "product_id": line.product.product_id,
                "product": line.product.name,
                "category": line.product.category,
                "supplier": line.product.supplier,
                "quantity": line.quantity,
                "unit_price": line.product.price,
                "discount": float(line.discount),
                "amount": line.amount,
                "revenue": line.amount * order.is_sale,
                "cost": line.quantity * line.product.unit_cost * order.is_sale,
            }


def _fill(db: Writer, table: str, rows: list[dict[str, object]]) -> None:
    db.cursor.register("made_up", pa.Table.from_pylist(rows))
    db.execute(f"INSERT INTO {table} BY NAME FROM made_up")
    db.cursor.unregister("made_up")


def _copy_compactly(source: Path, target: Path) -> None:
    """Makes the file smaller: a copy has no free blocks, and small blocks waste less on the many small tables."""
    with duckdb.connect() as db:
        for name, path, options in (
            ("built", source, "READ_ONLY"),
            ("compact", target, "BLOCK_SIZE 16384, STORAGE_VERSION 'v1.4.0'"),
        ):
            literal = str(path).replace("'", "''")
            db.execute(f"ATTACH '{literal}' AS {name} ({options})")
        db.execute("COPY FROM DATABASE built TO compact")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", nargs="?", type=Path, default=ORIGINAL, help="the file to write or replace")
    target = parser.parse_args().target
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        built, compact = Path(folder, "built.duckdb"), Path(folder, "compact.duckdb")
        build(built)
        _copy_compactly(built, compact)
        compact.replace(target)
    print(f"{target}: {target.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
