"""The boards that a shop starts with. Their cards are made when read, so they follow whatever is imported later."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from enclave.board.cards import Card, Content, Definition
from enclave.board.ready_made import baskets, customers, products, stock, week
from enclave.board.ready_made.facts import Facts
from enclave.periods import rolling, trading_span
from enclave.store import Reader


@dataclass(frozen=True)
class ReadyMade:
    # Stores refer to the board by this id, so it must never change.
    id: int
    name: str
    period: str
    # Yields no cards for a shop that lacks the data for this board.
    cards: Callable[[Facts], Iterator[Definition]]


BOARDS = (
    ReadyMade(-1, "The week", "last-week", week.cards),
    ReadyMade(-2, "Products", "last-30-days", products.cards),
    ReadyMade(-3, "Customers", "last-90-days", customers.cards),
    ReadyMade(-4, "Stock", "last-90-days", stock.cards),
    ReadyMade(-5, "Bought together", "last-90-days", baskets.cards),
)


def fitting(db: Reader) -> list[int]:
    """The ids of the boards that this shop has the data for."""
    facts = Facts.of(db, "")
    return [board.id for board in BOARDS if facts and any(board.cards(facts))]


def fitted(db: Reader, board_id: int, chosen: Content | None) -> Content:
    """The board's cards for this shop. `chosen` holds the operator's period and filter, if they have set either."""
    board = next(board for board in BOARDS if board.id == board_id)
    chosen = chosen or Content(period=_first_period(db, board), follows_shop=True)
    facts = Facts.of(db, chosen.period)
    # Ids such as r1-2 leave c1, c2 and so on to the cards that agents and the operator add.
    cards = (
        Card(**dict(card), id=f"r{-board.id}-{n}") for n, card in enumerate(board.cards(facts) if facts else (), 1)
    )
    return chosen.model_copy(update={"cards": tuple(cards)})


def _first_period(db: Reader, board: ReadyMade) -> str:
    """The board's usual period, or all time if that lies outside the shop's orders, as in its first week."""
    span = trading_span(db)
    return board.period if span and rolling.resolve(board.period, span.last).days_within(span) else ""
