"""The user's own folder, and the shops that were opened last. Every command loads this, so it does without pydantic."""

import json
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
    """Replaces a file in one step with one that only this user can read."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text)
    Path(file.name).replace(path)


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
    """A damaged list starts afresh. The first release kept no names."""
    try:
        stored = json.loads((folder() / _RECENT_FILE).read_bytes())
        return {Path(each): stored.get("names", {}).get(each, Path(each).stem) for each in stored["paths"]}
    except (FileNotFoundError, ValueError, KeyError, TypeError, AttributeError):
        return {}
