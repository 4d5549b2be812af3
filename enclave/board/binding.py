"""Checks a card against its query's columns. No row is read, so an error from here is safe to give an agent."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from enclave.base.errors import EnclaveError
from enclave.board import timeframe
from enclave.board.cards import NOUNS, Definition
from enclave.board.timeframe import Timeframe
from enclave.privacy import safe_sql
from enclave.privacy.exposure import is_number
from enclave.privacy.sql.tree import text
from enclave.store import Reader, quote
from enclave.store import columns as store_columns

MOST_COLUMNS = 60

D = TypeVar("D", bound=Definition)


@dataclass(frozen=True)
class QueryColumn:
    name: str
    type: str
    numeric: bool


def orders_view(db: Reader, sql: str, where: str = "", frame: Timeframe | None = None) -> str:
    """SQL that hides `orders` behind a TEMP view, which has only the lines of the board's filter and period.

    The view lasts as long as its cursor, and leaves out Enclave's internal columns. If the card's `sql` names
    `_period`, the view has that column, and the lines of all periods. In a subquery of the filter, `orders` still means
    every line.
    """
    names = ", ".join(quote(column.name) for column in store_columns.columns(db, "orders"))
    store = quote(db.value("SELECT current_database()"))
    if timeframe.is_named_in(sql):
        cells, days = f"*, {frame.column if frame else text('current')} AS {timeframe.COLUMN}", "true"
    else:
        cells, days = "*", frame.condition if frame else "true"
    return f"""
        CREATE OR REPLACE TEMP VIEW orders AS
        WITH orders AS NOT MATERIALIZED (SELECT {names} FROM {store}.main.orders)
        SELECT {cells} FROM orders WHERE {days} AND {safe_sql.safe_condition(where) if where else "true"}
    """


def columns(db: Reader, sql: str) -> list[QueryColumn]:
    """The columns of a card's query. It is bound on a new cursor, so an error cannot end the caller's transaction."""
    with db.cursor.cursor() as cursor:
        separate = Reader(cursor)
        bound = safe_sql.bind(separate, sql, orders_view(separate, sql))
    found = [QueryColumn(name, sql_type, is_number(sql_type)) for name, sql_type in bound]
    if len(found) > MOST_COLUMNS:
        raise EnclaveError(f"The query returns {len(found)} columns, and a card shows at most {MOST_COLUMNS}.")
    return found


def check_filter(db: Reader, where: str) -> None:
    probe = f"SELECT 1 FROM orders WHERE {safe_sql.safe_condition(where)}"
    if timeframe.is_named_in(probe):
        raise EnclaveError(f"Only a card's query can use {timeframe.COLUMN}.")
    columns(db, probe)


def require_complete(card: Definition) -> None:
    if card.kind == "note" and not card.markdown.strip():
        raise EnclaveError("A note needs some text.")
    if card.kind != "note" and not card.title:
        raise EnclaveError(f"A {NOUNS[card.kind]} needs a title.")


def fitted(card: D, available: Sequence[QueryColumn]) -> D:
    """Checks a chart's x, y and series against the query's columns, and returns it with their exact names."""
    if card.kind != "chart":
        return card
    x = _find("x", card.x, available)
    ys = list(dict.fromkeys(_find("y", name, available) for name in card.y or [""]))
    series = _find("series", card.series, available).name if card.series else ""
    for role, column in [("y", y) for y in ys] + [("x", x)] * (card.chart_type == "scatter"):
        if not column.numeric:
            numeric = ", ".join(other.name for other in available if other.numeric) or "none"
            raise EnclaveError(f"`{role}` must be a number here, and {column.name} is not. Numeric columns: {numeric}.")
    if card.chart_type == "pie" and (series or len(ys) > 1):
        raise EnclaveError("A pie shows one `y` and no `series`. Use a stacked bar for more.")
    if series and len(ys) > 1:
        raise EnclaveError("Give several `y` columns or one `series` column, not both.")
    return card.model_copy(update={"x": x.name, "y": tuple(y.name for y in ys), "series": series})


def _find(role: str, name: str, available: Sequence[QueryColumn]) -> QueryColumn:
    exact = [column for column in available if column.name == name]
    loose = [column for column in available if column.name.casefold() == name.strip().strip('"').casefold()]
    if found := exact or loose:
        return found[0]
    names = [column.name for column in available]
    problem = f"is {name[:60]!r}, which the query does not return" if name else "is missing"
    raise EnclaveError(f"`{role}` {problem}. The query's columns: {', '.join(names)}.", columns=names)
