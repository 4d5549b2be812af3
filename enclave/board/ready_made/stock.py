"""The board "Stock": what is in stock now, compared with what sold in the period."""

from collections.abc import Iterator

from enclave.board.cards import Definition
from enclave.board.ready_made import parts
from enclave.board.ready_made.facts import Facts
from enclave.board.ready_made.parts import REVENUE, SALE, UNITS, Kpi, chart, select_list, table

_ROWS = 100
_BARS = 12
_ON_HAND = "is_goods AND stock > 0"
_OUT = "is_goods AND stock <= 0 AND NOT archived"
_SALES = f"""WITH sales AS (
            SELECT product_id, max(order_date) FILTER ({SALE}) AS last_sold,
                   bool_or(_period = 'current' AND {SALE}) AS has_sold
            FROM orders GROUP BY product_id
        )"""
_UNSOLD = f"FROM products LEFT JOIN sales USING (product_id) WHERE {_ON_HAND} AND has_sold IS NOT TRUE"


def cards(shop: Facts) -> Iterator[Definition]:
    if not shop.stock:
        return
    # A shop without costs has its stock valued at selling prices.
    basis, unit_value = ("cost", "unit_cost") if shop.stock_costs else ("selling price", "price")
    is_valued = shop.stock_costs or shop.stock_prices
    name = f"value_at_{basis.replace(' ', '_')}"
    value = is_valued and f"stock * {unit_value} AS {name}"
    total = f"coalesce(sum(stock * {unit_value}), 0) AS {name}"
    valued: list[Kpi] = [
        (f"Stock at {basis}", f"SELECT {total}\nFROM products\nWHERE {_ON_HAND}", "money"),
        ("Of that, unsold", f"\n        {_SALES}\n        SELECT {total}\n        {_UNSOLD}", "money"),
    ]
    yield from parts.kpis(
        [
            *(valued if is_valued else []),
            ("Products in stock", f"SELECT count(*) AS items\nFROM products\nWHERE {_ON_HAND}", "number"),
            ("Out of stock", f"SELECT count(*) AS items\nFROM products\nWHERE {_OUT}", "number"),
        ]
    )
    out = f"""
        WITH sales AS (SELECT product_id, {REVENUE} AS revenue FROM orders GROUP BY product_id)
        SELECT name AS product, on_order, revenue
        FROM products JOIN sales USING (product_id)
        WHERE {_OUT} AND revenue > 0
        ORDER BY revenue DESC, name
        LIMIT {_ROWS}
    """
    yield table("Out of stock, and sold in the period", out)
    largest = f"{name if is_valued else 'stock'} DESC NULLS LAST, name"
    unsold = f"""
        {_SALES}
        SELECT {select_list("name AS product", "stock", value, "last_sold")}
        {_UNSOLD}
        ORDER BY {largest}
        LIMIT {_ROWS}
    """
    yield table("In stock, and unsold in the period", unsold)
    if shop.quantities:
        slow = f"""
            WITH sales AS (SELECT product_id, {UNITS} AS units_sold FROM orders GROUP BY product_id)
            SELECT {select_list("name AS product", "stock", "units_sold", value)}
            FROM products JOIN sales USING (product_id)
            WHERE {_ON_HAND} AND units_sold > 0
            ORDER BY stock / units_sold DESC, name
            LIMIT {parts.ROWS}
        """
        yield table("Most stock for what sold", slow)
    if is_valued and shop.stock_categories:
        sql = f"SELECT category, {total}\nFROM products\nWHERE {_ON_HAND}\nGROUP BY ALL\nORDER BY 2 DESC\nLIMIT {_BARS}"
        yield chart(f"Categories with most stock, at {basis}", "bar", sql, "category", name, span=12)
