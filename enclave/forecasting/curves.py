"""SQL expressions that evaluate a row of the view `forecast_curves`.

Its `curve` lists the cumulative units that are expected after 0 to 52 weeks. Days count from the newest order.
"""

from enclave.store.forecast_error import above_forecast_sql

# A curve covers this many days. For longer horizons it repeats.
CURVE_DAYS = 364


def curves(*, is_plain: bool = False) -> str:
    return f"(SELECT * EXCLUDE (is_plain) FROM forecast_curves WHERE is_plain = {is_plain})"


def units_within(days: str) -> str:
    """SQL for the units that are expected to sell in `days` days, interpolated within the week."""
    week = f"({days}) % {CURVE_DAYS} // 7 + 1"
    return f"""coalesce(round(
        ({days}) // {CURVE_DAYS} * curve[-1]::DOUBLE + curve[{week}]
        + (curve[{week} + 1] - curve[{week}]) * (({days}) % 7) / 7, 3), 0)"""


def safety(units: str, days: str) -> str:
    """SQL for how far the 95% level lies above the column `units`, which holds the forecast for `days` days."""
    weeks = f"least(greatest(round(({days}) / 7), 1), 52)::INTEGER"
    return f"coalesce(round({above_forecast_sql(units, weeks)}, 3), 0)"


def days_to_sell(units: str) -> str:
    """SQL for the days that it takes to sell `units`, which must not be negative. NULL if no sales are expected."""
    rest = f"({units})::DOUBLE % curve[-1]"
    week = f"least(len(list_filter(curve, lambda sum: sum <= {rest})), 52)"
    return f"""CASE WHEN curve[-1] > 0.01 THEN round(
        floor(({units})::DOUBLE / curve[-1]) * {CURVE_DAYS} + 7 * [
            week - 1 + coalesce(({rest} - curve[week]) / nullif(curve[week + 1] - curve[week], 0), 0)
            FOR week IN [{week}]
        ][1], 3) END"""
