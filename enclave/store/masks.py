"""Each order line's customer as one of 126 bits, kept in a column of its own.

Hashing every line's customer costs ten times as much as a plain GROUP BY, so it is done once. The column is only
ever a short cut: where a line lacks it, readers compute the bit instead.
"""

from enclave.store.access import Reader, Writer

COLUMN = "_crowd"
BITS = 126

# Up to here every line's bit is checked. Beyond it, a change to old lines' customers by another program goes unseen.
_CHECKED_LINES = 250_000


def bit(who: str) -> str:
    """SQL for the bit of a customer's or an order's id. It is NULL for NULL."""
    return f"CASE WHEN {who} IS NOT NULL THEN 1::HUGEINT << (hash({who}) % {BITS})::HUGEINT END"


def for_new_line(customer_id: str, order_id: str) -> str:
    """SQL for the column's value in an INSERT. `fill` sees to the lines that have neither id."""
    return bit(f"coalesce({customer_id}, {order_id})")


def computed(alias: str = "orders") -> str:
    """SQL for a line's bit. It stands for its order where it has no customer, and for itself where it has neither."""
    who = f"coalesce({alias}.customer_id, {alias}.order_id, {alias}.rowid::VARCHAR)"
    return f"(1::HUGEINT << (hash({who}) % {BITS})::HUGEINT)"


def quickest(db: Reader, alias: str = "orders") -> str:
    """SQL for a line's bit: the stored one if every line has one."""
    is_whole = db.value(f"SELECT 1 FROM main.orders WHERE {COLUMN} IS NULL LIMIT 1") is None
    return f"{alias}.{COLUMN}" if is_whole else computed(alias)


def fill(db: Writer) -> None:
    """Sets the bits that are missing, and all of them if some are stale, as when DuckDB's hash has changed."""
    stale = f"{COLUMN} <> {for_new_line('customer_id', 'order_id')}"
    checked = f"SELECT {COLUMN}, customer_id, order_id FROM main.orders LIMIT {_CHECKED_LINES}"
    wrong = f" OR {stale}" if db.value(f"SELECT 1 FROM ({checked}) WHERE {stale} LIMIT 1") else ""
    if wrong or quickest(db) == computed():
        db.execute(f"UPDATE main.orders SET {COLUMN} = {computed()} WHERE {COLUMN} IS NULL{wrong}")
