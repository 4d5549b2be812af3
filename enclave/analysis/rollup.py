"""What a large shop keeps in the store so that its history need not be read again for every question.

There are two tables: each day's exact totals, and an even sample of the order lines. A small shop has neither, and
gets queries with the same columns in their place.
"""

import hashlib
from collections.abc import Sequence
from typing import ClassVar

from enclave.analysis.metrics import METRICS, ORDER
from enclave.analysis.slices import Dimension, Lens
from enclave.periods import Period, latest, natural_grain, require_trading_span
from enclave.store import Document, Reader, Topic, Writer

KEPT_FROM_LINES = 400_000
_DAYS, _SAMPLE = "rollup_days", "rollup_sample"
_FOR_METRICS = ("order_date", "product_id", "status", "quantity", "amount", "revenue", "cost")
# Tables that earlier releases kept for the same purpose.
_SUPERSEDED = ("rollup_cells", "rollup_slices", "rollup_codes", "rollup_usual", "rollup_sums")
# The sample has as many lines in a period as the search for a change's causes wants.
_LINES_A_PERIOD = 30_000
_RECENT_PERIODS = 60
# A number below 2**16 for each line, as good as random.
_DRAW = "(hash(orders.rowid) >> 48)::USMALLINT"
# The kept sample may be this many times thinner than a question asks for, and this many times denser than needed.
_THINNER, _DENSER = 1.5, 2


class Rollup(Document, frozen=True):
    key: ClassVar[str] = "rollup"
    topic: ClassVar[Topic] = Topic.ROLLUP

    # Both are hashes: of the SQL that made the tables, and of that together with the shop's size at the time.
    layout: str = ""
    stamp: str = ""
    # The sample has one line in `step`.
    step: int = 1
    # The SQL of the dimensions in its columns d0, d1 and so on.
    columns: tuple[Dimension, ...] = ()


def days(db: Reader) -> str:
    """A relation with a row for each day that has orders: `order_date`, `lines`, and each metric's sum over them."""
    return _DAYS if _current(db) else f"({_daily_totals('true')})"


def sample(db: Reader, dimensions: Sequence[Dimension], step: int) -> tuple[str, int]:
    """A relation with about one line in `step`, and the step that it really has.

    Its columns are those that the metrics read, `order_key`, and the dimensions as d0, d1 and so on.
    """
    kept = _current(db)
    if not (kept and kept.step <= _THINNER * step and set(dimensions) <= set(kept.columns)):
        return f"({_sampled_lines(dimensions, step, 'true')})", step
    step = max(step, kept.step)
    named = "".join(f", d{kept.columns.index(each)} AS d{index}" for index, each in enumerate(dimensions))
    return f"(SELECT {', '.join(_FOR_METRICS)}, order_key{named} FROM {_SAMPLE} WHERE {_is_drawn(step)})", step


def roll_up(db: Writer) -> None:
    """To run on opening, and in any write that changes the orders. Only the days that changed are read again."""
    kept = db.load(Rollup)
    if db.value("SELECT count(*) FROM orders") < KEPT_FROM_LINES:
        if kept.stamp:
            _drop(db)
            db.save(Rollup())
        return
    dimensions, step = tuple(Lens.of_operator(db).dimensions.values()), _needed_step(db)
    if step / _DENSER <= kept.step <= _THINNER * step:  # a shop that has grown a little keeps its sample
        step = kept.step
    layout = _hashed(_daily_totals("true"), _sampled_lines(dimensions, step, "true"))
    if layout == kept.layout and db.order_days is not None:
        listed = ", ".join(f"DATE '{day}'" for day in db.order_days) or "NULL"
        for table, query in _queries(dimensions, step, changed := f"order_date IN ({listed})").items():
            db.execute(f"DELETE FROM {table} WHERE {changed}; INSERT INTO {table} {query}")
    elif layout != kept.layout or Topic.ORDERS in db.topics or not _current(db):
        _drop(db)
        for table, query in _queries(dimensions, step, "true").items():
            db.execute(f"CREATE TABLE {table} AS {query}")
    else:
        return
    db.save(Rollup(layout=layout, stamp=_stamp(db, layout), step=step, columns=dimensions))


def _current(db: Reader) -> Rollup | None:
    kept = db.load(Rollup)
    return kept if kept.layout and kept.stamp == _stamp(db, kept.layout) else None


def _stamp(db: Reader, layout: str) -> str:
    """The counts change when another program adds or deletes lines."""
    return _hashed(layout, db.row("SELECT (SELECT count(*) FROM orders), (SELECT count(*) FROM customers)"))


def _hashed(*values: object) -> str:
    return hashlib.sha256(repr(values).encode()).hexdigest()


def _drop(db: Writer) -> None:
    for table in (_DAYS, _SAMPLE, *_SUPERSEDED):
        db.execute(f"DROP TABLE IF EXISTS {table}")


def _needed_step(db: Reader) -> int:
    span = require_trading_span(db)
    periods = latest(span, natural_grain(span), _RECENT_PERIODS)
    lines: int = db.value(f"SELECT count(*) FROM orders WHERE {Period.spanning(periods).sql}")
    return max(2, lines // (_LINES_A_PERIOD * len(periods)))


def _queries(dimensions: Sequence[Dimension], step: int, where: str) -> dict[str, str]:
    # In the order of their days, so that a question about two months can skip the rest of the table.
    return {_DAYS: _daily_totals(where), _SAMPLE: f"{_sampled_lines(dimensions, step, where)} ORDER BY order_date"}


def _daily_totals(where: str) -> str:
    sums = (f'coalesce(sum({each.value}) FILTER ({each.counted}), 0) AS "{name}"' for name, each in METRICS.items())
    return f"SELECT order_date, count(*) AS lines, {', '.join(sums)} FROM orders WHERE {where} GROUP BY 1"


def _sampled_lines(dimensions: Sequence[Dimension], step: int, where: str) -> str:
    named = "".join(f", {each.sql} AS d{index}" for index, each in enumerate(dimensions))
    return f"""
        SELECT {", ".join(f"orders.{name}" for name in _FOR_METRICS)},
               hash({ORDER}) AS order_key, {_DRAW} AS draw {named}
        FROM {Dimension.source(dimensions)} WHERE {where} AND {_is_drawn(step, _DRAW)}
    """


def _is_drawn(step: int, draw: str = "draw") -> str:
    """A threshold, so that a thinner sample is always a part of a denser one."""
    return f"{draw} < {round(2**16 / step)}" if step > 1 else "true"
