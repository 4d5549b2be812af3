"""The two wire formats of model servers. Whichever is used, a conversation is stored as Responses API items."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from enclave.tools.definition import Tool

Item = dict[str, Any]

# The key under which an item keeps a chat server's own fields that must be sent back, such as Gemini's signatures.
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
    """The server reported an error in the middle of its stream. The argument is what it sent."""


class StoppedEarly(Exception):
    """The model stopped before its answer was complete. The argument is the server's reason."""
