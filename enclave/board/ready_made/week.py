"""The board "The week": the key figures, revenue over time, best sellers, and revenue by each dimension."""

from collections.abc import Iterator

from enclave.board.cards import Definition
from enclave.board.ready_made import parts
from enclave.board.ready_made.facts import Facts
from enclave.board.ready_made.parts import REVENUE, UNITS, chart, select_list, table
from enclave.board.recipes import CardRecipe

_WEEKS = 13
_BARS = 10


def cards(shop: Facts) -> Iterator[Definition]:
    figures = {
        "revenue": True,
        "orders": shop.order_numbers,
        "order_value": shop.order_numbers,
        "units": shop.quantities,
        "margin": shop.costs,
        "returns": shop.returns,
    }
    yield from parts.kpis([parts.kpi_of(name) for name, is_known in figures.items() if is_known])
    yield from parts.two_to_a_row(list(_over_time(shop)))
    if shop.products:
        sold = select_list(shop.quantities and f"{UNITS} AS units", f"{REVENUE} AS revenue")
        shown = select_list(shop.quantities and "units", "revenue")
        yield table("Best sellers", parts.top_goods(sold, shown, "revenue DESC", "revenue > 0"))
    yield from parts.two_to_a_row([_revenue_by(name) for name in shop.dimensions])


def _over_time(shop: Facts) -> Iterator[Definition]:
    if shop.daily or shop.days.days > 7:
        across = CardRecipe("revenue", shop.grain)
        yield chart(across.title, "bar", across.sql, shop.grain, "revenue")
    if shop.grain == "day" or shop.days.days <= 7:
        sql = f"""
            SELECT date_trunc('week', order_date) AS week, {REVENUE} AS revenue
            FROM orders
            WHERE {parts.up_to_the_period(_WEEKS, "week")}
            GROUP BY ALL
        """
        yield chart(f"Revenue by week, over {_WEEKS} weeks", "line", sql, "week", "revenue")


def _revenue_by(dimension: str) -> Definition:
    sql = f"""
        WITH ranked AS (
            SELECT {dimension} AS label, {REVENUE} AS total, row_number() OVER (ORDER BY {REVENUE} DESC) AS place
            FROM orders GROUP BY {dimension}
        )
        SELECT if(place <= {_BARS}, label, 'All others') AS {dimension}, sum(total) AS revenue
        FROM ranked
        GROUP BY ALL
        ORDER BY min(place)
    """
    return chart(f"Revenue by {dimension}", "bar", sql, dimension, "revenue")
