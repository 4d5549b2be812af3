"""A board as a small file or a link: its definitions, and no query results. What arrives is not trusted."""

import base64
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.board import binding, boards, timeframe
from enclave.board.boards import Board
from enclave.board.cards import (
    MOST_CARDS,
    NOUNS,
    TEXTS,
    Card,
    Condition,
    Content,
    Definition,
    PeriodName,
    Title,
    misfit,
)
from enclave.store import Reader, Writer

VERSION = 2
MOST_BYTES = 500_000
LINK = "enclave://board/"

_NOT_A_BOARD = "This is not a shared Enclave board."
_TOO_LARGE = f"A shared board holds at most {MOST_BYTES // 1000} kB of text, and this one holds more."
_BROKEN_LINK = "The link is incomplete or damaged. Ask for it again, or for the file."


class _Heading(BaseModel, frozen=True, defer_build=True):
    format: Literal["enclave-board"]
    version: Annotated[int, Field(ge=1)]


class SharedBoard(_Heading, frozen=True, extra="forbid"):
    name: Title
    filter: Condition = ""
    period: PeriodName = ""
    cards: Annotated[tuple[Definition, ...], Field(max_length=MOST_CARDS)]

    def encoded(self) -> bytes:
        data = self.model_dump_json(indent=1, exclude_defaults=True).encode()
        if len(data) > MOST_BYTES:
            raise EnclaveError(_TOO_LARGE)
        return data

    def link(self) -> str:
        return LINK + base64.urlsafe_b64encode(zlib.compress(self.encoded(), 9)).decode().rstrip("=")


@dataclass(frozen=True)
class Fit:
    """Why the filter and each card do not work on this shop, or None where they do."""

    filter: str | None
    cards: list[str | None]


def pack(board: Board, *, notes: bool = True, with_filter: bool = True) -> SharedBoard:
    cards = tuple(_bare(card) for card in board.content.cards if notes or card.kind != "note")
    where = board.content.filter if with_filter else ""
    period = board.content.period
    # Only a board with a period needs version 2. Others are written as version 1, which older releases can open.
    version = VERSION if period or any(timeframe.COLUMN in card.sql.lower() for card in cards) else 1
    return SharedBoard(
        format="enclave-board", version=version, name=board.name, filter=where, period=period, cards=cards
    )


def read_file(path: Path) -> SharedBoard:
    try:
        with path.open("rb") as file:
            return _decoded(file.read(MOST_BYTES + 1))
    except OSError as error:
        raise EnclaveError(f"{path} cannot be read: {error.strerror}.", "failed") from error


def read_link(link: str) -> SharedBoard:
    """Mail programs wrap a long link and put it in angle brackets, so white space and those brackets are ignored."""
    if len(link) > 2 * MOST_BYTES:
        raise EnclaveError(_TOO_LARGE)
    joined = "".join(link.split()).strip("<>")
    if not joined.startswith(LINK):
        raise EnclaveError(f"{_NOT_A_BOARD} A board's link starts with {LINK}")
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(joined.removeprefix(LINK) + "=="), MOST_BYTES + 1)
    except (ValueError, zlib.error):
        raise EnclaveError(_BROKEN_LINK) from None
    if not unpacker.eof and len(data) <= MOST_BYTES:
        raise EnclaveError(_BROKEN_LINK)
    return _decoded(data)


def fit(db: Reader, shared: SharedBoard) -> Fit:
    """Checks that the filter and each card's query are safe, and that their columns exist here. No query is run."""
    return Fit(_filter_problem(db, shared), [_card_problem(db, card) for card in shared.cards])


def add(db: Writer, shared: SharedBoard) -> None:
    """Opens it as a new board.

    A card that does not fit this shop is kept, and shows why. A filter that does not fit is dropped, since it would
    break every card. All the text counts as typed by the operator, so it is withheld from agents.
    """
    where = "" if _filter_problem(db, shared) else shared.filter
    boards.create(db, boards.free_name(db, shared.name or "Shared board"))
    cards = tuple(Card(**dict(card), id=boards.next_card_id(db), typed=frozenset(TEXTS)) for card in shared.cards)
    boards.record(db, OPERATOR, "add a shared board's cards", Content(cards=cards, filter=where, period=shared.period))


def preview(shared: SharedBoard, found: Fit | None = None) -> str:
    """Every word that the board carries, for the operator to read before it leaves or arrives."""
    problems = found.cards if found else [None] * len(shared.cards)
    parts = [f"Board: {shared.name}"]
    if shared.period:
        parts.append(f"Period: {timeframe.title(shared.period)}")
    if shared.filter:
        left_out = f"\n⚠ Left out: {found.filter}" if found and found.filter else ""
        parts.append(f"Filter: {shared.filter}{left_out}")
    for number, (card, problem) in enumerate(zip(shared.cards, problems, strict=True), 1):
        lines = [f"{number}. {card.title or 'Untitled'} ({NOUNS[card.kind]})"]
        lines += [f"⚠ Does not fit: {problem}"] if problem else []
        named = {"x": card.x, "y": ", ".join(card.y), "series": card.series, "highlights": ", ".join(card.highlights)}
        lines += [card.sql or card.markdown, "; ".join(f"{name}: {text}" for name, text in named.items() if text)]
        parts.append("\n".join(filter(None, lines)))
    return "\n\n".join(parts)


def _decoded(data: bytes) -> SharedBoard:
    if len(data) > MOST_BYTES:
        raise EnclaveError(_TOO_LARGE)
    data = data.removeprefix(b"\xef\xbb\xbf")  # which Windows editors add
    try:
        heading = _Heading.model_validate_json(data)
    except ValidationError:
        raise EnclaveError(_NOT_A_BOARD) from None
    if heading.version > VERSION:
        raise EnclaveError("This board was shared from a newer version of Enclave. Update Enclave to open it.")
    try:
        shared = SharedBoard.model_validate_json(data)
    except ValidationError as error:
        raise EnclaveError(f"This board is damaged. {misfit(error)}") from None
    for card in shared.cards:
        binding.require_complete(card)
    return shared.model_copy(update={"cards": tuple(map(_bare, shared.cards))})


def _bare(card: Definition) -> Definition:
    """A card with only the fields of its kind, so that it carries no text that the preview does not show."""
    return Definition.model_validate(card.written())


def _filter_problem(db: Reader, shared: SharedBoard) -> str | None:
    return _problem(lambda: binding.check_filter(db, shared.filter)) if shared.filter else None


def _card_problem(db: Reader, card: Definition) -> str | None:
    return None if card.kind == "note" else _problem(lambda: binding.fitted(card, binding.columns(db, card.sql)))


def _problem(check: Callable[[], object]) -> str | None:
    try:
        check()
    except EnclaveError as error:
        return error.message
    return None
