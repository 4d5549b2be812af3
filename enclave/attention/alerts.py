"""An alert, its place among the others, and its dismissal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from enclave.store import Document, Reader, Topic, Writer

# For what has no price: old orders cast doubt on every other alert, and tidying up can wait.
FIRST, LAST = 1e18, -1.0


@dataclass(frozen=True)
class Alert:
    key: str
    # What it is about, such as the products that are out. Once dismissed, it comes back only with a new one.
    facts: tuple[str, ...]
    title: str
    detail: str
    at_stake: float
    action: str
    # A view, "explanation" or "import", and what to ask of it.
    opens: str
    request: Mapping[str, object] = field(default_factory=dict)
    tone: Literal["bad", "warn", "muted"] = "bad"


class Dismissals(Document, frozen=True):
    key: ClassVar[str] = "dismissed alerts"
    topic: ClassVar[Topic] = Topic.ALERTS

    facts: dict[str, tuple[str, ...]] = {}  # noqa: RUF012  (pydantic copies it)


def dismissed(db: Reader, alerts: Iterable[Alert]) -> list[str]:
    """The keys of those that tell nothing new."""
    known = db.load(Dismissals).facts
    return [each.key for each in alerts if each.key in known and set(each.facts) <= set(known[each.key])]


def dismiss(db: Writer, key: str, facts: Iterable[str]) -> None:
    db.save(Dismissals(facts={**db.load(Dismissals).facts, key: tuple(facts)}))


def restore(db: Writer) -> None:
    db.save(Dismissals())
