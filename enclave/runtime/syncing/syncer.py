"""Runs a shop's syncs and sends one at a time, so that a sync's older data never overwrites a change just sent."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.runtime.syncing import in_thread
from enclave.store import Store, saved_connections
from enclave.store.saved_connections import Connection

if TYPE_CHECKING:
    from enclave.connections.keys import Keys
    from enclave.inventory.unsent import Unsent
    from enclave.runtime.syncing.sending import Report

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    """`share` is the fraction that is done, if that is known."""

    text: str
    share: float | None = None


@dataclass(frozen=True)
class SyncOutcome:
    name: str
    # A summary of what changed, or else why the sync failed.
    text: str
    is_failure: bool = False
    notes: Sequence[str] = ()


class Syncer:
    """Call its methods on the tools' event loop."""

    def __init__(self, store: Store) -> None:
        # Publishes None when a sync has ended.
        self.progressed: Event[Progress | None] = Event()
        self._store = store
        self._turn = asyncio.Lock()
        self._running: set[asyncio.Task[Any]] = set()

    async def sync(self, *, only: str | None = None, spare: Keys | None = None) -> list[SyncOutcome]:
        """Syncs every connection, or those of the kind `only`. `spare` is used where no keys are saved."""

        async def every() -> list[SyncOutcome]:
            try:
                found = await in_thread.read(self._store, saved_connections.every)
                return [await self._sync(each, spare) for each in found if only in (None, each.kind)]
            finally:
                self.progressed.publish(None)

        return await self.in_turn(every)

    async def send(self, platform: str, changes: Sequence[Unsent]) -> Report:
        """Only the operator's click calls this."""
        from enclave.runtime.syncing import sending

        return await self.in_turn(lambda: sending.send(self._store, platform, changes))

    async def look_up(self, platform: str) -> None:
        """Reads what the platform has now for the changes that wait for it."""
        from enclave.runtime.syncing import sending

        await self.in_turn(lambda: sending.look_up(self._store, platform))

    async def in_turn(self, work: Callable[[], Awaitable[T]]) -> T:
        """Runs `work` after all earlier syncs and sends have ended. `stop` cancels it."""

        async def waiting() -> T:
            async with self._turn:
                return await work()

        self._running.add(task := asyncio.create_task(waiting()))
        task.add_done_callback(self._running.discard)
        try:
            return await task
        except asyncio.CancelledError:
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
            raise EnclaveError("Stopped. What was done so far is kept.", "cancelled") from None

    async def stop(self) -> None:
        """Cancels all running and queued work, and returns once the pages that were already read are stored."""
        for task in self._running:
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*self._running, return_exceptions=True)

    async def _sync(self, connection: Connection, spare: Keys | None) -> SyncOutcome:
        from enclave.runtime.syncing import folders, platform_sync

        self.progressed.publish(Progress(f"Syncing with {connection.name}…"))
        try:
            if connection.kind == "folder":
                text, notes = await folders.import_new_files(self._store, connection)
            else:
                text, notes = await platform_sync.sync(self._store, connection, spare, self.progressed.publish)
        except EnclaveError as error:
            await self._update(connection, problem=error.message)
            return SyncOutcome(connection.name, error.message, is_failure=True)
        await self._update(connection, problem=None, synced_at=clock.now())
        return SyncOutcome(connection.name, text, notes=notes)

    async def _update(self, connection: Connection, **changes: object) -> None:
        await in_thread.write(self._store, lambda db: saved_connections.update(db, connection, **changes))
