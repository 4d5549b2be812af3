"""What the ready-made cards are built from. Their SQL is laid out to be read, since the operator may edit it."""

import inspect
from collections.abc import Sequence

from enclave.board.cards import FULL_WIDTH, ChartType, Definition, Format
from enclave.board.recipes import MEASURES, CardRecipe

REVENUE, UNITS, ORDERS, MARGIN, RETURNS = (
    MEASURES[name].sql for name in ("revenue", "units", "orders", "margin", "returns")
)
# A line that sold something, as a credit, a write-off or a cancelled line did not.
SALE = "status NOT IN ('cancelled', 'returned') AND amount >= 0 AND coalesce(quantity, 1) > 0"
ROWS = 10

Figure = tuple[str, str, Format]


def measured(name: str) -> Figure:
    return MEASURES[name].title, CardRecipe(name).sql, MEASURES[name].format


def kpis(figures: Sequence[Figure]) -> list[Definition]:
    """They fill one row, or two of three."""
    across = 3 if len(figures) > 4 else len(figures)
    rows = [figures[start : start + across] for start in range(0, len(figures), across)]
    return [
        Definition(kind="kpi", title=title, sql=_tidy(sql), format=written_as, span=FULL_WIDTH // len(row))
        for row in rows
        for title, sql, written_as in row
    ]


def table(title: str, sql: str, span: int = FULL_WIDTH) -> Definition:
    return Definition(kind="table", title=title, sql=_tidy(sql), span=span)


def chart(title: str, chart_type: ChartType, sql: str, x: str, *y: str, span: int = 6) -> Definition:
    """Of amounts of money."""
    return Definition(
        kind="chart", title=title, chart_type=chart_type, sql=_tidy(sql), x=x, y=y, span=span, format="money"
    )


def paired(cards: Sequence[Definition]) -> list[Definition]:
    """Two to a row. One that is left over takes its whole row."""
    return [
        card.model_copy(update={"span": FULL_WIDTH if place == len(cards) and place % 2 else FULL_WIDTH // 2})
        for place, card in enumerate(cards, 1)
    ]


def cells(*wanted: str | bool) -> str:
    """A list of columns, without those that the shop has no data for."""
    return ", ".join(cell for cell in wanted if isinstance(cell, str))


def top_goods(figures: str, shown: str, order: str, having: str = "true") -> str:
    """A ranking of goods. `figures` are worked out for each, and `shown` are the columns after its name."""
    return f"""
        WITH sold AS (SELECT product_id, {figures} FROM orders GROUP BY product_id)
        SELECT name AS product, {shown}
        FROM (SELECT product_id, name FROM products WHERE is_goods) JOIN sold USING (product_id)
        WHERE {having}
        ORDER BY {order}, name
        LIMIT {ROWS}
    """


def up_to_the_period(count: int, grain: str) -> str:
    """A condition for the whole weeks or months that end with the period's last."""
    last = f"(SELECT date_trunc('{grain}', max(order_date)) FROM orders WHERE _period <> 'later')"
    return f"date_diff('{grain}', date_trunc('{grain}', order_date), {last}) BETWEEN 0 AND {count - 1}"


def _tidy(sql: str) -> str:
    return inspect.cleandoc(sql).strip()
