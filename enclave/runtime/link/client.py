"""One connection to a store's holder."""

import asyncio
import itertools
from pathlib import Path
from typing import Any, Self

from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.runtime.link.wire import Wire, dial


class LinkBroken(EnclaveError):
    """The holder went away before it answered. It may or may not have done what was asked."""

    def __init__(self) -> None:
        super().__init__("The Enclave that held this store closed before it answered.", "failed")


class Link:
    def __init__(self, wire: Wire) -> None:
        self.offer_changed: Event[None] = Event()
        self._wire = wire
        self._numbers = itertools.count()
        self._waiting: dict[int, asyncio.Future[Any]] = {}
        self._listening = asyncio.create_task(self._listen())

    @classmethod
    async def to(cls, store: Path) -> Self | None:
        """None if nobody holds the store."""
        wire = await dial(store)
        return cls(wire) if wire else None

    @property
    def is_open(self) -> bool:
        return not self._listening.done()

    async def request(self, op: str, **fields: object) -> Any:
        if not self.is_open:
            raise LinkBroken
        number = next(self._numbers)
        self._wire.send(id=number, op=op, **fields)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            return await self._waiting[number]
        except asyncio.CancelledError:
            self._wire.send(id=number, op="cancel")
            raise
        finally:
            del self._waiting[number]

    async def closed(self) -> None:
        await asyncio.wait([self._listening])

    async def close(self) -> None:
        await self._wire.close()
        await self.closed()

    async def _listen(self) -> None:
        while message := await self._wire.receive():
            waiting = self._waiting.get(message.get("id", -1))
            if message.get("event") == "offer_changed":
                self.offer_changed.publish(None)
            elif waiting and not waiting.done():
                if "error" in message:
                    waiting.set_exception(EnclaveError(message["error"], message["code"]))
                else:
                    waiting.set_result(message["result"])
        await self._wire.close()
        for waiting in self._waiting.values():
            if not waiting.done():
                waiting.set_exception(LinkBroken())
