"""Classes each customer as new, loyal, slipping or lapsed, by their own usual gap between orders."""

from typing import Literal

from enclave.customers import purchases
from enclave.store import Reader

Standing = Literal["new", "loyal", "slipping", "lapsed"]

# A customer is slipping, or has lapsed, after this many of their usual gaps without an order. If orders came at random,
# 1 gap in 7 would reach the first limit by chance, and 1 in 55 the second.
SLIPPING_GAPS, LAPSED_GAPS = 2, 4
# Bounds on the usual gap, in days. A daily customer may go on holiday, and nobody is loyal after a year away.
_SHORTEST_GAP, _LONGEST_GAP = 7, 183
MONTH = 30
RECENT_DAYS = 90
# A regular has ordered on at least this many days. Two orders give only one gap, which may be chance.
REGULAR_ORDERS = 3


def standings_query(db: Reader) -> str:
    """SQL with a row for each customer: their totals, their standing, and whether they have lately stopped buying.

    A customer's gaps are averaged together with the shop's median gap, as if that were one more of their own. After a
    first order it is the only one, and it matters less with each further order. The shop's gap is at least a month,
    since a short history can show only short gaps.
    """
    return f"""
        WITH purchases AS MATERIALIZED (
            SELECT *, span / nullif(visits - 1, 0) AS usual_gap FROM {purchases.relation(db)}
        ),
        shop AS (
            SELECT greatest(coalesce(median(usual_gap), {_LONGEST_GAP}), {MONTH}) AS shops_gap,
                   avg(spend) AS average_spend, (SELECT max(order_date) FROM orders) AS newest
            FROM purchases
        ),
        paced AS (
            SELECT *, least(greatest((span + shops_gap) / visits, {_SHORTEST_GAP}), {_LONGEST_GAP}) AS gap
            FROM purchases, shop
        )
        SELECT customer_id, spend, orders, first_order, last_order, round(usual_gap)::INTEGER AS usual_gap,
               if(span >= {MONTH}, spend * {MONTH} / (span + paced.usual_gap), NULL)::DECIMAL(18, 2) AS monthly_spend,
               last_order + ceil({SLIPPING_GAPS} * gap)::INTEGER AS slipping_on,
               last_order + ceil({LAPSED_GAPS} * gap)::INTEGER AS lapsed_on,
               CASE WHEN visits = 0 THEN NULL
                    WHEN lapsed_on <= newest THEN 'lapsed'
                    WHEN slipping_on <= newest THEN 'slipping'
                    WHEN visits = 1 OR newest - first_order < {MONTH} THEN 'new'
                    ELSE 'loyal' END AS standing,
               visits >= {REGULAR_ORDERS} AND span >= {MONTH} AND spend > 0 AND spend >= average_spend
                   AND newest - lapsed_on BETWEEN 0 AND {RECENT_DAYS - 1} AS has_stopped
        FROM paced
    """
