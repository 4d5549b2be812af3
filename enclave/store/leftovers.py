"""Deletes the temporary files that a killed process left beside a store, as they hold customers' data."""

from contextlib import suppress
from pathlib import Path

from enclave.base import home, scratch
from enclave.store import backups


def clear(store: Path) -> None:
    """Call it only right after opening the store, when no other process can be using its temporary files."""
    for folder in (store.parent, home.folder()):
        scratch.clear_abandoned(folder)
    for path in (*backups.unfinished(store), *Path(f"{store}.tmp").glob("duckdb_temp_*")):
        with suppress(OSError):
            path.unlink()
