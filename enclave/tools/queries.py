"""Tools that describe and query the shop's data."""

from typing import Annotated, Literal

from pydantic import Field

from enclave.inventory import not_goods
from enclave.privacy import guard, profiles
from enclave.privacy.briefing import briefing
from enclave.privacy.guard.baskets import MOST_ORDERED
from enclave.privacy.limits import Limits
from enclave.privacy.replies import Answer, plain, size
from enclave.store import Reader
from enclave.tools.arguments import Name
from enclave.tools.definition import read_tool

# Words that show which period a query groups by, each with the next longer period.
_LONGER = {"quarter": "year", "month": "quarter", "%m": "quarter", "week": "month"}


@read_tool("Describe the shop's data")
def get_schema(db: Reader) -> Answer:
    """Read this before you write SQL: the tables and columns that you may query, what they mean, the date range, the
    currency and the rules."""
    return briefing(db, not_goods.proposed_public_ids(db))


@read_tool("Profile a column")
def profile_column(
    db: Reader,
    column: Name,
    table: Annotated[
        Literal[
            "orders", "products", "customers", "offers", "stock_levels", "suppliers", "purchase_orders", "forecasts"
        ]
        | None,
        Field(description="By default, the first of these that has the column."),
    ] = None,
) -> Answer:
    """A column's counts, range and commonest values. Use it to learn how values are spelt before you filter on them."""
    return profiles.profile(db, column, table)


@read_tool("Ask a question in SQL")
def run_sql(db: Reader, sql: Annotated[str, Field(description="One DuckDB SELECT.")]) -> Answer:
    """Runs one SELECT on orders, customers, products, offers, stock_levels, suppliers, purchase_orders and forecasts.

    Orders and customers can be read only through aggregates; the others are open. `hidden` counts the rows
    left out because they cover too few customers (null at the strict level), and `truncated`
    says that the reply's cap cut off more.
    """
    limits = db.load(Limits)
    result = guard.ask(db, sql, limits)
    answer = {"columns": result.columns, "rows": result.rows, "hidden": result.hidden, "truncated": result.truncated}
    if result.is_narrowed:
        answer["note"] = (
            f"Pairing every product is too much work here, so only the {MOST_ORDERED} most ordered were paired. "
            "Each pair's own figures are exact. For another product's pairs, name it in WHERE."
        )
    if result.rows and size(plain({"ok": True, **answer, "rows": result.rows[:1]})) > limits.max_bytes:
        answer["hint"] = (
            f"Not even one row fits in a reply of {limits.max_bytes} bytes. "
            "Select fewer columns, or shorten long text with left(name, 80)."
        )
    elif result.hidden is None:
        answer["hint"] = (
            f"A missing cell is not zero: any with fewer than {limits.group_size} customers is left out. So a sum of "
            "cells can be too low, and only a cell of its own is a true total."
        )
    elif result.hidden:
        answer["hint"] = (
            f"Rows are hidden when they, or a figure in them, cover fewer than {limits.group_size} customers. "
            f"The rows shown are exact, but hidden ones may rank above them. {_coarser(sql, result)} "
            "A card can show the operator every row."
        )
    return answer


def _coarser(sql: str, result: guard.GuardedResult) -> str:
    """Advice on how to group a query so that fewer of its rows are hidden."""
    ways = []
    if result.days:
        lowered = sql.lower()
        grain = next((longer for word, longer in _LONGER.items() if word in lowered), "week")
        ways.append(f"group by date_trunc('{grain}', order_date) or longer")
    if result.keys and len(result.keys + result.days) > 1:
        ways.append(f"drop a column ({' or '.join(result.keys)[:100]})")
    elif result.keys:
        ways.append(f"group by something coarser than {result.keys[0][:100]}")
    return f"To see more, {', or '.join(ways) or 'widen the filter'}."
