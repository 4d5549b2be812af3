"""Pairs each order of a batch with the stored order that is most likely to be the same one."""

from collections.abc import Collection

from enclave.ingest import order_matching
from enclave.ingest.order_matching import Verdict
from enclave.ingest.sources import Source, is_one_of
from enclave.ingest.staging import Staging, lent_query
from enclave.store import Reader

_COMPARED = "key, source, number, till, customer_id, order_date, product_id, status, quantity, amount"
# The prefix of a stored order's key. No key in the batch has it.
_STORED = "chr(30)"


def stored_lines(db: Reader, staging: Staging, lines: str, whole: Collection[Source]) -> str:
    """A staging table of the stored lines that the batch may contain again.

    Those are the lines on the batch's days that have one of its numbers, or where either side has no number. For the
    sources in `whole`, an order's lines on other days are included too. For other sources, each day of an order number
    counts as a separate order.
    """
    if not db.value("SELECT 1 FROM orders LIMIT 1"):
        lines = f"(FROM {lines} LIMIT 0)"
    its_numbers = f"SELECT DISTINCT number FROM {lines} WHERE number IS NOT NULL"
    its_days = f"SELECT order_date, bool_or(number IS NULL) AS lacks_numbers FROM {lines} GROUP BY ALL"
    key = order_matching.key(_STORED, "order_id", f"if({is_one_of(whole)}, NULL, order_date)")
    with lent_query(db, staging, its_numbers) as numbers, lent_query(db, staging, its_days) as days:
        on_its_days = f"order_date IN (SELECT order_date FROM {days})"
        found = db.cursor.sql(f"""
            WITH line AS NOT MATERIALIZED (
                SELECT {key} AS key, source, order_id, coalesce(_number, order_id) AS number, _till AS till,
                       customer_id, order_date, product_id, status, quantity::DOUBLE AS quantity,
                       amount::DOUBLE AS amount, revenue, cost
                FROM orders)
            FROM line WHERE {on_its_days} AND (number IS NULL OR number IN (FROM {numbers})
                                               OR order_date IN (SELECT order_date FROM {days} WHERE lacks_numbers))
            UNION ALL FROM line WHERE number IN (FROM {numbers}) AND {is_one_of(whole)} AND NOT {on_its_days}
        """)
        return staging.table_of(found.to_arrow_reader())


def pairs(db: Reader, staging: Staging, lines: str, stored: str, whole: Collection[Source]) -> str:
    """A staging table that pairs each order of the batch with its best match in each stored source (`old_source`).

    A stored order is paired only with its own best match from each of the batch's sources. The table has the columns of
    `order_matching.judged`, and the batch's `source` and `number`.
    """
    contested = f"SEMI JOIN {stored} USING (number)" if staging.has_rows(stored) else "LIMIT 0"
    both = staging.table(f"""
        SELECT {_COMPARED} FROM {stored} WHERE number IS NOT NULL
        UNION ALL (SELECT {_COMPARED} FROM {lines} {contested})
    """)
    orders = order_matching.summaries(staging, both)
    candidates = " UNION ALL ".join(
        f"""SELECT n.key AS new_key, o.key AS old_key, n.source, o.source AS old_source, number, n.till,
                   abs(n.day - o.day) AS days_apart
            FROM {orders} n JOIN {orders} o USING (number, {shared})
            WHERE o.key ^@ {_STORED} AND NOT n.key ^@ {_STORED} AND {condition}"""
        for shared, condition in (("day", "true"), ("source", f"n.day <> o.day AND {is_one_of(whole)}"))
    )
    judged = order_matching.judged(staging, f"({candidates})", orders, both)
    # A till that the source already knows has its own numbering, so its orders are never paired with another till's.
    tills = staging.table_of(db.arrow("SELECT DISTINCT source, _till FROM orders WHERE _till IS NOT NULL"))
    is_own = f"verdict = {Verdict.OTHER_TILL} AND (source, till) IN (SELECT (source, hash(_till)) FROM {tills})"
    return staging.table(f"""
        FROM (FROM {judged} WHERE NOT ({is_own})
              QUALIFY row_number() OVER (PARTITION BY new_key, old_source ORDER BY verdict, days_apart, old_key) = 1)
        QUALIFY row_number() OVER (PARTITION BY old_key, source ORDER BY verdict, days_apart, new_key) = 1
    """)
