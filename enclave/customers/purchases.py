"""Each customer's purchase totals. A large shop caches them in a table, as grouping its orders takes seconds."""

from typing import ClassVar

from enclave.store import Document, Reader, Topic, Writer

KEPT_FROM_LINES = 500_000
_TABLE = "rollup_purchases"


class _Kept(Document, frozen=True):
    key: ClassVar[str] = "rollup_purchases"
    topic: ClassVar[Topic] = Topic.ROLLUP

    # The number of order lines when the table was made. Another number means that some other program has added or
    # deleted lines, and that the table is outdated.
    lines: int | None = None


def relation(db: Reader) -> str:
    """SQL for the totals: the cached table if it is current, and otherwise a subquery that computes them."""
    return _TABLE if db.load(_Kept).lines == _lines(db) else f"({_summed('true')})"


def roll_up(db: Writer) -> None:
    """Updates the cached table. Call it when the store is opened, and in any write that changes the orders."""
    lines, kept, has_changed = _lines(db), db.load(_Kept).lines, Topic.ORDERS in db.topics
    if lines < KEPT_FROM_LINES:
        if kept is not None:
            db.execute(f"DROP TABLE {_TABLE}")
            db.save(_Kept())
        return
    if kept == lines and not has_changed:
        return
    if kept is not None and has_changed and db.order_days:
        days = f"DATE '{min(db.order_days)}'", f"DATE '{max(db.order_days)}'"
        db.execute(f"""
            CREATE OR REPLACE TEMP TABLE touched AS
            SELECT customer_id FROM orders WHERE order_date BETWEEN {days[0]} AND {days[1]}
            UNION SELECT customer_id FROM {_TABLE} WHERE last_line >= {days[0]} AND first_line <= {days[1]};
            DELETE FROM {_TABLE} WHERE customer_id IN (FROM touched);
            INSERT INTO {_TABLE} {_summed("customer_id IN (FROM touched)")}
        """)
    else:
        db.execute(f"CREATE OR REPLACE TABLE {_TABLE} AS {_summed('true')}")
    db.save(_Kept(lines=lines))


def _lines(db: Reader) -> int:
    return int(db.value("SELECT count(*) FROM orders"))


def _summed(among: str) -> str:
    """SQL for the totals of the customers who meet the condition `among`.

    Only orders with positive revenue are counted, so a credit note or a cancelled order does not make a customer
    active. Lines without an order number make one order a day. All orders of one day are one visit.
    """
    return f"""
        SELECT customer_id, sum(spend)::DECIMAL(18, 4) AS spend, sum(orders)::INTEGER AS orders,
               count(day)::INTEGER AS visits, min(day) AS first_order, max(day) AS last_order,
               last_order - first_order AS span, min(first_line) AS first_line, max(last_line) AS last_line
        FROM (
            SELECT customer_id, day, sum(spend)::DECIMAL(18, 4) AS spend, count(day) AS orders,
                   min(first_line) AS first_line, max(last_line) AS last_line
            FROM (
                SELECT customer_id, sum(revenue)::DECIMAL(18, 4) AS spend,
                       min(if(revenue > 0, order_date, NULL)) AS day,
                       min(order_date) AS first_line, max(order_date) AS last_line
                FROM orders WHERE customer_id IS NOT NULL AND {among}
                GROUP BY customer_id, if(order_id IS NULL, hash(order_date), hash(order_id))
            )
            GROUP BY customer_id, day
        )
        GROUP BY customer_id
    """
