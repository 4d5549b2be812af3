"""Tells the operator of an agent's new cards while they are looking elsewhere, without moving their screen."""

from collections.abc import Callable

from PySide6.QtCore import QObject

from enclave.base import formats
from enclave.board import boards
from enclave.board.cards import NOUNS, Card
from enclave.store import Reader, Topic
from enclave.ui.context import Context


class BoardNews(QObject):
    def __init__(self, context: Context, board_in_sight: Callable[[], bool]) -> None:
        super().__init__(context)
        self._context, self._in_sight = context, board_in_sight
        self._cards_made: int | None = None
        context.watch(self, {Topic.BOARD}, _read, lambda found: self._tell(*found))

    def _tell(self, cards_made: int, cards: tuple[Card, ...]) -> None:
        before, self._cards_made = self._cards_made, cards_made
        if before is None or self._in_sight():
            return
        fresh = {boards.card_id(number) for number in range(before + 1, cards_made + 1)}
        if new := [card for card in cards if card.id in fresh and card.agent]:
            last = new[-1]
            one = f"the {NOUNS[last.kind]} “{last.title}”" if last.title else f"a {NOUNS[last.kind]}"
            what = one if len(new) == 1 else formats.counted(len(new), "card")
            self._context.tell(f"{last.agent} added {what} to Analytics.")


def _read(db: Reader) -> tuple[int, tuple[Card, ...]]:
    return db.load(boards.Shelf).cards_made, boards.current(db).content.cards
