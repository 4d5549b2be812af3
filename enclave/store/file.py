"""An open store: runs its transactions, and notifies listeners of what they changed."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypeVar

import duckdb

from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.store import backups
from enclave.store import format as store_format
from enclave.store.access import Reader, Topic, Writer
from enclave.store.connection import connect, storage_failure
from enclave.store.held_file import HeldFile, StoreDisplaced
from enclave.store.new_files import new_file, write_copy
from enclave.store.profile import Profile

R = TypeVar("R", bound=Reader)

_READERS_WAIT_SECONDS = 30


class Store:
    """Safe to use from any thread. Reads run side by side; writes take turns, so they never conflict."""

    def __init__(self, path: Path) -> None:
        """Opens an existing store, and migrates it if it is from an earlier release."""
        self.path = path.resolve()
        self.changed: Event[frozenset[Topic]] = Event()
        # Published when a write is refused because the open file was moved, replaced or deleted.
        self.displaced: Event[StoreDisplaced] = Event()
        # Hooks that run at the end of every write, in its transaction, to update derived data such as forecasts.
        self.before_commit: list[Callable[[Writer], None]] = []
        self._writing = threading.RLock()
        self._transactions_changed = threading.Condition()
        self._transactions: set[Reader] = set()
        self._closed = False
        self._file = HeldFile(self.path)
        try:
            self._bring_up_to_date()
        except BaseException:
            self.close()
            raise

    @classmethod
    def create(cls, path: Path, profile: Profile) -> Self:
        """Creates an empty store. The file appears atomically, and never overwrites another."""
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
        with self._transaction(Reader) as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Writer]:
        """Commits at the end of the block, or changes nothing if it raises."""
        with self._writing:
            self.check_file()
            with self._transaction(Writer) as db:
                yield db
                for follow in self.before_commit:
                    follow(db)
                self._file.commit(db.cursor)
        if db.topics:
            self.changed.publish(frozenset(db.topics))

    def check_file(self) -> None:
        """Raises `StoreDisplaced` if the open file is no longer the one at `path`."""
        with self._writing:
            if self._file.is_open:
                self._file.checkpoint_if_moved()
                try:
                    self._file.check()
                except StoreDisplaced as error:
                    self.displaced.publish(error)
                    raise

    def save_as(self, path: Path) -> None:
        """Copies the open shop to a new file.

        If `path` is the store's own former path, the store switches to the copy.
        """
        with self._writing:
            with self.read() as db:
                write_copy(db, path)
            if path.resolve() == self.path:
                with self._file_closed():
                    pass

    def interrupt(self, db: Reader) -> None:
        """Stops the query that a reader is running, if its transaction is still open. Callable from any thread."""
        with self._transactions_changed:
            if db in self._transactions:
                db.interrupt()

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
        with self._exclusive():
            self.check_file()
            with self.read():  # reopens the file if need be, and explains a failure
                self._file.checkpoint()
            with self._file_closed():
                yield self.path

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
        with self._writing, self._transactions_changed:
            self._closed = True
            while self._transactions:
                for db in self._transactions:
                    db.interrupt()
                self._transactions_changed.wait(0.05)
            self._file.close()

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        """Waits for open transactions to end, and blocks new ones during the block."""
        with self._writing, self._transactions_changed:
            if not self._transactions_changed.wait_for(lambda: not self._transactions, _READERS_WAIT_SECONDS):
                raise EnclaveError("The store is busy with a long query. Try again in a moment.", "failed")
            yield

    @contextmanager
    def _file_closed(self) -> Iterator[None]:
        """Closes the file during the block, and reopens it afterwards."""
        with self._exclusive():
            self._file.close()
            try:
                yield
            finally:
                self._file = HeldFile(self.path)

    @contextmanager
    def _transaction(self, kind: type[R]) -> Iterator[R]:
        db = self._begin_or_reopen(kind)
        try:
            yield db
        except duckdb.Error as error:
            if failure := storage_failure(error):
                raise failure from error
            raise
        finally:
            with self._transactions_changed:
                self._transactions.remove(db)
                db.cursor.close()
                self._transactions_changed.notify_all()

    def _begin_or_reopen(self, kind: type[R]) -> R:
        """After a fatal error, such as a checkpoint on a full disk, DuckDB refuses everything until it is reopened."""
        tried = self._file
        try:
            return self._begin(kind)
        except (duckdb.FatalException, duckdb.ConnectionException):
            with self._writing:
                if self._file is tried and not self._closed:  # no other thread has reopened it meanwhile
                    self.check_file()
                    with self._file_closed():
                        pass
            return self._begin(kind)

    def _begin(self, kind: type[R]) -> R:
        with self._transactions_changed:
            if self._closed:
                raise EnclaveError("The store has been closed.", "cancelled")
            cursor = self._file.connection.cursor()
            try:
                cursor.execute("BEGIN" if kind is Writer else "BEGIN TRANSACTION READ ONLY")
            except duckdb.Error:
                cursor.close()  # an open cursor would keep the failed database alive
                raise
            self._transactions.add(db := kind(cursor))
            return db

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
    """An empty in-memory store, which an import is compared with while the new shop has no file yet."""
    with duckdb.connect() as connection:
        store_format.create(Writer(connection))
        yield Reader(connection)
