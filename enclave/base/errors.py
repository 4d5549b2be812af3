"""The one error that people and agents are meant to read."""

from typing import Literal

Code = Literal[
    "invalid",
    "not_found",
    "ambiguous",
    "refused",
    "unknown_tool",
    "budget",
    "failed",
    "declined",
    "expired",
    "cancelled",
    "stale",
    "no_operator",
]


class EnclaveError(Exception):
    """Names the cause and what to do about it. In a reply, `details` become fields beside `code` and `error`."""

    def __init__(self, message: str, code: Code = "invalid", **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.code: Code = code
        self.details = details
