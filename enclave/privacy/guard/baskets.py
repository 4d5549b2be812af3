"""Narrows a "bought together" query to the most ordered products, where pairing all of them would pass a limit.

The pairs grow with the square of an order's length, and a wholesaler's order can have a thousand lines. Whole products
are left out, so the figures of each remaining pair are still exact.
"""

import re
from collections.abc import Iterable

from enclave.privacy.guard.expressions import expression
from enclave.privacy.guard.scope import SelectScope
from enclave.privacy.guard.values import CATALOGUE, TEXT, Value
from enclave.privacy.sql.tree import Node, text

MOST_ORDERED = 300

_PAIRING = ("COMPARE_LESSTHAN", "COMPARE_GREATERTHAN", "COMPARE_NOTEQUAL")
_NAMES_A_PRODUCT = re.compile(r"product(_id|_name)?|name|item|sku", re.IGNORECASE)
# Every id and name of the most ordered products.
_IDS_AND_NAMES = f"""
    SELECT DISTINCT unnest([product_id, name] || names) AS word
    FROM (SELECT product_id AS own_id, list(DISTINCT product) AS names FROM main.orders
          GROUP BY product_id ORDER BY count(*) DESC, product_id LIMIT {MOST_ORDERED})
    JOIN main.agent_products USING (own_id)
"""


def narrowing(tests: Iterable[Node], scope: SelectScope) -> str:
    """SQL to append to a WHERE or ON clause whose tests pair products, as `a.product < b.product` does.

    On the first try it is empty, and the job only notes that there are such tests. The second try sets `narrows_pairs`.
    """
    job = scope.job
    paired: list[Value] = []
    for test in tests if sum(table.personal for table in scope.rows.tables) > 1 else ():
        if test["type"] in _PAIRING and len(sides := [*_products(test, scope)]) == 2:
            paired += sides if sides[0].tables != sides[1].tables else ()
    job.pairs_products |= bool(paired)
    if not (paired and job.narrows_pairs):
        return ""
    # They are written as constants, since DuckDB would apply a subquery only after it had made all the pairs.
    words = ", ".join(["NULL", *(text(word) for word in job.db.values(_IDS_AND_NAMES) if word)])
    return "".join(f" AND {each.sql} IN ({words})" for each in paired)


def _products(test: Node, scope: SelectScope) -> Iterable[Value]:
    """Those sides of a comparison that are a product's id or name."""
    for side in (test["left"], test["right"]):
        if side["class"] == "COLUMN_REF":
            value, is_named_so = expression(side, scope), _NAMES_A_PRODUCT.fullmatch(side["column_names"][-1])
            if value.origins == {"product_id"} or (is_named_so and value.origins in ({TEXT}, {CATALOGUE})):
                yield value
