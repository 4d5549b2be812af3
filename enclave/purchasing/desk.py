"""Whether the purchasing desk is open. Its tools are offered only while it is."""

from typing import ClassVar

from enclave.store import Document, Reader, Topic, Writer


class Desk(Document, frozen=True):
    key: ClassVar[str] = "desk"
    topic: ClassVar[Topic] = Topic.DESK

    is_open: bool = False


def open_desk(db: Writer) -> None:
    db.save(Desk(is_open=True))


def close_desk(db: Writer) -> None:
    db.save(Desk(is_open=False))


def why_closed(db: Reader) -> str | None:
    return None if db.load(Desk).is_open else 'The purchasing desk is closed; open_view("purchasing") opens it.'


def wants_order_form(db: Reader) -> bool:
    """Whether an outside browser's page carries the order form."""
    from enclave.purchasing.cart import Cart  # it imports the search, and the window imports this module at launch

    return db.load(Desk).is_open and bool(db.load(Cart).entries)
