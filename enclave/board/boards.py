"""The named boards, which of them is open, and the history of each."""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel

from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.board import ready_made
from enclave.board.cards import Content, Title, checked
from enclave.store import Document, Reader, Topic, Writer

STEPS_KEPT = 500


class BoardEntry(BaseModel, frozen=True, defer_build=True):
    id: int
    name: Title
    version: int = 0

    @property
    def is_ready_made(self) -> bool:
        return self.id < 0


class Shelf(Document, frozen=True):
    """The list of boards. Each board's content is stored apart, as numbered versions in `board_versions`."""

    key: ClassVar[str] = "boards"
    topic: ClassVar[Topic] = Topic.BOARD

    boards: tuple[BoardEntry, ...] = (BoardEntry(id=1, name="My board"),)
    # The ready-made boards that have not been deleted. Their ids are negative, and agents do not see them.
    ready_made: tuple[BoardEntry, ...] = tuple(BoardEntry(id=each.id, name=each.name) for each in ready_made.BOARDS)
    open_id: int = 1
    # While a ready-made board is open: the operator's own board that was open last.
    behind_id: int = 1
    # Counters for new ids. No id is used twice, so one that an agent remembers never means another board or card.
    boards_made: int = 1
    cards_made: int = 0

    @property
    def open(self) -> BoardEntry:
        return self.entry(self.open_id)

    @property
    def own(self) -> BoardEntry:
        """The board that agents read and build."""
        return self.entry(self.behind_id) if self.open.is_ready_made else self.open

    def entry(self, board_id: int) -> BoardEntry:
        for entry in (*self.boards, *self.ready_made):
            if entry.id == board_id:
                return entry
        raise EnclaveError("That board has been deleted.", "not_found")


@dataclass(frozen=True)
class Board:
    """`undoable` and `redoable` name the change that each would take back or make again."""

    id: int
    name: str
    content: Content
    undoable: str | None
    redoable: str | None


def current(db: Reader) -> Board:
    return _read(db, db.load(Shelf).open)


def own(db: Reader) -> Board:
    """The board that agents read and build, which is never a ready-made one."""
    return _read(db, db.load(Shelf).own)


def _read(db: Reader, entry: BoardEntry) -> Board:
    at = [entry.id, entry.version]
    stored = db.value("SELECT content FROM board_versions WHERE board_id = ? AND version = ?", at)
    content = Content.model_validate_json(stored or "{}")
    if entry.is_ready_made and (stored is None or content.follows_shop):
        content = ready_made.fitted(db, entry.id, content if stored else None)
    changes = dict(db.rows("SELECT version, change FROM board_versions WHERE board_id = ?", [entry.id]))
    has_earlier = entry.version == 1 or entry.version - 1 in changes
    return Board(
        entry.id,
        entry.name,
        content,
        undoable=changes.get(entry.version) if has_earlier else None,
        redoable=changes.get(entry.version + 1),
    )


def listed(db: Reader) -> list[BoardEntry]:
    """The ready-made boards that this shop has the data for, or that the operator has changed, and then their own."""
    shelf, fitting = db.load(Shelf), ready_made.fitting(db)
    wanted = (entry for entry in shelf.ready_made if entry.id in (*fitting, shelf.open_id) or entry.version)
    return [*wanted, *shelf.boards]


def first_to_show(db: Reader) -> int | None:
    """The ready-made board that Analytics starts on, in a shop whose boards nobody has touched."""
    is_untouched = not db.rows("SELECT 1 FROM documents WHERE key = ?", [Shelf.key])
    return next(iter(ready_made.fitting(db)), None) if is_untouched else None


def create(db: Writer, name: str) -> None:
    """Makes an empty board and opens it."""
    shelf = db.load(Shelf)
    entry = _named(shelf, BoardEntry(id=shelf.boards_made + 1, name=""), name)
    _save(db, boards=(*shelf.boards, entry), open_id=entry.id, boards_made=entry.id)


def free_name(db: Reader, wanted: str) -> str:
    taken = {entry.name.casefold() for entry in db.load(Shelf).boards}
    names = (wanted, *(f"{wanted[:110]} {number}" for number in range(2, len(taken) + 2)))
    return next(name for name in names if name.casefold() not in taken)


def switch_to(db: Writer, board_id: int) -> None:
    shelf = db.load(Shelf)
    _save(db, open_id=shelf.entry(board_id).id, behind_id=shelf.own.id)


def open_own(db: Writer) -> None:
    """Switches from a ready-made board to the operator's own. Call it before any change by an agent."""
    if (shelf := db.load(Shelf)).open.is_ready_made:
        switch_to(db, shelf.own.id)


def rename(db: Writer, name: str) -> None:
    shelf = db.load(Shelf)
    _replace(db, _named(shelf, shelf.open, name))


def delete(db: Writer) -> None:
    """Deletes the open board with its history. The last of the operator's own is replaced by an empty one."""
    shelf = db.load(Shelf)
    db.execute("DELETE FROM board_versions WHERE board_id = ?", [shelf.open_id])
    if shelf.open.is_ready_made:
        _save(db, ready_made=tuple(entry for entry in shelf.ready_made if entry != shelf.open), open_id=shelf.own.id)
        return
    others = tuple(entry for entry in shelf.boards if entry.id != shelf.open_id)
    _save(db, boards=others, open_id=others[0].id if others else 0)
    if not others:
        create(db, Shelf().open.name)


def card_id(number: int) -> str:
    return f"c{number}"


def next_card_id(db: Writer) -> str:
    number = db.load(Shelf).cards_made + 1
    _save(db, cards_made=number)
    return card_id(number)


def record(db: Writer, caller: Caller, change: str, content: Content) -> None:
    """Makes `content` the open board's next version, unless it changes nothing."""
    entry, before = db.load(Shelf).open, current(db).content
    if content == before:
        return
    if content.follows_shop:
        is_changed = content.cards != before.cards
        content = content.model_copy(update={"follows_shop": False} if is_changed else {"cards": ()})
    last, holds_operators_work = db.row(
        "SELECT max(version), bool_or(by_operator AND undone_by_agent AND version > ?)"
        " FROM board_versions WHERE board_id = ?",
        [entry.version, entry.id],
    )
    steps = [(change, caller.way == "operator", content)]
    if holds_operators_work:
        # A new change usually discards the versions that could be redone. If an agent undid the operator's work, that
        # would erase it. So those versions are kept, and the undoing is recorded as a step after them.
        steps.insert(0, ("undo the operator's changes", False, before))
    else:
        last = entry.version
    db.execute(
        "DELETE FROM board_versions WHERE board_id = ? AND version NOT BETWEEN ? AND ?",
        [entry.id, last - STEPS_KEPT + 1, last],
    )
    for version, (what, by_operator, state) in enumerate(steps, last + 1):
        db.insert(
            "board_versions",
            board_id=entry.id,
            version=version,
            change=what,
            by_operator=by_operator,
            content=state.model_dump_json(exclude_defaults=True),
        )
    _replace(db, entry.model_copy(update={"version": last + len(steps)}))


def undo(db: Writer, caller: Caller) -> str:
    """Takes back the last change, and says which it was."""
    if (change := current(db).undoable) is None:
        raise EnclaveError("There is nothing to undo on this board.")
    entry = db.load(Shelf).open
    db.execute(
        "UPDATE board_versions SET undone_by_agent = ? WHERE board_id = ? AND version = ?",
        [caller.way != "operator", entry.id, entry.version],
    )
    _replace(db, entry.model_copy(update={"version": entry.version - 1}))
    return change


def redo(db: Writer) -> None:
    if current(db).redoable is None:
        raise EnclaveError("There is nothing to redo on this board.")
    entry = db.load(Shelf).open
    _replace(db, entry.model_copy(update={"version": entry.version + 1}))


def _named(shelf: Shelf, entry: BoardEntry, name: str) -> BoardEntry:
    named = checked(BoardEntry, id=entry.id, name=name, version=entry.version)
    if not named.name:
        raise EnclaveError("Give the board a name.")
    others = shelf.ready_made if entry.is_ready_made else shelf.boards
    if any(other.id != entry.id and other.name.casefold() == named.name.casefold() for other in others):
        raise EnclaveError(f"There is already a board called “{named.name}”.")
    return named


def _replace(db: Writer, entry: BoardEntry) -> None:
    group = "ready_made" if entry.is_ready_made else "boards"
    _save(db, **{group: tuple(entry if other.id == entry.id else other for other in getattr(db.load(Shelf), group))})


def _save(db: Writer, **changes: object) -> None:
    db.save(db.load(Shelf).model_copy(update=changes))
