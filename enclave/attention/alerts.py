"""An alert on the Overview, and which alerts the operator has dismissed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from enclave.store import Document, Reader, Topic, Writer

# Values of `at_stake` for alerts that have no amount. Stale data comes first, since it makes every other alert
# doubtful, and tidying up comes last.
FIRST, LAST = 1e18, -1.0


@dataclass(frozen=True)
class Alert:
    key: str
    # What it is about, such as the products that are out. A dismissed alert comes back only if it has a new fact.
    facts: tuple[str, ...]
    title: str
    detail: str
    # The money at stake, by which alerts are ranked.
    at_stake: float
    # The text of its button.
    action: str
    # What the button opens (a view, "explanation" or "import"), and the request that is passed to it.
    opens: str
    request: Mapping[str, object] = field(default_factory=dict)
    tone: Literal["bad", "warn", "muted"] = "bad"


class Dismissals(Document, frozen=True):
    key: ClassVar[str] = "dismissed alerts"
    topic: ClassVar[Topic] = Topic.ALERTS

    facts: dict[str, tuple[str, ...]] = {}  # noqa: RUF012  (pydantic copies it)


def dismissed(db: Reader, alerts: Iterable[Alert]) -> list[str]:
    """The keys of the alerts that were dismissed, and have no new fact since."""
    known = db.load(Dismissals).facts
    return [each.key for each in alerts if each.key in known and set(each.facts) <= set(known[each.key])]


def dismiss(db: Writer, key: str, facts: Iterable[str]) -> None:
    db.save(Dismissals(facts={**db.load(Dismissals).facts, key: tuple(facts)}))


def restore(db: Writer) -> None:
    db.save(Dismissals())
