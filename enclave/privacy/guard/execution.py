"""Checks, compiles and runs an agent's query, and drops the final rows that are based on too few customers."""

from dataclasses import dataclass, replace
from functools import partial

import duckdb

from enclave.base.errors import EnclaveError
from enclave.privacy import exposure, group_sizes, safe_sql
from enclave.privacy.bounded import Runner
from enclave.privacy.bounded.watchdog import TooMuchWork
from enclave.privacy.guard.pivots import MOST_COLUMNS
from enclave.privacy.guard.queries import compile_query
from enclave.privacy.guard.relations import GuardedColumn, Query
from enclave.privacy.guard.scalars import LONG_SERIES
from enclave.privacy.guard.scope import Job, QueryContext, SortsIds
from enclave.privacy.guard.store_tables import mentioned_in
from enclave.privacy.guard.subqueries import HIDDEN_SCALAR
from enclave.privacy.guard.values import DATE, forbid_ids
from enclave.privacy.limits import Limits
from enclave.privacy.sql import allowed, growth, tree, vocabulary
from enclave.privacy.sql.tree import Node, refusal
from enclave.store import Reader
from enclave.store.connection import storage_failure

_ADVICE: dict[type[duckdb.Error], str] = {
    duckdb.ConversionException: "A value would not convert. Check dates ('2025-03-01') and casts, or use TRY_CAST.",
    duckdb.OutOfRangeException: "A number was out of range. Cast to DOUBLE, and give ln and sqrt no negatives.",
    duckdb.OutOfMemoryException: "It needed too much memory. Narrow it, or aggregate before joining.",
    duckdb.InvalidInputException: "A function was given a value that it cannot take, or a subquery gave several rows.",
    duckdb.BinderException: "Check that each column is in GROUP BY or in an aggregate, and that the types fit.",
}


@dataclass(frozen=True)
class GuardedResult:
    columns: list[str]
    rows: list[tuple[object, ...]]
    # How many rows of the true result have too few customers. None at the strict level, which does not count them.
    hidden: int | None
    # There are more rows that could be shown.
    truncated: bool
    # The columns that the result is grouped by: dates, and all others. They serve to suggest a coarser grouping.
    days: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    # Only the most ordered products were paired: see `baskets`.
    is_narrowed: bool = False


def ask(db: Reader, sql: str, limits: Limits) -> GuardedResult:
    """The part of a query's result that an agent may see. After an error, the transaction of `db` may be unusable.

    A query that pairs the products of orders and passes a limit is tried once more, with fewer products.
    """
    node = tree.parse(tree.with_pivot_lists(sql))
    allowed.check(node)
    growth.check(node, any_series=True)
    job = _job(db, node, limits)
    try:
        try:
            return _answer(node, job, limits)
        except (TooMuchWork, duckdb.OutOfMemoryException):
            if not job.pairs_products:
                raise
        with db.cursor.cursor() as fresh:  # the failure has ended the transaction
            fresh.execute("BEGIN TRANSACTION READ ONLY")
            again = Reader(fresh)
            again.interrupted = db.interrupted
            return _answer(node, replace(_job(again, node, limits), narrows_pairs=True), limits)
    except RecursionError:
        raise refusal(tree.TOO_DEEP) from None
    except duckdb.Error as error:
        raise storage_failure(error) or _safe_error(db, sql, error, limits.group_size) from None


def _job(db: Reader, node: Node, limits: Limits) -> Job:
    size, runner = limits.group_size, Runner(db, [node])
    all_shown = partial(_rows_if_all_shown, runner, size)
    return Job(db, runner, size, limits.is_strict, compile_query, all_shown, mentioned_in(node))


def _answer(node: Node, job: Job, limits: Limits) -> GuardedResult:
    result = _run(job.runner, _compiled(node, job), job.group_size, limits.max_rows)
    has_cells = limits.is_strict and not job.relations.keys().isdisjoint(exposure.PRIVATE)
    return replace(result, hidden=None if has_cells else result.hidden, is_narrowed=job.narrows_pairs)


def _compiled(node: Node, job: Job) -> Query:
    """Compiles the query, and a second time with disguised ids if it turns out to sort them."""
    try:
        return compile_query(node, QueryContext(job))
    except SortsIds:
        job.disguises_ids, job.relations = True, {}
        return compile_query(node, QueryContext(job))


def _run(runner: Runner, query: Query, group_size: int, most: int) -> GuardedResult:
    if query.personal:
        raise refusal(
            "That would list single orders or customers, and only totals may leave. Aggregate, as in "
            "SELECT region, count(*), sum(revenue) FROM orders GROUP BY 1, and do not end on a GROUP BY of an id. "
            "To show rows to the operator, use add_table or search_orders."
        )
    forbid_ids(query.values)
    rows = runner.rows(_visible_first(query, group_size, most + 1))
    shown = [row[2:] for row in rows if row[0]]
    keys = [column for column in query.columns if column.value.is_key and column.value.masks]
    return GuardedResult(
        *([column.name for column in query.columns], shown[:most], rows[0][1] if rows else 0, len(shown) > most),
        days=tuple(key.name for key in keys if DATE in key.value.origins),
        keys=tuple(key.name for key in keys if DATE not in key.value.origins),
    )


def _visible_first(query: Query, group_size: int, count: int) -> str:
    """The SQL that finally runs. It returns up to `count` rows, with those that may be shown first.

    Each row has whether it is shown, the number of hidden rows in the whole result, and then the query's columns, which
    are NULL in a hidden row.
    """
    terms = [term for term in query.order if term.value.tables]
    wider = replace(query, columns=(*query.columns, *(GuardedColumn("", term.value) for term in terms)))
    rows = (wider if query.limit else replace(wider, order=())).table("result").query()
    shown = group_sizes.all_pass(rows.all_masks, group_size)
    cells, keys = rows.values[: len(query.columns)], rows.values[len(query.columns) :]
    order = ["1 DESC", *(key.sql + term.manner for key, term in zip(keys, terms, strict=True)), "result.place"]
    blanked = ", ".join(f"CASE WHEN shown THEN {cell.sql} END" for cell in cells)
    return (
        f"SELECT shown, count(*) FILTER (WHERE NOT shown) OVER (), {blanked} "
        f"FROM (SELECT *, {shown} AS shown, row_number() OVER () AS place{rows.body}) AS result "
        f"ORDER BY {', '.join(order)} LIMIT {count}"
    )


def _rows_if_all_shown(runner: Runner, group_size: int, query: Query) -> list[tuple[object, ...]] | None:
    result = _run(runner, query, group_size, MOST_COLUMNS)
    return None if result.hidden or result.truncated else result.rows


def _safe_error(db: Reader, sql: str, error: duckdb.Error, group_size: int) -> EnclaveError:
    """An error that is safe to show. DuckDB's message from a running query may quote a row, so it is never passed on.

    Binding the agent's own SQL reads no row. If that finds a mistake, its message can be shown in full.
    """
    if HIDDEN_SCALAR in str(error):
        return refusal(
            f"A subquery's value is based on fewer than {group_size} customers, so it is hidden, and so is all that "
            "depends on it. Widen the subquery: a longer period, or fewer conditions."
        )
    if LONG_SERIES in str(error):
        return refusal(f"As a list, a series may have {vocabulary.LONGEST_SERIES:,} items. Put it in the FROM clause.")
    with db.cursor.cursor() as fresh:
        try:
            safe_sql.bind(Reader(fresh), sql)
        except EnclaveError as mistake:
            if mistake.code == "invalid":
                return mistake
    kind = type(error).__name__.removesuffix("Exception")
    advice = _ADVICE.get(type(error), "Try a simpler form of it.")
    return EnclaveError(
        f"The query failed ({kind} error; the details could quote an order, so they stay here). {advice}"
    )
