"""Serves a store's tools to one MCP client, on standard input and output."""

import asyncio
import contextlib
import itertools
from importlib import metadata
from pathlib import Path
from typing import Any

from mcp import MCPError, types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.session import ServerSession
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

from enclave.agents import mcp_prompts
from enclave.agents.instructions import INSTRUCTIONS
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.privacy import replies
from enclave.runtime.link.access import Access

Context = ServerRequestContext[Any]

_PROGRESS_SECONDS = 2
_LONGEST_NAME = 40


async def serve(path: Path, *, all_tools: bool) -> None:
    """Runs until the client closes its end."""
    async with contextlib.aclosing(_Connection(Access(path), all_tools=all_tools)) as connection:
        await connection.run()


class _Connection:
    def __init__(self, access: Access, *, all_tools: bool) -> None:
        self._access = access
        self._all_tools = all_tools
        self._offer: dict[str, dict[str, Any]] = {}
        self._reading_offer = asyncio.Lock()
        # A client of the handshake protocols hears of a new tool list through its session, and a newer one by
        # subscribing.
        self._handshake_session: ServerSession | None = None
        self._subscriptions = InMemorySubscriptionBus()

    async def run(self) -> None:
        # A store that cannot be opened ends the command with its message, which clients show.
        await self._read_offer()
        live = not self._all_tools
        server: Server[Any] = Server(
            "enclave",
            title="Enclave",
            version=metadata.version("enclave"),
            instructions=INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_prompts=_list_prompts,
            on_get_prompt=_get_prompt,
            on_subscriptions_listen=ListenHandler(self._subscriptions) if live else None,
        )
        server.add_notification_handler("notifications/initialized", types.NotificationParams, self._initialized)
        options = server.create_initialization_options(NotificationOptions(tools_changed=live))
        async with asyncio.TaskGroup() as tasks, stdio_server() as (reading, writing):
            following = [tasks.create_task(work()) for work in (self._access.watch, self._follow_offer) if live]
            await server.run(reading, writing, options)
            for task in following:
                task.cancel()

    async def aclose(self) -> None:
        await self._access.close()

    async def _initialized(self, context: Context, _: types.NotificationParams) -> None:
        self._handshake_session = context.session

    async def _list_tools(self, _: Context, __: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        try:
            await self._read_offer()
        except EnclaveError as error:
            raise MCPError(types.INTERNAL_ERROR, error.message) from error
        return types.ListToolsResult(tools=[types.Tool.model_validate(listing) for listing in self._offer.values()])

    async def _call_tool(self, context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        hints = self._offer.get(call.name, {}).get("annotations", {})
        progress = asyncio.create_task(
            _report_progress(context.session, needs_approval=hints.get("consequentialHint", False))
        )
        try:
            reply = await self._access.call(call.name, call.arguments or {}, _caller(context.session))
        except EnclaveError as error:
            reply = replies.unlogged(error)
        finally:
            progress.cancel()
        body = reply.body
        if not self._all_tools and (not hints.get("readOnlyHint") or body.get("code") == "unknown_tool"):
            # The client hears of new tools before the reply, so that its model has them in the very next step.
            with contextlib.suppress(EnclaveError):
                await self._read_offer()
        return types.CallToolResult(
            content=[types.TextContent(text=reply.text)], structured_content=body, is_error=not body["ok"]
        )

    async def _follow_offer(self) -> None:
        news = asyncio.Event()
        self._access.offer_changed.subscribe(lambda _: news.set())
        while await news.wait():
            news.clear()
            with contextlib.suppress(EnclaveError):  # the client is told when it next asks for something
                await self._read_offer()

    async def _read_offer(self) -> None:
        """Fetches the tools that are offered now, and notifies the client if they have changed."""
        async with self._reading_offer:
            before = self._offer
            self._offer = {tool["name"]: tool for tool in await self._access.tools(every=self._all_tools)}
            if before and before != self._offer:
                await self._subscriptions.publish(ToolsListChanged())
                if self._handshake_session:
                    await self._handshake_session.send_tool_list_changed()


async def _list_prompts(_: Context, __: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
    def listed(prompt: mcp_prompts.Prompt) -> types.Prompt:
        arguments = [types.PromptArgument(name=each.name, description=each.description) for each in prompt.arguments]
        return types.Prompt(name=prompt.name, title=prompt.title, description=prompt.description, arguments=arguments)

    return types.ListPromptsResult(prompts=list(map(listed, mcp_prompts.PROMPTS)))


async def _get_prompt(_: Context, asked: types.GetPromptRequestParams) -> types.GetPromptResult:
    try:
        text = mcp_prompts.text(asked.name, asked.arguments or {})
    except EnclaveError as error:
        raise MCPError(types.INVALID_PARAMS, error.message) from error
    return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=types.TextContent(text=text))])


async def _report_progress(session: ServerSession, *, needs_approval: bool) -> None:
    message = "Waiting for the operator. Nothing has changed yet." if needs_approval else "Still working."
    for waited in itertools.count(_PROGRESS_SECONDS, _PROGRESS_SECONDS):
        await asyncio.sleep(_PROGRESS_SECONDS)
        await session.report_progress(waited, message=message)


def _caller(session: ServerSession) -> Caller:
    """A client chooses its own name, so "(MCP)" is always added. It then cannot pass for another kind of caller."""
    client = session.client_params.client_info if session.client_params else None
    given = (client.title or client.name) if client else ""
    name = " ".join("".join(letter if letter.isprintable() else " " for letter in given).split())
    return Caller(f"{name[:_LONGEST_NAME] or 'Unnamed client'} (MCP)", "mcp")
