"""Opens a DuckDB file the one safe way, and puts DuckDB's failures into the operator's words."""

from pathlib import Path

import duckdb

from enclave.base import clock
from enclave.base.errors import EnclaveError

# What does not fit spills to disk beside the store.
MEMORY_LIMIT = "1200MB"

# These hold for the whole instance: no SQL, whoever wrote it, reaches a file or changes a setting.
_LOCKDOWN = """
    SET python_enable_replacements = false;
    SET enable_external_access = false;
    SET lock_configuration = true;
"""
_LOCKED = (
    "could not set lock",
    "used by another process",
    "already open",
    "sharing violation",
    "different configuration",
)
_DISK_FULL = ("no space left", "not enough space", "quota exceeded", "file too large")
_DAMAGED = ("corrupt", "checksum", "not a valid duckdb", "could not read enough bytes", "could not read all bytes")
_FOREIGN_JOURNAL = ("wal does not match", "wal checkpoint iteration does not match")


class StoreInUse(EnclaveError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is open in another program. Close it there and try again.", "failed")


class StoreDamaged(EnclaveError):
    def __init__(self, path: Path | None = None) -> None:
        """Without a `path`, it is about the store that is open."""
        super().__init__(
            f"{path} is damaged, or is not an Enclave store. It has been left as it is. "
            "If it has backups, File > Open in Enclave's window offers to restore the newest."
            if path
            else "The store's file is damaged. Restore a backup in Enclave's window.",
            "failed",
        )


def connect(path: Path, *, checkpoint_on_close: bool = True) -> duckdb.DuckDBPyConnection:
    config: dict[str, str | bool | int | float | list[str]] = {
        "storage_compatibility_version": "v1.4.0",  # so that DuckDB 1.x clients can read the store too
        "autoinstall_known_extensions": False,
        "autoload_known_extensions": False,
        "memory_limit": MEMORY_LIMIT,
        # A page of a sorted table is found by its sort keys alone, and only then are its other columns read.
        "late_materialization_max_rows": 25_000,
    }
    try:
        connection = duckdb.connect(str(path), config=config)
    except duckdb.Error as error:
        if _says(error, _FOREIGN_JOURNAL) and set_journal_aside(path):  # the file was replaced, and is itself sound
            return connect(path, checkpoint_on_close=checkpoint_on_close)
        raise why_not_opened(path, error) from error
    # DuckDB hands a process the instance that it already has for a file.
    if connection.execute("SELECT current_setting('lock_configuration')").fetchall() == [(True,)]:
        connection.close()
        raise StoreInUse(path)
    if not checkpoint_on_close:
        connection.execute("PRAGMA disable_checkpoint_on_shutdown")
    connection.execute(_LOCKDOWN)
    return connection


def journal(store: Path) -> Path:
    """Where DuckDB keeps the commits that are not yet in the file itself."""
    return Path(f"{store}.wal")


def set_journal_aside(store: Path) -> bool:
    """For a journal that belongs to another file. Says whether there was one."""
    if found := journal(store).exists():
        journal(store).rename(f"{journal(store)}.orphaned-{clock.now():%Y%m%dT%H%M%S}")
    return found


def require_usable_name(path: Path) -> None:
    # DuckDB would take a file with one of these endings for data, and open an empty database in memory.
    if path.suffix.lower() in {".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx", ".gz", ".zst"}:
        raise EnclaveError(
            f"{path} is not an Enclave store, whose name ends like shop.duckdb. "
            "To read a file of data into one, use `enclave import`."
        )
    # It takes what follows a question mark for options, and could then commit nothing.
    if "?" in str(path).removeprefix("\\\\?"):
        raise EnclaveError(f"{path} cannot be a store, because its path has a question mark. Rename it.")


def storage_failure(error: duckdb.Error) -> EnclaveError | None:
    """The message for a failure of the disk or the file, or None where the SQL is at fault."""
    is_of_storage = isinstance(error, duckdb.IOException | duckdb.FatalException | duckdb.TransactionException)
    if not is_of_storage and type(error) is not duckdb.Error:  # a wrong checksum has no class of its own
        return None
    if _says(error, _DISK_FULL):
        return disk_full()
    return StoreDamaged() if _says(error, _DAMAGED) else None


def disk_full() -> EnclaveError:
    return EnclaveError("The disk is full, so nothing was changed. Free some space and try again.", "failed")


def why_not_opened(path: Path, error: duckdb.Error) -> EnclaveError:
    """Damage needs evidence, since its remedy is an older backup.

    The system's own reasons come in the user's language, so one that is not recognised is passed on as it is.
    """
    reason = str(error).replace(str(path), "")  # a folder may be called "Corrupt files"
    if _says(reason, _LOCKED):
        return StoreInUse(path)
    if _says(reason, ("permission denied", "access is denied", "not permitted", "read-only")):
        problem = "cannot be opened: you may not write to it or to its folder."
    elif _says(reason, _DISK_FULL):
        problem = "cannot be opened: the disk is full."
    elif _says(reason, ("version number", "newer version")):
        problem = "was written by a newer version. Update Enclave to open it."
    elif _says(reason, _DAMAGED) or not isinstance(error, duckdb.IOException | duckdb.OutOfMemoryException):
        return StoreDamaged(path)
    else:
        systems_words = reason.rpartition(": ")[2].strip().rstrip(".")
        problem = f"cannot be opened just now, and has been left as it is: {systems_words}."
    return EnclaveError(f"{path} {problem}", "failed")


def _says(error: object, signs: tuple[str, ...]) -> bool:
    said = str(error).lower()
    return any(sign in said for sign in signs)
