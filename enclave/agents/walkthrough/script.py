"""What a script can do: speak, and call a tool."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from enclave.agents.assistant.conversation import Conversation
from enclave.agents.assistant.history import Narrated
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import compact

Body = dict[str, Any]

# A pause after each thing that a script says, since the tools answer faster than anyone can read.
READING_SECONDS = 1.2

_ENDINGS = {
    "declined": "You declined, so nothing was changed.",
    "expired": "The dialog went unanswered, so nothing was changed. You can still apply the expired proposal.",
    "stale": "The shop's figures changed while the dialog was open, so nothing was applied.",
    "no_operator": "That needs your approval in Enclave's window, so nothing was changed.",
}


@dataclass(frozen=True)
class Script:
    conversation: Conversation

    async def say(self, markdown: str) -> None:
        await self.conversation.add(Narrated(text=markdown))
        await asyncio.sleep(READING_SECONDS)

    async def attempt(self, tool: str, /, **arguments: object) -> Body:
        """Calls a tool and returns its reply, which may be an error. Arguments that are None are left out."""
        given = {name: value for name, value in arguments.items() if value is not None}
        return (await self.conversation.call(tool, compact(given))).body

    async def use(self, tool: str, /, **arguments: object) -> Body:
        """Like `attempt`, but an error ends the script."""
        reply = await self.attempt(tool, **arguments)
        if not reply["ok"]:
            raise EnclaveError(reply["error"], reply["code"])
        return reply

    async def propose(self, tool: str, /, **arguments: object) -> Body | None:
        """Waits at the real dialog. Unless the operator approves, says what happened instead."""
        reply = await self.attempt(tool, **arguments)
        if reply["ok"]:
            return reply
        await self.say(_ENDINGS.get(reply["code"]) or escaped(reply["error"]))
        return None


@dataclass(frozen=True)
class Walkthrough:
    title: str
    invitation: str
    steps: Callable[[Script], Awaitable[None]]

    async def play(self, conversation: Conversation) -> None:
        async with conversation.turn():
            await self.steps(Script(conversation))


def escaped(text: object) -> str:
    """Escapes text from the shop, so that Markdown shows it as it is."""
    return re.sub(r"([\\`*_\[\]<>&|~#])", r"\\\1", " ".join(str(text).split()))


def listed(names: list[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last
