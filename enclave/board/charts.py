"""Charts as plain JSON for web/charts.js: ECharts options from pyecharts, with no JavaScript and no colours inside.

The page adds the theme, the tooltips and the formats. pyecharts is slow to load, so it is imported when first needed.
"""

import json
from collections.abc import Collection, Sequence
from typing import Any, Literal, NotRequired, TypedDict

from enclave.base.formats import Number
from enclave.board import plots, time_axis
from enclave.board.cards import ChartType, Format
from enclave.board.plots import Plot, Point
from enclave.periods import Grain

Options = dict[str, Any]


class ChartPoint(TypedDict):
    x: str
    # None stands for every series.
    series: str | None


class Chart(TypedDict):
    type: ChartType | Literal["waterfall"]
    option: Options
    format: Format
    # The length of the periods on a time axis. Each x value is then a period's first day, such as 2025-03-01.
    grain: Grain | None
    # The x values to draw attention to.
    marked: list[str]
    # Notes shown under the chart, such as that some rows were left out.
    remarks: list[str]
    # The points that cover only part of their period.
    unfinished: NotRequired[list[ChartPoint]]


def chart(
    chart_type: ChartType,
    points: Sequence[Point],
    value_format: Format = "number",
    marks: Collection[str] = (),
    grain: Grain | None = None,
) -> Chart:
    """`points` are rows of (x, series, value), such as (month, region, revenue). Days are sorted, and gaps filled.

    `grain` says what the days are starts of, where that is known.
    """
    if chart_type == "scatter":
        plot, option = _scatter(points)
    else:
        plot = plots.arrange(chart_type, points, grain)
        option = _pie(plot) if chart_type == "pie" else _on_axes(chart_type, plot)
    marked = {mark: _matching(mark, plot) for mark in marks}
    absent = [mark for mark, labels in marked.items() if not labels]
    return Chart(
        type=chart_type,
        option=option,
        format=value_format,
        grain=plot.grain,
        marked=[label for labels in marked.values() for label in labels],
        remarks=plot.remarks + [f"Highlighted, but not on this chart: {', '.join(absent)}."] * bool(absent),
    )


def waterfall(
    start: tuple[str, Number],
    steps: Sequence[tuple[str, Number]],
    end: tuple[str, Number],
    value_format: Format,
    *,
    rise_is_bad: bool = False,
) -> Chart:
    """A chart of the changes from one total to another. A bar's data is [position, from, to], so it can cross zero."""
    from pyecharts.charts import Custom

    bars = [{"name": start[0], "value": [0, 0, float(start[1])], "role": "total"}]
    level = float(start[1])
    for place, (name, change) in enumerate(steps, 1):
        role = "bad" if (change > 0 if rise_is_bad else change < 0) else "good"
        bars.append({"name": name, "value": [place, level, level := level + float(change)], "role": role})
    bars.append({"name": end[0], "value": [len(bars), 0, float(end[1])], "role": "total"})
    drawn = Custom().add("Change", None, data=bars)
    option = _plain(drawn, type="category", data=[bar["name"] for bar in bars])
    return Chart(type="waterfall", option=option, format=value_format, grain=None, marked=[], remarks=[])


def _on_axes(chart_type: ChartType, plot: Plot) -> Options:
    from pyecharts.charts import Bar, Line
    from pyecharts.options import AreaStyleOpts, LineStyleOpts

    is_bar = chart_type in ("bar", "stacked_bar")
    drawn = (Bar() if is_bar else Line()).add_xaxis(plot.labels)
    stack = "total" if chart_type in ("stacked_bar", "area") else None
    for name, values in plot.series.items():
        if is_bar:
            drawn.add_yaxis(name, values, stack=stack, category_gap="30%", gap="10%", bar_max_width=48, label_opts=None)
            continue
        drawn.add_yaxis(
            name,
            values,
            stack=stack,
            is_connect_nones=True,
            # Where a line passes over a gap, dots show which points are real.
            is_symbol_show=len(values) < 3 or None in values,
            symbol="circle",
            symbol_size=5,
            label_opts=None,
            linestyle_opts=LineStyleOpts(is_show=True, width=2),
            areastyle_opts=AreaStyleOpts(opacity=0.25) if stack else None,
            z=3,
        )
    return _plain(drawn, type="category", data=plot.labels)


def _pie(plot: Plot) -> Options:
    from pyecharts.charts import Pie

    name, values = next(iter(plot.series.items()), ("", []))
    slices = [(label, value) for label, value in zip(plot.labels, values, strict=True) if value and value > 0]
    if below_zero := sum(1 for value in values if value and value < 0):
        plot.remarks.append(f"A pie cannot show values below zero: {below_zero} left out.")
    slices.sort(key=lambda part: -part[1])
    if len(slices) > plots.MOST_SERIES:
        kept = plots.MOST_SERIES - 1
        slices[kept:] = [(plots.OTHER, sum(value for _, value in slices[kept:]))]
    return _plain(Pie().add(name, slices, radius=["48%", "74%"], label_opts=None)) if slices else {"series": []}


def _scatter(points: Sequence[Point]) -> tuple[Plot, Options]:
    from pyecharts.charts import Scatter
    from pyecharts.options import ScatterItem

    clouds: dict[str, list[Any]] = {}
    for x, name, y in points:
        if None not in (value := [plots.finite(x), plots.finite(y)]):
            clouds.setdefault(plots.label(name), []).append(ScatterItem(name=plots.label(x), value=value))
    drawn = Scatter().add_xaxis([])
    for name, cloud in clouds.items():
        drawn.add_yaxis(name, cloud, symbol_size=8, label_opts=None)
    option = _plain(drawn, type="value", scale=True)
    return Plot(list(dict.fromkeys(plots.label(x) for x, _, _ in points)), {}, None, []), option


def _matching(mark: str, plot: Plot) -> list[str]:
    """The x labels that a highlight marks. On a time axis, a day marks its period, and a month or year all in it."""
    if plot.grain is None:
        return [label for label in plot.labels if mark.casefold() in (label.casefold(), f"{label}.0")]
    if inside := [label for label in plot.labels if f"{label}-".startswith(f"{mark}-")]:
        return inside
    day = time_axis.first_day(mark)
    starts = (start for start in map(time_axis.first_day, plot.labels) if start)
    return [str(start) for start in starts if day and time_axis.holds(start, plot.grain, day)]


def _plain(drawn: Any, **x_axis: object) -> Options:
    """A chart's series as plain JSON.

    pyecharts' own dump is not used: it treats a marker in any text as the start of JavaScript, and the text here is the
    shop's.
    """
    from pyecharts.charts.base import default

    series = json.loads(json.dumps(drawn.get_options()["series"], default=default))
    return {"series": series, "xAxis": x_axis} if x_axis else {"series": series}
