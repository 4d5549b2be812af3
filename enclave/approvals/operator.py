"""The question that the operator is asked, their possible answers, and how long a proposal waits for one."""

from dataclasses import dataclass
from typing import ClassVar, Protocol

from pydantic import Field

from enclave.approvals.changes import Approved, Preview
from enclave.base.callers import Caller
from enclave.store import Document


class Patience(Document, frozen=True):
    """Seconds until an unanswered proposal expires."""

    key: ClassVar[str] = "approvals"

    seconds: float = Field(default=120, gt=0, le=3600)
    # Shorter, because many MCP clients give up on a call after 60 s.
    mcp_seconds: float = Field(default=50, gt=0, le=3600)

    def of(self, caller: Caller) -> float:
        return self.mcp_seconds if caller.way == "mcp" else self.seconds


@dataclass(frozen=True)
class Question:
    proposal_id: str
    caller: Caller
    reason: str
    preview: Preview
    currency: str | None
    # On the clock of time.monotonic().
    deadline: float


@dataclass(frozen=True)
class Approval:
    lines: Approved


@dataclass(frozen=True)
class Refusal:
    note: str = ""
    stop_caller: bool = False


class Operator(Protocol):
    async def decide(self, question: Question) -> Approval | Refusal:
        """Shows the dialog and waits. Cancelling the wait closes the dialog."""
