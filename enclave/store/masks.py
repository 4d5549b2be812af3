"""Gives each order line one of 126 bits, chosen by a hash of its customer. `privacy.group_sizes` counts them.

Hashing every line's customer costs ten times as much as a plain GROUP BY, so the bit is stored in a column. That column
is only a cache: while any line lacks its bit, readers compute the bits instead.
"""

from enclave.store.access import Reader, Writer

COLUMN = "_crowd"
BITS = 126

# `fill` checks this many lines for stale bits. If another program changes a later line's customer, that goes unseen.
_CHECKED_LINES = 250_000


def bit(owner: str) -> str:
    """SQL for the bit of a customer's or an order's id. It is NULL for NULL."""
    return f"CASE WHEN {owner} IS NOT NULL THEN 1::HUGEINT << (hash({owner}) % {BITS})::HUGEINT END"


def for_new_line(customer_id: str, order_id: str) -> str:
    """SQL for the column's value in an INSERT. It is NULL for a line with neither id, which `fill` sets later."""
    return bit(f"coalesce({customer_id}, {order_id})")


def computed(alias: str = "orders") -> str:
    """SQL that computes a line's bit: from its customer, or else from its order, or else from its row number."""
    owner = f"coalesce({alias}.customer_id, {alias}.order_id, {alias}.rowid::VARCHAR)"
    return f"(1::HUGEINT << (hash({owner}) % {BITS})::HUGEINT)"


def quickest(db: Reader, alias: str = "orders") -> str:
    """SQL for a line's bit: the stored one if every line has one."""
    is_filled = db.value(f"SELECT 1 FROM main.orders WHERE {COLUMN} IS NULL LIMIT 1") is None
    return f"{alias}.{COLUMN}" if is_filled else computed(alias)


def fill(db: Writer) -> None:
    """Sets the bits that are missing, and all of them if some are stale, as when DuckDB's hash has changed."""
    stale = f"{COLUMN} <> {for_new_line('customer_id', 'order_id')}"
    checked = f"SELECT {COLUMN}, customer_id, order_id FROM main.orders LIMIT {_CHECKED_LINES}"
    wrong = f" OR {stale}" if db.value(f"SELECT 1 FROM ({checked}) WHERE {stale} LIMIT 1") else ""
    if wrong or quickest(db) == computed():
        db.execute(f"UPDATE main.orders SET {COLUMN} = {computed()} WHERE {COLUMN} IS NULL{wrong}")
