"""`enclave mcp`."""

import signal
from pathlib import Path

import click

from enclave.cli.stores import chosen_store, store_option


@click.command()
@store_option
@click.option("--all-tools", is_flag=True, help="List every tool always, for clients that ignore changes to the list.")
def mcp(store: Path | None, all_tools: bool) -> None:
    """Serve MCP on standard input and output."""
    from enclave.agents.mcp_server import serve
    from enclave.runtime.loop import ToolLoop

    # The SDK's read of standard input cannot be cancelled, so Ctrl+C would otherwise wait for one more line.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with ToolLoop() as loop:
        loop.run(serve(chosen_store(store), all_tools=all_tools))
