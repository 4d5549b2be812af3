"""Narrows "what is bought together" to the most ordered products, where pairing all of them is beyond the limits.

Pairs grow with the square of an order's length, and a wholesaler's has a thousand lines. Whole products are left out,
so each remaining pair's figures are as they would have been.
"""

from collections.abc import Iterable

from enclave.privacy.guard.expressions import expression
from enclave.privacy.guard.scope import Scope
from enclave.privacy.guard.values import CATALOGUE, TEXT
from enclave.privacy.sql.tree import Node

MOST_ORDERED = 300

_PAIRING = ("COMPARE_LESSTHAN", "COMPARE_GREATERTHAN", "COMPARE_NOTEQUAL")
_OF_PRODUCTS = ({"product_id"}, {TEXT}, {CATALOGUE})
# Every id and name that only other products go by.
_RARE = f"""(
    WITH ranked AS (
        SELECT product_id AS own_id, list(DISTINCT product) AS names,
               row_number() OVER (ORDER BY count(*) DESC, product_id) AS place
        FROM main.orders GROUP BY product_id)
    SELECT word FROM (SELECT unnest([product_id, name] || names) AS word, place
                      FROM ranked JOIN main.agent_products USING (own_id))
    WHERE word IS NOT NULL GROUP BY word HAVING min(place) > {MOST_ORDERED}
)"""


def narrowing(tests: Iterable[Node], scope: Scope) -> str:
    """More SQL for a condition that pairs lines, such as `a.product < b.product`. It is empty unless the job asks."""
    if sum(table.personal for table in scope.rows.tables) < 2:
        return ""
    sql = ""
    for test in (each for each in tests if each["type"] in _PAIRING):
        if test["left"]["class"] == test["right"]["class"] == "COLUMN_REF":
            one, other = (expression(test[side], scope) for side in ("left", "right"))
            if one.origins == other.origins in _OF_PRODUCTS and one.tables != other.tables:
                scope.job.pairs_products = True
                sql += "".join(f" AND {each.sql}::VARCHAR NOT IN {_RARE}" for each in (one, other))
    return sql if scope.job.narrows_pairs else ""
