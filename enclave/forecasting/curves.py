"""SQL that reads a row of `forecast_curves` at any day. Days count from the newest order's."""

# A curve ends after so many days, and then repeats.
CURVE_DAYS = 364


def curves(*, is_plain: bool = False) -> str:
    return f"(SELECT * EXCLUDE (is_plain) FROM forecast_curves WHERE is_plain = {is_plain})"


def units_within(days: str) -> str:
    """What is expected to sell in so many days."""
    week = f"({days}) % {CURVE_DAYS} // 7 + 1"
    return f"""coalesce(round(
        ({days}) // {CURVE_DAYS} * curve[-1]::DOUBLE + curve[{week}]
        + (curve[{week} + 1] - curve[{week}]) * (({days}) % 7) / 7, 3), 0)"""


def safety(units: str, days: str) -> str:
    """How far the 95% level lies above the `units` that are expected in so many days, as `forecasts` has it."""
    margin = f"margins[least(greatest(round(({days}) / 7), 1), 52)::INTEGER]"
    return f"coalesce(round(width::DOUBLE * {margin} * sqrt(dispersion * {units} + pow(drift * {units}, 2)), 3), 0)"


def days_to_sell(units: str) -> str:
    """NULL for a product that is not expected to sell. `units` must not be negative."""
    rest = f"({units})::DOUBLE % curve[-1]"
    week = f"least(len(list_filter(curve, lambda sum: sum <= {rest})), 52)"
    return f"""CASE WHEN curve[-1] > 0.01 THEN round(
        floor(({units})::DOUBLE / curve[-1]) * {CURVE_DAYS} + 7 * [
            week - 1 + coalesce(({rest} - curve[week]) / nullif(curve[week + 1] - curve[week], 0), 0)
            FOR week IN [{week}]
        ][1], 3) END"""
