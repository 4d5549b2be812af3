"""Conversations as the store keeps them: a list of entries, each saved as it happens."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter

from enclave.base import clock
from enclave.store import Reader, Topic, Writer


class Opening(BaseModel, frozen=True, defer_build=True):
    kind: Literal["opening"] = "opening"
    title: str
    # The server that this conversation is with. It is never sent to another. A script's has None.
    base_url: str | None = None


class Asked(BaseModel, frozen=True, defer_build=True):
    kind: Literal["asked"] = "asked"
    text: str


class Responded(BaseModel, frozen=True, defer_build=True):
    """One completed response, with its items as the server wrote them."""

    kind: Literal["responded"] = "responded"
    model: str
    items: tuple[dict[str, Any], ...]
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def text(self) -> str:
        messages = (item.get("content") or () for item in self.items if item.get("type") == "message")
        texts = ("".join(part.get("text") or part.get("refusal") or "" for part in parts) for parts in messages)
        return "\n\n".join(filter(None, texts)).strip()

    @property
    def calls(self) -> list[dict[str, Any]]:
        return [item for item in self.items if item.get("type") == "function_call"]


class Narrated(BaseModel, frozen=True, defer_build=True):
    """A script's words, in Markdown."""

    kind: Literal["narrated"] = "narrated"
    text: str


class Called(BaseModel, frozen=True, defer_build=True):
    kind: Literal["called"] = "called"
    # The call's id in the log.
    call_id: str
    tool: str
    arguments: str
    reply: str


class Interrupted(BaseModel, frozen=True, defer_build=True):
    kind: Literal["interrupted"] = "interrupted"
    message: str
    by_operator: bool = False


Entry = Opening | Asked | Responded | Narrated | Called | Interrupted

_ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])


@dataclass(frozen=True)
class Heading:
    conversation_id: str
    title: str
    last_at: datetime


def save(db: Writer, conversation_id: str, entries: Sequence[Entry]) -> None:
    """Stores the entries that are not stored yet. That is the newest, and any whose earlier write failed."""
    saved = db.value("SELECT count(*) FROM conversation_entries WHERE conversation_id = ?", [conversation_id])
    for position, entry in enumerate(entries[saved:], saved):
        fields = {"position": position, "added_at": clock.now(), "entry": entry.model_dump_json()}
        db.insert("conversation_entries", conversation_id=conversation_id, **fields)
    db.announce(Topic.CONVERSATIONS)


def entries(db: Reader, conversation_id: str) -> list[Entry]:
    query = "SELECT entry FROM conversation_entries WHERE conversation_id = ? ORDER BY position"
    return [_ENTRY.validate_json(entry) for entry in db.values(query, [conversation_id])]


def headings(db: Reader) -> list[Heading]:
    """The latest first."""
    query = """
        SELECT conversation_id, any_value(entry) FILTER (position = 0) ->> 'title' AS title, max(added_at) AS last_at
        FROM conversation_entries GROUP BY conversation_id ORDER BY last_at DESC"""
    return db.records(Heading, query)


def delete(db: Writer, conversation_id: str) -> None:
    """Its calls stay in the log."""
    db.execute("DELETE FROM conversation_entries WHERE conversation_id = ?", [conversation_id])
    db.announce(Topic.CONVERSATIONS)
