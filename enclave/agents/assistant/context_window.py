"""Fits a conversation into the model's context. Only what is sent is shortened: the store keeps all of it."""

from collections.abc import Iterator, Sequence

from enclave.agents.assistant.endpoint import Endpoint
from enclave.agents.assistant.wires import Item
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import size

# The assumed size of a context, until a request overflows it.
_HOSTED_TOKENS, _LOCAL_TOKENS = 128_000, 32_000
# Figures and JSON take more tokens than prose does, and a quarter of the context is left for the answer.
_BYTES_PER_TOKEN, _SHARE = 3, 0.75
_LEFT_OUT = '{"left_out":"An old reply, dropped to save room. Repeat a read if you need it, but never a change."}'
_EARLIER_LEFT_OUT = "(The start of this conversation is left out to save room.)\n\n"
_HOW_TO_RAISE = (
    "give the model 16,000 tokens or more. In Ollama that is Settings > Context length, or "
    "OLLAMA_CONTEXT_LENGTH=16384; in LM Studio, Context Length when loading the model; in llama.cpp, -c 16384."
)

# For each address and model that has overflowed: the room for items, in bytes, with which a request then fitted.
_known_room: dict[tuple[str, str], int] = {}


class Overflow(EnclaveError):
    """The request did not fit. `tokens` is the size of the context, if that is known."""

    def __init__(self, endpoint: Endpoint, tokens: int | None) -> None:
        size = f" of {tokens:,} tokens" if tokens else ""
        advice = _HOW_TO_RAISE if endpoint.runs_here else "choose a model with more."
        super().__init__(
            f"The model's context{size} is too small for this conversation. Start a new one, or {advice}", "failed"
        )
        self.tokens = tokens


def room_for_items(endpoint: Endpoint, fixed: int) -> int:
    """How many bytes the conversation may take, given that the instructions and the tools take `fixed`."""
    assumed = _bytes(_LOCAL_TOKENS if endpoint.runs_here else _HOSTED_TOKENS) - fixed
    return _known_room.get((endpoint.base_url, endpoint.model), assumed)


def room_after(overflow: Overflow, sent: int, fixed: int) -> int:
    """The room to try next, after items of `sent` bytes did not fit."""
    return min(sent * 2 // 3, _bytes(overflow.tokens) - fixed) if overflow.tokens else sent // 2


def remember(endpoint: Endpoint, room: int) -> None:
    _known_room[endpoint.base_url, endpoint.model] = room


def was_cut(endpoint: Endpoint, sent: int, input_tokens: int) -> bool:
    """Whether a local server silently cut a request of `sent` bytes, as Ollama does.

    The sign is its count of input tokens: either just at a power of two, which is a full context, or far too low for
    the bytes sent.
    """
    is_full = (
        any(0 <= 2**power - input_tokens <= 4 for power in range(11, 17)) and sent > _BYTES_PER_TOKEN * input_tokens
    )
    return endpoint.runs_here and (is_full or 1000 < input_tokens < sent / 7)


def fitted(items: Sequence[Item], room: int) -> list[Item]:
    """Cuts items to `room` bytes if it can. The latest question and the latest replies always stay.

    Old tool replies are dropped first, and then old questions with all that followed them.
    """
    items = list(items)
    excess = size(items) - room
    for at in _old_replies(items):
        if excess > 0 and (saved := size(items[at]["output"]) - size(_LEFT_OUT)) > 0:
            items[at], excess = items[at] | {"output": _LEFT_OUT}, excess - saved
    start = 0
    for question in (at for at, item in enumerate(items) if item.get("role") == "user"):
        if excess > 0 and question > start:
            start, excess = question, excess - size(items[start:question])
    if start:
        items[start] = items[start] | {"content": _EARLIER_LEFT_OUT + items[start]["content"]}
    return items[start:]


def _old_replies(items: Sequence[Item]) -> Iterator[int]:
    """The positions of the tool replies that the model has already responded to."""
    is_reply = [item.get("type") == "function_call_output" for item in items]
    from_model = [at for at, item in enumerate(items) if not is_reply[at] and item.get("role") != "user"]
    return (at for at in range(max(from_model, default=0)) if is_reply[at])


def _bytes(tokens: int) -> int:
    return int(tokens * _SHARE * _BYTES_PER_TOKEN)
