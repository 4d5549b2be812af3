"""A change that needs approval: how it shows itself to the operator, and how it is applied."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Protocol

from enclave.store import Reader, Writer

# In a restock the operator can edit quantities, and in a price change prices. Anything else is all or nothing.
Subject = Literal["restock", "price", "other"]

# The lines that were approved, by key, with the values that the operator left in them.
Approved = Mapping[str, Decimal]


@dataclass(frozen=True)
class Effect:
    """What a line does with a given value."""

    after: str
    cost: Decimal | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    key: str
    label: str
    before: str
    value: Decimal
    # Called on the window's thread as the operator types, so it must not query.
    effect: Callable[[Decimal], Effect]
    evidence: str = ""
    supplier: str | None = None
    current_price: Decimal | None = None


@dataclass(frozen=True)
class Preview:
    title: str
    subject: Subject
    # Everything that the dialog's figures rest on. If it differs at the commit, the proposal is stale.
    basis: object
    lines: tuple[Line, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Origin:
    """Who proposed a change and why, for the history."""

    by: str
    reason: str


class Change(Protocol):
    @property
    def reason(self) -> str: ...

    def preview(self, db: Reader) -> Preview:
        """Reads the store afresh: when proposed, when its dialog opens, and inside the commit. May refuse."""

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        """Makes the change, and answers with what was really done."""
