"""How many bytes may still leave today."""

from datetime import date
from typing import ClassVar

from enclave.base import clock
from enclave.privacy import log
from enclave.privacy.limits import Limits
from enclave.store import Document, Reader, Writer


class Extra(Document, frozen=True):
    """What the operator allowed on top of the daily budget, for one day."""

    key: ClassVar[str] = "extra_budget"

    day: date | None = None
    bytes: int = 0


def allowed_today(db: Reader) -> int:
    extra = db.load(Extra)
    return db.load(Limits).daily_bytes + (extra.bytes if extra.day == clock.today() else 0)


def covers(db: Reader, count: int, limits: Limits) -> bool:
    """Whether `count` more bytes may leave today. It runs for every call, so `Extra` is read only if it is needed."""
    total = count + db.value("SELECT coalesce(sum(bytes), 0) FROM calls WHERE day = ?", [clock.today()])
    return bool(total <= limits.daily_bytes or total <= allowed_today(db))


def allow_more(db: Writer, count: int) -> None:
    """Lets `count` more bytes leave today, even where refusals, which always leave, have overdrawn the budget."""
    wanted = max(allowed_today(db), log.meter(db, clock.today()).bytes) + count
    db.save(Extra(day=clock.today(), bytes=wanted - db.load(Limits).daily_bytes))
