"""What to tell each MCP client, so that it starts this very Enclave on one store."""

import json
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Setup:
    client: str
    where: str
    text: str


def setups(store: Path) -> list[Setup]:
    command, *arguments = _enclave()
    arguments += ["mcp", "--store", str(store)]
    as_json = _json({"mcpServers": {"enclave": {"command": command, "args": arguments}}}, indent=2)
    as_line = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return [
        Setup(
            "Claude Desktop",
            "Add this to claude_desktop_config.json (Settings > Developer > Edit Config), then restart Claude.",
            as_json,
        ),
        Setup(
            "Claude Code",
            "Run this in a terminal.",
            as_line(["claude", "mcp", "add", "enclave", "--", command, *arguments]),
        ),
        Setup(
            "Codex",
            "Add this to ~/.codex/config.toml. Codex reads the tool list once, so it is given every tool.",
            f"[mcp_servers.enclave]\ncommand = {_json(command)}\nargs = {_json([*arguments, '--all-tools'])}",
        ),
        Setup(
            "Another client",
            "Most clients take this form. If yours never sees the purchasing tools, add --all-tools to the arguments.",
            as_json,
        ),
    ]


def _enclave() -> list[str]:
    """By its full path, as a client does not start it from this shell."""
    installed = shutil.which("enclave", path=sysconfig.get_path("scripts"))
    return [installed] if installed else [sys.executable, "-m", "enclave"]


def _json(value: object, indent: int | None = None) -> str:
    """Its strings and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False, indent=indent)
