"""Runs a query in a worker process, hands it the columns that it reads, and kills it if it passes a limit."""

import itertools
import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

import duckdb

from enclave.base import home, scratch
from enclave.base.errors import EnclaveError
from enclave.privacy.bounded import watchdog, worker
from enclave.privacy.bounded.worker import Tables, Task, send
from enclave.privacy.sql.tree import refusal
from enclave.store import Reader, quote

WORKER_MEMORY = 1_000_000_000
_BATCH_ROWS = 122_880  # one of DuckDB's row groups

_free_workers = threading.Semaphore(2)


def run(db: Reader, task: Task, deadline: float) -> Any:
    """Returns the task's result, or raises the DuckDB error that the task met in the worker."""
    with _worker_slot(db, deadline), scratch.folder(home.folder()) as folder, _started(folder) as process:
        assert process.stdin
        assert process.stdout
        pid = _receive(process.stdout)  # on Windows, `process` may be only a launcher
        with watchdog.watching(db, deadline, pid, WORKER_MEMORY, folder, process.kill):
            database = db.value("SELECT current_database()")
            send(process.stdin, (asdict(task), database, _tables_named(db, f"{task.setup} {task.sql}")))
            for table, columns in _receive(process.stdout).items():
                names = ", ".join(map(quote, columns))
                _send_rows(process.stdin, db, f"SELECT {names} FROM {quote(database)}.main.{quote(table)}")
            if (result := _receive(process.stdout)) is None:
                raise refusal(watchdog.TOO_LARGE)
            return result


@contextmanager
def _worker_slot(db: Reader, deadline: float) -> Iterator[None]:
    """Waits until fewer than two workers are running."""
    while not _free_workers.acquire(timeout=watchdog.POLL_SECONDS):
        if reason := watchdog.reason_to_stop(db, deadline):
            raise reason
    try:
        yield
    finally:
        _free_workers.release()


@contextmanager
def _started(folder: Path) -> Iterator["subprocess.Popen[bytes]"]:
    command, pipe = [sys.executable, "-P", worker.__file__], subprocess.PIPE
    no_console = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    process = subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, cwd=folder, creationflags=no_console
    )
    try:
        yield process
    except (EOFError, pickle.UnpicklingError, BrokenPipeError) as error:
        raise EnclaveError("The query could not be finished. Try a simpler form of it.", "failed") from error
    finally:
        process.kill()
        with suppress(OSError):
            process.communicate()


def _send_rows(pipe: IO[bytes], db: Reader, sql: str) -> None:
    """Sends a query's rows in batches. It runs in the transaction of `db`, so the worker sees the same data."""
    import pyarrow as pa

    rows = db.cursor.sql(sql).to_arrow_reader(_BATCH_ROWS)
    for message in itertools.chain([pa.RecordBatch.from_pylist([], rows.schema)], rows, [None]):
        send(pipe, message)


def _receive(pipe: IO[bytes]) -> Any:
    if isinstance(message := pickle.load(pipe), duckdb.Error):
        raise message
    return message


def _tables_named(db: Reader, sql: str) -> Tables:
    """The columns of each table or view whose name is a word of `sql`. The worker makes tables of both."""
    tables: Tables = {}
    for table, name, sql_type in db.rows(
        """SELECT table_name, column_name, data_type FROM duckdb_columns()
           WHERE database_name = current_database() AND schema_name = 'main' AND list_contains(?, table_name)
           ORDER BY column_index""",
        [list(set(re.findall(r"\w+", sql.lower())))],
    ):
        tables.setdefault(table, {})[name] = sql_type
    return tables
