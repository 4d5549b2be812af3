"""An agent in the browser, which has only `document.modelContext`."""

import json
from typing import Any

from playwright.sync_api import JSHandle, Page

from webmcp_check.person import until

Body = dict[str, Any]

_BEGIN = """([tool, input]) => {
    const call = {stop: new AbortController()};
    document.modelContext.executeTool(tool, input, {signal: call.stop.signal})
        .then(result => call.outcome = {result}, error => call.outcome = {rejected: error.name});
    return call;
}"""


class BrowserAgent:
    def __init__(self, page: Page) -> None:
        self._page = page
        # Each reply's tool and exact text.
        self.received: list[tuple[str, str]] = []

    def tools(self) -> list[str]:
        names: list[str] = self._page.evaluate("async () => (await document.modelContext.getTools()).map(t => t.name)")
        return names

    def handle(self, name: str) -> JSHandle:
        until(f"the tool {name}", lambda: name in self.tools())
        find = "async name => (await document.modelContext.getTools()).find(tool => tool.name === name)"
        return self._page.evaluate_handle(find, name)

    def call(self, name: str, /, **arguments: object) -> Body:
        return self.finish(name, self.begin(self.handle(name), **arguments))

    def begin(self, tool: JSHandle, /, **arguments: object) -> JSHandle:
        return self._page.evaluate_handle(_BEGIN, [tool, arguments])

    def is_pending(self, call: JSHandle) -> bool:
        return call.evaluate("call => call.outcome") is None

    def abort(self, call: JSHandle) -> None:
        call.evaluate("call => call.stop.abort()")

    def outcome(self, call: JSHandle) -> Body:
        """Either the `result`, or the name of the error with which it was `rejected`."""
        found: Body = until("the end of a call", lambda: call.evaluate("call => call.outcome"))
        return found

    def finish(self, name: str, call: JSHandle) -> Body:
        result = json.loads(self.outcome(call)["result"])
        (part,) = result["content"]
        body: Body = json.loads(part["text"])
        if result != {"content": [{"type": "text", "text": part["text"]}], "structuredContent": body}:
            raise ValueError(f"The result of {name} holds something besides its reply.")
        self.received.append((name, part["text"]))
        return body
