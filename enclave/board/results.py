"""Runs a card's query for the operator, who may see everything."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

import duckdb

from enclave.base.errors import EnclaveError
from enclave.board import binding, time_axis, timeframe
from enclave.board.binding import QueryColumn
from enclave.board.cards import Content
from enclave.board.timeframe import Timeframe
from enclave.privacy import safe_sql
from enclave.privacy.bounded import Runner
from enclave.privacy.sql import tree
from enclave.store import Reader

if TYPE_CHECKING:
    import pyarrow as pa

MOST_EXPORTED = 1_000_000
_MOST_BYTES_DRAWN, _MOST_BYTES_EXPORTED = 30_000_000, 500_000_000

_DAYS = re.compile(r"DATE|TIMESTAMP(_\w+| WITH TIME ZONE)?")


@dataclass(frozen=True)
class CardResult:
    columns: list[QueryColumn]
    table: pa.Table
    # Whether the query has more rows than were asked for.
    cut: bool

    def rows(self) -> Iterator[tuple[object, ...]]:
        for batch in self.table.to_batches(10_000):
            for row in zip(*(column.to_pylist() for column in batch.columns), strict=True):
                yield tuple(time_axis.first_day(cell) or cell if isinstance(cell, datetime) else cell for cell in row)


def run(
    db: Reader,
    sql: str,
    where: str,
    most_rows: int,
    frame: Timeframe | None = None,
    most_bytes: int = _MOST_BYTES_DRAWN,
) -> CardResult:
    """Runs a card's query under a filter and a period. Use a read of its own, since the filter stays on the cursor."""
    columns = binding.columns(db, sql)
    cells = ", ".join(f"{_readable(f'#{place}', column)} AS c{place}" for place, column in enumerate(columns, 1))
    written = [sql, f"SELECT {safe_sql.safe_condition(where)}"] if where else [sql]
    runner = Runner(db, list(map(safe_sql.safe_tree, written)), binding.orders_view(db, sql, where, frame))
    try:
        table = runner.arrow(f"SELECT {cells} FROM ({safe_sql.safe_select(sql)}) LIMIT {most_rows + 1}", most_bytes)
    except duckdb.OutOfMemoryException:
        raise EnclaveError("The query needs too much memory. Narrow it, or aggregate before joining.") from None
    except (duckdb.DataError, duckdb.ProgrammingError, duckdb.NotSupportedError) as error:
        # This may quote a row, which is why no tool runs a card.
        raise EnclaveError(safe_sql.binder_message(error), "failed") from None
    return CardResult(columns, table.slice(0, most_rows), cut=table.num_rows > most_rows)


def for_export(db: Reader, sql: str, board: Content) -> CardResult:
    result = run(db, sql, board.filter, MOST_EXPORTED, timeframe.of(db, board.period), _MOST_BYTES_EXPORTED)
    if result.cut:
        raise EnclaveError(f"This card has more than {MOST_EXPORTED:,} rows. Filter the board, and export it in parts.")
    return result


def reads_orders(sql: str) -> bool:
    tables = (node for node in tree.walk(tree.parse(sql)) if node.get("type") == "BASE_TABLE")
    return any(tree.fold(table["table_name"]) == "orders" for table in tables)


def _readable(cell: str, column: QueryColumn) -> str:
    """SQL for a cell that Python can hold: a number, a boolean, a date in the years 1 to 9999, or else text."""
    if column.numeric or column.type == "BOOLEAN":
        return cell
    if _DAYS.fullmatch(column.type):
        day = cell if column.type == "DATE" else f"{cell}::TIMESTAMP"
        return f"CASE WHEN year({day}) BETWEEN 1 AND 9999 THEN {day} END"
    return f"{cell}::VARCHAR"
