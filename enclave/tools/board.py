"""Tools that build the operator's board."""

# ruff: noqa: A002  (`id` and `format` are the names that agents send)

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field

from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.board import boards, cards, editing, paging, withholding
from enclave.privacy.limits import Limits
from enclave.privacy.replies import Answer
from enclave.store import Reader, Writer
from enclave.tools.arguments import IfMissing
from enclave.tools.definition import read_tool, workspace_tool

# Other names that models use for chart types and formats.
_OTHER_SPELLINGS = {
    **dict.fromkeys(["stacked", "stackedbar", "bar_stacked", "stacked_column"], "stacked_bar"),
    **dict.fromkeys(["donut", "doughnut"], "pie"),
    **dict.fromkeys(["currency", "usd", "eur", "gbp"], "money"),
    **dict.fromkeys(["percentage", "pct", "%"], "percent"),
    **dict.fromkeys(["integer", "int", "count", "decimal", "plain"], "number"),
    "column": "bar",
    "stacked_area": "area",
}


def _standard_spelling(value: object) -> object:
    if not isinstance(value, str):
        return value
    word = re.sub(r"_?(chart|plot|graph)$", "", re.sub(r"[\s-]+", "_", value.strip().lower()))
    return _OTHER_SPELLINGS.get(word, word)


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _as_texts(values: object) -> object:
    return [str(v) if type(v) in (int, float) else v for v in values] if isinstance(values, list) else _as_list(values)


CardId = Annotated[str, Field(max_length=40)]
Title = Annotated[cards.Title, Field(min_length=1)]
Sql = Annotated[cards.Sql, Field(min_length=1)]
Span = Annotated[cards.Span, Field(description="Width in twelfths: 3 is a quarter, 6 half, 12 the whole board.")]
ChartType = Annotated[cards.ChartType, BeforeValidator(_standard_spelling)]
Format = Annotated[
    cards.Format,
    BeforeValidator(_standard_spelling),
    Field(description="percent takes a fraction: 0.25 shows as 25%. By default it follows the column's name."),
]
Columns = Annotated[list[str], BeforeValidator(_as_list, json_schema_input_type=str | list[str])]
Points = Annotated[list[str], BeforeValidator(_as_texts, json_schema_input_type=list[str | float])]


@workspace_tool("Add a KPI")
def add_kpi(
    db: Writer, caller: Caller, title: Title, sql: Sql, format: Format | None = None, span: Span | None = None
) -> Answer:
    """Puts one big number on the operator's board: the first number of the query's first row. A column named
    `previous` adds the change since then. You get the card's id and column names, never its data."""
    return _add(db, caller, "kpi", title=title, sql=sql, format=format, span=span)


@workspace_tool("Add a chart")
def add_chart(
    db: Writer,
    caller: Caller,
    title: Title,
    chart_type: ChartType,
    sql: Sql,
    x: Annotated[str, IfMissing("")],
    y: Annotated[Columns, IfMissing([])],
    series: str | None = None,
    span: Span | None = None,
    format: Format | None = None,
) -> Answer:
    """Puts a chart on the operator's board. `x`, `y` and `series` name columns of the query: `y` is one numeric column
    or several, and `series` splits one `y` by its values. Dates are sorted, and their gaps filled. You get the card's
    id and column names, never its data."""
    drawing = {"chart_type": chart_type, "x": x, "y": y, "series": series, "format": format}
    return _add(db, caller, "chart", title=title, sql=sql, span=span, **drawing)


@workspace_tool("Add a table")
def add_table(db: Writer, caller: Caller, title: Title, sql: Sql, span: Span | None = None) -> Answer:
    """Puts a query's rows on the operator's board. Only the operator sees them, so the SQL of a card may read what
    run_sql refuses: single orders, small groups, customers.name. You get the card's id and column names."""
    return _add(db, caller, "table", title=title, sql=sql, span=span)


@workspace_tool("Add a note")
def add_note(
    db: Writer, caller: Caller, markdown: cards.Markdown, title: cards.Title | None = None, span: Span | None = None
) -> Answer:
    """Writes a finding on the operator's board, in Markdown. HTML, images and links show as plain text."""
    return _add(db, caller, "note", markdown=markdown, title=title, span=span)


@workspace_tool("Update a card")
def update_card(
    db: Writer,
    caller: Caller,
    id: CardId,
    title: cards.Title | None = None,
    sql: Sql | None = None,
    chart_type: ChartType | None = None,
    x: str | None = None,
    y: Columns | None = None,
    series: str | None = None,
    format: Format | None = None,
    markdown: cards.Markdown | None = None,
    span: Span | None = None,
    position: Annotated[int, Field(ge=0, le=1000, description="1 is first.")] | None = None,
) -> Answer:
    """Changes the given fields of a card, and keeps the rest. An empty `series` removes it."""
    drawing = {"chart_type": chart_type, "x": x, "y": y, "series": series, "format": format}
    fields = _given(title=title, sql=sql, markdown=markdown, span=span, **drawing)
    if not fields and position is None:
        raise EnclaveError("Give at least one field to change, such as `title`, `sql`, `span` or `position`.")
    boards.open_own(db)
    return _card_reply(db, withholding.revise(db, caller, id, fields, position), fields)


@workspace_tool("Remove a card", destructive=True)
def remove_card(db: Writer, caller: Caller, id: CardId) -> Answer:
    """Takes a card off the board. `undo` brings it back."""
    boards.open_own(db)
    editing.remove_card(db, caller, id)
    return {"id": id}


@workspace_tool("Highlight points on a chart")
def highlight_points(db: Writer, caller: Caller, id: CardId, values: Points) -> Answer:
    """Marks x values on a chart, such as ["2025-03"] or ["EMEA"], in place of earlier marks. [] clears them."""
    boards.open_own(db)
    card = withholding.revise(db, caller, id, {"highlights": values}, None)
    return {"id": id, "highlights": card.highlights}


@read_tool("Read the board")
def read_dashboard(db: Reader, page: Annotated[int, Field(ge=1)] = 1) -> Answer:
    """The open board's filter and the definitions of its cards in order, without their data. Text that the operator
    typed and has not shared reads <withheld>; you can still change such a card's other fields. A large board has
    several `pages`, and a card marked `continues` goes on in the next entry."""
    board = boards.own(db)
    heading = {"filter": withholding.readable_filter(db, board), **_given(period=board.content.period or None)}
    pages = paging.pages(
        (withholding.readable_card(db, card) for card in board.content.cards), db.load(Limits), heading
    )
    if page > len(pages):
        raise EnclaveError(f"The board ends on page {len(pages)}.")
    place = {"page": page, "pages": len(pages)} if len(pages) > 1 else {}
    return {**(heading if page == 1 else {}), "cards": pages[page - 1], **place}


@workspace_tool("Filter the board")
def set_global_filter(db: Writer, caller: Caller, where: cards.Condition = "") -> Answer:
    """Narrows `orders` for every card with one SQL condition, such as region = 'EMEA'. Leave `where` out to clear
    it. It affects cards only, never run_sql or any other tool."""
    withholding.refuse_placeholders(where)
    condition = re.sub(r"(?i)^where\s+", "", where)
    boards.open_own(db)
    editing.set_filter(db, caller, condition)
    return {"filter": condition or None}


@workspace_tool("Undo the last board change")
def undo(db: Writer, caller: Caller) -> Answer:
    """Takes back the last change to the open board, whoever made it. It never touches stock, prices or orders."""
    boards.open_own(db)
    return {"undone": boards.undo(db, caller)}


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value is not None}


def _add(db: Writer, caller: Caller, kind: cards.Kind, **fields: object) -> Answer:
    withholding.refuse_placeholders(fields.get("sql"))
    boards.open_own(db)
    return _card_reply(db, editing.add_card(db, caller, kind, _given(**fields)), fields)


def _card_reply(db: Reader, card: cards.Card, fields: Mapping[str, object]) -> Answer:
    """The reply to adding or updating a card: its id, and if its query or axes were given, its column names."""
    if editing.QUERY_FIELDS.isdisjoint(fields):
        return {"id": card.id}
    board = boards.current(db).content
    notes = ["The board's filter applies to this card too."] * bool(board.filter)
    notes += [f"The board's period, {board.period}, limits this card's orders."] * bool(board.period)
    return {"id": card.id, "columns": withholding.column_names(db, card), **_given(note=" ".join(notes) or None)}
