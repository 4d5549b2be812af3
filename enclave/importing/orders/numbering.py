"""Tells apart the orders that share a number, as receipts do where each till starts again every day."""

from enclave.ingest.order_matching import key
from enclave.ingest.staging import Staging


def reused_numbers(staging: Staging, lines: str, number: str) -> str:
    """A table of the `number`s, an SQL expression, that stand for several orders.

    Those are numbers with sales at several tills, or on several days where the numbering has plainly started again.
    One order may span tills and days too, if one customer or a platform vouches for it. A credit may come on any day.
    """
    has = staging.types(lines)
    is_credit = [f"{field} < 0" for field in ("amount", "quantity") if field in has] + ["is_credit"] * (
        "is_credit" in has
    )
    voucher = "coalesce(customer_id, if(has_own_numbers, '', NULL))"
    repeated = staging.table(f"""
        SELECT {number} AS reused, min(hash(till)) < max(hash(till)) AS by_tills, count(*) AS lines FROM {lines}
        WHERE order_id IS NOT NULL AND ({" OR ".join([*is_credit, "false"])}) IS NOT TRUE GROUP BY reused
        HAVING (min(order_date) < max(order_date) OR by_tills)
           AND (count({voucher}) < count(*) OR min(hash({voucher})) < max(hash({voucher})))
    """)
    restarts = staging.has_rows(repeated) and _starts_again(staging, repeated, staging.count(lines))
    return staging.table(f"SELECT reused FROM {repeated} WHERE by_tills OR {restarts}")


def _starts_again(staging: Staging, repeated: str, lines: int) -> bool:
    """A counter that starts again repeats a run of numbers, or those of most lines.

    A scattered few are no such sign: an order may be rung up on two days, and then the file's word for it stands.
    """
    return bool(
        staging.value(rf"""
        WITH counter AS (
            SELECT lines, regexp_replace(reused, '\d+$', '') AS stem,
                   TRY_CAST(regexp_extract(reused, '\d+$') AS BIGINT) AS n
            FROM {repeated}
        ),
        placed AS (
            SELECT lines, n - lag(n) OVER run = 1 OR lead(n) OVER run - n = 1 AS is_in_run
            FROM counter WINDOW run AS (PARTITION BY stem ORDER BY n)
        )
        SELECT 2 * sum(lines) >= {lines} OR 2 * count(*) FILTER (is_in_run) > count(*) FROM placed
        """)
    )


def instance(reused: str, number: str) -> str:
    """SQL for what sets a line's order apart from others with its number, or NULL if there are none."""
    return f"CASE WHEN {number} IN (FROM {reused}) THEN {key('till', 'order_date')} END"
