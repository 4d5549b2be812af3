"""A tool's reply, as the compact JSON text that is sent. The size limit, the meter and the log all use this text."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Reply:
    text: str

    @property
    def body(self) -> dict[str, Any]:
        body: dict[str, Any] = json.loads(self.text)
        return body

    @property
    def ok(self) -> bool:
        return self.outcome == "ok"

    @property
    def outcome(self) -> str:
        """Either "ok" or the error's code."""
        body = self.body
        return "ok" if body["ok"] else str(body["code"])

    @property
    def size(self) -> int:
        return len(self.text.encode())
