"""Starts `enclave mcp` under the SDK's own client."""

import os

from mcp import Client, StdioServerParameters, types

from tests.support import COMMAND


def connected(store, *flags, name="Test client", **options):
    arguments = [*COMMAND[1:], "mcp", "--store", str(store), *flags]
    command = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
    return Client(command, client_info=types.Implementation(name=name, version="1"), **options)


async def names(client):
    return [tool.name for tool in (await client.list_tools()).tools]
