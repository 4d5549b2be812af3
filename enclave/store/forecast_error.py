"""The formula for a forecast's 95% level, which sales should stay within 19 times in 20.

    95% level = forecast + the product's width * the horizon's margin * spread

The backtest divides its errors by the `spread` to estimate the widths and margins, and queries multiply by it again.
Both must use the same formula, so it is written once, with operators that NumPy and DuckDB have in common.
"""

from typing import Any

import duckdb


def spread(units: Any, dispersion: Any, drift: Any) -> Any:
    """The standard deviation of a forecast's error, from random noise and from drift in the level of sales.

    The arguments are NumPy arrays and numbers, or DuckDB expressions.
    """
    return (dispersion * units + (drift * units) ** 2) ** 0.5


def above_forecast_sql(units: str, weeks: str) -> str:
    """SQL for how far the 95% level lies above the column `units`, in a row of `forecast_curves`.

    `weeks` is SQL for the horizon, as a whole number from 1 to 52.
    """
    columns = map(duckdb.ColumnExpression, (units, "dispersion", "drift"))
    return f"(width::DOUBLE * margins[{weeks}] * {spread(*columns)})"
