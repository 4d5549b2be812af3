"""The order lines that a search reads, as NumPy arrays.

They only steer the search. Every figure that is reported is counted again from all the lines.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from enclave.analysis import rollup
from enclave.analysis.metrics import Metric
from enclave.analysis.slices import Dimension, Lens, Slice, dimensions_of, in_any
from enclave.periods import Period
from enclave.store import Reader

Floats = NDArray[np.float64]
Numbers = NDArray[np.intp]
Flags = NDArray[np.bool_]
T = TypeVar("T")
R = TypeVar("R")

# From this step on, two sampled lines are hardly ever of one order.
_SCATTERED = 6
# How alike the lines of one order are is measured on at most this many of the largest orders, and of their lines.
_LARGEST_ORDERS, _THEIR_LINES = 400, 1500


@dataclass(frozen=True)
class Coded:
    """A column as one number for each line, which is the place of its value in `values`."""

    codes: Numbers
    values: list[str | None]

    @classmethod
    def of(cls, column: "pa.ChunkedArray[Any]") -> Self:
        """The values are sorted, so that the order in which DuckDB returns the lines decides nothing."""
        encoded: Any = column.dictionary_encode().combine_chunks()
        values, places = np.unique(encoded.dictionary.to_numpy(zero_copy_only=False), return_inverse=True)
        return cls(places[encoded.indices.to_numpy()], [value or None for value in values])


@dataclass(frozen=True)
class SampledLines:
    """Each array has an element for each line."""

    step: int
    # The place of the line's period among those that were asked for.
    period: Numbers
    dimensions: dict[str, Coded]
    # What the line adds to the metric.
    value: Floats
    # How far the logs of its units and of its price are from their means for its product.
    size: Floats
    price: Floats
    # Its order, as a number. Where the sample is too thin to keep orders together, each line has its own.
    order: Numbers

    @classmethod
    def read(cls, db: Reader, lens: Lens, metric: Metric, periods: Sequence[Period], scope: Slice, step: int) -> Self:
        searched = lens.searched(metric, scope)
        names = list(dict.fromkeys([*searched, *dimensions_of(scope)]))
        source, step = rollup.sample(db, [lens.dimensions[name] for name in names], step)
        lens = replace(lens, dimensions={name: Dimension("orders", f"d{n}") for n, name in enumerate(names)})
        labels = "".join(f", coalesce({lens.column(name)}, '') AS label{n}" for n, name in enumerate(searched))
        whole = Period.spanning(periods)
        table = db.arrow(f"""
            SELECT orders.order_date - DATE '{whole.first}' AS day, ({metric.value})::DOUBLE AS value,
                   ({metric.size})::DOUBLE AS size, ({metric.price})::DOUBLE AS price,
                   hash(product_id) AS product_key, {"order_key" if step < _SCATTERED else "NULL"} AS order_key
                   {labels}
            FROM {source} orders WHERE {in_any(periods)} AND {metric.counted} AND {lens.condition(scope)}
        """)
        period_of_day = np.zeros(whole.days, dtype=np.intp)
        for place, period in enumerate(periods):
            start = (period.first - whole.first).days
            period_of_day[start : start + period.days] = place
        product = numbered(table["product_key"].to_numpy())[0]
        return cls(
            step,
            period_of_day[table["day"].to_numpy()],
            dict(zip(searched, in_parallel(Coded.of, [table[f"label{n}"] for n in range(len(searched))]), strict=True)),
            table["value"].to_numpy(),
            _centred(table["size"].to_numpy(), product),
            _centred(table["price"].to_numpy(), product),
            np.unique(table["order_key"].to_numpy(), return_inverse=True)[1]
            if step < _SCATTERED
            else np.arange(len(table)),
        )

    @property
    def companions(self) -> Numbers:
        """How many other lines each line's order has."""
        return np.bincount(self.order)[self.order] - 1

    def within(self, part: Slice) -> Flags:
        found = np.ones(len(self.period), dtype=bool)
        for name, value in part:
            found &= self.dimensions[name].codes == self.dimensions[name].values.index(value)
        return found

    def togetherness(self) -> dict[str, float]:
        """For each dimension, the chance that two lines of one order agree in it: 1 for a region, less for a category.

        It is measured on the largest orders, as those are the ones that could pass for a trend.
        """
        sizes = np.bincount(self.order)
        largest = np.argsort(-sizes, kind="stable")[:_LARGEST_ORDERS]
        largest = largest[np.cumsum(sizes[largest]) - sizes[largest] < _THEIR_LINES]
        chosen = np.flatnonzero(np.isin(self.order, largest))
        if not (pairs := _alike_pairs(self.order[chosen])):
            return {}
        return {
            name: _alike_pairs(self.order[chosen] * len(each.values) + each.codes[chosen]) / pairs
            for name, each in self.dimensions.items()
        }


def in_parallel(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """NumPy and Arrow release Python's lock, so their work can use every core."""
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(work, items))


def numbered(keys: NDArray[np.integer]) -> tuple[Numbers, NDArray[np.integer]]:
    """Each key's place among the distinct keys, and those keys. Unlike `np.unique`, this needs no sorting."""
    encoded = pa.array(keys).dictionary_encode()
    return encoded.indices.to_numpy().astype(np.intp), encoded.dictionary.to_numpy()


def _centred(values: Floats, groups: Numbers) -> Floats:
    """Each value less the mean of its group. A missing one counts as that mean."""
    is_known = ~np.isnan(values)
    known = np.where(is_known, values, 0)
    means = np.bincount(groups, known) / np.maximum(np.bincount(groups, is_known), 1)
    return np.where(is_known, known - means[groups], 0)


def _alike_pairs(keys: Numbers) -> int:
    counts = np.unique(keys, return_counts=True)[1]
    return int((counts * (counts - 1)).sum())
