"""Lays a board's definitions out in pages that each fit one reply."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping

from enclave.privacy.limits import Limits
from enclave.privacy.replies import size

Entry = Mapping[str, object]

# Room kept for the reply's other fields, and for the `continues` field of a card that is split.
_FRAME_BYTES = 100
_MARK_BYTES = 20


def pages(cards: Iterable[Entry], limits: Limits, heading: Entry) -> list[list[Entry]]:
    """The first page also carries `heading`. A card is split only when no page could hold it."""
    room = limits.max_bytes - _FRAME_BYTES
    laid_out: list[list[Entry]] = [[]]
    used = size(heading)
    for card in cards:
        for piece in _pieces(card, room - _MARK_BYTES):
            if used + size(piece) > room or len(laid_out[-1]) == limits.max_rows:
                laid_out.append([])
                used = 0
            laid_out[-1].append(piece)
            used += size(piece) + 1
    return laid_out


def _pieces(card: Entry, room: int) -> Iterator[Entry]:
    """Splits a card into pieces of at most `room` bytes. Joining each field's parts in order gives the card back."""
    piece: dict[str, object] = {"id": card["id"]}
    for name, value in card.items():
        while value and size(piece | {name: value}) > room:
            if isinstance(value, str | tuple) and (count := _fitting(piece, name, value, room)):
                piece[name], value = value[:count], value[count:]
            yield piece | {"continues": True}
            piece = {"id": card["id"]}
        if value:
            piece[name] = value
    yield piece


def _fitting(piece: dict[str, object], name: str, value: str | tuple[object, ...], room: int) -> int:
    """How much of `value` still fits in the piece. In an empty piece it is at least 1, so that splitting ends."""
    count = bisect_right(range(1, len(value)), room, key=lambda count: size(piece | {name: value[:count]}))
    return count if len(piece) > 1 else max(count, 1)
