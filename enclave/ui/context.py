"""What every part of the window is given: the open shop, and ways to work on it without ever waiting."""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, Generic, TypeVar

import shiboken6
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from enclave.base import error_log, formats
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.runtime.link.holder import Holder
from enclave.runtime.loop import ToolLoop
from enclave.store import Profile, Reader, Topic, Writer

T = TypeVar("T")
Then = Callable[[T], object] | None
Failed = Callable[[EnclaveError], object] | None


class Context(QObject):
    """Work runs on other threads. `then` and `failed` run on the window's, and only while `owner` still exists.

    Without a `failed`, the error is shown to the operator.
    """

    changed = Signal(object)  # the frozenset of topics of a commit
    told = Signal(str, object)  # a passing message, and its tone
    view_wanted = Signal(str, object)  # a view's name, and a request for its `show_request`, or None
    settings_wanted = Signal(str)  # a page's title
    import_wanted = Signal(object)  # a list of paths, or an empty one to ask for them
    connection_wanted = Signal()
    sync_wanted = Signal()
    store_wanted = Signal(Path)
    closing = Signal()
    _posted = Signal(object)

    def __init__(self, window: QWidget, loop: ToolLoop, holder: Holder) -> None:
        super().__init__(window)
        self.window = window
        self.loop = loop
        self.registry = holder.registry
        self.shop = holder.shop
        self.syncer = holder.syncer
        self.store = holder.shop.store
        self._open = True
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self.store.changed.subscribe(self._announce)

    @property
    def profile(self) -> Profile:
        return self.shop.profile

    def money(self, amount: formats.Number | None) -> str:
        return formats.money(amount, self.profile.currency)

    def tell(self, message: str) -> None:
        self.told.emit(message, None)

    def complain(self, error: EnclaveError) -> None:
        self.told.emit(error.message, "bad")

    def read(self, owner: QObject, work: Callable[[Reader], T], then: Then[T], failed: Failed = None) -> Future[T]:
        """Cancelling the future interrupts the query."""
        return self.run(owner, self.reading(work), then, failed)

    def write(
        self, owner: QObject, work: Callable[[Writer], T], then: Then[T] = None, failed: Failed = None
    ) -> Future[T]:
        return self.run(owner, self.writing(work), then, failed)

    def work(self, owner: QObject, work: Callable[[], T], then: Then[T] = None, failed: Failed = None) -> Future[T]:
        return self.run(owner, asyncio.to_thread(work), then, failed)

    def run(
        self, owner: QObject, coroutine: Coroutine[Any, Any, T], then: Then[T] = None, failed: Failed = None
    ) -> Future[T]:
        """Runs a coroutine on the tools' event loop."""

        def finish(future: Future[T]) -> None:
            if future.cancelled():
                return
            if error := future.exception():
                (failed or self.complain)(readable(error))
            elif then:
                then(future.result())

        future = self.loop.submit(coroutine)
        future.add_done_callback(lambda done: self.post(owner, lambda: finish(done)))
        return future

    def watch(
        self,
        owner: QObject,
        topics: Iterable[Topic],
        work: Callable[[Reader], T],
        then: Callable[[T], object],
        failed: Failed = None,
    ) -> "Watch[T]":
        """Reads now, and again after each commit on one of the topics."""
        return Watch(self, owner, frozenset(topics), work, then, failed or self.complain)

    def listen(self, owner: QObject, event: Event[T], listener: Callable[[T], object]) -> None:
        """Subscribes to an event of the lower layers, with the listener running on the window's thread."""
        unsubscribe = event.subscribe(lambda news: self.post(owner, lambda: listener(news)))
        owner.destroyed.connect(lambda: unsubscribe())

    def post(self, owner: QObject, function: Callable[[], object]) -> None:
        """From any thread: runs a function on the window's."""
        if self._open:
            self._posted.emit((owner, function))

    async def reading(self, work: Callable[[Reader], T]) -> T:
        readers: list[Reader] = []

        def read() -> T:
            with self.store.read() as db:
                readers.append(db)
                return work(db)

        try:
            return await asyncio.to_thread(read)
        except asyncio.CancelledError:
            for db in readers:
                self.store.interrupt(db)
            raise

    async def writing(self, work: Callable[[Writer], T]) -> T:
        def write() -> T:
            with self.store.write() as db:
                return work(db)

        return await asyncio.to_thread(write)

    def close(self) -> None:
        self.closing.emit()
        self._open = False

    def _announce(self, topics: frozenset[Topic]) -> None:
        self.post(self, lambda: self.changed.emit(topics))

    def _deliver(self, posted: tuple[QObject, Callable[[], object]]) -> None:
        owner, function = posted
        if self._open and shiboken6.isValid(owner):
            function()


class Watch(QObject, Generic[T]):
    """A live query. Commits that arrive while it reads cause one more read, however many they are."""

    def __init__(
        self,
        context: Context,
        owner: QObject,
        topics: frozenset[Topic],
        work: Callable[[Reader], T],
        then: Callable[[T], object],
        failed: Callable[[EnclaveError], object],
    ) -> None:
        super().__init__(owner)
        self._context, self._topics, self._work, self._then, self._failed = context, topics, work, then, failed
        self._reading: Future[T] | None = None
        self._outdated = False
        context.changed.connect(self._on_commit)
        self.refresh()

    def refresh(self) -> None:
        """Reads again, as after a change of filter. A read in progress is interrupted, and its result never shown."""
        if self._reading:
            self._reading.cancel()

        def ended(show: Callable[[Any], object], result: object) -> None:
            if self._reading is reading:
                self._reading = None
                if self._outdated:
                    self.refresh()
                show(result)

        self._outdated = False
        self._reading = reading = self._context.read(
            self, self._work, lambda result: ended(self._then, result), lambda error: ended(self._failed, error)
        )

    def _on_commit(self, topics: frozenset[Topic]) -> None:
        if topics & self._topics:
            self._outdated = True
            if self._reading is None:
                self.refresh()


def readable(error: BaseException) -> EnclaveError:
    """Any error as one to show. An unexpected one goes to the error log."""
    if isinstance(error, EnclaveError):
        return error
    logging.getLogger(__name__).error("Unexpected error", exc_info=error)
    return EnclaveError(f"Something went wrong. The details are in {error_log.path()}.", "failed")
