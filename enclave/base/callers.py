"""Identifies who made a request, as shown in the log, the approval dialogs and the history."""

from dataclasses import dataclass
from typing import Literal

Way = Literal["operator", "panel", "script", "mcp", "cli", "page", "browser"]


@dataclass(frozen=True)
class Caller:
    name: str
    way: Way


OPERATOR = Caller("You", "operator")
COMMAND_LINE = Caller("Command line", "cli")
