"""What the operator expects a product to sell on some days, such as those of a promotion, in place of its forecast."""

from dataclasses import asdict, dataclass
from datetime import date, timedelta
from decimal import Decimal

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.forecasting.curves import CURVE_DAYS
from enclave.store import Reader, Topic, Writer

_MOST_UNITS = 1_000_000_000


@dataclass(frozen=True)
class Override:
    product_id: str
    first_day: date
    last_day: date
    # The total for all those days.
    units: Decimal
    note: str = ""

    @property
    def days(self) -> str:
        return " to ".join(formats.day(day) for day in dict.fromkeys((self.first_day, self.last_day)))


def coming(db: Reader, product_id: str) -> list[Override]:
    query = """
        FROM forecast_overrides WHERE product_id = ? AND last_day > (SELECT max(as_of) FROM forecast_runs)
        ORDER BY first_day
    """
    return db.records(Override, query, [product_id])


def add(db: Writer, override: Override) -> None:
    as_of = db.value("SELECT max(as_of) FROM forecast_runs")
    if as_of is None:
        raise EnclaveError("There are no forecasts until orders have been imported.")
    if not as_of < override.first_day <= override.last_day <= as_of + timedelta(CURVE_DAYS):
        first, last = (formats.day(as_of + timedelta(days)) for days in (1, CURVE_DAYS))
        raise EnclaveError(f"Choose days from {first} to {last}, the first no later than the last.")
    if not (override.units.is_finite() and 0 <= override.units <= _MOST_UNITS):
        raise EnclaveError(f"The units must be from 0 to {_MOST_UNITS:,}.")
    for other in coming(db, override.product_id):
        if other.first_day <= override.last_day and override.first_day <= other.last_day:
            raise EnclaveError(f"You have already said what will sell from {other.days}. Remove that first.")
    db.insert("forecast_overrides", **asdict(override))
    db.announce(Topic.PRODUCTS)


def remove(db: Writer, override: Override) -> None:
    query = "DELETE FROM forecast_overrides WHERE product_id = ? AND first_day = ?"
    db.execute(query, [override.product_id, override.first_day])
    db.announce(Topic.PRODUCTS)
