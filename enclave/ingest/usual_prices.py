"""Gives a product that nobody has priced the price that it usually sold at lately."""

from enclave.store import Topic, Writer
from enclave.store.columns import IS_SOLD

# The price is the most frequent one in this many days up to the product's last sale. The window is extended until it
# holds this many lines.
_LATELY_DAYS = 28
_FEWEST_LINES = 10

_SALES = f"(SELECT product_id, order_date, unit_price FROM orders WHERE {IS_SOLD} AND unit_price > 0 AND amount >= 0)"
# SQL for the products whose price is derived from orders. It excludes listed products with private names: format 1 did
# not record where their price came from, so it may be a file's.
_UNPRICED = """(
    SELECT product_id FROM product_records
    WHERE if(price IS NULL, NOT listed, price = price_from_orders AND NOT (listed AND name_private))
    EXCEPT
    SELECT product_id FROM product_changes WHERE kind = 'price'
    GROUP BY product_id HAVING arg_max_null(reverts, change_id) IS NULL
)"""


def derive(db: Writer) -> None:
    """Call it after adding or removing order lines. It never changes a price from a file or from the operator."""
    if not db.value(f"SELECT count(*) FROM {_UNPRICED}"):
        return
    db.execute(f"""
        WITH lately AS (
            SELECT product_id, max(order_date, {_FEWEST_LINES}) AS newest,
                   least(newest[1] - {_LATELY_DAYS - 1}, newest[-1]) AS since
            FROM {_SALES} SEMI JOIN {_UNPRICED} USING (product_id) GROUP BY product_id
        ),
        usual AS (
            SELECT product_id, arg_max(unit_price, (lines, latest, unit_price)) AS price
            FROM (SELECT product_id, unit_price, count(*) AS lines, max(order_date) AS latest
                  FROM {_SALES} JOIN lately USING (product_id) WHERE order_date >= since GROUP BY ALL)
            GROUP BY product_id
        )
        UPDATE product_records old SET price = usual.price, price_from_orders = usual.price
        FROM usual WHERE usual.product_id = old.product_id AND usual.price IS DISTINCT FROM old.price
    """)
    db.announce(Topic.PRODUCTS)
