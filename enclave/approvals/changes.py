"""A change that needs approval: how it shows itself to the operator, and how it is applied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, Protocol

from enclave.store import Reader, Writer

# The approved lines by key, each with its value after any edit by the operator.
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

    # The name under which standing approvals of this kind are stored.
    key: str
    title: str
    # What such an approval limits: the total cost of the lines, or how far each moves a price.
    limit: Literal["amount", "percent"]


@dataclass(frozen=True)
class Effect:
    """What a line does with a given value."""

    after: str
    cost: Decimal | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Line:
    """One line of the dialog. `effect` says what a given value would do, since the operator may edit `value`."""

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
    # False for a line that can have no cost, such as a due day. Otherwise a missing cost makes the total incomplete.
    has_cost: bool = True

    @property
    def wording(self) -> object:
        """Everything that the dialog shows for this line, to tell whether it has changed."""
        return self.key, self.label, self.before, self.evidence, self.supplier, self.effect(self.value)


@dataclass(frozen=True)
class Preview:
    title: str
    # The data that the dialog's figures come from. If it has changed by the time of the commit, the proposal is stale.
    basis: object
    lines: tuple[Line, ...] = ()
    facts: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    # The kind of standing approval that may cover it. If None, the operator is always asked.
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
        """What the dialog should show, given the store as it is now. It raises if the change cannot be made.

        It is called when the change is proposed, when its dialog opens, and again inside the commit.
        """

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        """Makes the change, and answers with what was really done."""


@dataclass(frozen=True)
class Draft:
    """A change worked out from the store's present state: what its dialog shows, and how to apply it."""

    title: str
    lines: Sequence[Line]
    apply: Callable[[Writer, Approved, Origin], Mapping[str, object]]
    facts: tuple[tuple[str, str], ...] = ()
    warnings: tuple[str, ...] = ()
    scope: Scope | None = None


@dataclass(frozen=True)
class Drafted:
    """A `Change` given as a function that drafts it. It is stale whenever its dialog would read differently."""

    reason: str
    draft: Callable[[Reader], Draft]

    def preview(self, db: Reader) -> Preview:
        now = self.draft(db)
        basis = [line.wording for line in now.lines], now.facts, now.warnings
        return Preview(now.title, basis, tuple(now.lines), now.facts, now.warnings, now.scope)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        return self.draft(db).apply(db, approved, origin)
