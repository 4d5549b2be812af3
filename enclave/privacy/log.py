"""The log of every call, and the meter that adds it up."""

from dataclasses import dataclass
from datetime import date

from enclave.base import clock
from enclave.base.callers import Caller
from enclave.base.reply import Reply
from enclave.privacy.replies import compact
from enclave.store import Reader, Topic, Writer

# Far longer than any valid call. They keep a caller from filling the log with enormous arguments.
_LONGEST_ARGUMENTS = 200_000
_LONGEST_NAME = 100


@dataclass(frozen=True)
class Call:
    id: str
    caller: Caller
    tool: str
    arguments: object


@dataclass(frozen=True)
class Meter:
    bytes: int
    calls: int
    refusals: int


def record(db: Writer, call: Call, reply: Reply | None) -> None:
    """`reply` is None if the caller disconnected or cancelled before there was one."""
    db.insert(
        "calls",
        call_id=call.id,
        called_at=clock.now(),
        day=clock.today(),
        caller=call.caller.name,
        tool=call.tool[:_LONGEST_NAME].encode(errors="replace").decode(),
        arguments=compact(call.arguments)[:_LONGEST_ARGUMENTS],
        reply=reply.text if reply else "",
        bytes=reply.size if reply else 0,
        outcome=reply.outcome if reply else "cancelled",
    )
    db.announce(Topic.LOG)


def reply_to(db: Reader, call_id: str) -> Reply | None:
    text = db.value("SELECT reply FROM calls WHERE call_id = ? AND reply <> ''", [call_id])
    return Reply(text) if text else None


def meter(db: Reader, day: date | None = None) -> Meter:
    """One day's totals, or those of the whole log."""
    totals = "SELECT coalesce(sum(bytes), 0), count(*), count(*) FILTER (outcome <> 'ok') FROM calls"
    return Meter(*(db.row(f"{totals} WHERE day = ?", [day]) if day else db.row(totals)))
