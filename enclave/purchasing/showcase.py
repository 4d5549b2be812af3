"""What the page shows instead of the search's results: an agent's selection of items, or a sheet about some items.

Any change to the search clears both.
"""

from collections.abc import Sequence
from typing import ClassVar, Literal

from pydantic import BaseModel

from enclave import search
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.purchasing.cart import agent_name
from enclave.search import Item
from enclave.store import Document, Topic, Writer

MOST_PICKED = 24
MOST_COMPARED = 6


class ShownItems(BaseModel, frozen=True, defer_build=True):
    item_ids: tuple[str, ...]
    title: str
    agent: str | None


class Sheet(BaseModel, frozen=True, defer_build=True):
    kind: Literal["item", "comparison", "alternatives"]
    item_ids: tuple[str, ...]


class Showcase(Document, frozen=True):
    key: ClassVar[str] = "showcase"
    topic: ClassVar[Topic] = Topic.DESK

    selection: ShownItems | None = None
    sheet: Sheet | None = None


class TypedSearch(Document, frozen=True):
    """What the operator last searched for. Any other request in the search box is an agent's."""

    key: ClassVar[str] = "typed_search"
    topic: ClassVar[Topic] = Topic.SEARCH

    request: str = ""


def search_by_hand(db: Writer, request: str) -> None:
    db.save(TypedSearch(request=request))
    if request:
        search.start(db, request)
    else:
        search.clear(db)


def pick(db: Writer, item_ids: Sequence[str], title: str, caller: Caller) -> list[Item]:
    items = _distinct(db, item_ids)
    selection = ShownItems(item_ids=tuple(item.id for item in items), title=title, agent=agent_name(caller))
    db.save(Showcase(selection=selection))
    return items


def open_item(db: Writer, item_id: str) -> Item:
    item = search.get_item(db, item_id)
    _show_sheet(db, Sheet(kind="item", item_ids=(item.id,)))
    return item


def open_alternatives(db: Writer, item_id: str) -> Item:
    item = search.get_item(db, item_id)
    _show_sheet(db, Sheet(kind="alternatives", item_ids=(item.id,)))
    return item


def open_comparison(db: Writer, item_ids: Sequence[str]) -> list[Item]:
    items = _distinct(db, item_ids)
    if not 2 <= len(items) <= MOST_COMPARED:
        raise EnclaveError(f"A comparison takes 2 to {MOST_COMPARED} different items.")
    _show_sheet(db, Sheet(kind="comparison", item_ids=tuple(item.id for item in items)))
    return items


def close_sheet(db: Writer) -> None:
    _show_sheet(db, None)


def clear(db: Writer) -> None:
    if db.load(Showcase) != Showcase():
        db.save(Showcase())


def _show_sheet(db: Writer, sheet: Sheet | None) -> None:
    db.save(Showcase(selection=db.load(Showcase).selection, sheet=sheet))


def _distinct(db: Writer, item_ids: Sequence[str]) -> list[Item]:
    found = search.find_items(db, item_ids)
    items = (found.get(item_id) or search.get_item(db, item_id) for item_id in item_ids)
    return list({item.id: item for item in items}.values())
