"""OpenAI's Responses API."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import openai

from enclave.agents.assistant.wires import KEPT, Completion, Failed, Item, ModelRequest, StoppedEarly


async def complete(client: openai.AsyncOpenAI, request: ModelRequest) -> Completion | None:
    """None if the stream was cut. The client raises nothing when a stream fails or just ends, so this checks both."""
    # Strict schemas allow no optional arguments and no free-form maps. The registry validates instead.
    tools: list[Any] = [{"type": "function", **tool.as_function, "strict": False} for tool in request.tools]
    items: list[Any] = list(_replayable(request.items))
    stream = await client.responses.create(
        model=request.model,
        instructions=request.instructions,
        input=items,
        tools=tools,
        tool_choice="auto" if request.may_call else "none",
        store=False,
        stream=True,
    )
    done: list[Item] = []
    with contextlib.suppress(openai.APIConnectionError):
        async with stream:
            async for event in stream:
                if completion := _read(event.to_dict(warnings=False), done, request):
                    return completion
    return None


def _read(event: Any, done: list[Item], request: ModelRequest) -> Completion | None:
    match event:
        case {"type": "response.output_text.delta" | "response.refusal.delta", "delta": str(text)}:
            request.on_text(text)
        case {"type": "response.output_item.done", "item": dict(item)}:
            done.append(item)
        case {"type": "response.completed", "response": dict(response)}:
            usage, items = response.get("usage") or {}, done or response.get("output") or ()
            return Completion(items, usage.get("input_tokens") or 0, usage.get("output_tokens") or 0)
        case {"type": "response.incomplete", "response": dict(response)}:
            raise StoppedEarly((response.get("incomplete_details") or {}).get("reason") or "no reason given")
        case {"type": "response.failed", "response": dict(failure)} | {"type": "error", **failure}:
            raise Failed(failure)
    return None


def _replayable(items: Sequence[Item]) -> Iterator[Item]:
    """Drops reasoning that has no encrypted content, and the ids of the items that followed it. Azure refuses both.

    The content could be requested with `include`, but models that do not reason refuse such a request.
    """
    is_orphaned = False
    for item in items:
        if item.get("type") == "reasoning":
            is_orphaned = not item.get("encrypted_content")
        elif item.get("type") == "function_call_output" or item.get("role") == "user":
            is_orphaned = False
        if not (is_orphaned and item.get("type") == "reasoning"):
            yield {key: value for key, value in item.items() if key != KEPT and not (is_orphaned and key == "id")}
