"""Makes this process a store's holder, or links to the process that already is."""

import asyncio
import contextlib
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from enclave.runtime.link.client import Link, LinkBroken
from enclave.runtime.link.holder import Holder
from enclave.store import StoreInUse

# Long enough for another Enclave to finish opening or closing the file.
_LOCK_PATIENCE_SECONDS = 6


async def join_or_hold(path: Path) -> Holder | Link:
    """Links to the store's holder, or holds the store if it has none."""

    async def attempt() -> Holder | Link:
        return await Link.to(path) or await Holder.open(path, has_window=False)

    return await _patiently(attempt)


async def take_over(path: Path, *, has_window: bool = False) -> Holder | Link:
    """Takes the store over from any holder without a window. A window keeps it, and is linked to instead."""

    async def attempt() -> Holder | Link:
        if link := await Link.to(path):
            with contextlib.suppress(LinkBroken):
                if not await link.request("let_go"):
                    return link
            await link.closed()
        return await Holder.open(path, has_window=has_window)

    return await _patiently(attempt)


async def take_for_window(path: Path) -> Holder | None:
    """None if another window has the store. That one is then brought to the front."""
    found = await take_over(path, has_window=True)
    if isinstance(found, Holder):
        return found
    await found.request("show_window")
    await found.close()
    return None


async def _patiently(attempt: Callable[[], Awaitable[Holder | Link]]) -> Holder | Link:
    deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
    while True:
        try:
            return await attempt()
        except StoreInUse:
            if time.monotonic() > deadline:
                raise
            await asyncio.sleep(0.05)
