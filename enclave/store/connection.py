"""Opens a DuckDB file the one safe way, and puts DuckDB's failures into the operator's words."""

from pathlib import Path

import duckdb

from enclave.base.errors import EnclaveError

# What does not fit spills to disk beside the store.
MEMORY_LIMIT = "1200MB"

# These hold for the whole instance: no SQL, whoever wrote it, reaches a file or changes a setting.
_LOCKDOWN = """
    SET python_enable_replacements = false;
    SET allowed_configs = ['max_execution_time'];
    SET enable_external_access = false;
    SET lock_configuration = true;
"""
_LOCKED = ("could not set lock", "used by another process", "already open")
_DISK_FULL = ("no space left", "not enough space", "quota exceeded", "file too large")


class StoreInUse(EnclaveError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is open in another program. Close it there and try again.", "failed")


class StoreDamaged(EnclaveError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged, or is not an Enclave store. It has been left as it is. "
            "If it has backups, File > Open in Enclave's window offers to restore the newest.",
            "failed",
        )


def connect(path: Path) -> duckdb.DuckDBPyConnection:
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
        raise _why_not_opened(path, str(error).lower()) from error
    # DuckDB hands a process the instance that it already has for a file.
    if connection.execute("SELECT current_setting('lock_configuration')").fetchall() == [(True,)]:
        connection.close()
        raise StoreInUse(path)
    connection.execute(_LOCKDOWN)
    return connection


def storage_failure(error: duckdb.Error) -> EnclaveError | None:
    """The message for a failure of the disk or the file, or None where the SQL is at fault."""
    if not isinstance(error, duckdb.IOException | duckdb.FatalException | duckdb.TransactionException):
        return None
    said = str(error).lower()
    if any(sign in said for sign in _DISK_FULL):
        return disk_full()
    if "corrupt" in said or "checksum" in said:
        return EnclaveError("The store's file is damaged. Restore a backup with File > Restore.", "failed")
    return None


def disk_full() -> EnclaveError:
    return EnclaveError("The disk is full, so nothing was changed. Free some space and try again.", "failed")


def _why_not_opened(path: Path, said: str) -> EnclaveError:
    if any(sign in said for sign in _LOCKED) or "different configuration" in said:
        return StoreInUse(path)
    if "permission denied" in said or "read-only" in said:
        problem = "cannot be opened: you may not write to it or to its folder."
    elif any(sign in said for sign in _DISK_FULL):
        problem = "cannot be opened: the disk is full."
    elif "version number" in said or "newer version" in said:
        problem = "was written by a newer version. Update Enclave to open it."
    else:
        return StoreDamaged(path)
    return EnclaveError(f"{path} {problem}", "failed")
