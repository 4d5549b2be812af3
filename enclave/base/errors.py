"""The exception class whose messages are written for users and agents to read."""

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
    """The message names the cause and the remedy. In a tool's reply, `details` become extra fields."""

    def __init__(self, message: str, code: Code = "invalid", **details: object) -> None:
        super().__init__(message)
        self.message = message
        self.code: Code = code
        self.details = details
