"""Who asks for something, as the log, the dialogs and the history name them."""

from dataclasses import dataclass
from typing import Literal

Way = Literal["operator", "panel", "script", "mcp", "cli", "page", "browser"]


@dataclass(frozen=True)
class Caller:
    name: str
    way: Way


OPERATOR = Caller("You", "operator")
COMMAND_LINE = Caller("Command line", "cli")
