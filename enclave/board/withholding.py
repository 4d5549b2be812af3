"""The board as an agent may read it. Text that the operator typed is withheld, unless they shared that exact text."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.board import binding, boards, editing, recipes
from enclave.board.boards import Board
from enclave.board.cards import Card, Text, checked
from enclave.board.redaction import WITHHELD, Redacted
from enclave.store import Reader, Topic, Writer


def withheld(db: Reader, card: Card) -> set[Text]:
    shared = _shared_texts(db, card.id) if card.typed else set()
    return {name for name, text in _typed_texts(card).items() if text not in shared}


def is_shared(db: Reader, card: Card) -> bool:
    """Whether the operator chose to let agents read what they typed on this card."""
    return bool(_typed_texts(card)) and not withheld(db, card)


def share_card(db: Writer, card: Card, shared: bool) -> None:
    _share(db, card.id, _typed_texts(card).values() if shared else ())


def filter_withheld(db: Reader, board: Board) -> bool:
    where = board.content.filter
    return bool(where) and not board.content.filter_agent and where not in _shared_texts(db, f"filter {board.id}")


def share_filter(db: Writer, shared: bool) -> None:
    board = boards.current(db)
    _share(db, f"filter {board.id}", [board.content.filter] if shared else ())


def readable_filter(db: Reader, board: Board) -> str | None:
    return Redacted(db, board.content.filter).sql if filter_withheld(db, board) else board.content.filter or None


def readable_card(db: Reader, card: Card) -> dict[str, object]:
    hidden = withheld(db, card)
    shown: dict[str, object] = {"id": card.id, **card.written(), **dict.fromkeys(hidden, WITHHELD)}
    if "sql" in hidden:
        redacted = Redacted(db, card.sql)
        shown |= {name: value for name, value in _axes(card, redacted).items() if value} | {"sql": redacted.sql}
        if redacted.sql.split() == card.sql.split():
            hidden.remove("sql")
    return shown | {"by": "agent" if card.agent else "operator"} | ({"withheld": sorted(hidden)} if hidden else {})


def column_names(db: Reader, card: Card) -> list[str]:
    names = [column.name for column in binding.columns(db, card.sql)]
    return list(map(Redacted(db, card.sql).column, names)) if "sql" in withheld(db, card) else names


def revise(db: Writer, caller: Caller, card_id: str, fields: Mapping[str, object], position: int | None) -> Card:
    """Updates a card for an agent, which knows the columns of a withheld query only by their placeholders."""
    refuse_placeholders(*fields.values())
    card = boards.current(db).content.card(card_id)
    if card.kind == "chart" and editing.QUERY_FIELDS & fields.keys() and "sql" in withheld(db, card):
        redacted = Redacted(db, card.sql)
        fields = {**_axes(card, redacted), **fields}
        if "sql" not in fields:
            fields = {**fields, **_true_axes(db, checked(Card, **{**dict(card), **fields}), redacted)}
    return editing.update_card(db, caller, card_id, fields, position)


def refuse_placeholders(*values: object) -> None:
    """Refuses text with <withheld> in it. Saved, it would replace the operator's own, or make a query match nothing."""
    if any(isinstance(value, str) and WITHHELD in value for value in values):
        raise EnclaveError(
            f"{WITHHELD} stands for text that the operator has not shared. Leave the field out to keep it as it is,"
            " or write your own value."
        )


def _true_axes(db: Reader, card: Card, redacted: Redacted) -> dict[str, Any]:
    """The real column names for the placeholders in x, y and series.

    They are checked against the redacted names first, so that an error cannot quote a real one.
    """
    try:
        true = binding.columns(db, card.sql)
    except EnclaveError:
        raise EnclaveError("The operator's query on this card does not fit this shop. Send a new `sql`.") from None
    renamed = [replace(column, name=redacted.column(column.name)) for column in true]
    card = binding.fitted(card, renamed)
    if WITHHELD in (card.x, card.series, *card.y):
        raise EnclaveError("This chart uses a column whose name is withheld. Send a new `sql` with `x` and `y`.")
    names = {"": ""} | {placeholder.name: column.name for placeholder, column in zip(renamed, true, strict=True)}
    return {"x": names[card.x], "y": tuple(names[name] for name in card.y), "series": names[card.series]}


def _axes(card: Card, redacted: Redacted) -> dict[str, object]:
    return {
        "x": redacted.column(card.x),
        "y": tuple(map(redacted.column, card.y)),
        "series": redacted.column(card.series),
    }


def _typed_texts(card: Card) -> dict[Text, str]:
    texts = {name: str(getattr(card, name)) for name in card.typed if getattr(card, name)}
    # The SQL and title of a recipe were written by Enclave, so they need not be withheld.
    if recipe := recipes.by_sql().get(card.sql):
        return {name: text for name, text in texts.items() if text not in (recipe.sql, recipe.title)}
    return texts


def _shared_texts(db: Reader, owner: str) -> set[str]:
    return set(db.values("SELECT text FROM board_shared_texts WHERE owner = ?", [owner]))


def _share(db: Writer, owner: str, texts: Iterable[str]) -> None:
    db.execute("DELETE FROM board_shared_texts WHERE owner = ?", [owner])
    for text in texts:
        db.insert("board_shared_texts", owner=owner, text=text)
    db.announce(Topic.BOARD)
