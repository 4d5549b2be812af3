"""One customer: who they are, and what they have bought."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from enclave.customers.names import OWN_ID, SHOWN_NAME
from enclave.store import Reader

_FAVOURITES = 3


@dataclass(frozen=True)
class CustomerOrder:
    day: date
    order_id: str | None
    revenue: Decimal
    lines: int
    # The product that most was spent on.
    product: str | None
    # "cancelled", "returned" or "credit", and None for a normal sale.
    ending: str | None


@dataclass(frozen=True)
class Contact:
    name: str
    # The customer's non-empty fields, by column name.
    details: dict[str, object]


def contact(db: Reader, customer_id: str) -> Contact:
    rows: list[dict[str, Any]] = db.records(
        dict,
        f"""SELECT {SHOWN_NAME} AS _name, {OWN_ID} AS _id, * EXCLUDE (customer_id, name)
            FROM (SELECT ? AS customer_id) LEFT JOIN customers USING (customer_id) LIMIT 1""",
        [customer_id],
    )
    (found,) = rows
    name, known_id = found.pop("_name"), found.pop("_id")
    details = {"number": known_id if known_id and known_id not in name else None, **found}
    return Contact(name, {key: value for key, value in details.items() if value not in (None, "", name)})


def purchases(db: Reader, customer_id: str, most: int) -> list[CustomerOrder]:
    """The newest orders and credits first."""
    query = f"""
        SELECT min(order_date) AS day, order_id, sum(revenue) AS revenue, count(*) AS lines,
               arg_max(coalesce(product, product_id), abs(amount)) AS product,
               CASE WHEN bool_and(status IN ('cancelled', 'returned')) THEN max(status)
                    WHEN sum(revenue) < 0 THEN 'credit' END AS ending
        FROM orders WHERE customer_id = ? GROUP BY order_id, if(order_id IS NULL, order_date, NULL)
        ORDER BY day DESC, order_id DESC LIMIT {most}
    """
    return db.records(CustomerOrder, query, [customer_id])


def favourites(db: Reader, customer_id: str) -> list[str]:
    query = f"""
        SELECT name FROM product_records
        JOIN (SELECT product_id, sum(revenue) AS spent FROM orders WHERE customer_id = ? GROUP BY 1) USING (product_id)
        WHERE is_goods AND spent > 0 ORDER BY spent DESC, name LIMIT {_FAVOURITES}
    """
    return db.values(query, [customer_id])
