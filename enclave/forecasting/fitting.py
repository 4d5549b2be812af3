"""Runs the model on a history, and gives the rows of `forecast_records`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from enclave.forecasting.history import SalesHistory
from enclave.forecasting.model.backtest import Score, forecast
from enclave.forecasting.model.margins import DRIFT
from enclave.forecasting.model.sales import Floats, WeeklySales

_FACTS = ["product_id", "window_days", "window_units", "last_sale", "customers", "average_price"]


@dataclass(frozen=True)
class Fitted:
    records: pa.Table
    margins: list[float]
    score: Score
    drift: float = DRIFT


def fit(history: SalesHistory) -> Fitted:
    made = forecast(_sales(history))
    # For most products, assuming a stock-out since the last sale changes almost nothing, so only one curve is stored.
    is_same = np.all(np.isclose(made.units, made.units_if_sold_out, rtol=0.02, atol=0.01), axis=1)
    columns = {
        "units": _curves(made.units, np.zeros_like(is_same)),
        "units_if_sold_out": _curves(made.units_if_sold_out, is_same),
        "dispersion": pa.array(made.dispersion),
        "width": pa.array(made.widths),
    }
    records = pa.table({name: history.products[name] for name in _FACTS} | columns)
    return Fitted(records, made.margins.tolist(), made.score)


def _sales(history: SalesHistory) -> WeeklySales:
    products, weekly = history.products, history.weekly
    units = np.zeros((len(products), history.weeks), np.float32)
    units[weekly["place"].to_numpy(), weekly["week"].to_numpy()] = weekly["units"].to_numpy()
    first_sale, last_sale, selling_days, price = (
        products[name].to_numpy().astype(np.float32) for name in ("first_sale", "sales_end", "selling_days", "weight")
    )
    category, opened = products["category"].to_numpy().astype(np.intp), history.weeks - history.span.days / 7
    return WeeklySales(units, first_sale, last_sale, selling_days, category, price, opened)


def _curves(units: Floats, is_left_out: np.typing.NDArray[np.bool_]) -> "pa.Array[Any]":
    """An Arrow list for each product, starting with a zero for today. It is NULL where `is_left_out`."""
    kept = np.pad(units[~is_left_out], ((0, 0), (1, 0)))
    ends = np.pad(np.cumsum(~is_left_out * kept.shape[1]), (1, 0))
    return pa.ListArray.from_arrays(pa.array(ends, pa.int32()), pa.array(kept.ravel()), mask=pa.array(is_left_out))
