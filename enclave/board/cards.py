"""What a board holds: its cards' definitions, its filter and its period. The results of queries are never stored."""

import re
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, StringConstraints, ValidationError

from enclave.base.errors import EnclaveError
from enclave.privacy.sql.tree import LONGEST

MOST_CARDS = 100
FULL_WIDTH = 12

_PERIOD = re.compile(r"|(this|last)-(week|month|quarter|year)|last-[1-9]\d?-(day|week|month)s|(19|20)\d\d", re.ASCII)

Kind = Literal["kpi", "chart", "table", "note"]
ChartType = Literal["bar", "stacked_bar", "line", "area", "scatter", "pie"]
Format = Literal["number", "money", "percent"]
Text = Literal["title", "sql", "markdown", "highlights"]


def _rolling_or_year(period: str) -> str:
    """Accepts a rolling period, a year, or "" for all time.

    Exact days are not allowed: agents can read a board's period, and days that the operator chose could point to one
    order.
    """
    if not _PERIOD.fullmatch(period):
        raise ValueError("expected a period such as last-week, last-30-days or 2025")
    return period


Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=120)]
Sql = Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST)]
Markdown = Annotated[str, StringConstraints(max_length=10_000)]
Condition = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)]
ColumnName = Annotated[str, StringConstraints(max_length=300)]
PeriodName = Annotated[str, AfterValidator(_rolling_or_year)]
Span = Annotated[int, Field(ge=1, le=FULL_WIDTH)]

TEXTS: tuple[Text, ...] = ("title", "sql", "markdown", "highlights")
FIELDS: dict[Kind, tuple[str, ...]] = {
    "kpi": ("title", "span", "format", "sql"),
    "chart": ("title", "span", "format", "chart_type", "x", "y", "series", "highlights", "sql"),
    "table": ("title", "span", "sql"),
    "note": ("title", "span", "markdown"),
}
NOUNS: dict[Kind, str] = {"kpi": "KPI", "chart": "chart", "table": "table", "note": "note"}
SPANS: dict[Kind, int] = {"kpi": 3, "chart": 6, "table": 6, "note": 6}

M = TypeVar("M", bound=BaseModel)


class Definition(BaseModel, frozen=True, defer_build=True, extra="forbid"):
    """All that is needed to draw a card, on this shop or on another."""

    kind: Kind
    title: Title = ""
    span: Span = 6
    sql: Sql = ""
    # If None, it is guessed from the column's name.
    format: Format | None = None
    chart_type: ChartType = "bar"
    x: ColumnName = ""
    y: Annotated[tuple[ColumnName, ...], Field(max_length=12)] = ()
    series: ColumnName = ""
    highlights: Annotated[tuple[Title, ...], Field(max_length=50)] = ()
    markdown: Markdown = ""

    def written(self) -> dict[str, object]:
        """The fields that this kind of card has, without the empty ones."""
        return {name: value for name in ("kind", *FIELDS[self.kind]) if (value := getattr(self, name))}


class Card(Definition, frozen=True):
    id: str
    # The agent that made the card, or last rewrote it.
    agent: str | None = None
    # The fields whose text the operator typed, and which are therefore withheld from agents.
    typed: frozenset[Text] = frozenset()


class Content(BaseModel, frozen=True, defer_build=True):
    """One version of a board. Each change stores a new one, and undo goes back to the one before."""

    cards: tuple[Card, ...] = ()
    filter: Condition = ""
    # The agent that set the filter.
    filter_agent: str | None = None
    period: PeriodName = ""
    # True until the operator changes a ready-made board's cards. They are not stored then, but made anew when read.
    follows_shop: bool = False

    def card(self, card_id: str) -> Card:
        for card in self.cards:
            if card.id == card_id:
                return card
        raise EnclaveError(
            f"The open board has no card {card_id[:40]!r}.", "not_found", ids=[card.id for card in self.cards]
        )


def checked(model: type[M], **fields: object) -> M:
    """Builds a model, and turns a validation error into an `EnclaveError`."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise EnclaveError(misfit(error)) from None


def misfit(error: ValidationError) -> str:
    """A message that names the invalid field. It does not quote the value, which may be withheld text."""
    first = error.errors()[0]
    place = next((step for step in reversed(first["loc"]) if isinstance(step, str)), "value")
    return f"`{place[:40]}`: {first['msg']}."
