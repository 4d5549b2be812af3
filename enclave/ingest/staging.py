"""A scratch database that spills to disk, where a batch is made and checked before the store is touched.

The store's own instance cannot read files, so rows cross between the two as Arrow streams.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa

from enclave.base import home, scratch
from enclave.base.errors import EnclaveError
from enclave.store import Reader, literal, quote
from enclave.store.connection import disk_full, storage_failure

MEMORY_LIMIT = "600MB"
_BATCH_ROWS = 122_880  # one of DuckDB's row groups


class Staging(Reader):
    def __init__(self, on_progress: Callable[[str], object]) -> None:
        self._cleanup = ExitStack()
        # Not in the system's temporary folder, which is often held in memory.
        self.folder = self._cleanup.enter_context(scratch.folder(home.folder(), "import"))
        self._on_progress = on_progress
        self._numbers = count()
        # Whether `view` makes real views. For a small import it makes tables, which is quicker than binding nested
        # views.
        self.is_large = False
        config: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "memory_limit": MEMORY_LIMIT,
            "temp_directory": str(self.folder / "spilled"),
        }
        super().__init__(duckdb.connect(config=config))
        self.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")

    def close(self) -> None:
        self.cursor.close()
        self._cleanup.close()

    def report(self, step: str) -> None:
        """Reports progress, or raises if the import has been cancelled."""
        self.stop_if_cancelled()
        self._on_progress(step)

    def stop_if_cancelled(self) -> None:
        if self.interrupted.is_set():
            raise EnclaveError("The import was cancelled. Nothing was changed.", "cancelled")

    def execute(self, sql: str) -> None:
        self.stop_if_cancelled()
        self.cursor.execute(sql)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turns a cancellation, or a lack of memory or disk space, into an `EnclaveError`."""
        try:
            yield
        except (duckdb.Error, OSError, MemoryError) as error:
            self.stop_if_cancelled()
            if failure := _failure(error):
                raise failure from error
            raise

    def view(self, sql: str) -> str:
        return self._create("VIEW" if self.is_large else "TABLE", sql)

    def table(self, sql: str) -> str:
        return self._create("TABLE", sql)

    def kept(self, view: str) -> str:
        """Materialises a view that is too costly to compute at each use."""
        return self.table(f"FROM {view}") if self.is_large else view

    def table_of(self, rows: pa.Table | pa.RecordBatchReader) -> str:
        with lent(self, rows) as source:
            return self.table(f"FROM {source}")

    def count(self, relation: str) -> int:
        return int(self.value(f"SELECT count(*) FROM {relation}"))

    def has_rows(self, relation: str) -> bool:
        return bool(self.rows(f"SELECT 1 FROM {relation} LIMIT 1"))

    def spare_path(self) -> Path:
        return self.folder / f"file{next(self._numbers)}"

    def saved(self, rows: str) -> Path:
        """A relation's rows as a scratch file in Parquet."""
        self.execute(f"COPY {rows} TO {literal(copy := self.spare_path())} (FORMAT parquet, COMPRESSION lz4)")
        return copy

    def types(self, relation: str) -> dict[str, str]:
        described = self.cursor.execute(f"FROM {relation} LIMIT 0").description
        return {name: str(sql_type) for name, sql_type, *_ in described}

    def amended(self, relation: str, **columns: str) -> str:
        """A view of the relation with these columns added or replaced."""
        kept = [quote(name) for name in self.types(relation) if name not in columns]
        return self.view(f"SELECT {', '.join([*kept, *selected(columns)])} FROM {relation}")

    def stacked(self, relations: Sequence[str]) -> str:
        """A relation with the rows of all the given ones.

        Columns are matched by name, and their types widened as needed.
        """
        if len(relations) == 1:
            return relations[0]
        each = [self.types(relation) for relation in relations]
        common: dict[str, str] = {}
        for types in each:
            for name, sql_type in types.items():
                common[name] = wider(common.get(name, sql_type), sql_type)
        casts = [selected({name: f"{quote(name)}::{common[name]}" for name in types}) for types in each]
        parts = [f"SELECT {', '.join(cast)} FROM {name}" for cast, name in zip(casts, relations, strict=True)]
        return self.view(" UNION ALL BY NAME ".join(parts))

    def stream(self, sql: str) -> pa.RecordBatchReader:
        """The query's rows, a batch at a time. No other query may run here until they have been read."""
        source = self.cursor.sql(sql).to_arrow_reader(_BATCH_ROWS)

        def batches() -> Iterator[pa.RecordBatch]:
            for batch in source:
                self.stop_if_cancelled()
                yield batch

        return pa.RecordBatchReader.from_batches(source.schema, batches())

    def _create(self, kind: str, sql: str) -> str:
        name = f"r{next(self._numbers)}"
        self.execute(f"CREATE {kind} {name} AS {sql}")
        return name


def _failure(error: Exception) -> EnclaveError | None:
    """Also matches on the message, since an error that passes through an Arrow stream loses its class."""
    if isinstance(error, duckdb.Error) and (failure := storage_failure(error)):
        return failure
    said = str(error).lower()
    if "offload" in said or "no space left" in said:
        return disk_full()
    if isinstance(error, MemoryError | duckdb.OutOfMemoryException) or "out of memory" in said:
        problem = "There is not enough memory for this import, so nothing was changed. Import the files in parts."
        return EnclaveError(problem, "failed")
    if isinstance(error, OSError):
        return EnclaveError(f"The import failed, and nothing was changed: {error.strerror or error}.", "failed")
    return None


@contextmanager
def lent(db: Reader, rows: pa.Table | pa.RecordBatchReader) -> Iterator[str]:
    """Registers Arrow data with a database during the block, and yields its name. A stream can be read only once."""
    name = f"lent_{id(rows)}"
    db.cursor.register(name, rows)
    yield name
    # Not in a `finally`: after an error the transaction is aborted, so this would fail and hide the cause.
    db.cursor.unregister(name)


def lent_query(db: Reader, staging: Staging, sql: str) -> AbstractContextManager[str]:
    """Like `lent`, for the result of a staging query. The store can read it any number of times."""
    return lent(db, staging.arrow(sql))


def selected(columns: Mapping[str, Any]) -> list[str]:
    return [f"{expression} AS {quote(name)}" for name, expression in columns.items()]


def wider(one: str, other: str) -> str:
    """The type that holds the values of both."""
    if one == other:
        return one
    return "DOUBLE" if {one, other} == {"BIGINT", "DOUBLE"} else "VARCHAR"
