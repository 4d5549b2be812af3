"""What each product has sold lately, and is expected to sell."""

from dataclasses import dataclass
from datetime import date

from enclave.base import clock
from enclave.forecasting import curves
from enclave.forecasting.history import RECENT_DAYS
from enclave.privacy.limits import Limits
from enclave.store import Reader

RATE_DAYS = 28
# A product is coming into season if its next quarter has this many times a usual quarter's sales.
_IN_SEASON = 1.5


@dataclass(frozen=True)
class Demand:
    # The day that forecasts count from: the newest order's, or today in a shop without orders.
    as_of: date
    # `units` sold in the last `window` days. They are None where they are hidden from an agent.
    window: int
    units: float | None
    last_sale: date | None
    # It has been on the shelf for `RECENT_DAYS` without a sale, and no season or promotion is coming.
    is_idle: bool
    # The expected units per day over the next `RATE_DAYS`.
    rate: float
    is_overruled: bool


def with_demand(db: Reader, products: str, *, for_agent: bool = False) -> str:
    """SQL for a relation of products with a `demand`, and with the columns that `forecasting.curves` reads."""
    is_plain = for_agent and db.load(Limits).is_strict
    return f"""
        SELECT p.*, curve, dispersion, width, margins, drift, average_price, {{
            'as_of': coalesce(as_of, DATE '{clock.today()}'), 'window': coalesce(window_days, 0),
            'units': if(as_of IS NULL, 0, window_units::DOUBLE), 'last_sale': last_sale,
            'is_idle': coalesce(as_of - last_sale >= {RECENT_DAYS} AND NOT was_sold_out AND NOT is_overruled
                                AND curve[14] <= {_IN_SEASON} * curve[-1] / 4, false),
            'rate': coalesce(round(curve[{RATE_DAYS // 7 + 1}]::DOUBLE, 3) / {RATE_DAYS}, 0),
            'is_overruled': is_overruled IS TRUE
        }} AS demand
        FROM {products} p LEFT JOIN {curves.curves(is_plain=is_plain)} USING (product_id)
    """
