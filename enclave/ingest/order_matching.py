"""Decides whether two orders with the same number are the same order.

The number alone proves nothing, as every till has an order 1001. The functions take a staging relation of lines with a
`key` that is unique to each order, and the columns `source`, `number`, `till`, `customer_id`, `order_date`,
`product_id`, `status`, `quantity` and `amount`.
"""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum

from enclave.ingest.staging import Staging
from enclave.store.columns import IS_SOLD


class Verdict(IntEnum):
    """How two orders with the same number compare, from the most alike to the least."""

    # The same day and the same goods or customer, or the same goods and customer on any day. Also a later copy that a
    # cancellation has emptied.
    SAME = 0
    # The same day, and a product in common.
    EDITED = 1
    # One is a sale and the other only a credit, so they are parts of one order.
    REFUND = 2
    # The same day, and either a product in common but another customer, or another amount and no products to compare.
    SIMILAR = 3
    # The same day, and nothing else in common.
    UNLIKE = 4
    # The same goods on another day.
    REDATED = 5
    OTHER_DAY = 6
    OTHER_TILL = 7


OF_ONE_DAY = frozenset({Verdict.SAME, Verdict.EDITED, Verdict.SIMILAR, Verdict.UNLIKE})
_CORRECTIONS = frozenset({Verdict.EDITED, Verdict.SIMILAR, Verdict.REDATED})


def key(*parts: str) -> str:
    """SQL that joins several expressions into one text key."""
    return f"concat_ws(chr(31), {', '.join(parts)})"


def one_of(verdicts: Iterable[Verdict]) -> str:
    return f"verdict IN ({', '.join(['-1', *(str(verdict.value) for verdict in verdicts)])})"


def summaries(staging: Staging, lines: str) -> str:
    """A staging table with a row for each order. Texts are hashed, as DuckDB cannot spill text aggregates to disk."""
    return staging.table(f"""
        SELECT key, source, number, max(amount) < 0 AS is_credit, NOT bool_or({IS_SOLD}) AS is_void,
               coalesce(min(order_date) FILTER (amount >= 0), min(order_date)) AS day,
               coalesce(sum(amount) FILTER (amount >= 0), sum(amount)) AS amount,
               min(hash(till)) FILTER (till IS NOT NULL) AS till,
               min(hash(customer_id)) FILTER (customer_id IS NOT NULL) AS customer,
               sum(hash(concat(product_id, ' ', round(quantity, 4)))) FILTER (product_id IS NOT NULL) AS basket
        FROM {lines} GROUP BY key, source, number
    """)


def judged(staging: Staging, pairs: str, orders: str, lines: str) -> str:
    """Adds to each pair of a `new_key` and an `old_key` its `verdict`, and `share`: whether they share a product."""
    facts = staging.table(f"""
        SELECT p.*, o.day AS old_day, n.day = o.day AS one_day, n.is_credit <> o.is_credit AS is_refund,
               n.is_void AND NOT o.is_void AS is_voided,
               coalesce(n.till <> o.till, false) AS other_till,
               coalesce(n.customer = o.customer, false) AS same_customer,
               coalesce(n.customer <> o.customer, false) AS other_customer,
               coalesce(n.basket = o.basket, false) AS same_basket, n.basket IS NULL OR o.basket IS NULL AS no_products,
               n.basket IS NULL AND o.basket IS NULL AS neither_has_products,
               abs(n.amount - o.amount) < 0.005 AS same_amount
        FROM {pairs} p JOIN {orders} n ON n.key = new_key JOIN {orders} o ON o.key = old_key
    """)
    sharing = f"""
        SELECT DISTINCT new_key, old_key, true AS found
        FROM (FROM {facts} WHERE NOT same_basket) JOIN {lines} n ON n.key = new_key
        JOIN {lines} o ON o.key = old_key AND o.product_id = n.product_id
    """
    return staging.table(f"""
        SELECT * EXCLUDE (found), same_basket OR found IS NOT NULL AS share,
               same_basket OR (same_amount AND (share OR no_products)) AS same_goods,
               CASE WHEN is_refund THEN {Verdict.REFUND}
                    WHEN same_customer AND same_goods THEN {Verdict.SAME}
                    WHEN other_till THEN {Verdict.OTHER_TILL}
                    WHEN NOT one_day THEN if(same_goods AND NOT other_customer, {Verdict.REDATED}, {Verdict.OTHER_DAY})
                    WHEN same_customer OR (same_goods AND NOT other_customer) THEN {Verdict.SAME}
                    WHEN is_voided AND (share OR no_products) AND NOT other_customer THEN {Verdict.SAME}
                    WHEN share AND NOT other_customer THEN {Verdict.EDITED}
                    WHEN share OR no_products THEN {Verdict.SIMILAR}
                    ELSE {Verdict.UNLIKE} END AS verdict
        FROM {facts} LEFT JOIN ({sharing}) USING (new_key, old_key)
        WHERE NOT (is_refund AND (other_customer OR other_till))
    """)


def mostly_same(verdicts: Counter[Verdict]) -> bool:
    return 2 * verdicts[Verdict.SAME] > verdicts.total()


def is_later_export(verdicts: Counter[Verdict]) -> bool:
    """Whether the verdicts show a later export of the same orders.

    In a later export most orders are unchanged, and the others are corrections. A single edited order is normal too.
    But several edits with few unchanged orders look like two tills that sell the same goods.
    """
    others = verdicts.keys() - {Verdict.SAME}
    is_lone_edit = others == {Verdict.EDITED} and verdicts[Verdict.EDITED] == 1
    return not others or is_lone_edit or (mostly_same(verdicts) and others <= _CORRECTIONS)
