"""What the Analytics view asks of Python."""

from typing import Any, Literal

from pydantic import Base64Bytes

from enclave.base import formats
from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.board import binding, boards, conditions, drawing, editing, recipes, timeframe, withholding
from enclave.board.boards import Board
from enclave.board.cards import FIELDS, Card, Definition, PeriodName, checked
from enclave.store import Reader, Writer
from enclave.ui.boards import exports
from enclave.ui.boards.naming import NameDialog
from enclave.ui.boards.sharing import OpenSharedDialog, ShareDialog
from enclave.ui.context import Context
from enclave.ui.page.actions import Actions
from enclave.ui.prompts import confirm
from enclave.ui.theme.tokens import LIGHT

actions = Actions("analytics")

Fields = dict[str, Any]


@actions.read
def board(db: Reader) -> object:
    """Definitions only. Each card asks for its own drawing, so that none waits for another."""
    shown = boards.current(db)
    content = shown.content
    frame = timeframe.of(db, content.period)
    return {
        "id": shown.id,
        "name": shown.name,
        "boards": [{"id": each.id, "name": each.name, "ready_made": each.is_ready_made} for each in boards.listed(db)],
        "starts_elsewhere": boards.first_to_show(db) is not None,
        "undoable": shown.undoable,
        "redoable": shown.redoable,
        "period": content.period,
        "periods": timeframe.choices(frame, content.period),
        "days": frame and frame.words,
        "filter": content.filter,
        "filter_words": conditions.in_words(db, content.filter),
        "filter_agent": content.filter_agent,
        "filter_shared": bool(content.filter) and not withholding.filter_withheld(db, shown),
        "cards": [{"id": card.id, "agent": card.agent, "definition": card.written()} for card in content.cards],
    }


@actions.read
def draw(db: Reader, definition: Fields, where: str, period: PeriodName = "") -> object:
    return drawing.draw(db, checked(Definition, **definition), where, period)


@actions.read
def card_choices(db: Reader, card_id: str | None = None) -> object:
    """The card editor's choices and, for an existing card, the ones that it was made from."""
    measures, dimensions = recipes.offered(db)
    card = boards.current(db).content.card(card_id) if card_id else None
    made_from = recipes.by_sql().get(card.sql) if card else None
    if made_from and not (made_from.measure in measures and {made_from.by, made_from.split} <= {"", *dimensions}):
        made_from = None  # it came from a shop with other data
    return {
        "measures": measures,
        "dimensions": dimensions,
        "recipe": made_from,
        "suggested_title": made_from and made_from.title,
        "shared": card and withholding.is_shared(db, card),
    }


@actions.read
def recipe(_: Reader, measure: str, by: str, split: str) -> object:
    chosen = recipes.CardRecipe(measure, by, split)
    if chosen not in recipes.by_sql().values():
        raise EnclaveError("These choices make no card.")
    return {"sql": chosen.sql, "title": chosen.title}


@actions.read
def columns(db: Reader, sql: str) -> object:
    return binding.columns(db, sql)


@actions.read
def filter_choices(db: Reader) -> object:
    return recipes.filter_choices(db)


@actions.write
def start(db: Writer) -> None:
    if board_id := boards.first_to_show(db):
        boards.switch_to(db, board_id)


@actions.write
def save_card(db: Writer, board_id: int, definition: Fields, shared: bool, card_id: str | None = None) -> str:
    """Takes the board's id because an agent may have switched to another board while the editor was open."""
    boards.switch_to(db, board_id)
    written = checked(Definition, **definition)
    fields = {name: getattr(written, name) for name in FIELDS[written.kind]}
    if card_id:
        card = editing.rewrite_card(db, OPERATOR, card_id, written.kind, fields)
    else:
        card = editing.add_card(db, OPERATOR, written.kind, fields)
    withholding.share_card(db, card, shared)
    return card.id


@actions.write
def move_card(db: Writer, card_id: str, position: int) -> None:
    editing.update_card(db, OPERATOR, card_id, {}, position)


@actions.write
def resize_card(db: Writer, card_id: str, span: int) -> None:
    editing.update_card(db, OPERATOR, card_id, {"span": span})


@actions.write
def clear_highlights(db: Writer, card_id: str) -> None:
    editing.update_card(db, OPERATOR, card_id, {"highlights": ()})


@actions.write
def remove_card(db: Writer, card_id: str) -> None:
    editing.remove_card(db, OPERATOR, card_id)


@actions.write
def set_period(db: Writer, board_id: int, period: str) -> None:
    boards.switch_to(db, board_id)
    editing.set_period(db, OPERATOR, period)


@actions.write
def set_filter(db: Writer, board_id: int, where: str, shared: bool = False) -> None:
    boards.switch_to(db, board_id)
    if where.strip() != boards.current(db).content.filter:
        editing.set_filter(db, OPERATOR, where)
    withholding.share_filter(db, shared)


@actions.write
def undo(db: Writer) -> None:
    boards.undo(db, OPERATOR)


@actions.write
def redo(db: Writer) -> None:
    boards.redo(db)


@actions.write
def switch_board(db: Writer, board_id: int) -> None:
    boards.switch_to(db, board_id)


@actions.native
def new_board(context: Context) -> None:
    NameDialog(context, "New board", "Create", "", boards.create).open()


@actions.native
def rename_board(context: Context, board_id: int, name: str) -> None:
    def rename(db: Writer, wanted: str) -> None:
        boards.switch_to(db, board_id)
        boards.rename(db, wanted)

    NameDialog(context, "Rename this board", "Rename", name, rename).open()


@actions.native
def delete_board(context: Context) -> None:
    def ask(doomed: Board) -> None:
        def delete(db: Writer) -> None:
            boards.switch_to(db, doomed.id)
            boards.delete(db)

        text = f"“{doomed.name}” and its {formats.counted(len(doomed.content.cards), 'card')} will be gone for good."
        confirm(context.window, "Delete this board?", text, "Delete", lambda: context.write(context, delete))

    context.read(context, boards.current, ask)


@actions.native
def share_board(context: Context) -> None:
    context.read(context, boards.current, lambda shown: ShareDialog(context, shown).open())


@actions.native
def open_shared_board(context: Context) -> None:
    OpenSharedDialog(context).open()


@actions.native
def save_rows(context: Context, card_id: str, ending: Literal["csv", "xlsx"]) -> None:
    def find(db: Reader) -> Card:
        return boards.current(db).content.card(card_id)

    context.read(context, find, lambda card: exports.save_rows(context, card, ending))


@actions.native
def save_picture(context: Context, title: str, png: Base64Bytes) -> None:
    exports.save_picture(context, title, png)


@actions.native
def paper_colours(_: Context) -> object:
    """Paper is white, whatever the screen's theme."""
    return LIGHT.colours()


@actions.native
def save_pdf(context: Context, name: str) -> None:
    exports.save_pdf(context, name)
