"""Changes to the open board, by the operator and by agents alike. Each is one step of undo."""

from collections.abc import Mapping, Sequence

from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.board import binding, boards
from enclave.board.cards import FIELDS, MOST_CARDS, NOUNS, SPANS, TEXTS, Card, Content, Kind, checked
from enclave.store import Reader, Writer

# Changing one of these checks the query. Other fields can be changed even on a card that does not fit this shop.
QUERY_FIELDS = frozenset({"sql", "chart_type", "x", "y", "series"})


def add_card(db: Writer, caller: Caller, kind: Kind, fields: Mapping[str, object]) -> Card:
    cards = boards.current(db).content.cards
    if len(cards) >= MOST_CARDS:
        raise EnclaveError(f"A board holds at most {MOST_CARDS} cards. Remove one first.")
    blank = Card(id=boards.next_card_id(db), kind=kind, span=SPANS[kind])
    card = _revised(db, caller, blank, fields)
    _record_cards(db, caller, f"add a {NOUNS[kind]}", [*cards, card])
    return card


def update_card(
    db: Writer, caller: Caller, card_id: str, fields: Mapping[str, object], position: int | None = None
) -> Card:
    """`position` counts from 1, and anything past the end means last."""
    content = boards.current(db).content
    before = content.card(card_id)
    card = _revised(db, caller, before, fields)
    cards = [other for other in content.cards if other.id != card_id]
    cards.insert(content.cards.index(before) if position is None else max(position - 1, 0), card)
    verb = {(): "move", ("span",): "resize", ("highlights",): "mark points on"}.get(tuple(fields), "edit")
    _record_cards(db, caller, f"{verb} a {NOUNS[card.kind]}", cards)
    return card


def rewrite_card(db: Writer, caller: Caller, card_id: str, kind: Kind, fields: Mapping[str, object]) -> Card:
    """Like an update, except that the card may become another kind."""
    content = boards.current(db).content
    before = content.card(card_id)
    kept = {name: getattr(before, name) for name in ("id", "agent", "typed", *FIELDS[kind])}
    card = _revised(db, caller, Card(kind=kind, **kept), fields)
    _record_cards(db, caller, f"edit a {NOUNS[kind]}", [card if other is before else other for other in content.cards])
    return card


def remove_card(db: Writer, caller: Caller, card_id: str) -> None:
    content = boards.current(db).content
    card = content.card(card_id)
    _record_cards(db, caller, f"remove a {NOUNS[card.kind]}", [other for other in content.cards if other is not card])


def set_filter(db: Writer, caller: Caller, where: str) -> None:
    """An empty `where` clears the filter."""
    content = boards.current(db).content
    agent = caller.name if where.strip() and caller.way != "operator" else None
    filtered = checked(Content, **{**dict(content), "filter": where, "filter_agent": agent})
    if filtered.filter:
        binding.check_filter(db, filtered.filter)
    boards.record(db, caller, "set the filter" if filtered.filter else "clear the filter", filtered)


def set_period(db: Writer, caller: Caller, period: str) -> None:
    """An empty `period` is all time."""
    content = checked(Content, **{**dict(boards.current(db).content), "period": period})
    boards.record(db, caller, "choose a period", content)


def _revised(db: Reader, caller: Caller, before: Card, fields: Mapping[str, object]) -> Card:
    """The card with `fields` changed and checked, and with a record of whose text each field now holds."""
    own = FIELDS[before.kind]
    if foreign := [name for name in fields if name not in own]:
        raise EnclaveError(f"A {NOUNS[before.kind]} has no `{foreign[0]}`. Its fields: {', '.join(own)}.")
    card = checked(Card, **{**dict(before), **fields})
    binding.require_complete(card)
    if QUERY_FIELDS & fields.keys():
        card = binding.fitted(card, binding.columns(db, card.sql))
    if caller.way == "operator":
        typed = {name for name in TEXTS if getattr(card, name) != getattr(before, name)}
        return card.model_copy(update={"typed": before.typed | typed})
    # A field that an agent sends counts as its own text even if it equals the old one. Otherwise the agent could test
    # guesses at withheld text, by seeing whether the field stays withheld.
    agent = caller.name if fields.keys() - {"span", "highlights"} else before.agent
    return card.model_copy(update={"typed": before.typed.difference(fields), "agent": agent})


def _record_cards(db: Writer, caller: Caller, change: str, cards: Sequence[Card]) -> None:
    boards.record(db, caller, change, boards.current(db).content.model_copy(update={"cards": tuple(cards)}))
