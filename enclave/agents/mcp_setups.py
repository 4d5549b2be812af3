"""The configuration that makes each MCP client start this installation of Enclave on a store."""

import json
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from enclave.base import exporting
from enclave.base.errors import EnclaveError

CLAUDE_DESKTOP = "Claude Desktop"


@dataclass(frozen=True)
class Setup:
    client: str
    where: str
    text: str


def setups(store: Path) -> list[Setup]:
    command, *arguments = _command(store)
    as_line = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return [
        Setup(
            CLAUDE_DESKTOP,
            "This goes into claude_desktop_config.json. Claude reads the tool list once, so it is given every tool.",
            _json({"mcpServers": {"enclave": _entry(store, "--all-tools")}}, indent=2),
        ),
        Setup(
            "Claude Code",
            "Run this in a terminal.",
            as_line(["claude", "mcp", "add", "--scope", "user", "enclave", "--", command, *arguments]),
        ),
        Setup(
            "Codex",
            "Add this to ~/.codex/config.toml. Codex reads the tool list once, so it is given every tool.",
            f"[mcp_servers.enclave]\ncommand = {_json(command)}\nargs = {_json([*arguments, '--all-tools'])}",
        ),
        Setup(
            "Another client",
            "Most clients take this form. If yours never sees the desks' tools, add --all-tools to the arguments.",
            _json({"mcpServers": {"enclave": _entry(store)}}, indent=2),
        ),
    ]


def claude_desktop_file() -> Path:
    """Claude Desktop's settings file. If it came from the Microsoft Store, that is inside its package's folder."""
    packaged = sorted(platformdirs.user_data_path().glob("Packages/Claude_*/LocalCache/Roaming/Claude"))
    usual = platformdirs.user_config_path("Claude", appauthor=False, roaming=True)
    return next(iter(packaged), usual) / "claude_desktop_config.json"


def add_to_claude_desktop(store: Path) -> Path:
    """Sets Enclave's command, and leaves all else in the file as it is."""
    path = claude_desktop_file().resolve()
    if not path.parent.is_dir():
        raise EnclaveError(
            f"Claude Desktop has no folder at {path.parent}. Install it, and start it once.", "not_found"
        )
    try:
        settings = json.loads((path.read_bytes().strip() if path.exists() else b"") or b"{}")
        settings.setdefault("mcpServers", {}).setdefault("enclave", {}).update(_entry(store, "--all-tools"))
    except OSError as error:
        raise EnclaveError(f"{path} cannot be read: {error.strerror}.", "failed") from error
    except (ValueError, AttributeError) as error:
        raise EnclaveError(
            f"{path} is not as Claude writes it, so it was left alone. Paste the text in yourself."
        ) from error
    with exporting.replacing(path) as draft:
        draft.write_text(_json(settings, indent=2) + "\n", encoding="utf-8")
        draft.chmod(path.stat().st_mode if path.exists() else 0o600)  # it may hold other servers' keys
    return path


def _entry(store: Path, *flags: str) -> dict[str, object]:
    command, *arguments = _command(store)
    return {"command": command, "args": [*arguments, *flags]}


def _command(store: Path) -> list[str]:
    """The command with its full path, since a client does not have this process's PATH."""
    installed = shutil.which("enclave", path=sysconfig.get_path("scripts"))
    return [*([installed] if installed else [sys.executable, "-m", "enclave"]), "mcp", "--store", str(store)]


def _json(value: object, indent: int | None = None) -> str:
    """JSON, whose strings and lists are valid TOML too."""
    return json.dumps(value, ensure_ascii=False, indent=indent)
