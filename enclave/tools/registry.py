"""The one path that every tool call takes: offered now? ► validate ► run ► cap ► log ► reply.

An error is capped and logged just as an answer is.
"""

import asyncio
import contextlib
import json
import logging
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from enclave.approvals import proposals
from enclave.approvals.changes import Change
from enclave.approvals.proposals import ProposingCall
from enclave.approvals.queue import stopped_error
from enclave.base import nesting
from enclave.base.callers import OPERATOR, Caller
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.base.reply import Reply
from enclave.base.spelling import did_you_mean
from enclave.privacy import budget, log, replies
from enclave.privacy.limits import Limits
from enclave.privacy.log import Call
from enclave.privacy.replies import Answer
from enclave.shop import Shop
from enclave.store import Reader, StoreDamaged, StoreDisplaced, Topic, Writer
from enclave.tools.arguments import validate
from enclave.tools.definition import Tool

# How often the offered tools are checked without any change to the store, since a cart's approval expires with time.
_RECHECK_SECONDS = 2
_UNLOGGED = EnclaveError(
    "Enclave cannot write to its store (is the disk full?), so it answers nothing. Nothing was changed.", "failed"
)

logger = logging.getLogger(__name__)


class Registry:
    """Offers a shop's tools and runs their calls. All its coroutines must run on one event loop."""

    def __init__(self, shop: Shop) -> None:
        self.shop = shop
        self.offer_changed: Event[list[Tool]] = Event()
        self.budget_spent: Event[Caller] = Event()
        self._store = shop.store

    @cached_property
    def tools(self) -> Mapping[str, Tool]:
        """Every tool by name. They import most of Enclave, so they are loaded only when first needed."""
        from enclave.tools.tool_list import all_tools

        return {tool.name: tool for tool in all_tools()}

    async def offered(self) -> list[Tool]:
        return await asyncio.to_thread(self._offered)

    async def call(self, tool: str, arguments: object, caller: Caller, call_id: str | None = None) -> Reply:
        """Runs a call. Every failure becomes a reply too, and a reply is in the log before it is returned."""
        call = Call(call_id or uuid.uuid4().hex, caller, tool, arguments)
        if nesting.is_too_deep(arguments):
            return await self.refuse(replace(call, arguments=None), EnclaveError(nesting.TOO_DEEP))
        try:
            result = await asyncio.to_thread(self._start, call)
            return result if isinstance(result, Reply) else await self._propose(call, result)
        except EnclaveError as error:
            return await self.refuse(call, error)
        except Exception:
            # The exception's own text may quote the shop's data.
            logger.exception("%s failed", tool)
            return await self.refuse(
                call, EnclaveError("Enclave hit an internal error. Nothing was changed.", "failed")
            )

    async def refuse(self, call: Call, error: EnclaveError) -> Reply:
        """Logs an error as a call's reply. Callers also use it to turn a request down without running it."""
        return await asyncio.to_thread(self._refuse, call, error)

    async def outcome(self, call: Call) -> Reply:
        """The reply to a call whose link broke, without running it twice.

        A change and its log entry are one transaction, so the log shows whether it was made. A call that left neither a
        reply nor a proposal never started, and runs now.
        """
        reply, proposed = await asyncio.to_thread(self._look_up, call)
        if reply:
            return reply
        if proposed:
            why = "Enclave closed before the operator approved. Nothing was changed."
            return await self.refuse(call, EnclaveError(why, "cancelled", proposal_id=proposals.id_for(call.id)))
        return await self.call(call.tool, call.arguments, call.caller, call.id)

    async def reopen(self, proposal_id: str) -> None:
        """Shows an expired proposal to the operator again. There is no reply, since its caller was answered at the
        time.
        """
        proposal, source, change = await asyncio.to_thread(self._rebuild, proposal_id)
        await self.shop.approvals.ask(change, OPERATOR, lambda *_: None, source=source, proposed_by=proposal.caller)

    async def watch_offer(self, before: list[Tool]) -> None:
        """Publishes `offer_changed` whenever the offered tools change, starting from `before`, until cancelled."""
        loop, may_have_changed = asyncio.get_running_loop(), asyncio.Event()
        unsubscribe = self._store.changed.subscribe(
            lambda topics: topics - {Topic.LOG} and loop.call_soon_threadsafe(may_have_changed.set)
        )
        try:
            while True:
                timer = loop.call_later(_RECHECK_SECONDS, may_have_changed.set)
                await may_have_changed.wait()
                timer.cancel()
                may_have_changed.clear()
                with contextlib.suppress(EnclaveError):  # a store that cannot be read now may recover
                    if (now := await self.offered()) != before:
                        before = now
                        self.offer_changed.publish(now)
        finally:
            unsubscribe()

    def _offered(self) -> list[Tool]:
        with self._store.read() as db:
            return _offered_among(db, self.tools.values())

    def _start(self, call: Call) -> Reply | Change:
        """Runs the tool. Returns its logged reply, or for a write tool the change to be approved."""
        tool = self.tools.get(call.tool) or self._raise_unknown(call.tool)
        if call.caller.name in self.shop.approvals.stopped:
            raise stopped_error()
        self.shop.wait_for_forecasts()
        if tool.kind == "workspace":
            with self._store.write() as db:
                return self._release(db, call, self._run(db, tool, call))
        with self._store.read() as reader:
            if tool.kind == "write" and not budget.covers(reader, 1, reader.load(Limits)):
                raise self._over_budget(call)
            result = self._run(reader, tool, call)
        if tool.kind == "write":
            change: Change = result
            return change
        with self._store.write() as db:
            return self._release(db, call, result)

    def _run(self, db: Reader, tool: Tool, call: Call) -> Any:
        if tool.absence and (why := tool.absence(db)):
            raise EnclaveError(f"{tool.name} is not offered now. {why}", "unknown_tool")
        supplied = {"shop": self.shop, "caller": call.caller}
        arguments = dict(validate(tool.arguments, call.arguments))
        return tool.function(db, **arguments, **{k: v for k, v in supplied.items() if k in tool.parameters})

    async def _propose(self, call: Call, change: Change) -> Reply:
        def finish(db: Writer, answer: Answer) -> Reply:
            # What the operator approved is reported even if that overdraws the budget.
            reply = replies.answered(answer, db.load(Limits))
            log.record(db, call, reply)
            return reply

        source, proposal_id = ProposingCall(call.tool, replies.compact(call.arguments)), proposals.id_for(call.id)
        try:
            return await self.shop.approvals.ask(change, call.caller, finish, source=source, proposal_id=proposal_id)
        except asyncio.CancelledError:
            await asyncio.shield(asyncio.to_thread(self._record_cancelled, call))
            raise

    def _release(self, db: Writer, call: Call, answer: Answer) -> Reply:
        """Caps an answer, checks it against the day's budget, and logs it."""
        reply = replies.answered(answer, limits := db.load(Limits))
        if not budget.covers(db, reply.size, limits):
            raise self._over_budget(call)
        log.record(db, call, reply)
        return reply

    def _refuse(self, call: Call, error: EnclaveError) -> Reply:
        try:
            with self._store.write() as db:
                reply = replies.refused(error, limits := db.load(Limits))
                # Errors count against the budget, since their hints can carry data. A proposal's outcome is always
                # reported.
                if "proposal_id" not in error.details and not budget.covers(db, reply.size, limits):
                    reply = replies.refused(self._over_budget(call), limits)
                log.record(db, call, reply)
        except (StoreDisplaced, StoreDamaged) as failure:
            return replies.unlogged(failure)
        except Exception:
            logger.exception("A reply could not be logged")
            return replies.unlogged(_UNLOGGED)
        return reply

    def _over_budget(self, call: Call) -> EnclaveError:
        self.budget_spent.publish(call.caller)
        return EnclaveError(
            "Today's budget of bytes is spent. The operator can allow more in Enclave's window.", "budget"
        )

    def _look_up(self, call: Call) -> tuple[Reply | None, bool]:
        """A call's logged reply, if it has one, and whether it made a proposal."""
        with self._store.read() as db:
            return log.reply_to(db, call.id), proposals.exists(db, proposals.id_for(call.id))

    def _record_cancelled(self, call: Call) -> None:
        with self._store.write() as db:
            if log.reply_to(db, call.id) is None:
                log.record(db, call, None)

    def _rebuild(self, proposal_id: str) -> tuple[proposals.Proposal, ProposingCall, Change]:
        """Runs an expired proposal's call again, to get its change as it would be now."""
        with self._store.read() as db:
            proposal = proposals.get(db, proposal_id)
            if proposal.state != "expired" or proposal.tool is None or proposal.arguments is None:
                raise EnclaveError(f"That proposal is already {proposal.state}.", "stale")
            call = Call(proposal_id, OPERATOR, proposal.tool, json.loads(proposal.arguments))
            return (
                proposal,
                ProposingCall(proposal.tool, proposal.arguments),
                self._run(db, self.tools[call.tool], call),
            )

    def _raise_unknown(self, name: str) -> Tool:
        offered = [tool.name for tool in self._offered()]
        hint = did_you_mean(name, offered)
        raise EnclaveError(f"There is no tool {name[:60]!r}.{hint}", "unknown_tool", tools=offered)


def _offered_among(db: Reader, tools: Iterable[Tool]) -> list[Tool]:
    tools = list(tools)
    absent = {absence for absence in {tool.absence for tool in tools} if absence and absence(db)}
    return [tool for tool in tools if tool.absence not in absent]
