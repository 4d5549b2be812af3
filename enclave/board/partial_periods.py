"""Finds the points of a chart that cover only part of their period, and would otherwise look like a fall."""

import re
from collections.abc import Iterator
from datetime import date

from enclave.base import clock, formats
from enclave.board import plots, results, time_axis
from enclave.board.cards import Definition
from enclave.board.charts import Chart, ChartPoint
from enclave.periods import Grain, Period
from enclave.privacy import safe_sql
from enclave.privacy.sql import tree
from enclave.privacy.sql.vocabulary import AGGREGATES
from enclave.store import Reader

# The functions and strftime codes that show which period an expression names, the shortest period first.
_SIGNS_OF_GRAIN: dict[Grain, re.Pattern[str]] = {
    "day": re.compile(r"(?i:day|dow|doy)|%-?[aAdejuw]"),
    "week": re.compile(r"(?i:week)|%[UVW]"),
    "month": re.compile(r"(?i:month)|%-?[bBm]"),
    "quarter": re.compile(r"(?i:quarter)"),
    "year": re.compile(r"(?i:year)|%[yY]"),
}


def marked(db: Reader, chart: Chart, card: Definition, covered: Period) -> Chart:
    """The chart with such points listed and remarked on. `covered` are the days that its rows can come from."""
    places, remarks = [], []
    for edge in dict.fromkeys([covered.first, covered.last]):
        for place, grain in _places_of(db, edge, chart, card):
            if (remark := _shortfall(Period.around(edge, grain), covered)) and place not in places:
                places.append(place)
                remarks.append(remark)
    return {**chart, "unfinished": places, "remarks": [*chart["remarks"], *dict.fromkeys(remarks)]}


def _shortfall(period: Period, covered: Period) -> str | None:
    """A remark on how much of a period is missing, or None if it is whole."""
    if period.grain == "day":
        return "Today is not over." if period.last == clock.today() else None
    name = period.title[0].upper() + period.title[1:]
    if covered.last < period.last:
        return f"{name} runs only to {formats.day(covered.last)}."
    return f"{name} counts only from {formats.day(covered.first)}." if period.first < covered.first else None


def _places_of(db: Reader, day: date, chart: Chart, card: Definition) -> Iterator[tuple[ChartPoint, Grain]]:
    """The points that a day counts towards, each with the length of its period."""
    xs = chart["option"].get("xAxis", {}).get("data", [])
    if grain := chart["grain"]:
        holding = (x for x in xs if (start := time_axis.first_day(x)) and time_axis.holds(start, grain, day))
        yield from ((ChartPoint(x=x, series=None), grain) for x in holding)
    elif xs and (x_sql := _date_expression(card.sql, card.x)):
        grain = next((grain for grain, signs in _SIGNS_OF_GRAIN.items() if signs.search(x_sql)), None)
        # If each year is a series of its own, only this day's year has the partial point.
        series_sql = _date_expression(card.sql, card.series)
        x, series = _label_on(db, day, x_sql), series_sql and _label_on(db, day, series_sql)
        if grain and grain != "day" and x in xs:
            yield ChartPoint(x=x, series=series), grain


def _date_expression(sql: str, column: str) -> str | None:
    """The SQL of a column that is worked out from the order's date alone, such as strftime(order_date, '%b %Y')."""
    items = (item for node in tree.walk(safe_sql.safe_tree(sql)) for item in node.get("select_list", ()))
    for item in items:
        nodes = list(tree.walk(item))
        read = {tree.fold(node["column_names"][-1]) for node in nodes if "column_names" in node}
        is_plain = not any(
            node.get("class") in ("SUBQUERY", "WINDOW") or node.get("function_name") in AGGREGATES for node in nodes
        )
        if read == {"order_date"} and is_plain and (item["alias"] or tree.render_expression(item)) == column:
            for node in nodes:
                if "column_names" in node:
                    node["column_names"] = ["order_date"]
            return tree.render_expression({**item, "alias": ""})
    return None


def _label_on(db: Reader, day: date, expression: str) -> str:
    """The label that an expression of order_date gives a day."""
    (value,) = next(results.run(db, f"SELECT {expression} FROM (SELECT DATE '{day}' AS order_date)", "", 1).rows())
    return plots.label(value)
