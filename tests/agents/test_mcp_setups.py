import asyncio
import json
import os
import shlex
import tomllib

from mcp import Client, StdioServerParameters

from enclave.agents.mcp_setups import setups
from tests.mcp_client import names


def test_every_setup_names_one_command_and_that_command_serves_the_store(demo_path):
    store = demo_path.rename(demo_path.with_name('Zoë\'s "shop" $HOME.duckdb'))
    texts = {setup.client: setup.text for setup in setups(store)}

    server = json.loads(texts["Another client"])["mcpServers"]["enclave"]
    assert shlex.split(texts["Claude Code"])[3:] == [
        "--scope",
        "user",
        "enclave",
        "--",
        server["command"],
        *server["args"],
    ]
    with_all = server | {"args": [*server["args"], "--all-tools"]}
    assert tomllib.loads(texts["Codex"])["mcp_servers"]["enclave"] == with_all
    assert json.loads(texts["Claude Desktop"])["mcpServers"]["enclave"] == with_all

    async def work():
        async with Client(StdioServerParameters(**server, env=dict(os.environ))) as client:
            return await names(client)

    assert "list_low_stock" in asyncio.run(work())
