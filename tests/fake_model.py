"""A loopback server that streams the Responses API, or Chat Completions, from a script.

It fails the test on a request that the real API would refuse, on one that it has no step for, and on a step left over.
"""

import contextlib
import itertools
import json
import re
import threading
import traceback
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests import fake_chat

USAGE = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
_numbers = itertools.count()


def message(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    fields = {"role": "assistant", "status": "completed", "phase": "final_answer", "content": content}
    return {"type": "message", "id": f"msg_{next(_numbers)}", **fields}


def call(name, raw=None, /, **arguments):
    number = next(_numbers)
    fields = {"name": name, "arguments": json.dumps(arguments) if raw is None else raw, "status": "completed"}
    return {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", **fields}


def reasoning():
    return {"type": "reasoning", "id": f"rs_{next(_numbers)}", "summary": [], "encrypted_content": "gAAAA-sealed"}


def events_of(*items):
    """Everything before a response's last event."""
    yield {"type": "response.created", "response": {"id": "resp", "status": "in_progress", "output": []}}
    for index, item in enumerate(items):
        place = {"output_index": index, "item_id": item.get("id")}
        empty = {key: type(item[key])() for key in ("arguments", "content", "encrypted_content") if key in item}
        yield {"type": "response.output_item.added", "output_index": index, "item": item | empty}
        if item["type"] == "message":
            text = item["content"][0]["text"]
            for start in range(0, len(text), 12):
                yield {"type": "response.output_text.delta", **place, "delta": text[start : start + 12]}
        elif item["type"] == "function_call":
            yield {"type": "response.function_call_arguments.delta", **place, "delta": item.get("arguments")}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}


@dataclass
class Stream:
    """An event may also be a `threading.Event` to wait for, or raw bytes."""

    events: list
    # Drops the connection in the middle of the body.
    cut: bool = False


@dataclass
class Status:
    status: int
    body: object = None
    headers: dict = field(default_factory=dict)


def completed(*items, input_tokens=100):
    usage = USAGE | {"input_tokens": input_tokens}
    response = {"id": "resp", "status": "completed", "output": list(items), "usage": usage}
    return Stream([*events_of(*items), {"type": "response.completed", "response": response}])


def refusal(status, text, code=None):
    return Status(status, {"error": {"message": text, "type": "error", "code": code}}, {"retry-after-ms": "1"})


def outputs(request):
    """The tools' replies that a request carries."""
    return [json.loads(item["output"]) for item in request["input"] if item.get("type") == "function_call_output"]


class FakeModel(ThreadingHTTPServer):
    """A step is a `Stream`, a `Status`, or a function from the request to one.

    With `wire="chat"` it has only Chat Completions. Steps and `requests` are then translated, and `raw` is what came.
    """

    daemon_threads = True

    def __init__(self, wire="responses"):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.wire, self.models, self.raw = wire, ["small", "large"], []
        self.steps, self.requests, self.authorizations, self.faults = [], [], [], []

    def expect(self, *steps):
        self.steps += steps

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        assert not self.faults, self.faults[0]
        assert not self.steps, f"{len(self.steps)} steps were never asked for"


def _check(request):
    assert request["store"] is False
    assert request["stream"] is True
    assert "previous_response_id" not in request
    assert all(tool["strict"] is False for tool in request["tools"])
    assert not re.search('"(propertyNames|exclusiveMinimum|additionalProperties)"', json.dumps(request["tools"]))
    items = request["input"]
    assert all(value is not None for item in items for value in item.values()), "an item has a field that it never had"
    asked = [item["call_id"] for item in items if item.get("type") == "function_call"]
    assert asked == [item["call_id"] for item in items if item.get("type") == "function_call_output"]
    assert all(item["encrypted_content"] for item in items if item.get("type") == "reasoning")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.authorizations.append(self.headers["Authorization"])
        listing = {"object": "list", "data": [{"id": name, "object": "model"} for name in self.server.models]}
        self._send(Status(200, listing) if self.path == "/v1/models" else refusal(404, "Not found."))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_chat = self.server.wire == "chat"
        if self.path != ("/v1/chat/completions" if is_chat else "/v1/responses"):
            self._send(Status(404, "404 page not found"))
            return
        self.server.raw.append(request)
        self.server.authorizations.append(self.headers["Authorization"])
        try:
            self.server.requests.append(request := fake_chat.as_responses(request) if is_chat else request)
            assert self.server.steps, "an unexpected request"
            _check(request)
            step = self.server.steps.pop(0)
            step = step(request) if callable(step) else step
            if is_chat and isinstance(step, Stream):
                step = Stream(list(fake_chat.chunks(step.events)), step.cut)
        except Exception:
            self.server.faults.append(traceback.format_exc())
            step = refusal(400, "Unexpected request.")
        with contextlib.suppress(ConnectionError):
            (self._send if isinstance(step, Status) else self._stream)(step)

    def _send(self, step):
        body = json.dumps(step.body).encode()
        self._start(step.status, {"Content-Type": "application/json", "Content-Length": len(body), **step.headers})
        self.wfile.write(body)

    def _stream(self, step):
        self._start(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        for number, event in enumerate(step.events):
            if isinstance(event, threading.Event):
                event.wait(60)
                continue
            if not isinstance(event, bytes):
                event = f"event: {event['type']}\ndata: {json.dumps(event | {'sequence_number': number})}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))
        if not step.cut:
            self.wfile.write(b"0\r\n\r\n")

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Connection": "close"}).items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass
