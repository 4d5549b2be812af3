"""The record of proposals. A proposal leaves the state `waiting` exactly once."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from enclave.approvals.changes import Preview
from enclave.base import clock
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.store import Reader, Topic, Writer

State = Literal["waiting", "approved", "declined", "expired", "cancelled", "stale", "failed", "superseded", "dismissed"]


@dataclass(frozen=True)
class ProposingCall:
    """The tool call that made a proposal, with its arguments as JSON."""

    tool: str
    arguments: str


@dataclass(frozen=True)
class Proposal:
    proposal_id: str
    proposed_at: datetime
    caller: str
    title: str
    reason: str
    tool: str | None
    arguments: str | None
    fingerprint: str
    state: State
    rule_id: str | None


def new_id() -> str:
    return id_for(secrets.token_hex())


def id_for(call_id: str) -> str:
    """The id of a call's proposal. It is derived from the call's id, so a caller whose link broke can find it again."""
    return f"PR-{hashlib.sha256(call_id.encode()).hexdigest()[:12]}"


def add(
    db: Writer, proposal_id: str, caller: Caller, reason: str, preview: Preview, source: ProposingCall | None
) -> None:
    """Records a waiting proposal. Expired proposals of the same change are marked as superseded by it."""
    lines = sorted((line.key, line.value.normalize()) for line in preview.lines)
    tool, arguments = (source.tool, source.arguments) if source else (None, None)
    fingerprint = hashlib.sha256(repr((tool, lines or preview.title)).encode()).hexdigest()
    db.execute(
        "UPDATE proposals SET state = 'superseded'"
        " WHERE state = 'expired' AND (fingerprint = ? OR (tool = ? AND arguments = ?))",
        [fingerprint, tool, arguments],
    )
    db.insert(
        "proposals",
        proposal_id=proposal_id,
        proposed_at=clock.now(),
        caller=caller.name,
        title=preview.title,
        reason=reason,
        tool=tool,
        arguments=arguments,
        fingerprint=fingerprint,
        state="waiting",
    )
    db.announce(Topic.PROPOSALS)


def end(db: Writer, proposal_id: str, state: State, *, was: State = "waiting", rule_id: str | None = None) -> bool:
    """Moves a proposal from the state `was` to `state`. Returns False, and changes nothing, if it is in another."""
    db.announce(Topic.PROPOSALS)
    update = "UPDATE proposals SET state = ?, rule_id = ? WHERE proposal_id = ? AND state = ?"
    return bool(db.value(update, [state, rule_id, proposal_id, was]))


def cancel_waiting(db: Writer) -> None:
    db.execute("UPDATE proposals SET state = 'cancelled' WHERE state = 'waiting'")
    db.announce(Topic.PROPOSALS)


def cancel_open(db: Writer) -> None:
    """Cancels the waiting proposals and also the expired ones, which the operator could still have applied."""
    db.execute("UPDATE proposals SET state = 'cancelled' WHERE state IN ('waiting', 'expired')")
    db.announce(Topic.PROPOSALS)


def exists(db: Reader, proposal_id: str) -> bool:
    return bool(db.value("SELECT count(*) FROM proposals WHERE proposal_id = ?", [proposal_id]))


def any_waiting(db: Reader) -> bool:
    return bool(db.value("SELECT count(*) FROM proposals WHERE state = 'waiting'"))


def expired(db: Reader) -> list[Proposal]:
    """Those that the operator can still apply, newest first."""
    query = "SELECT * FROM proposals WHERE state = 'expired' AND tool IS NOT NULL ORDER BY proposed_at DESC"
    return db.records(Proposal, query)


def get(db: Reader, proposal_id: str) -> Proposal:
    found = db.records(Proposal, "SELECT * FROM proposals WHERE proposal_id = ?", [proposal_id])
    if not found:
        raise EnclaveError(f"There is no proposal {proposal_id}.", "not_found")
    return found[0]
