"""Takes a proposal from start to end: it waits its turn, is shown to the operator, and is applied once or never."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from enclave.approvals import proposals, standing
from enclave.approvals.changes import Approved, Change, Origin, Preview
from enclave.approvals.operator import Approval, Operator, Patience, Question, Refusal
from enclave.approvals.proposals import ProposingCall, State
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.base.events import Event
from enclave.store import Profile, Reader, Store, Writer

T = TypeVar("T")

MAX_WAITING = 3
# The state that a proposal ends in, by the code of the error that ended it.
_STATE_BY_CODE: Mapping[str, State] = {
    "declined": "declined",
    "expired": "expired",
    "cancelled": "cancelled",
    "stale": "stale",
}


@dataclass(frozen=True)
class ProposalOutcome:
    caller: Caller
    title: str
    state: State
    rule: standing.Rule | None = None
    # The operator unticked or changed lines, so the title is not what was done.
    edited: bool = False


@dataclass(eq=False)
class _Request(Generic[T]):
    change: Change
    caller: Caller
    source: ProposingCall | None
    finish: Callable[[Writer, Mapping[str, object]], T]
    proposed_by: str
    id: str
    around: Callable[[], AbstractContextManager[None]]
    title: str = ""
    # The time-out while it waits for its turn or its answer, and the error to raise if that wait is cut short.
    wait: asyncio.Timeout | None = None
    ended_by: EnclaveError | None = None


class Approvals:
    """The queue of proposals. Use it only on the tools' event loop. `operator` is set while a window is open."""

    def __init__(self, store: Store) -> None:
        self.operator: Operator | None = None
        self.ended: Event[ProposalOutcome] = Event()
        self.stopped_changed: Event[frozenset[str]] = Event()
        self.stopped: frozenset[str] = frozenset()
        self._store = store
        self._waiting: list[_Request[Any]] = []
        self._none_waiting = asyncio.Event()
        self._none_waiting.set()
        self._turn = asyncio.Lock()

    async def ask(
        self,
        change: Change,
        caller: Caller,
        finish: Callable[[Writer, Mapping[str, object]], T],
        *,
        source: ProposingCall | None = None,
        proposed_by: str | None = None,
        proposal_id: str | None = None,
        around: Callable[[], AbstractContextManager[None]] = contextlib.nullcontext,
    ) -> T:
        """Applies the change if it is approved, and raises if not.

        `finish` gets the change's answer inside its transaction, and what it returns is the result. If the operator
        approves in the dialog, that transaction runs inside the context manager `around()`.
        """
        request = _Request(
            change, caller, source, finish, proposed_by or caller.name, proposal_id or proposals.new_id(), around
        )
        proposed = await asyncio.to_thread(self._preview, request)
        request.title = proposed.title
        operator = self._admit(request)
        self._waiting.append(request)
        self._none_waiting.clear()
        try:
            return await self._decide(request, proposed, operator)
        except BaseException as error:
            await asyncio.shield(asyncio.to_thread(self._end, request, error))
            if isinstance(error, EnclaveError):
                error.details["proposal_id"] = request.id
            raise
        finally:
            self._waiting.remove(request)
            if not self._waiting:
                self._none_waiting.set()

    def stop(self, name: str) -> None:
        """Declines all that a caller has waiting, and refuses its calls until `resume`."""
        self.stopped |= {name}
        self.stopped_changed.publish(self.stopped)
        for request in self._waiting:
            if request.caller.name == name:
                self._interrupt(request, stopped_error())

    def resume(self, name: str) -> None:
        self.stopped -= {name}
        self.stopped_changed.publish(self.stopped)

    def operator_left(self) -> None:
        self.operator = None
        for request in self._waiting:
            self._interrupt(request, EnclaveError("The operator closed the window. Nothing was changed.", "cancelled"))

    async def settled(self) -> None:
        """Waits until no proposal is waiting."""
        await self._none_waiting.wait()

    def _admit(self, request: _Request[Any]) -> Operator:
        """Refuses a proposal that may not join the queue. Otherwise returns the operator who will decide it."""
        if self.operator is None:
            raise EnclaveError(
                "This needs the operator's approval, and Enclave's window is not open. Nothing was changed. "
                "Ask them to open it, then call again.",
                "no_operator",
            )
        if request.caller.name in self.stopped:
            raise stopped_error()
        if sum(other.caller == request.caller for other in self._waiting) >= MAX_WAITING:
            raise EnclaveError(
                f"You already have {MAX_WAITING} proposals waiting. Wait for their answers, "
                "and put several lines in one proposal.",
                "refused",
            )
        return self.operator

    async def _decide(self, request: _Request[T], proposed: Preview, operator: Operator) -> T:
        """Records the proposal, and applies it under a standing approval or else asks the operator."""
        started = time.monotonic()
        patience = await _uninterrupted(self._record, request, proposed)
        if request.caller.way != "operator":
            done: tuple[T] | None = await _uninterrupted(self._apply_by_rule, request)
            if done:
                return done[0]
        if request.ended_by:
            raise request.ended_by
        try:
            async with contextlib.AsyncExitStack() as turn:
                async with asyncio.timeout(started + patience - time.monotonic()) as request.wait:
                    await turn.enter_async_context(self._turn)
                    # The preview is made again now, so that the dialog allows for whatever was approved before it.
                    question = await asyncio.to_thread(self._question, request, started + patience)
                    decision = await operator.decide(question)
                request.wait = None
                return await self._carry_out(request, question.preview, decision)
        except TimeoutError:
            raise request.ended_by or _expired_error(patience) from None
        finally:
            request.wait = None

    async def _carry_out(self, request: _Request[T], shown: Preview, decision: Approval | Refusal) -> T:
        if isinstance(decision, Approval):
            return await _uninterrupted(self._apply_as_shown, request, shown, decision.lines)
        if decision.stop_caller:
            self.stop(request.caller.name)
            raise stopped_error()
        note = {"note": decision.note} if decision.note else {}
        raise EnclaveError("The operator declined. Nothing was changed.", "declined", **note)

    def _interrupt(self, request: _Request[Any], error: EnclaveError) -> None:
        """Ends a wait early by making it time out now. If the operator has already decided, that decision holds."""
        request.ended_by = error
        if request.wait and not request.wait.expired():
            request.wait.reschedule(0)

    def _preview(self, request: _Request[Any]) -> Preview:
        with self._store.read() as db:
            return request.change.preview(db)

    def _question(self, request: _Request[Any], deadline: float) -> Question:
        with self._store.read() as db:
            preview, currency = _preview_again(db, request.change), db.load(Profile).currency
        return Question(request.id, request.caller, request.change.reason, preview, currency, deadline)

    def _record(self, request: _Request[Any], proposed: Preview) -> float:
        """Stores the proposal as waiting, and returns how many seconds it may wait."""
        with self._store.write() as db:
            proposals.add(db, request.id, request.caller, request.change.reason, proposed, request.source)
            return db.load(Patience).of(request.caller)

    def _apply_by_rule(self, request: _Request[T]) -> tuple[T] | None:
        """None if no standing approval covers it. The result comes in a tuple, since it may be None itself."""
        with self._store.write() as db:
            if not standing.in_force(db):
                return None
            preview = _preview_again(db, request.change)
            rule = standing.use(db, preview)
            if rule is None:
                return None
            result = self._apply(db, request, {line.key: line.value for line in preview.lines}, rule)
        self.ended.publish(ProposalOutcome(request.caller, request.title, "approved", rule))
        return (result,)

    def _apply_as_shown(self, request: _Request[T], shown: Preview, approved: Approved) -> T:
        """Applies what the operator approved, unless the figures that they saw have changed since."""
        with request.around(), self._store.write() as db:
            if _preview_again(db, request.change).basis != shown.basis:
                raise EnclaveError(
                    "The shop's figures changed while the dialog was open, so nothing was applied. "
                    "Look again, and propose again if it is still needed.",
                    "stale",
                )
            result = self._apply(db, request, approved, None)
        edited = approved != {line.key: line.value for line in shown.lines}
        self.ended.publish(ProposalOutcome(request.caller, request.title, "approved", edited=edited))
        return result

    def _apply(self, db: Writer, request: _Request[T], approved: Approved, rule: standing.Rule | None) -> T:
        if not proposals.end(db, request.id, "approved", rule_id=rule.id if rule else None):
            raise EnclaveError("The proposal was withdrawn before it could be applied. Nothing was changed.", "stale")
        answer = request.change.apply(db, approved, Origin(request.proposed_by, request.change.reason))
        by_rule = {"standing_approval": rule.id} if rule else {}
        return request.finish(db, {**answer, "proposal_id": request.id, **by_rule})

    def _end(self, request: _Request[Any], error: BaseException) -> None:
        if isinstance(error, EnclaveError):
            state = _STATE_BY_CODE.get(error.code, "failed")
        else:
            state = "cancelled" if isinstance(error, asyncio.CancelledError) else "failed"
        # If the store cannot be written, the proposal stays `waiting` there, and the next start cancels it.
        with contextlib.suppress(EnclaveError), self._store.write() as db:
            if not proposals.end(db, request.id, state):
                return
        self.ended.publish(ProposalOutcome(request.caller, request.title, state))


def stopped_error() -> EnclaveError:
    return EnclaveError("The operator declined and has stopped this agent. Make no more calls.", "declined")


def _preview_again(db: Reader, change: Change) -> Preview:
    """Previews a change that was valid when it was proposed. If it is refused now, the proposal is stale."""
    try:
        return change.preview(db)
    except EnclaveError as error:
        raise EnclaveError(
            f"The shop changed while this proposal waited, so nothing was applied. {error.message}", "stale"
        ) from error


def _expired_error(patience: float) -> EnclaveError:
    return EnclaveError(
        f"The operator did not answer within {patience:g} seconds. Nothing was changed. "
        "They can still apply this proposal from their list: tell them so, rather than sending it again.",
        "expired",
    )


async def _uninterrupted(work: Callable[..., T], *arguments: object) -> T:
    """Runs a transaction in a thread. If cancelled, it waits for the thread first, so its outcome is in the store."""
    running = asyncio.ensure_future(asyncio.to_thread(work, *arguments))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        await asyncio.gather(running, return_exceptions=True)
        raise
