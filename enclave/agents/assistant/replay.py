"""Turns a conversation into the items of a request. The server stores nothing, so each request repeats them all."""

import json
from collections.abc import Iterator
from contextlib import suppress

from enclave.agents.assistant.conversation import Conversation
from enclave.agents.assistant.history import Asked, Called, Responded
from enclave.agents.assistant.wires import KEPT, Item
from enclave.base import nesting


def items(conversation: Conversation, model: str) -> Iterator[Item]:
    """What the operator typed, what the model said and what the tools replied. Nothing else reaches a model."""
    replies = _replies(conversation)
    for position, entry in enumerate(conversation.entries):
        match entry:
            case Asked():
                yield {"role": "user", "content": entry.text}
            case Responded():
                yield from map(
                    _with_valid_arguments, entry.items if entry.model == model else _without_reasoning(entry)
                )
                for call_id, call in _calls(conversation, position, entry):
                    yield {"type": "function_call_output", "call_id": call["call_id"], "output": replies[call_id]}


def unanswered(conversation: Conversation) -> list[tuple[str, str, str]]:
    """The tool, arguments and id of each call that the model asked for and has no reply to."""
    replies = _replies(conversation)
    return [
        (call["name"], call["arguments"], call_id)
        for position, entry in enumerate(conversation.entries)
        if isinstance(entry, Responded)
        for call_id, call in _calls(conversation, position, entry)
        if call_id not in replies
    ]


def _calls(conversation: Conversation, position: int, response: Responded) -> list[tuple[str, Item]]:
    """Each call with its id in the log. The model's own ids are not used for that, since they need not be unique."""
    return [(f"{conversation.id}-{position}-{number}", call) for number, call in enumerate(response.calls)]


def _replies(conversation: Conversation) -> dict[str, str]:
    return {entry.call_id: entry.reply for entry in conversation.entries if isinstance(entry, Called)}


def _without_reasoning(response: Responded) -> Iterator[Item]:
    """Another model's response, without what only that model can read: its reasoning, and the ids that refer to it."""
    for item in response.items:
        if item.get("type") != "reasoning":
            yield {key: value for key, value in item.items() if key not in ("id", KEPT)}


def _with_valid_arguments(item: Item) -> Item:
    """Replaces a call's malformed arguments with {}. Some servers parse earlier calls, and would refuse the request."""
    if item.get("type") != "function_call":
        return item
    with suppress(ValueError, RecursionError):
        if isinstance(arguments := json.loads(item["arguments"]), dict) and not nesting.is_too_deep(arguments):
            return item
    return item | {"arguments": "{}"}
