"""Whether the stockroom desk is open. Its tools are offered only while it is."""

from typing import ClassVar

from enclave.store import Document, Reader, Topic


class Stockroom(Document, frozen=True):
    key: ClassVar[str] = "stockroom"
    topic: ClassVar[Topic] = Topic.DESK

    is_open: bool = False


def why_closed(db: Reader) -> str | None:
    return None if db.load(Stockroom).is_open else 'The stockroom desk is closed; open_view("stockroom") opens it.'
