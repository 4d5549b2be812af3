"""What the ready-made cards are built from. Their SQL is laid out to be read, since the operator may edit it."""

import inspect
from collections.abc import Sequence

from enclave.board.cards import FULL_WIDTH, ChartType, Definition, Format
from enclave.board.recipes import MEASURES, CardRecipe

REVENUE, UNITS, ORDERS, MARGIN, RETURNS = (
    MEASURES[name].sql for name in ("revenue", "units", "orders", "margin", "returns")
)
# The condition for a real sale. It leaves out credits, write-offs, and cancelled and returned lines.
SALE = "status NOT IN ('cancelled', 'returned') AND amount >= 0 AND coalesce(quantity, 1) > 0"
ROWS = 10

# A title, a query and a format.
Kpi = tuple[str, str, Format]


def kpi_of(name: str) -> Kpi:
    return MEASURES[name].title, CardRecipe(name).sql, MEASURES[name].format


def kpis(figures: Sequence[Kpi]) -> list[Definition]:
    """Up to four fill one row. More are laid out three to a row."""
    across = 3 if len(figures) > 4 else len(figures)
    rows = [figures[start : start + across] for start in range(0, len(figures), across)]
    return [
        Definition(kind="kpi", title=title, sql=_dedented(sql), format=written_as, span=FULL_WIDTH // len(row))
        for row in rows
        for title, sql, written_as in row
    ]


def table(title: str, sql: str, span: int = FULL_WIDTH) -> Definition:
    return Definition(kind="table", title=title, sql=_dedented(sql), span=span)


def chart(title: str, chart_type: ChartType, sql: str, x: str, *y: str, span: int = 6) -> Definition:
    """A chart whose values are amounts of money."""
    return Definition(
        kind="chart", title=title, chart_type=chart_type, sql=_dedented(sql), x=x, y=y, span=span, format="money"
    )


def two_to_a_row(cards: Sequence[Definition]) -> list[Definition]:
    """If one card is left over, it takes the whole of its row."""
    return [
        card.model_copy(update={"span": FULL_WIDTH if place == len(cards) and place % 2 else FULL_WIDTH // 2})
        for place, card in enumerate(cards, 1)
    ]


def select_list(*wanted: str | bool) -> str:
    """Joins columns for a SELECT, and skips any that is False, as `shop.costs and MARGIN` is without costs."""
    return ", ".join(column for column in wanted if isinstance(column, str))


def top_goods(figures: str, shown: str, order: str, having: str = "true") -> str:
    """A query that ranks goods. `figures` are aggregates for each product, and `shown` the columns after its name."""
    return f"""
        WITH sold AS (SELECT product_id, {figures} FROM orders GROUP BY product_id)
        SELECT name AS product, {shown}
        FROM (SELECT product_id, name FROM products WHERE is_goods) JOIN sold USING (product_id)
        WHERE {having}
        ORDER BY {order}, name
        LIMIT {ROWS}
    """


def up_to_the_period(count: int, grain: str) -> str:
    """A condition for `count` whole weeks or months, the last of which holds the end of the board's period."""
    last = f"(SELECT date_trunc('{grain}', max(order_date)) FROM orders WHERE _period <> 'later')"
    return f"date_diff('{grain}', date_trunc('{grain}', order_date), {last}) BETWEEN 0 AND {count - 1}"


def _dedented(sql: str) -> str:
    return inspect.cleandoc(sql).strip()
