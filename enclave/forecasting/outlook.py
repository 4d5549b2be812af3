"""Forecasts for the operator to look at: one product's weeks, and how well the shop's forecasts have done."""

from dataclasses import dataclass
from datetime import date

from enclave.forecasting import overrides
from enclave.forecasting.curves import curves, safety, units_within
from enclave.forecasting.overrides import Override
from enclave.store import Reader
from enclave.store.columns import IS_SOLD

# A year and a quarter shows the same season last year.
_PAST_WEEKS, _COMING_WEEKS = 60, 26


@dataclass(frozen=True)
class Outlook:
    as_of: date
    # Each week's units, the oldest first. The past ends with `as_of`, and starts no earlier than the shop's orders.
    sold: list[float]
    expected: list[float]
    high: list[float]
    overrides: list[Override]


@dataclass(frozen=True)
class TrackRecord:
    """The accuracy of the backtest's four-week forecasts. Errors are shares of actual sales, weighted by price."""

    history_days: int
    forecasts: int
    error: float | None
    plain_error: float | None


def of_product(db: Reader, product_id: str) -> Outlook | None:
    """None in a shop without orders."""
    found = db.rows(
        f"""
        SELECT as_of, history_days, list(units ORDER BY week),
               list(units + {safety("units", "7 * week")} ORDER BY week)
        FROM (SELECT *, coalesce(curve[week + 1] - curve[week], 0)::DOUBLE AS units
              FROM {curves()}, range(1, {_COMING_WEEKS + 1}) weeks(week) WHERE product_id = ?)
        GROUP BY ALL
        """,
        [product_id],
    )
    if not found:
        return None
    ((as_of, history_days, expected, high),) = found
    weeks = min(_PAST_WEEKS, -(-history_days // 7))
    query = f"""
        SELECT (DATE '{as_of}' - order_date) // 7, sum(quantity)::DOUBLE FROM orders
        WHERE order_date > DATE '{as_of}' - {7 * weeks} AND product_id = ? AND {IS_SOLD} GROUP BY 1
    """
    sold = dict(db.rows(query, [product_id]))
    past = [max(sold.get(ago) or 0, 0) for ago in reversed(range(weeks))]
    return Outlook(as_of, past, expected, high, overrides.coming(db, product_id))


def expected_between(db: Reader, product_id: str, first_day: date, last_day: date) -> float:
    until, before = (f"greatest(DATE '{day}' - as_of - {less}, 0)" for day, less in ((last_day, 0), (first_day, 1)))
    query = f"SELECT {units_within(until)} - {units_within(before)} FROM {curves()} WHERE product_id = ?"
    return max(db.value(query, [product_id]) or 0.0, 0.0)


def track_record(db: Reader) -> TrackRecord | None:
    query = """
        SELECT history_days, forecasts, error / nullif(sold, 0) AS error, plain_error / nullif(sold, 0) AS plain_error
        FROM forecast_runs WHERE NOT is_plain
    """
    return next(iter(db.records(TrackRecord, query)), None)
