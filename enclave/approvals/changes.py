"""A change that needs approval: how it shows itself to the operator, and how it is applied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Protocol

from enclave.store import Reader, Writer

# The lines that were approved, by key, with the values that the operator left in them.
Approved = Mapping[str, Decimal]


@dataclass(frozen=True)
class Editable:
    """The field in which the operator can change a line's value."""

    caption: str
    least: Decimal
    most: Decimal
    is_money: bool = False
    is_whole: bool = False


@dataclass(frozen=True)
class Scope:
    """A kind of change that a standing approval may cover, and what limits such an approval."""

    # Standing approvals are stored under this.
    key: str
    title: str
    # What the lines cost together, or how far each moves a price.
    limit: Literal["amount", "percent"]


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
    editable: Editable | None = None
    # The operator can approve the others without it.
    is_optional: bool = False
    # False for a line such as a due day, whose lack of a cost leaves the total exact.
    has_cost: bool = True

    @property
    def wording(self) -> object:
        """All that the dialog says of it."""
        return self.key, self.label, self.before, self.evidence, self.supplier, self.effect(self.value)


@dataclass(frozen=True)
class Preview:
    title: str
    # Everything that the dialog's figures rest on. If it differs at the commit, the proposal is stale.
    basis: object
    lines: tuple[Line, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    # Without one, the operator is always asked.
    scope: Scope | None = None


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


@dataclass(frozen=True)
class Draft:
    """A change as the store stands now."""

    title: str
    lines: Sequence[Line]
    apply: Callable[[Writer, Approved, Origin], Mapping[str, object]]
    facts: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    scope: Scope | None = None


@dataclass(frozen=True)
class Drafted:
    """The `Change` that one function describes. It goes stale exactly when its dialog would read differently."""

    reason: str
    draft: Callable[[Reader], Draft]

    def preview(self, db: Reader) -> Preview:
        now = self.draft(db)
        basis = [line.wording for line in now.lines], now.facts, now.warnings
        return Preview(now.title, basis, tuple(now.lines), now.facts, now.warnings, now.scope)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        return self.draft(db).apply(db, approved, origin)
