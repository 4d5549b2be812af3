"""An open conversation, with a model or a script. It calls the tools, and publishes and saves what happens."""

import asyncio
import contextlib
import json
import logging
import uuid
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Self

from enclave.agents.assistant import history
from enclave.agents.assistant.history import Called, Entry, Interrupted, Opening, Responded
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.base.reply import Reply
from enclave.privacy import log
from enclave.privacy.log import Call
from enclave.tools.registry import Registry

BUILT_IN = Caller("Built-in agent", "panel")
SCRIPT = Caller("Scripted walk-through", "script")


@dataclass(frozen=True)
class Typed:
    """The next piece of a response's text, while it is still streaming."""

    text: str


@dataclass(frozen=True)
class Calling:
    """A tool call has started."""

    tool: str
    arguments: str


News = Entry | Typed | Calling


class Conversation:
    """Its coroutines run on the tools' event loop."""

    def __init__(self, registry: Registry, conversation_id: str, entries: Sequence[Entry]) -> None:
        self.registry = registry
        self.id = conversation_id
        self.entries = list(entries)
        self.news: Event[News] = Event()
        self._turn = asyncio.Lock()

    @classmethod
    def new(cls, registry: Registry, title: str, base_url: str | None = None) -> Self:
        """A new conversation. It is not stored until its first entry is added."""
        return cls(registry, uuid.uuid4().hex, [Opening(title=title, base_url=base_url)])

    @property
    def opening(self) -> Opening:
        opening = self.entries[0]
        assert isinstance(opening, Opening)
        return opening

    @property
    def caller(self) -> Caller:
        return BUILT_IN if self.opening.base_url else SCRIPT

    @property
    def tokens(self) -> int:
        return sum(entry.input_tokens + entry.output_tokens for entry in self.entries if isinstance(entry, Responded))

    @property
    def bytes(self) -> int:
        return sum(Reply(entry.reply).size for entry in self.entries if isinstance(entry, Called))

    @contextlib.asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Encloses the agent's work on one request of the operator's. An error or a stop is added as an entry."""
        async with self._turn:
            self.registry.shop.approvals.resume(self.caller.name)
            try:
                yield
            except asyncio.CancelledError:
                await self._interrupt(Interrupted(message="Stopped.", by_operator=True))
                raise
            except _StoppedByOperator:
                await self._interrupt(Interrupted(message="You declined, and stopped this agent.", by_operator=True))
            except EnclaveError as error:
                await self._interrupt(Interrupted(message=error.message))
            except Exception:
                logging.getLogger(__name__).exception("A conversation failed")
                await self._interrupt(Interrupted(message="Enclave hit an internal error. Its error log has more."))

    async def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.news.publish(entry)
        await asyncio.to_thread(self._save)

    async def call(self, tool: str, arguments: str, call_id: str | None = None) -> Reply:
        """Calls a tool with its arguments as JSON text.

        It raises, and so ends the turn, if the operator has stopped this agent or the day's budget is spent.
        """
        call_id = call_id or uuid.uuid4().hex
        self.news.publish(Calling(tool, arguments))
        try:
            parsed = json.loads(arguments or "{}")
        except (ValueError, RecursionError):
            error = EnclaveError("The arguments are not valid JSON, so nothing was run. Send the call again.")
            reply = await self.registry.refuse(Call(call_id, self.caller, tool, arguments), error)
        else:
            reply = await self.registry.call(tool, parsed, self.caller, call_id)
        await self.add(Called(call_id=call_id, tool=tool, arguments=arguments, reply=reply.text))
        if self.caller.name in self.registry.shop.approvals.stopped:
            raise _StoppedByOperator
        if reply.outcome == "budget":
            raise EnclaveError("Today's budget of bytes is spent. Allow more, then try again.", "budget")
        return reply

    async def settle(self, tool: str, arguments: str, call_id: str) -> None:
        """Answers a call that a stop or a crash left open, without running it.

        A change and its log entry are one transaction. So the call either has its reply in the log, or changed nothing.
        """
        reply = await asyncio.to_thread(self._logged, call_id)
        if reply is None:
            error = EnclaveError("The agent was stopped before this call was answered.", "cancelled")
            reply = await self.registry.refuse(Call(call_id, self.caller, tool, None), error)
        await self.add(Called(call_id=call_id, tool=tool, arguments=arguments, reply=reply.text))

    async def _interrupt(self, entry: Interrupted) -> None:
        # The entry is on the screen even if the store cannot be written.
        with contextlib.suppress(EnclaveError):
            await self.add(entry)

    def _logged(self, call_id: str) -> Reply | None:
        with self.registry.shop.store.read() as db:
            return log.reply_to(db, call_id)

    def _save(self) -> None:
        with self.registry.shop.store.write() as db:
            history.save(db, self.id, self.entries)


class _StoppedByOperator(Exception):
    """The operator chose "Decline all and stop this agent"."""
