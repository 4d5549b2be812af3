"""The file that DuckDB has open, and whether it is still the one at the store's path.

DuckDB would go on committing to a file that was deleted, renamed or replaced, and those changes would be lost.
"""

import os
import sys
from contextlib import suppress
from pathlib import Path

import duckdb

from enclave.base.errors import EnclaveError
from enclave.store.access import Reader
from enclave.store.connection import StoreDamaged, connect, journal, require_usable_name, why_not_opened

_HEADER_BYTES = 3 * 4096


class StoreDisplaced(EnclaveError):
    def __init__(self, *, is_overwritten: bool) -> None:
        happened, remedy = (
            ("overwritten by another program", "Open the shop again to see what the file holds now.")
            if is_overwritten
            else ("moved, replaced or deleted", "Save the shop elsewhere in Enclave's window, or open it again.")
        )
        super().__init__(f"The shop's file was {happened} while it was open. Nothing was changed. {remedy}", "failed")
        # True if the open file's contents were overwritten. The shop that was opened is then lost, and cannot be saved.
        self.is_overwritten = is_overwritten


class HeldFile:
    """Not thread-safe, except that any thread may take a cursor from `connection`."""

    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise EnclaveError(
                f"There is no store at {path}. Make one with `enclave import` or `enclave demo`.", "not_found"
            )
        require_usable_name(path)
        self.connection = connect(path, checkpoint_on_close=False)
        self.is_open = True
        self._path, self._identity = path, _identity(path)
        # The file stays open, to read its header. On Unix, closing any descriptor of a file would drop DuckDB's lock on
        # it. Windows needs no such check, as it lets nobody else read or overwrite the file.
        self._bytes = None if sys.platform == "win32" else path.open("rb", buffering=0)
        self._note_own_write()
        try:
            failure: EnclaveError | None = StoreDamaged(path) if self._is_truncated() else None
        except duckdb.Error as error:
            failure = why_not_opened(path, error)
        if failure:
            self._close_handles()
            raise failure

    def check(self) -> None:
        """Raises `StoreDisplaced` unless a commit made now would be found at the path later."""
        if self._is_overwritten or self._is_moved:
            raise StoreDisplaced(is_overwritten=self._is_overwritten)

    def checkpoint_if_moved(self) -> None:
        """If the file was moved away from its write-ahead log, checkpoints it, so that a crash cannot lose commits."""
        if self._is_moved and not self._is_overwritten:
            with suppress(duckdb.Error):
                self.checkpoint()

    def commit(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self.check()
        try:
            cursor.commit()
        except duckdb.Error as error:
            # The change is in the journal, and only the checkpoint after it failed.
            if "COMMIT succeeded and is durable" not in str(error):
                raise
        finally:
            self._note_own_write()

    def checkpoint(self) -> None:
        try:
            self.connection.execute("CHECKPOINT")
        finally:
            self._note_own_write()

    def close(self) -> None:
        if self.is_open and not self._is_overwritten:  # a checkpoint would ruin what another program has put there
            with suppress(duckdb.Error):  # the journal then keeps the last commits
                self.checkpoint()
        self._close_handles()

    @property
    def _is_moved(self) -> bool:
        lost_journal = self._journal_identity not in (None, _identity(journal(self._path)))
        return lost_journal or _identity(self._path) != self._identity

    @property
    def _is_overwritten(self) -> bool:
        """Every checkpoint changes the header. The modification time is no evidence, because sync services set it."""
        header, size = self._header_and_size()
        return header != self._header or size < self._size

    def _note_own_write(self) -> None:
        self._header, self._size = self._header_and_size()
        self._journal_identity = _identity(journal(self._path))

    def _header_and_size(self) -> tuple[bytes, int]:
        if self._bytes is None:
            return b"", 0
        self._bytes.seek(0)
        return self._bytes.read(_HEADER_BYTES), self._bytes.seek(0, os.SEEK_END)

    def _is_truncated(self) -> bool:
        """Whether the file is truncated. Such a file may open, and fail only later.

        An intact file can also lack blocks at its end, but only unused ones.
        """
        db = Reader(self.connection)
        blocks, block_bytes = db.row("SELECT total_blocks, block_size FROM pragma_database_size() WHERE block_size > 0")
        present = (self._path.stat().st_size - _HEADER_BYTES) // block_bytes
        missing = "SELECT 1 FROM pragma_storage_info($1) WHERE greatest(block_id, list_max(additional_block_ids)) >= $2"
        return present < blocks and any(db.rows(missing, [table, present]) for table in db.tables())

    def _close_handles(self) -> None:
        self.is_open = False
        self.connection.close()
        if self._bytes:
            self._bytes.close()


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino
