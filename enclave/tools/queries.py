"""Tools that describe and query the shop's data."""

from typing import Annotated, Literal

from pydantic import Field

from enclave.privacy import guard, profiles
from enclave.privacy.briefing import briefing
from enclave.privacy.limits import Limits
from enclave.privacy.replies import Answer, plain, size
from enclave.store import Reader
from enclave.tools.arguments import Name
from enclave.tools.definition import read_tool


@read_tool("Describe the shop's data")
def get_schema(db: Reader) -> Answer:
    """Read this before you write SQL: the tables and columns that you may query, what they mean, the date range, the
    currency and the rules."""
    return briefing(db)


@read_tool("Profile a column")
def profile_column(
    db: Reader,
    column: Name,
    table: Annotated[
        Literal["orders", "products", "customers", "offers", "stock_levels", "suppliers"] | None,
        Field(description="By default, the first of these that has the column."),
    ] = None,
) -> Answer:
    """A column's counts, range and commonest values. Use it to learn how values are spelt before you filter on them."""
    return profiles.profile(db, column, table)


@read_tool("Ask a question in SQL")
def run_sql(db: Reader, sql: Annotated[str, Field(description="One DuckDB SELECT.")]) -> Answer:
    """Runs one SELECT on orders, customers, products, offers, stock_levels and suppliers.

    Orders and customers can be read only through aggregates; the others are open. `hidden` counts the rows
    left out because they stand on too few customers, and `truncated` says that the reply's cap cut off more.
    """
    limits = db.load(Limits)
    result = guard.ask(db, sql, limits)
    answer = {"columns": result.columns, "rows": result.rows, "hidden": result.hidden, "truncated": result.truncated}
    if result.rows and size(plain({"ok": True, **answer, "rows": result.rows[:1]})) > limits.max_bytes:
        answer["hint"] = (
            f"Not even one row fits in a reply of {limits.max_bytes} bytes. "
            "Select fewer columns, or shorten long text with left(name, 80)."
        )
    elif result.hidden:
        answer["hint"] = (
            f"Rows are hidden when they, or a figure in them, stand on fewer than {limits.group_size} customers. "
            f"The rows shown are exact, but hidden ones may rank above them. {_coarser(sql)} "
            "A card can show the operator every row."
        )
    return answer


def _coarser(sql: str) -> str:
    said = sql.lower()
    if "order_date" not in said.partition("where")[0]:
        return "Group more coarsely: fewer columns, category for product, region for country, or a longer period."
    grain = "quarter" if "month" in said or "%m" in said else "month" if "week" in said else "week"
    return f"Group more coarsely: by date_trunc('{grain}', order_date) or longer, or by fewer columns."
