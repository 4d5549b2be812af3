"""Stock is never set. It is derived from a ledger of counts and movements, and from the orders.

At each location it is the newest count, plus the movements after it, less the units sold on later days.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from enclave.store import listings, locations
from enclave.store.access import Reader, Topic, Writer
from enclave.store.bulk import ONE_OF, as_json, insert_all
from enclave.store.columns import IS_SOLD

Kind = Literal["count", "receipt", "adjustment", "move", "carried"]

UNREVERTED = "(FROM stock_movements WHERE NOT reverted)"
_SUMS: dict[Kind, str] = {"receipt": "received", "adjustment": "adjusted", "move": "moved", "carried": "carried"}


@dataclass(frozen=True)
class Movement:
    """A row of `stock_movements`. schema/23-stock.sql explains the fields."""

    product_id: str
    location_id: int
    kind: Kind
    day: date
    quantity: Decimal | None
    change_id: int | None = None


def record(db: Writer, movements: Sequence[Movement]) -> None:
    """Appends movements to the ledger, queues those made in Enclave for the platforms, and updates the balances."""
    entries = list(enumerate(movements, next_entry(db)))
    insert_all(db, "stock_movements", [vars(movement) | {"entry": entry} for entry, movement in entries])
    listings.hold_stock(db, [entry for entry, movement in entries if movement.change_id])
    derive(db, {movement.product_id for movement in movements})


def next_entry(db: Reader) -> int:
    return int(db.value("SELECT coalesce(max(entry), 0) + 1 FROM stock_movements"))


def derive(db: Writer, product_ids: Collection[str] | None = None) -> None:
    """Recomputes `stock_balances` for some products, or for all. Call it after changing orders or movements."""
    among, parameters = ("true", []) if product_ids is None else (f"product_id {ONE_OF}", [as_json(product_ids)])
    goods = "product_id NOT IN (SELECT product_id FROM product_records WHERE NOT is_goods)"
    db.execute(f"CREATE OR REPLACE TEMP TABLE derived_from AS FROM {UNREVERTED} WHERE {among} AND {goods}", parameters)
    db.execute(f"DELETE FROM stock_balances WHERE {among}", parameters)
    db.execute(f"INSERT INTO stock_balances BY NAME {balances(db, 'derived_from')}")
    db.announce(Topic.PRODUCTS)


def balances(db: Reader, movements: str) -> str:
    """SQL for the rows of `stock_balances` that result from a relation of movements.

    A sale is deducted at its source's location. If the product has no count there, the sale is deducted at the first
    location that has one, so that the total includes every sale.
    """
    counts = f"""
        FROM (SELECT product_id, location_id, entry AS count_entry, day AS counted_on, quantity AS counted
              FROM {movements} WHERE kind = 'count'
              QUALIFY row_number() OVER (PARTITION BY product_id, location_id ORDER BY day DESC, entry DESC) = 1)
        WHERE counted IS NOT NULL
    """
    # Putting this day in the query as a constant lets DuckDB skip the blocks of older orders.
    oldest = db.value(f"SELECT min(counted_on) FROM ({counts})") or date.max
    return f"""
        WITH counts AS ({counts}),
        since AS (
            SELECT product_id, location_id,
                   {", ".join(f"sum(quantity) FILTER (kind = '{kind}') AS {name}" for kind, name in _SUMS.items())}
            FROM {movements} JOIN counts USING (product_id, location_id)
            WHERE (day, entry) > (counted_on, count_entry) GROUP BY ALL
        ),
        daily AS (
            SELECT product_id, source, order_date, sum(quantity) AS units FROM main.orders
            WHERE order_date > DATE '{oldest}' AND {IS_SOLD} AND product_id IN (SELECT product_id FROM counts)
            GROUP BY ALL
        ),
        placed AS (
            SELECT daily.*, coalesce(own.location_id, first_location) AS location_id
            FROM daily
            JOIN (SELECT product_id, min(location_id) AS first_location FROM counts GROUP BY ALL) USING (product_id)
            LEFT JOIN sources ON sources.name = source
            LEFT JOIN counts own ON own.product_id = daily.product_id
                                AND own.location_id = coalesce(sources.location_id, {locations.MAIN})
        ),
        sales AS (
            SELECT product_id, location_id, sum(units) AS sold FROM placed JOIN counts USING (product_id, location_id)
            WHERE order_date > counted_on GROUP BY ALL
        )
        SELECT *, counted + {" + ".join(_SUMS.values())} - sold AS stock
        FROM (SELECT counts.*, {", ".join(f"coalesce({name}, 0) AS {name}" for name in (*_SUMS.values(), "sold"))}
              FROM counts LEFT JOIN since USING (product_id, location_id)
              LEFT JOIN sales USING (product_id, location_id))
    """
