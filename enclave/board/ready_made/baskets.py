"""The board "Bought together", for shops whose orders can have several lines."""

from collections.abc import Iterator

from enclave.board.cards import Definition
from enclave.board.ready_made import parts
from enclave.board.ready_made.facts import Facts
from enclave.board.ready_made.parts import SALE, table

# Pairs are counted only among this many of the most ordered products. Their number grows with the square of an order's
# lines, and a wholesaler's order can have a thousand.
_GOODS = 300
_ROWS = 20
_PICKS = f"""WITH picks AS MATERIALIZED (
            SELECT DISTINCT order_id, product_id, name, products.category
            FROM orders JOIN products USING (product_id)
            WHERE is_goods AND order_id IS NOT NULL AND {SALE}
        )"""


def cards(shop: Facts) -> Iterator[Definition]:
    if not shop.baskets:
        return
    yield from parts.kpis(
        [
            ("Different products in an order, on average", _over_orders("avg(items) AS items"), "number"),
            ("Orders with more than one product", _over_orders("avg(if(items > 1, 1, 0)) AS share"), "percent"),
        ]
    )
    yield table(f"Most often in one order, among the {_GOODS} most ordered products", _pairs())


def _over_orders(figure: str) -> str:
    return f"""
        {_PICKS}
        SELECT {figure}
        FROM (SELECT count(*) AS items FROM picks GROUP BY order_id)
    """


def _pairs() -> str:
    """The self-join compares only order ids. With any other condition, the query would run in a slower subprocess."""
    return f"""
        {_PICKS}, popular AS MATERIALIZED (
            SELECT product_id, name, count(*) AS total, row_number() OVER (ORDER BY count(*) DESC, product_id) AS place
            FROM picks GROUP BY product_id, name QUALIFY place <= {_GOODS}
        ), placed AS MATERIALIZED (
            SELECT order_id, place FROM picks JOIN popular USING (product_id)
        ), pairs AS (
            SELECT a.place AS rarer, b.place AS commoner, count(*) FILTER (a.place > b.place) AS together
            FROM placed a JOIN placed b USING (order_id) GROUP BY ALL
        )
        SELECT a.name AS product, b.name AS bought_with, together AS times,
               round(100 * together / a.total) AS "% of its orders"
        FROM pairs JOIN popular a ON a.place = rarer JOIN popular b ON b.place = commoner
        WHERE together > 1
        ORDER BY together DESC, rarer, commoner
        LIMIT {_ROWS}
    """
