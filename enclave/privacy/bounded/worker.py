"""The process that runs one isolated query. It is started as a script, and imports nothing of Enclave's to be quick.

It cannot open the store, which its parent holds. They exchange pickles over standard input and output:

    parent                                              worker
                                                    ◄─  its process id
    the task, and the columns of the store's tables ─►
                                                    ◄─  the columns that the query reads
    for each: an empty batch, its rows, then None   ─►
                                                    ◄─  the result, or a DuckDB error
"""

from __future__ import annotations

import importlib
import json
import os
import pickle
import queue
import sys
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

import duckdb

if TYPE_CHECKING:
    import pyarrow as pa

# Each table's columns, and their types.
Tables = dict[str, dict[str, str]]

# DuckDB's own limit. Beyond it, DuckDB spills to the working folder.
_MEMORY_LIMIT = "700MB"


@dataclass(frozen=True)
class Task:
    """One statement to run, here or in Enclave's own process. A worker sends None for a result over `most_bytes`."""

    setup: str
    sql: str
    most_bytes: int
    reads_rows: bool = True
    as_arrow: bool = False

    def run(self, db: duckdb.DuckDBPyConnection) -> Any:
        return db.sql(self.sql).to_arrow_table() if self.as_arrow else db.execute(self.sql).fetchall()


def send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _main() -> None:
    inbox: queue.Queue[Any] = queue.Queue(maxsize=2)
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()
    send(sys.stdout.buffer, os.getpid())
    fields, database, tables = inbox.get()
    task, db = Task(**fields), _connect(database)
    try:
        _create(db, tables, stored=tables)
        if task.setup:
            db.execute(task.setup)
        wanted = _columns_read(db, task.sql, tables) if task.reads_rows else {}
        if wanted:  # unpickling the rows would import it on the other thread, and two imports at once can fail
            importlib.import_module("pyarrow")
        send(sys.stdout.buffer, wanted)
        _create(db, {table: tables[table] for table in wanted}, stored=wanted)
        for table, columns in wanted.items():
            db.register("arriving", _as_stream(iter(inbox.get, None), columns))
            db.execute(f"INSERT INTO {_quote(database)}.main.{_quote(table)} ({_listed(columns)}) FROM arriving")
        result = task.run(db)
    except duckdb.Error as error:
        result = type(error)(str(error)[:2000])  # it may quote a value of any size
    answer = pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
    sys.stdout.buffer.write(answer if len(answer) <= task.most_bytes else pickle.dumps(None))
    sys.stdout.buffer.flush()


def _listen(inbox: queue.Queue[Any]) -> None:
    """Reads the parent's messages. Ends this process if the parent has gone, since no watchdog would stop it then."""
    try:
        while True:
            inbox.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(1)


def _connect(database: str) -> duckdb.DuckDBPyConnection:
    db = duckdb.connect(config={"autoinstall_known_extensions": False, "autoload_known_extensions": False})
    db.execute(f"""
        ATTACH IF NOT EXISTS ':memory:' AS {_quote(database)}; USE {_quote(database)};
        SET memory_limit = '{_MEMORY_LIMIT}'; SET temp_directory = '.'; SET enable_progress_bar = false;
        SET python_enable_replacements = false; SET enable_external_access = false;
    """)
    return db


def _create(db: duckdb.DuckDBPyConnection, tables: Tables, stored: Tables) -> None:
    """Creates empty tables. A column not in `stored` is a generated NULL: it keeps its position, and takes no room."""
    for table, columns in tables.items():
        definitions = (
            f"{_quote(name)} {sql_type}" + ("" if name in stored[table] else " AS (NULL)")
            for name, sql_type in columns.items()
        )
        db.execute(f"CREATE OR REPLACE TABLE {_quote(table)} ({', '.join(definitions)})")


def _columns_read(db: duckdb.DuckDBPyConnection, sql: str, tables: Tables) -> Tables:
    """The columns that the plan's scans name. Of a `SELECT *` in a subquery, those are only the ones used later."""
    db.execute("SET disabled_optimizers = 'statistics_propagation'")  # which would drop the scans of empty tables
    ((_, plan),) = db.execute(f"EXPLAIN (FORMAT json) {sql}").fetchall()
    db.execute("RESET disabled_optimizers")
    wanted: Tables = {}
    for scan in (each["extra_info"] for each in operators(json.loads(plan)) if "Table" in each["extra_info"]):
        table, scan_text = scan["Table"].rpartition(".")[2], json.dumps(scan, ensure_ascii=False)
        # The plan may quote or escape a name that is not an identifier, so such a column is always sent.
        names = [name for name in tables[table] if name in scan_text or not name.isidentifier()]
        wanted[table] = wanted.get(table, {}) | {name: tables[table][name] for name in names or [*tables[table]][:1]}
    return wanted


def _as_stream(batches: Iterator[pa.RecordBatch], columns: dict[str, str]) -> pa.RecordBatchReader:
    """A HUGEINT arrives as a decimal with the same bytes. It is relabelled, since casting it back is very slow."""
    import pyarrow as pa

    def relabelled(batch: pa.RecordBatch) -> pa.RecordBatch:
        hugeint = pa.opaque(pa.binary(16), "hugeint", "DuckDB")
        arrays = (batch[name].view(hugeint) if kind == "HUGEINT" else batch[name] for name, kind in columns.items())
        return pa.record_batch(list(arrays), names=list(columns))

    schema = relabelled(next(batches)).schema
    return pa.RecordBatchReader.from_batches(schema, map(relabelled, batches))


def operators(plans: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for plan in plans:
        yield plan
        yield from operators(plan["children"])


def _quote(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def _listed(columns: dict[str, str]) -> str:
    return ", ".join(map(_quote, columns))


if __name__ == "__main__":
    _main()
