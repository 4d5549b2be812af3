"""Syncs with a platform: reads its catalogue and then its orders, and stores them in parts while reading continues."""

import asyncio
import time
from collections.abc import Callable, Mapping

from enclave.base import formats
from enclave.connections import batches
from enclave.connections.keys import Keys
from enclave.connections.platform import Page
from enclave.ingest import syncs
from enclave.ingest.syncs import Record
from enclave.runtime.syncing import in_thread, sending
from enclave.runtime.syncing.platform_session import PlatformSession, open_session
from enclave.runtime.syncing.syncer import Progress
from enclave.store import Store
from enclave.store.saved_connections import Connection

# The least number of seconds between two writes. After a crash, the pages since the last write are read again.
WRITE_INTERVAL = 2.0
# A write also refits the forecasts, so writes are spaced to take at most this share of the time.
_WRITING_SHARE = 0.2
_COUNTED = ("new order", "changed order", "deleted order", "new or changed product", "deleted product")


async def sync(
    store: Store, connection: Connection, spare: Keys | None, on_progress: Callable[[Progress], object]
) -> tuple[str, list[str]]:
    """Returns a summary of what changed, and notes for the operator."""
    name = connection.name
    async with open_session(store, name, spare) as session:
        families, orders = await session.read(
            lambda db: [syncs.records(db, connection, kind) for kind in ("family", "order")]
        )
        if not families and not orders:
            await in_thread.run_to_completion(lambda: _back_up(store))
        await sending.settle_attempts(session)
        on_progress(Progress(f"Reading the products from {name}…"))
        buffer = _PageBuffer(session, families, orders)
        buffer.take(await session.platform.reader.catalogue(families))
        await buffer.store_all()
        read, pages = 0, session.platform.reader.orders({key: each.day for key, each in orders.items()})
        try:
            async for page in pages:
                read += len(page.orders)
                if page.remaining:
                    total = read + page.remaining
                    on_progress(Progress(f"Read {read:,} of {total:,} orders from {name}", read / total))
                buffer.take(page)
                buffer.store_if_due()
        finally:
            await pages.aclose()
            await buffer.store_all()
        return buffer.summary(), [*filter(None, [session.account.notice]), *session.connection.remarks]


class _PageBuffer:
    """Buffers the pages that have been read, and writes them to the store in the background at intervals."""

    def __init__(self, session: PlatformSession, families: Mapping[str, Record], orders: Mapping[str, Record]) -> None:
        self._session = session
        self._families, self._orders = (
            {key: each.digest for key, each in known.items()} for known in (families, orders)
        )
        self._waiting = Page(session.connection.position)
        self._writing: asyncio.Task[None] | None = None
        self._due = time.monotonic() + WRITE_INTERVAL
        self._tally = dict.fromkeys(_COUNTED, 0)

    def take(self, page: Page) -> None:
        """Buffers the page's new and changed records, and counts them for the summary."""
        session = self._session
        for order in page.orders:
            session.currency = session.currency or order.currency
            if order.currency not in (None, session.currency):
                order.lines = []
                page.remarks.append(f"Orders in {formats.shown(order.currency or '')} are left out of this shop.")
        page.families = [each for each in page.families if self._families.get(each.remote_id) != batches.digest(each)]
        changed = []
        for order in page.orders:
            earlier, self._orders[order.remote_id] = self._orders.get(order.remote_id), batches.digest(order)
            if earlier != self._orders[order.remote_id]:
                changed.append(order)
                self._tally["new order" if earlier is None else "changed order"] += bool(order.lines or earlier)
        page.orders = changed
        self._tally["deleted order"] += len(page.deleted_orders)
        self._tally["new or changed product"] += len(page.families)
        self._tally["deleted product"] += len(page.deleted_families)
        self._waiting.add(page)

    def store_if_due(self) -> None:
        if self._writing and self._writing.done():
            self._writing.result()
            self._writing = None
        if not self._writing and time.monotonic() >= self._due:
            self._writing = asyncio.create_task(self._store())

    async def store_all(self) -> None:
        """Writes the rest. If an earlier write failed, it raises instead, as a later position would skip lost pages."""
        if self._writing:
            await asyncio.shield(self._writing)
        await self._store()

    def summary(self) -> str:
        return ", ".join(formats.counted(count, noun) for noun, count in self._tally.items() if count) or "nothing new"

    async def _store(self) -> None:
        page, self._waiting, started = self._waiting, Page(self._waiting.position), time.monotonic()
        await self._session.keep(page)
        took = time.monotonic() - started
        self._due = started + max(WRITE_INTERVAL, took / _WRITING_SHARE if WRITE_INTERVAL and page.orders else 0)


def _back_up(store: Store) -> None:
    """Backs up a store that has data. The first sync replaces orders from files, and cannot be undone."""
    with store.read() as db:
        has_data = db.value("SELECT EXISTS (FROM orders) OR EXISTS (FROM product_records)")
    if has_data:
        with store.backed_up("connection"):
            pass
