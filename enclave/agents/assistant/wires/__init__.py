"""The two ways to talk to a model's server. A conversation is kept as the Responses API's items, whichever is used."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from enclave.tools.definition import Tool

Item = dict[str, Any]

# An item's key for what a chat server sent beside the standard fields and wants back, such as Gemini's signatures.
KEPT = "chat_fields"


@dataclass(frozen=True)
class ModelRequest:
    model: str
    instructions: str
    items: Sequence[Item]
    tools: Sequence[Tool]
    may_call: bool
    on_text: Callable[[str], object]


@dataclass(frozen=True)
class Completion:
    items: Sequence[Item]
    # 0 where the server does not count.
    input_tokens: int
    output_tokens: int


class Failed(Exception):
    """The server said so in the middle of its answer. The argument is what it sent."""


class StoppedEarly(Exception):
    """The argument is the server's reason."""
