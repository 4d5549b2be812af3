"""Calls a store's tools through whichever process holds the store, and reconnects when that changes."""

import asyncio
import contextlib
import dataclasses
import json
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any

from enclave.base import nesting
from enclave.base.callers import Caller
from enclave.base.events import Event
from enclave.base.reply import Reply
from enclave.runtime.link.client import Link, LinkBroken
from enclave.runtime.link.wire import LONGEST_LINE

if TYPE_CHECKING:
    from enclave.runtime.link.holder import Holder

_BROKEN_LINKS = 8
_WATCH_SECONDS = 0.3


class Access:
    """Becomes the store's holder itself when there is none."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        # The tool list may have changed. Published only while `watch` runs.
        self.offer_changed: Event[None] = Event()
        self._link: Link | None = None
        self._holder: Holder | None = None
        self._connecting = asyncio.Lock()

    async def tools(self, *, every: bool = False) -> list[dict[str, Any]]:
        """The tools offered now, or with `every` also those that come and go."""
        listings: list[dict[str, Any]] = await self._request("tools", "tools", every=every)
        return listings

    async def call(self, tool: str, arguments: object, caller: Caller) -> Reply:
        """Never sends a call twice: if the link breaks, the next holder is asked what became of it."""
        if nesting.is_too_deep(arguments):
            return await self.refuse(tool[:100], None, caller, nesting.TOO_DEEP)
        if len(json.dumps([tool, arguments])) > LONGEST_LINE // 2:
            return await self.refuse(tool[:100], None, caller, "The arguments are far too long.")
        return Reply(await self._request("call", "outcome", **_call_fields(tool, arguments, caller)))

    async def refuse(self, tool: str, arguments: object, caller: Caller, why: str) -> Reply:
        """Answers `invalid`, through the call path, to a request that could not even be read."""
        return Reply(await self._request("refuse", "refuse", why=why, **_call_fields(tool, arguments, caller)))

    async def watch(self) -> None:
        """Publishes `offer_changed` whenever the tools may have changed, under any holder. It never takes the store."""
        seen = self._stamp()
        while True:
            if (link := self._link) and link.is_open:
                await link.closed()
                seen = self._stamp()  # that holder has announced its own changes
            await asyncio.sleep(_WATCH_SECONDS)
            async with self._connecting:
                if self._link and self._link.is_open:
                    continue
                if not self._use(await Link.to(self.path)) and seen == self._stamp():
                    continue
                seen = self._stamp()
            self.offer_changed.publish(None)

    async def close(self) -> None:
        if self._link:
            await self._link.close()
        if self._holder:
            await self._holder.close()

    async def _request(self, op: str, retry_op: str, **fields: object) -> Any:
        for attempt in range(_BROKEN_LINKS):
            with contextlib.suppress(LinkBroken):
                return await (await self._connect()).request(retry_op if attempt else op, **fields)
        raise LinkBroken

    async def _connect(self) -> Link:
        async with self._connecting:
            if self._link and self._link.is_open:
                return self._link
            if link := self._use(await Link.to(self.path) or await self._hold()):
                return link
            raise LinkBroken

    async def _hold(self) -> Link | None:
        from enclave.runtime.link.taking import join_or_hold  # loads DuckDB, which a mere client does not need

        found = await join_or_hold(self.path)
        if isinstance(found, Link):
            return found
        self._holder = found
        return await Link.to(self.path)

    def _use(self, link: Link | None) -> Link | None:
        self._link = link
        if link:
            link.offer_changed.subscribe(self.offer_changed.publish)
        return link

    def _stamp(self) -> int | None:
        """The file's time, which shows that a holder has come and gone since the last look."""
        with contextlib.suppress(OSError):
            return self.path.stat().st_mtime_ns
        return None


def _call_fields(tool: str, arguments: object, caller: Caller) -> dict[str, object]:
    return {"call_id": uuid.uuid4().hex, "tool": tool, "arguments": arguments, "caller": dataclasses.asdict(caller)}
