"""Chat Completions, which nearly every server has."""

import contextlib
import secrets
from collections.abc import Sequence
from typing import Any

import openai

from enclave.agents.assistant.wires import KEPT, Completion, Failed, Item, ModelRequest, StoppedEarly

_REASONING_FIELDS = ("reasoning_content", "reasoning_details")


async def complete(client: openai.AsyncOpenAI, request: ModelRequest) -> Completion | None:
    """None if the stream was cut before the model had said that it was finished."""
    tools: list[Any] = [{"type": "function", "function": tool.as_function} for tool in request.tools]
    stream = await client.chat.completions.create(
        model=request.model,
        messages=_messages(request.instructions, request.items),
        tools=tools,
        tool_choice="auto" if request.may_call else "none",
        stream=True,
        stream_options={"include_usage": True},
    )
    answer = _Answer(request)
    with contextlib.suppress(openai.APIConnectionError):
        async with stream:
            async for chunk in stream:
                answer.add(chunk.to_dict(warnings=False))
    return answer.completion()


class _Answer:
    """Collects the chunks of a streamed answer."""

    def __init__(self, request: ModelRequest) -> None:
        self._request = request
        self._text = ""
        self._calls: list[Item] = []
        self._by_index: dict[object, Item] = {}
        self._reasoning: dict[str, Any] = {}
        self._finish: str | None = None
        self._usage: dict[str, Any] = {}

    def add(self, chunk: Any) -> None:
        self._usage = chunk.get("usage") or self._usage
        for choice in (chunk.get("choices") or ())[:1]:
            delta, self._finish = choice.get("delta") or {}, choice.get("finish_reason") or self._finish
            if self._finish == "error":
                raise Failed(choice)
            if text := delta.get("content") or delta.get("refusal"):
                self._text += text
                self._request.on_text(text)
            for name in (name for name in _REASONING_FIELDS if delta.get(name)):
                self._reasoning[name] = self._reasoning[name] + delta[name] if name in self._reasoning else delta[name]
            for piece in delta.get("tool_calls") or ():
                self._add_to_call(piece)

    def completion(self) -> Completion | None:
        if self._finish is None:
            return None
        if self._finish in ("length", "content_filter"):
            raise StoppedEarly("it ran out of room" if self._finish == "length" else self._finish)
        content = [{"type": "output_text", "text": self._text, "annotations": []}]
        items: list[Item] = [{"type": "reasoning", KEPT: self._reasoning}] * bool(self._reasoning)
        items += [{"type": "message", "role": "assistant", "content": content}] * bool(self._text)
        tokens = (self._usage.get(name) or 0 for name in ("prompt_tokens", "completion_tokens"))
        return Completion([*items, *self._calls], *tokens)

    def _add_to_call(self, piece: Item) -> None:
        """Adds a streamed piece to its tool call.

        Some servers give parallel calls the same index or none, and some give no id. A piece with a function's name
        then starts a new call.
        """
        function, call = piece.get("function") or {}, self._by_index.get(piece.get("index"))
        is_another = call and function.get("name") and call["name"] and piece.get("id") != call["call_id"]
        if not call or is_another:
            call_id = piece.get("id") or f"call_{secrets.token_hex(8)}"
            call = {"type": "function_call", "call_id": call_id, "name": None, "arguments": ""}
            self._calls.append(call)
            self._by_index[piece.get("index")] = call
        call["name"] = call["name"] or function.get("name")
        call["arguments"] += function.get("arguments") or ""
        if piece.get("extra_content"):
            call[KEPT] = {"extra_content": piece["extra_content"]}


def _messages(instructions: str, items: Sequence[Item]) -> list[Any]:
    """Converts items to chat messages. All the items of one response become one assistant message."""
    messages: list[Item] = [{"role": "system", "content": instructions}]
    for item in items:
        if item.get("role") == "user":
            messages.append(item)
        elif item.get("type") == "function_call_output":
            messages.append({"role": "tool", "tool_call_id": item["call_id"], "content": item["output"]})
        else:
            if messages[-1]["role"] != "assistant":
                messages.append({"role": "assistant", "content": None})
            _add_to_message(messages[-1], item)
    return messages


def _add_to_message(message: Item, item: Item) -> None:
    match item.get("type"):
        case "message":
            text = "".join(part.get("text") or part.get("refusal") or "" for part in item.get("content") or ())
            message["content"] = (message["content"] or "") + text
        case "function_call":
            function = {"name": item["name"], "arguments": item["arguments"]}
            call = {"id": item["call_id"], "type": "function", "function": function}
            message.setdefault("tool_calls", []).append(call | item.get(KEPT, {}))
        case "reasoning":
            message |= item.get(KEPT, {})
