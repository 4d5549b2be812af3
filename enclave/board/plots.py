"""Arranges a query's rows as the lines or bars of a chart."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from enclave.base.formats import Number
from enclave.board import time_axis
from enclave.board.cards import ChartType
from enclave.periods import Grain

# x, the name of the series, and the value.
Point = tuple[object, object, Number | None]

# As many as the palette has colours.
MOST_SERIES = 8
MOST_BARS = 200
NO_VALUE = "(none)"
OTHER = "All others"

_ADDED_UP: tuple[ChartType, ...] = ("stacked_bar", "area", "pie")


@dataclass(frozen=True)
class Plot:
    """Each series has a value for each label. On an axis of time the labels are first days, such as 2025-03-01."""

    labels: list[str]
    series: dict[str, list[float | None]]
    grain: Grain | None
    remarks: list[str]


def label(value: object) -> str:
    if value is None or value == "":
        return NO_VALUE
    if isinstance(value, date):
        return str(time_axis.first_day(value) or value)
    if isinstance(value, Decimal | float) and math.isfinite(value):
        return f"{value:.4f}".rstrip("0").rstrip(".")
    return str(value)


def finite(value: object) -> float | None:
    return float(value) if isinstance(value, Number) and math.isfinite(value) else None


def arrange(chart_type: ChartType, points: Sequence[Point], hint: Grain | None) -> Plot:
    """`hint` is the likely grain of a time axis. Series stay in order of appearance, unless there are too many."""
    places, labels, grain = _axis(chart_type, points, hint)
    found: dict[str, dict[int, float]] = {}
    remarks = []
    for place, (_, name, value) in zip(places, points, strict=True):
        cells = found.setdefault(label(name), {})
        if (number := finite(value)) is not None:
            if place in cells:
                remarks = ["Rows with the same x are added up."]
            cells[place] = cells.get(place, 0) + number
    if len(found) > MOST_SERIES:
        if chart_type not in _ADDED_UP:
            remarks.append(f"The {MOST_SERIES} largest of {len(found):,} series.")
        found = _largest(found, keep_rest=chart_type in _ADDED_UP)
    if chart_type.endswith("bar") and grain is None and len(labels) > MOST_BARS:
        remarks.append(f"The first {MOST_BARS} of {len(labels):,} bars.")
        labels = labels[:MOST_BARS]
    # In a stack, a missing value would break every layer above it.
    missing = 0.0 if chart_type in _ADDED_UP else None
    series = {name: [cells.get(place, missing) for place in range(len(labels))] for name, cells in found.items()}
    return Plot(labels, series, grain, remarks)


def _largest(found: dict[str, dict[int, float]], keep_rest: bool) -> dict[str, dict[int, float]]:
    """The largest series. With `keep_rest`, the others are added up as one more."""
    names = sorted(found, key=lambda name: -sum(map(abs, found[name].values())))
    count = MOST_SERIES - keep_rest
    kept = {name: found[name] for name in names[:count]}
    if keep_rest:
        rest = kept.setdefault(OTHER, {})
        for name in names[count:]:
            for place, number in found[name].items():
                rest[place] = rest.get(place, 0) + number
    return kept


def _axis(
    chart_type: ChartType, points: Sequence[Point], hint: Grain | None
) -> tuple[list[int], list[str], Grain | None]:
    """Each point's place on the axis, the labels there, and their grain if they are days."""
    xs: list[Any] = [x for x, _, _ in points]
    days = [time_axis.first_day(x) for x in xs]
    keys: Sequence[Hashable] = list(map(label, xs))
    order: Sequence[Hashable] = list(dict.fromkeys(keys))
    grain = None
    if (known := {day for day in days if day}) and all(day or x is None for day, x in zip(days, xs, strict=True)):
        keys, grain = days, time_axis.grain_of(known, time_axis.written_grain(xs[0]) or hint)
        order = list(dict.fromkeys(days))
        if chart_type != "pie" and not (chart_type == "bar" and _is_ranking(points)):
            order = [*time_axis.without_gaps(known, grain), *[None] * (None in days)]
    elif chart_type in ("line", "area") and all(isinstance(x, Number | date) for x in xs):
        order = list(dict.fromkeys(map(label, sorted(xs))))
    places = {key: place for place, key in enumerate(order)}
    return [places[key] for key in keys], list(map(label, order)), grain


def _is_ranking(points: Sequence[Point]) -> bool:
    """Whether days are sorted by their values, as in "the ten best days". Such bars are left in that order."""
    days = [str(x) for x, _, _ in points]
    values = [finite(value) or 0 for _, _, value in points]
    in_time_order = days in (sorted(days), sorted(days, reverse=True))
    return len(set(days)) == len(days) > 4 and not in_time_order and values == sorted(values, reverse=True)
