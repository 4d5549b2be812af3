"""Runs the store's transactions in a worker thread, so that they do not block the event loop."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from enclave.store import Reader, Store, Writer

T = TypeVar("T")


async def read(store: Store, work: Callable[[Reader], T]) -> T:
    def transaction() -> T:
        with store.read() as db:
            return work(db)

    return await asyncio.to_thread(transaction)


async def write(store: Store, work: Callable[[Writer], object]) -> None:
    def transaction() -> None:
        with store.write() as db:
            work(db)

    await run_to_completion(transaction)


async def run_to_completion(work: Callable[[], T]) -> T:
    """If the caller is cancelled, this still waits for the thread, so the next sync or send never overlaps a write."""
    running = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(running)
    finally:
        await asyncio.wait([running])
