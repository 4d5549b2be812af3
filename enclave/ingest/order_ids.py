"""Gives each order an id that no other in the store has.

It is the source's own number, qualified only where another source, till or day has used that: "1001 (Till)".
"""

from itertools import count

from enclave.ingest.overlaps import Overlaps
from enclave.ingest.sources import is_one_of
from enclave.ingest.staging import Staging, lent_query
from enclave.store import Reader


def assign(db: Reader, staging: Staging, overlaps: Overlaps) -> str:
    """A staging table with the `key` and `order_id` of each order whose id is not simply its number."""
    ids = staging.table(f"SELECT key, order_id FROM {overlaps.known}")
    waiting = _needing_qualification(db, staging, overlaps)
    for attempt in count(1):
        if not staging.has_rows(waiting):
            break
        suffix = f", {attempt}" * (attempt > 1)
        tried = staging.table(f"SELECT key, number || ' (' || label || '{suffix})' AS order_id FROM {waiting}")
        staging.execute(f"""
            INSERT INTO {ids} FROM {tried}
            ANTI JOIN {_in_store(db, staging, f"SELECT order_id FROM {tried}")} USING (order_id)
            ANTI JOIN {ids} USING (order_id) ANTI JOIN (SELECT number FROM {overlaps.lines}) ON number = order_id
            QUALIFY row_number() OVER (PARTITION BY order_id ORDER BY key) = 1
        """)
        waiting = staging.table(f"FROM {waiting} ANTI JOIN {ids} USING (key)")
    return ids


def _needing_qualification(db: Reader, staging: Staging, overlaps: Overlaps) -> str:
    """A staging table of the new orders whose number is taken, each with a `label` to qualify the number with.

    If new orders share a number that the store does not have, the earliest keeps the plain number.
    """
    new = f"(FROM {overlaps.lines} ANTI JOIN {overlaps.known} USING (key) WHERE number IS NOT NULL)"
    taken = _in_store(db, staging, f"SELECT DISTINCT number AS order_id FROM {new}")
    shared = f"SELECT number FROM {new} " + (
        "GROUP BY number HAVING min(hash(key)) < max(hash(key))"
        if len(overlaps.sources) > 1
        else "WHERE instance IS NOT NULL"
    )
    contested = staging.table(f"SELECT order_id AS number FROM {taken} UNION {shared}")
    restarts = is_one_of(each for each in overlaps.sources.values() if each.restarts_numbers)
    return staging.table(f"""
        WITH contender AS (
            SELECT key, source, number, min(till) AS till, min(order_date) AS day
            FROM {new if staging.has_rows(contested) else f"(FROM {new} LIMIT 0)"} SEMI JOIN {contested} USING (number)
            GROUP BY key, source, number
        ),
        ranked AS (
            SELECT c.*, coalesce(t.source, first_value(c.source) OVER by_age) AS owner,
                   t.source IS NULL AND row_number() OVER by_age = 1 AS keeps_number
            FROM contender c LEFT JOIN {taken} t ON order_id = number
            WINDOW by_age AS (PARTITION BY number ORDER BY day, key)
        )
        SELECT key, number,
               concat_ws(', ', nullif(source, owner), till,
                         if({restarts} OR (source = owner AND till IS NULL), day, NULL)) AS label
        FROM ranked WHERE NOT keeps_number
    """)


def _in_store(db: Reader, staging: Staging, order_ids: str) -> str:
    """A staging table of the ids from the query `order_ids` that the store already has, each with its source."""
    limit = "" if db.value("SELECT 1 FROM orders LIMIT 1") else "LIMIT 0"
    with lent_query(db, staging, f"FROM ({order_ids}) {limit}") as asked:
        found = (
            f"SELECT order_id, any_value(source) AS source FROM orders SEMI JOIN {asked} USING (order_id) GROUP BY 1"
        )
        return staging.table_of(db.arrow(found))
