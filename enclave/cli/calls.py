"""`enclave tools` and `enclave call`: the command line as an agent."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from enclave.base.callers import COMMAND_LINE
from enclave.base.errors import EnclaveError
from enclave.cli.stores import chosen_store, store_option

if TYPE_CHECKING:
    from enclave.base.reply import Reply
    from enclave.runtime.link.access import Access
    from enclave.runtime.loop import ToolLoop

_LOGGED_OF_A_BAD_REQUEST = 2000


@click.command()
@store_option
def tools(store: Path | None) -> None:
    """Print the tools offered now, as JSON."""
    with _accessing(store) as (loop, access):
        print(json.dumps(loop.run(access.tools()), ensure_ascii=False, indent=2))


@click.command()
@click.argument("tool", required=False)
@click.argument("arguments", metavar="[JSON]", default="{}")
@store_option
def call(tool: str | None, arguments: str, store: Path | None) -> None:
    """Call a tool as an agent, and print the reply.

    Its arguments are one JSON object. With no TOOL, answers each line {"tool": ..., "args": {...}} of standard
    input with one line.
    """
    with _accessing(store) as (loop, access):
        if tool is not None:
            reply = loop.run(_call_once(access, tool, arguments))
            print(reply.text)
            sys.exit(0 if reply.ok else 1)
        _converse(loop, access)


def _converse(loop: ToolLoop, access: Access) -> None:
    """If the store cannot be opened for the first line, the command fails. Later, only that line gets an error."""
    from enclave.privacy import replies

    lines = filter(bytes.strip, sys.stdin.buffer if sys.stdin else ())
    if (first := next(lines, None)) is None:
        loop.run(access.tools())
        return
    print(loop.run(_call_line(access, first)).text, flush=True)
    for line in lines:
        try:
            reply = loop.run(_call_line(access, line))
        except EnclaveError as error:
            reply = replies.unlogged(error)
        print(reply.text, flush=True)


async def _call_once(access: Access, tool: str, text: str) -> Reply:
    try:
        arguments = json.loads(text)
    except (ValueError, RecursionError) as error:
        why = f"The arguments are not valid JSON: {error}."
        return await access.refuse(tool, text[:_LOGGED_OF_A_BAD_REQUEST], COMMAND_LINE, why)
    return await access.call(tool, arguments, COMMAND_LINE)


async def _call_line(access: Access, line: bytes) -> Reply:
    try:
        request = json.loads(line)
    except (ValueError, RecursionError):
        request = None
    match request:
        case {"tool": str(tool), **rest} if rest.keys() <= {"args", "id"}:
            return await access.call(tool, rest.get("args", {}), COMMAND_LINE)
    why = 'Each line must be one JSON object like {"tool": "get_schema", "args": {}}.'
    return await access.refuse("", line[:_LOGGED_OF_A_BAD_REQUEST].decode(errors="replace"), COMMAND_LINE, why)


@contextmanager
def _accessing(store: Path | None) -> Iterator[tuple[ToolLoop, Access]]:
    from enclave.runtime.link.access import Access
    from enclave.runtime.loop import ToolLoop

    with ToolLoop() as loop:
        access = Access(chosen_store(store))
        try:
            yield loop, access
        finally:
            loop.run(access.close())
