"""Alerts about the data itself: orders that are out of date, and products that may be postage or fees."""

from collections.abc import Iterator
from datetime import date, timedelta

from enclave.attention.alerts import FIRST, LAST, Alert
from enclave.base import clock, formats
from enclave.inventory import not_goods
from enclave.periods import Period
from enclave.store import Profile, Reader

# Most shops import at least once a week.
_STALE_DAYS = 7
# A source with no order for longer than this is taken to be closed.
_RETIRED_DAYS = 90


def old_orders(db: Reader, span: Period) -> Iterator[Alert]:
    """Alerts that the whole shop's orders, or else those of single sources, are out of date."""
    if db.load(Profile).is_demo:
        return
    # A source that was synced in the last day is up to date, however old its newest order is.
    synced = db.values(_SYNCED_SOURCES, [clock.now() - timedelta(1)])
    if len(synced) == db.value("SELECT count(*) FROM sources") > 0:
        return
    if (clock.today() - span.last).days > _STALE_DAYS and not synced:
        title = f"The newest order is {_age(span.last)} old"
        yield _stale("old orders", span.last, title, f"Sales and stock here stop at {formats.day(span.last)}.")
    elif db.value("SELECT count(*) > 1 FROM sources"):
        for source, last in db.rows(_SILENT_SOURCES, {"newest": span.last}):
            if source in synced:
                continue
            title = f"The newest order from {source} is {_age(last)} old"
            yield _stale(f"old orders from {source}", last, title, f"Its sales after {formats.day(last)} are missing.")


def doubtful_goods(db: Reader) -> Iterator[Alert]:
    if proposals := not_goods.proposed(db):
        yield Alert(
            key="not goods",
            facts=tuple(each.product_id for each in proposals),
            title=f"{formats.counted(len(proposals), 'product')} may be postage, fees or the like",
            detail=f"Such as {formats.shown(proposals[0].name)}. Once marked as not goods, they leave the rankings.",
            at_stake=LAST,
            action="Review",
            opens="products",
            request={"review": "not_goods"},
            tone="muted",
        )


_SYNCED_SOURCES = "SELECT sources.name FROM sources JOIN connections USING (source_id) WHERE synced_at > ?"
# A source that sells only now and then is late once its present gap is over twice its longest recent one.
_SILENT_SOURCES = f"""
    SELECT source, max(day) FROM (
        SELECT source, day, day - lag(day) OVER (PARTITION BY source ORDER BY day) AS gap
        FROM (SELECT DISTINCT source, order_date AS day FROM orders WHERE order_date > $newest - {2 * _RETIRED_DAYS})
    )
    GROUP BY source
    HAVING $newest - max(day) BETWEEN greatest({_STALE_DAYS}, 2 * max(gap)) + 1 AND {_RETIRED_DAYS} ORDER BY source
"""


def _stale(key: str, last: date, title: str, consequence: str) -> Alert:
    return Alert(
        key, (str(last),), title, f"{consequence} Import a fresh export.", FIRST, "Import…", "import", tone="warn"
    )


def _age(day: date) -> str:
    days = (clock.today() - day).days
    count, unit = (days, "day") if days < 90 else (days * 12 // 365, "month") if days < 730 else (days // 365, "year")
    return formats.counted(count, unit)
