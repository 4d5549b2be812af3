"""Decides whether a statement runs in this process or in a worker, and keeps a query's statements to one deadline."""

from __future__ import annotations

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from enclave.privacy.bounded import expressions, isolation, joins, watchdog
from enclave.privacy.bounded.worker import Task
from enclave.privacy.sql.tree import Node, refusal
from enclave.store import Reader

if TYPE_CHECKING:
    import pyarrow as pa

# In characters. The guard's SQL can be far longer than what the agent wrote, and longer SQL runs in a worker.
_LONGEST_SQL_IN_PROCESS = 50_000
_MOST_ROW_BYTES = 30_000_000
# The most memory for Enclave's whole process, in bytes. DuckDB's own limit misses some, such as a median's values.
PROCESS_MEMORY = 1_800_000_000


class Runner:
    """Runs the statements of one query.

    `written` has the parse trees of all the SQL from outside that goes into them. `setup` runs before each statement.
    """

    def __init__(self, db: Reader, written: Sequence[Node], setup: str = "") -> None:
        self._db, self._setup = db, setup
        self._deadline = time.monotonic() + watchdog.TIME_LIMIT_SECONDS
        self._has_short_expressions = all(map(expressions.are_short, written))
        self._has_short_joins = all(map(joins.are_short_as_written, written))

    def describe(self, sql: str) -> list[tuple[str, str]]:
        """The name and type of each column. No row is read, but DuckDB evaluates constants, so the limits apply."""
        rows = self._run(Task(self._setup, f"DESCRIBE {sql}", _MOST_ROW_BYTES, reads_rows=False))
        return [(name, sql_type) for name, sql_type, *_ in rows]

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        rows: list[tuple[Any, ...]] = self._run(Task(self._setup, sql, _MOST_ROW_BYTES))
        return rows

    def arrow(self, sql: str, most_bytes: int) -> pa.Table:
        table: pa.Table = self._run(Task(self._setup, sql, most_bytes, as_arrow=True))
        if table.nbytes > most_bytes:
            raise refusal(watchdog.TOO_LARGE)
        return table

    def _run(self, task: Task) -> Any:
        db = self._db
        if self._has_short_expressions and len(task.sql) <= _LONGEST_SQL_IN_PROCESS:
            spill = Path(db.value("SELECT current_setting('temp_directory')"))
            with watchdog.watching(db, self._deadline, os.getpid(), PROCESS_MEMORY, spill, db.cursor.interrupt):
                if task.setup:
                    db.cursor.execute(task.setup)
                if self._has_short_joins or not task.reads_rows or joins.are_short_as_planned(db, task.sql):
                    return task.run(db.cursor)
        return isolation.run(db, task, self._deadline)
