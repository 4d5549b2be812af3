"""Creates a store's file atomically, without ever overwriting another file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from enclave.base import scratch
from enclave.base.errors import EnclaveError
from enclave.store import schema
from enclave.store.access import Reader, Writer, quote
from enclave.store.connection import connect, disk_full, journal, require_usable_name, set_journal_aside


class NameTaken(EnclaveError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} already exists, and Enclave never overwrites a file. Choose another name.")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """Yields a temporary path to fill. The file gets the name `path` only if the block succeeds."""
    if os.path.lexists(path):
        raise NameTaken(path)
    require_usable_name(path.resolve())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():  # DuckDB would replay a deleted store's write-ahead log into the new one
            set_journal_aside(path)
        with scratch.folder(path.parent) as folder:
            draft = folder / "draft.duckdb"
            yield draft
            if journal(draft).exists():  # the last checkpoint failed, so the file alone is not the whole store
                raise disk_full()
            draft.chmod(0o600)
            _give_name(draft, path)
    except OSError as error:
        raise EnclaveError(f"{path} cannot be written: {error.strerror}.", "failed") from error


def write_copy(db: Reader, path: Path) -> None:
    """Copies an open store table by table, which works even when its own file has been deleted."""
    with new_file(path) as draft, connect(draft) as copy:
        for name in db.values("SELECT schema_name FROM duckdb_schemas() WHERE database_name = current_database()"):
            copy.execute(f"CREATE SCHEMA IF NOT EXISTS {quote(name)}")
        for table, definition in db.tables().items():
            copy.execute(definition)
            copy.register("arriving", db.cursor.sql(f"FROM {table}").to_arrow_reader())
            copy.execute(f"INSERT INTO {table} FROM arriving")
        schema.create(Writer(copy), schema.VIEWS)


def _give_name(draft: Path, path: Path) -> None:
    """Unlike renaming, linking fails if another program has taken the name meanwhile."""
    try:
        path.hardlink_to(draft)
    except OSError:
        if os.path.lexists(path):
            raise NameTaken(path) from None
        draft.rename(path)  # this file system has no links
