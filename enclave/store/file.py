"""An open store: its transactions, and the news of what they changed."""

import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import duckdb

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.store import backups
from enclave.store import format as store_format
from enclave.store.access import Reader, Topic, Writer
from enclave.store.connection import connect, storage_failure
from enclave.store.profile import Profile

_READERS_WAIT_SECONDS = 30


class Store:
    """Safe to use from any thread. Reads run side by side; writes take turns, so they never conflict."""

    def __init__(self, path: Path) -> None:
        """Opens an existing store, and migrates it if it is from an earlier release."""
        self.path = path.resolve()
        self.changed: Event[frozenset[Topic]] = Event()
        # Each runs last in every write, to keep what depends on the change in step with it.
        self.before_commit: list[Callable[[Writer], None]] = []
        self._writing = threading.RLock()
        self._cursors_changed = threading.Condition()
        self._cursors: set[duckdb.DuckDBPyConnection] = set()
        self._closed = False
        if not self.path.is_file():
            raise EnclaveError(
                f"There is no store at {path}. Make one with `enclave import` or `enclave demo`.", "not_found"
            )
        _require_usable_name(self.path)
        self._connection = connect(self.path)
        try:
            self._bring_up_to_date()
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path, profile: Profile) -> Self:
        """Makes an empty store. The file appears whole or not at all, and never replaces another."""
        with new_file(path) as draft, connect(draft) as connection:
            db = Writer(connection)
            store_format.create(db)
            db.save(profile)
        return cls(path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def read(self) -> Iterator[Reader]:
        with self._cursor() as cursor:
            cursor.execute("BEGIN TRANSACTION READ ONLY")
            yield Reader(cursor)

    @contextmanager
    def write(self) -> Iterator[Writer]:
        """Commits at the end of the block, or changes nothing if it raises."""
        with self._writing, self._cursor() as cursor:
            cursor.begin()
            db = Writer(cursor)
            yield db
            for follow in self.before_commit:
                follow(db)
            cursor.commit()
        if db.topics:
            self.changed.publish(frozenset(db.topics))

    def interrupt(self, db: Reader) -> None:
        """From any thread: stops the query that a reader is running, if it still is."""
        with self._cursors_changed:
            if db.cursor in self._cursors:
                db.cursor.interrupt()

    @contextmanager
    def writing_alone(self) -> Iterator[None]:
        """Keeps other threads from writing between this thread's transactions."""
        with self._writing:
            yield

    @contextmanager
    def released(self) -> Iterator[Path]:
        """Closes the file for a moment, to be copied or replaced. Transactions wait until it is open again.

        Copying it while open would fail on Windows, and elsewhere drop this process's lock on it.
        """
        with self._writing, self._cursors_changed:
            if not self._cursors_changed.wait_for(lambda: not self._cursors, _READERS_WAIT_SECONDS):
                raise EnclaveError("The store is busy with a long query. Try again in a moment.", "failed")
            with self._cursor() as cursor:
                cursor.execute("CHECKPOINT")
            self._connection.close()
            try:
                yield self.path
            finally:
                self._connection = connect(self.path)

    @contextmanager
    def backed_up(self, occasion: str) -> Iterator[None]:
        """Copies the store before the block's writes. If the block fails, the backups are left as they were.

        `occasion` is one word, such as "import". Enter it outside any transaction.
        """
        with self._writing:
            with self.released() as path:
                backup = backups.take(path, occasion)
            try:
                yield
            except BaseException:
                backup.path.unlink(missing_ok=True)
                raise
            backups.drop_oldest(path)

    def close(self) -> None:
        """Lets a write finish, and interrupts reads."""
        with self._writing, self._cursors_changed:
            self._closed = True
            while self._cursors:
                for cursor in self._cursors:
                    cursor.interrupt()
                self._cursors_changed.wait(0.05)
            self._connection.close()

    @contextmanager
    def _cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        with self._cursors_changed:
            if self._closed:
                raise EnclaveError("The store has been closed.", "cancelled")
            cursor = self._connection.cursor()
            self._cursors.add(cursor)
        try:
            yield cursor
        except duckdb.Error as error:
            if failure := storage_failure(error):
                raise failure from error
            raise
        finally:
            with self._cursors_changed:
                self._cursors.remove(cursor)
                cursor.close()
                self._cursors_changed.notify_all()

    def _bring_up_to_date(self) -> None:
        with self.read() as db:
            version = store_format.version(db)
        if version is None:
            raise EnclaveError(f"{self.path} is a DuckDB file, but not an Enclave store.", "failed")
        if version > store_format.newest():
            raise EnclaveError(
                f"{self.path} is from a newer version of Enclave (format {version}). Update Enclave to open it.",
                "failed",
            )
        if version < store_format.newest():
            with self.backed_up("upgrade"), self.write() as db:
                store_format.migrate(db, version)


@contextmanager
def blank() -> Iterator[Reader]:
    """A store with nothing in it, held in memory. It stands in for a new shop until that has a file."""
    with duckdb.connect() as connection:
        store_format.create(Writer(connection))
        yield Reader(connection)


class NameTaken(EnclaveError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} already exists, and Enclave never overwrites a file. Choose another name.")


@contextmanager
def new_file(path: Path) -> Iterator[Path]:
    """A draft to fill, which takes the name `path` once the block has ended well."""
    if os.path.lexists(path):
        raise NameTaken(path)
    _require_usable_name(path.resolve())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # DuckDB would replay into the new store what a crash left of a deleted one.
        if (journal := Path(f"{path}.wal")).exists() and not path.exists():
            journal.rename(f"{journal}.orphaned-{clock.now():%Y%m%dT%H%M%S}")
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".enclave-") as folder:
            draft = Path(folder) / "draft.duckdb"
            yield draft
            draft.chmod(0o600)
            _give_name(draft, path)
    except OSError as error:
        raise EnclaveError(f"{path} cannot be written: {error.strerror}.", "failed") from error


def _give_name(draft: Path, path: Path) -> None:
    """Unlike renaming, linking fails if another program has taken the name meanwhile."""
    try:
        path.hardlink_to(draft)
    except OSError:
        if os.path.lexists(path):
            raise NameTaken(path) from None
        draft.rename(path)  # this file system has no links


def _require_usable_name(path: Path) -> None:
    # DuckDB would take a file with one of these endings for data, and open an empty database in memory.
    if path.suffix.lower() in {".csv", ".tsv", ".json", ".jsonl", ".parquet", ".xlsx", ".gz", ".zst"}:
        raise EnclaveError(
            f"{path} is not an Enclave store, whose name ends like shop.duckdb. "
            "To read a file of data into one, use `enclave import`."
        )
    # It takes what follows a question mark for options, and could then commit nothing.
    if "?" in str(path).removeprefix("\\\\?"):
        raise EnclaveError(f"{path} cannot be a store, because its path has a question mark. Rename it.")
