"""The process that holds a store, and answers for it over the link."""

import asyncio
import contextlib
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.privacy.log import Call
from enclave.runtime.link.wire import Message, Wire, listening
from enclave.runtime.syncing import Syncer
from enclave.shop import Shop
from enclave.tools.definition import Tool
from enclave.tools.registry import Registry

# Without a window, the file is let go after this long, so that other DuckDB clients can read it.
IDLE_SECONDS = 3
# The process that asked for the file gets this long to take it, before other clients learn that it is free.
_HEAD_START_SECONDS = 0.5


class Holder:
    def __init__(self, shop: Shop, *, has_window: bool) -> None:
        self.shop = shop
        self.registry = Registry(shop)
        self.syncer = Syncer(shop.store)
        self.window_wanted: Event[None] = Event()
        self._has_window = has_window
        self._wires: set[Wire] = set()
        self._announced: list[Tool] = []
        self._successor: Wire | None = None
        self._busy: set[asyncio.Future[None]] = set()
        self._idle: asyncio.TimerHandle | None = None
        self._running = contextlib.AsyncExitStack()
        self._closing: asyncio.Task[None] | None = None

    @classmethod
    async def open(cls, path: Path, *, has_window: bool) -> Self:
        holder = cls(await asyncio.to_thread(Shop, path), has_window=has_window)
        try:
            if not has_window:  # a window loads the tools later, and then announces them as a change
                holder._announced = await holder.registry.offered()
            await holder._running.enter_async_context(listening(holder.shop.store.path, holder._serve))
        except BaseException:
            holder.shop.close()
            raise
        holder.registry.offer_changed.subscribe(holder._announce_offer)
        holder._running.callback(asyncio.create_task(holder.registry.watch_offer(holder._announced)).cancel)
        if not has_window:  # only a window can save a displaced shop, so close, and let the next call reopen the path
            loop = asyncio.get_running_loop()
            holder.shop.store.displaced.subscribe(lambda _: loop.call_soon_threadsafe(holder._begin_closing))
        holder._wait_for_idleness()
        return holder

    @contextlib.contextmanager
    def kept(self) -> Iterator[Shop]:
        """Keeps the store open, and in this process, until the block ends. For long work such as an import."""
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._occupy(done)
        try:
            yield self.shop
        finally:
            done.set_result(None)

    async def close(self) -> None:
        """Ends waiting proposals, answers the calls that have begun, and lets go of the file."""
        await asyncio.shield(self._begin_closing())

    def _begin_closing(self) -> asyncio.Task[None]:
        self._closing = self._closing or asyncio.create_task(self._close())
        return self._closing

    async def _close(self) -> None:
        self.shop.approvals.operator_left()
        await self.syncer.stop()
        await asyncio.gather(*self._busy, return_exceptions=True)
        await self.shop.approvals.settled()
        with contextlib.suppress(Exception):  # a store that cannot be read must still close
            self._announce_offer(await self.registry.offered())  # the watch may not have seen the last call yet
        if self._has_window:
            try:
                await asyncio.to_thread(self.shop.back_up_if_due)
            except Exception:
                logging.getLogger(__name__).exception("The weekly backup failed")
        # In this order: the address goes before a new holder can write its own, and clients
        # notice the closing only once the file is free.
        await self._running.aclose()
        await asyncio.to_thread(self.shop.close)
        if self._successor:
            await self._successor.close()
            await asyncio.sleep(_HEAD_START_SECONDS)
        await asyncio.gather(*(wire.close() for wire in self._wires))

    def _wait_for_idleness(self) -> None:
        if self._idle:
            self._idle.cancel()
        if not self._has_window and not self._busy:
            self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self._begin_closing)

    def _announce_offer(self, offered: list[Tool]) -> None:
        if offered != self._announced:
            self._announced = offered
            for wire in self._wires:
                wire.send(event="offer_changed")

    async def _serve(self, wire: Wire) -> None:
        requests: dict[object, asyncio.Task[None]] = {}
        self._wires.add(wire)
        try:
            while message := await wire.receive():
                if message.get("op") == "cancel":
                    if task := requests.get(message["id"]):
                        task.cancel()
                elif not self._closing:  # a closing holder stays silent, and the client asks the next one
                    requests = {key: task for key, task in requests.items() if not task.done()}
                    requests[message.get("id")] = task = asyncio.create_task(self._answer(wire, message))
                    self._occupy(task)
        finally:
            self._wires.discard(wire)
            for task in requests.values():
                task.cancel()  # if a caller dies, its approval dialog closes

    def _occupy(self, work: asyncio.Future[None]) -> None:
        self._busy.add(work)
        work.add_done_callback(self._busy.discard)
        work.add_done_callback(lambda _: self._wait_for_idleness())
        self._wait_for_idleness()

    async def _answer(self, wire: Wire, message: Message) -> None:
        try:
            wire.send(id=message["id"], result=await self._result(wire, message))
        except EnclaveError as error:
            wire.send(id=message["id"], error=error.message, code=error.code)
        except Exception:
            logging.getLogger(__name__).exception("A request over the link failed")
            wire.send(id=message.get("id"), error="Enclave hit an internal error.", code="failed")

    async def _result(self, wire: Wire, message: Message) -> object:
        match message["op"]:
            case "tools":
                tools = self.registry.tools.values() if message["every"] else await self.registry.offered()
                return [tool.listing for tool in tools]
            case "call":
                call = _call(message)
                return (await self.registry.call(call.tool, call.arguments, call.caller, call.id)).text
            case "outcome":
                return (await self.registry.outcome(_call(message))).text
            case "refuse":
                return (await self.registry.refuse(_call(message), EnclaveError(message["why"]))).text
            case "import":
                from enclave.runtime.imports import serve_import  # the importer is slow to load

                return await serve_import(self.shop, message["request"])
            case "connect" | "sync":
                from enclave.runtime.syncing.commands import serve

                return await serve(self.shop, self.syncer, message)
            case "let_go":
                if not self._has_window:
                    self._successor = wire
                    self._begin_closing()
                return not self._has_window
            case "show_window":
                self.window_wanted.publish(None)
                return None
        raise EnclaveError("The Enclave that holds this store is another version. Restart it.", "failed")


def _call(message: Message) -> Call:
    caller = Caller(**message["caller"])
    if caller.way not in ("cli", "mcp"):
        raise EnclaveError("Only the command line and MCP clients call over the link.", "refused")
    return Call(message["call_id"], caller, message["tool"], message["arguments"])
