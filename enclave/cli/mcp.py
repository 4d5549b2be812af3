"""`enclave mcp`."""

import signal
from typing import Annotated

import typer

from enclave.cli.stores import StoreOption, chosen_store


def mcp(
    store: StoreOption = None,
    all_tools: Annotated[
        bool, typer.Option("--all-tools", help="List every tool always, for clients that ignore changes to the list.")
    ] = False,
) -> None:
    """Serve MCP on standard input and output."""
    from enclave.agents.mcp_server import serve
    from enclave.runtime.loop import ToolLoop

    # The SDK's read of standard input cannot be cancelled, so Ctrl+C would otherwise wait for one more line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with ToolLoop() as loop:
        loop.run(serve(chosen_store(store), all_tools=all_tools))
