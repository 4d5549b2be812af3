"""Clears away the customer data that a killed process left around a store."""

from contextlib import suppress
from pathlib import Path

from enclave.base import home, scratch
from enclave.store import backups


def clear(store: Path) -> None:
    """Only for the process that has just opened the store: no other can then be backing it up or spilling from it."""
    for folder in (store.parent, home.folder()):
        scratch.clear_abandoned(folder)
    for path in (*backups.unfinished(store), *Path(f"{store}.tmp").glob("duckdb_temp_*")):
        with suppress(OSError):
            path.unlink()
