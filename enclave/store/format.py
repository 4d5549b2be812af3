"""The store's format version, and the migration from each released version to the next."""

from collections.abc import Callable

import duckdb

from enclave.store import format_2, schema
from enclave.store.access import Reader, Writer

# MIGRATIONS[0] takes format 1 to format 2, and so on. The files in schema/ always describe the newest format.
MIGRATIONS: list[Callable[[Writer], None]] = [format_2.migrate]


def newest() -> int:
    return len(MIGRATIONS) + 1


def version(db: Reader) -> int | None:
    """None for a DuckDB file that is not a store."""
    try:
        found: int | None = db.value("SELECT version FROM enclave_format")
    except (duckdb.CatalogException, duckdb.BinderException):
        return None
    return found


def create(db: Writer) -> None:
    schema.create(db, *schema.names())
    db.execute("CREATE TABLE enclave_format AS SELECT ?::INTEGER AS version", [newest()])


def migrate(db: Writer, start: int) -> None:
    for migration in MIGRATIONS[start - 1 :]:
        migration(db)
    db.execute("UPDATE enclave_format SET version = ?", [newest()])
