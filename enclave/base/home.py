"""Enclave's data folder for this user, and the list of recently opened shops.

Every command imports this module, so it avoids pydantic, which is slow to load.
"""

import json
import logging
import os
import tempfile
from pathlib import Path

import platformdirs

_RECENT_FILE = "recent.json"
_MOST_RECENT = 8


def folder() -> Path:
    path = Path(os.environ.get("ENCLAVE_HOME") or platformdirs.user_data_dir("Enclave", appauthor=False))
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.resolve()


def write_privately(path: Path, text: str) -> None:
    """Replaces a file atomically. The new file is readable only by this user."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text)
    Path(file.name).replace(path)


def set_aside_damaged(path: Path) -> None:
    """Renames a settings file that cannot be parsed, so that the next save does not destroy what it holds."""
    logging.getLogger(__name__).warning("%s is damaged; it is set aside", path)
    path.replace(path.with_suffix(".damaged"))


def recent_stores() -> list[Path]:
    return list(recent_shops())


def recent_shops() -> dict[Path, str]:
    """Each store with its shop's name, the newest first."""
    return {path: name for path, name in _remembered().items() if path.is_file()}


def remember_store(path: Path, name: str | None = None) -> None:
    others = [(other, known) for other, known in _remembered().items() if other != path]
    names = {str(each): known for each, known in [(path, name or path.stem), *others][:_MOST_RECENT]}
    write_privately(folder() / _RECENT_FILE, json.dumps({"paths": list(names), "names": names}, indent=2))


def _remembered() -> dict[Path, str]:
    """A list from the first release has no names, so each shop is then called after its file."""
    path = folder() / _RECENT_FILE
    try:
        stored = json.loads(path.read_bytes())
        return {Path(each): stored.get("names", {}).get(each, Path(each).stem) for each in stored["paths"]}
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError, AttributeError):
        set_aside_damaged(path)
        return {}


def preference(file_name: str, field: str) -> str:
    """One text from a file of `Preferences`, or "". It needs no pydantic, whose import would delay the window."""
    try:
        return str(json.loads((folder() / file_name).read_bytes())[field])
    except (OSError, ValueError, LookupError, TypeError):
        return ""
