"""Translates between the fake model's script and Chat Completions, and checks a request as a real server would."""

import json


def as_responses(request):
    assert request["stream"] is True
    assert not request.keys() & {"store", "input", "instructions"}, "Gemini refuses a field that it does not know"
    system, *messages = request["messages"]
    items, open_calls = [], []
    for message in messages:
        if message["role"] == "tool":
            assert message["tool_call_id"] == open_calls.pop(0)
            items.append(
                {"type": "function_call_output", "call_id": message["tool_call_id"], "output": message["content"]}
            )
            continue
        assert not open_calls, "the replies must follow their calls at once"
        assert message["content"] or message["tool_calls"]
        items += [{"role": message["role"], "content": message["content"]}] * bool(message["content"])
        items += [
            {"type": "function_call", "call_id": call["id"], **call["function"]}
            for call in message.get("tool_calls", ())
        ]
        open_calls = [call["id"] for call in message.get("tool_calls", ())]
    tools = [tool["function"] | {"strict": False} for tool in request["tools"]]
    return request | {"instructions": system["content"], "input": items, "tools": tools, "store": False}


def chunk(delta=None, finish=None, **more):
    choices = [] if delta is None else [{"index": 0, "delta": delta, "finish_reason": finish}]
    return f"data: {json.dumps({'object': 'chat.completion.chunk', 'choices': choices, **more})}\n\n".encode()


def chunks(events):
    """The arguments of parallel calls come in pieces, by turns."""
    calls = []
    for event in events:
        match event:
            case {"type": "response.output_text.delta", "delta": text}:
                yield chunk({"content": text})
            case {"type": "response.output_item.done", "item": {"type": "function_call"} as call}:
                function = {"name": call.get("name"), "arguments": call["arguments"][:5]}
                yield chunk(
                    {
                        "tool_calls": [
                            {"index": len(calls), "id": call["call_id"], "type": "function", "function": function}
                        ]
                    }
                )
                calls.append(call["arguments"][5:])
            case {"type": "response.completed", "response": {"usage": usage}}:
                for index, rest in enumerate(calls):
                    yield chunk({"tool_calls": [{"index": index, "function": {"arguments": rest}}]})
                yield chunk({}, "tool_calls" if calls else "stop")
                yield chunk(usage={"prompt_tokens": usage["input_tokens"], "completion_tokens": usage["output_tokens"]})
                yield b"data: [DONE]\n\n"
            case {"type": "response.incomplete"}:
                yield chunk({}, "length")
            case {"type": "error" | "response.failed"}:
                yield chunk(error=event.get("response", event).get("error", event))
            case {"type": _}:
                pass
            case _:
                yield event
