"""The user's own folder, and the preferences that belong to no single shop."""

import logging
import os
import tempfile
from pathlib import Path
from typing import ClassVar, Self

import platformdirs
from pydantic import BaseModel, ValidationError

RECENT_STORES = 8


def folder() -> Path:
    path = Path(os.environ.get("ENCLAVE_HOME") or platformdirs.user_data_dir("Enclave", appauthor=False))
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path.resolve()


def write_privately(path: Path, text: str) -> None:
    """Replaces a file in one step with one that only this user can read."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as file:
        file.write(text)
    Path(file.name).replace(path)


class Preferences(BaseModel, frozen=True, defer_build=True):
    """One JSON file in the user's folder. Give each field a default, so that older files keep loading."""

    file_name: ClassVar[str]

    @classmethod
    def load(cls) -> Self:
        path = folder() / cls.file_name
        try:
            return cls.model_validate_json(path.read_bytes())
        except FileNotFoundError:
            return cls()
        except ValidationError:
            logging.getLogger(__name__).warning("%s is damaged; it is set aside", path)
            path.replace(path.with_suffix(".damaged"))
            return cls()

    def save(self) -> None:
        write_privately(folder() / self.file_name, self.model_dump_json(indent=2))


class RecentStores(Preferences, frozen=True):
    file_name: ClassVar[str] = "recent.json"

    paths: tuple[Path, ...] = ()


def recent_stores() -> list[Path]:
    return [path for path in RecentStores.load().paths if path.is_file()]


def remember_store(path: Path) -> None:
    others = [other for other in RecentStores.load().paths if other != path]
    RecentStores(paths=(path, *others)[:RECENT_STORES]).save()
