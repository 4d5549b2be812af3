"""Makes the stored forecasts again whenever the orders or the privacy level change."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from enclave.forecasting import history
from enclave.periods import trading_span
from enclave.privacy.limits import Limits
from enclave.store import Reader, Topic, Writer

if TYPE_CHECKING:
    from enclave.forecasting.fitting import Fitted


@dataclass(frozen=True)
class ForecastRun:
    is_plain: bool
    stamp: str
    history: history.SalesHistory
    fitted: Fitted


def follow(db: Writer) -> None:
    """A hook for `Store.before_commit`. It refreshes the forecasts if the transaction has outdated them."""
    has_new_lines = Topic.ORDERS in db.topics
    if has_new_lines or (Topic.SETTINGS in db.topics and not is_current(db)):
        refresh(db)


def refresh(db: Writer) -> None:
    save(db, make(db))


def is_current(db: Reader) -> bool:
    """Whether the stored forecasts match the orders. It also detects lines that another program added or deleted."""
    return bool(db.value("SELECT any_value(stamp) FROM forecast_runs") == _stamp(db))


def make(db: Reader) -> list[ForecastRun]:
    """Fits the forecasts without saving them. At the strict level there is a second run, for agents."""
    span, limits, stamp = trading_span(db), db.load(Limits), _stamp(db)
    if span is None or stamp is None:
        return []
    from enclave.forecasting.fitting import fit  # NumPy is slow to load

    histories = {False: history.whole(db, span)}
    if limits.is_strict:
        histories[True] = history.of_plain_cells(db, span, limits.group_size)
    return [ForecastRun(is_plain, stamp, each, fit(each)) for is_plain, each in histories.items()]


def save(db: Writer, runs: list[ForecastRun]) -> None:
    db.execute("DELETE FROM forecast_runs; DELETE FROM forecast_records")
    for run in runs:
        db.insert(
            "forecast_runs",
            is_plain=run.is_plain,
            stamp=run.stamp,
            as_of=run.history.span.last,
            history_days=run.history.span.days,
            window_days=run.history.window_days,
            margins=run.fitted.margins,
            drift=run.fitted.drift,
            **asdict(run.fitted.score),
        )
        db.cursor.register("fitted", run.fitted.records)
        db.execute(f"INSERT INTO forecast_records BY NAME SELECT *, {run.is_plain} AS is_plain FROM fitted")
        db.cursor.unregister("fitted")
    db.announce(Topic.PRODUCTS)


def _stamp(db: Reader) -> str | None:
    """A summary of the forecasts' inputs, by which an outdated run is recognised. None for a shop without orders."""
    lines, newest = db.row("SELECT count(*), max(order_date) FROM orders")
    limits = db.load(Limits)
    return f"{lines} lines to {newest}" + f" in groups of {limits.group_size}" * limits.is_strict if lines else None
