"""What a card shows, as plain data for the page."""

import re
from datetime import date
from typing import Any, Literal, cast, get_args

from enclave.board import binding, charts, conditions, notes, partial_periods, plots, results, timeframe
from enclave.board.binding import QueryColumn
from enclave.board.cards import Definition, Format
from enclave.board.results import CardResult
from enclave.board.timeframe import Timeframe
from enclave.periods import Grain, Period
from enclave.store import Reader

TABLE_ROWS = 500
CHART_ROWS = 20_000
SCATTER_ROWS = 3000
LONGEST_CELL = 300

Drawing = dict[str, object]
# A label is a number that takes no separators, such as a year.
CellFormat = Format | Literal["text", "label", "day", "month"]

_EARLIER = {"previous", "prev", "prior", "before", "baseline"}
_LABELS = {"year", "yr", "id", "no"}
_NOT_MONEY = {"count", "number", "n", "num", "units", "quantity", "qty", "orders", "lines", "customers", "days"}
_NOT_MONEY |= {"pct", "percent", "percentage", "share", "rate", "ratio", "growth", "rank", "index", "discount"}
_MONEY = {"revenue", "amount", "cost", "costs", "price", "margin", "profit", "sales", "spend", "spent", "aov"}


def draw(db: Reader, card: Definition, where: str, period: str = "") -> Drawing:
    """Runs a card under the board's filter and period. `remarks` are notes for the reader, such as on missing rows."""
    if card.kind == "note":
        return {"note": notes.render(card.markdown), "remarks": []}
    chart_rows = SCATTER_ROWS if card.chart_type == "scatter" else CHART_ROWS
    limit = {"kpi": 1, "table": TABLE_ROWS, "chart": chart_rows}[card.kind]
    frame = timeframe.of(db, period)
    result = results.run(db, card.sql, where, limit, frame)
    card = binding.fitted(card, result.columns)
    remarks = []
    if result.cut:
        shown = "row" if limit == 1 else f"{limit:,} rows"
        remarks.append(f"The first {shown}. An export has them all.")
    if where and not results.reads_orders(card.sql):
        remarks.append("Not filtered, as it does not read orders.")
    if not result.table.num_rows:
        return {"remarks": remarks}
    if card.kind == "chart":
        chart = _chart(card, result)
        if frame and results.reads_orders(card.sql):
            chart = partial_periods.marked(db, chart, card, _covered(card, where, frame))
        return {"chart": chart, "remarks": remarks + chart["remarks"]}
    if card.kind == "table":
        return {"table": _table(result), "remarks": remarks}
    return {"kpi": _kpi(card, result, _previous_value(db, card, result, where, frame)), "remarks": remarks}


def guessed_format(name: str) -> Format:
    """Money or number, by a column's name. It never guesses percent: a `share` may hold 0.25 or 25."""
    words = _words(name)
    is_money = words & _MONEY or {"order", "value"} <= words
    return "money" if is_money and not words & _NOT_MONEY and "%" not in name else "number"


def _covered(card: Definition, where: str, frame: Timeframe) -> Period:
    """The days that a card's rows can come from."""
    days = frame.span if timeframe.is_named_in(card.sql) else frame.days
    traded = Period(max(days.first, frame.span.first), min(days.last, frame.span.last))
    return conditions.days_kept(traded, where, card.sql)


def _previous_value(
    db: Reader, card: Definition, result: CardResult, where: str, frame: Timeframe | None
) -> float | None:
    """A KPI's value in the previous period, if its result is a single number.

    Where it has a name beside it, such as the best seller's, the previous period's value could be another product's.
    """
    is_lone = len(result.columns) == 1 and not result.cut
    follows_period = results.reads_orders(card.sql) and not timeframe.is_named_in(card.sql)
    if not (is_lone and follows_period and frame and (earlier := frame.step_back())):
        return None
    return next((plots.finite(value) for (value,) in results.run(db, card.sql, where, 1, earlier).rows()), None)


def _kpi(card: Definition, result: CardResult, before: float | None) -> Drawing:
    cells = list(zip(result.columns, next(result.rows()), strict=True))
    numbers = [(column, value) for column, value in cells if column.numeric and not _is_label(column)]
    earlier = [cell for cell in numbers if _words(cell[0].name) & _EARLIER]
    column, value = next((cell for cell in numbers if cell not in earlier), cells[0])
    now = plots.finite(value)
    before = next((plots.finite(then) for other, then in earlier if other != column), before)
    texts = [plots.label(_short(text)) for other, text in cells if other != column and text and not other.numeric]
    return {
        "value": _short(value),
        "format": card.format if card.format and column.numeric else _cell_format(column, [value]),
        "previous": before,
        "change": (now - before) / abs(before) if before and now is not None else None,
        "caption": " · ".join(texts),
    }


def _table(result: CardResult) -> Drawing:
    rows = [list(map(_short, row)) for row in result.rows()]
    columns = [
        {"name": column.name, "format": _cell_format(column, [row[place] for row in rows])}
        for place, column in enumerate(result.columns)
    ]
    return {"columns": columns, "rows": rows}


def _chart(card: Definition, result: CardResult) -> charts.Chart:
    place = [column.name for column in result.columns].index
    x, ys = place(card.x), {name: place(name) for name in card.y}
    series = place(card.series) if card.series else None
    points = [
        (_short(row[x]), name if series is None else _short(row[series]), plots.finite(row[y]))
        for row in result.rows()
        for name, y in ys.items()
    ]
    formats = set(map(guessed_format, card.y))
    value_format = card.format or (formats.pop() if len(formats) == 1 else "number")
    chart = charts.chart(card.chart_type, points, value_format, card.highlights, _stated_grain(card))
    if card.series:
        # Without ORDER BY the groups come in any order, and a series must keep its colour from one drawing to the next.
        chart["option"]["series"].sort(key=lambda drawn: (drawn["name"] == plots.OTHER, drawn["name"]))
    return chart


def _stated_grain(card: Definition) -> Grain | None:
    """The period that a chart's x axis counts in, from the name of x or else from the query's date_trunc."""
    for words in (_words(card.x), set(re.findall(r"trunc\s*\(\s*'(\w+)'", card.sql.lower()))):
        if len(named := [grain for grain in get_args(Grain) if grain in words]) == 1:
            return cast(Grain, named[0])
    return None


def _cell_format(column: QueryColumn, values: list[Any]) -> CellFormat:
    if column.numeric:
        return "label" if _is_label(column) else guessed_format(column.name)
    if (known := [value for value in values if value is not None]) and all(type(value) is date for value in known):
        return "month" if "month" in _words(column.name) and all(day.day == 1 for day in known) else "day"
    return "text"


def _is_label(column: QueryColumn) -> bool:
    words = re.findall(r"[a-z]+", column.name.lower())
    return bool(words) and words[-1] in _LABELS and len(words) <= 2 and "INT" in column.type and "(" not in column.name


def _words(name: str) -> set[str]:
    return set(re.findall(r"[a-z]+", name.lower()))


def _short(value: object) -> object:
    return f"{value[:LONGEST_CELL]}…" if isinstance(value, str) and len(value) > LONGEST_CELL else value
