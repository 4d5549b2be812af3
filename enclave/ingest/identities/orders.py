"""Tells the order numbers that stand for one order from those that a till or a counter has used again."""

from enclave.ingest.order_matching import key
from enclave.ingest.staging import Staging


def reused_numbers(staging: Staging, lines: str, number: str) -> str:
    """A table of the `number`s, an SQL expression, that stand for several orders.

    Those are numbers with sales at several tills, or on several days where the numbering has plainly started again.
    A number is still one order if all its lines have one customer or come from a platform. Credits are ignored.
    """
    has = staging.types(lines)
    is_credit = [test for test in ("amount < 0", "quantity < 0", "is_credit") if test.split()[0] in has]
    buyer = "coalesce(customer_id, if(has_own_numbers, '', NULL))"
    repeated = staging.table(f"""
        SELECT {number} AS reused, min(hash(till)) < max(hash(till)) AS by_tills, count(*) AS lines FROM {lines}
        WHERE order_id IS NOT NULL AND ({" OR ".join([*is_credit, "false"])}) IS NOT TRUE GROUP BY reused
        HAVING (min(order_date) < max(order_date) OR by_tills)
           AND (count({buyer}) < count(*) OR min(hash({buyer})) < max(hash({buyer})))
    """)
    restarts = staging.has_rows(repeated) and _starts_again(staging, repeated, staging.count(lines))
    return staging.table(f"SELECT reused FROM {repeated} WHERE by_tills OR {restarts}")


def _starts_again(staging: Staging, repeated: str, lines: int) -> bool:
    """A counter that starts again repeats a run of numbers, or those of most lines.

    A few scattered repeats do not show that, because one order may be rung up on two days.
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
