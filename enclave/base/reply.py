"""A reply as it leaves: one JSON object, whose compact text is what is capped, counted and logged."""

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
        """Either "ok" or the code."""
        body = self.body
        return "ok" if body["ok"] else str(body["code"])

    @property
    def size(self) -> int:
        return len(self.text.encode())
