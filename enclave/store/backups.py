"""Copies of a store, kept in a folder beside it."""

import shutil
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from enclave.base import clock
from enclave.base.errors import EnclaveError

KEPT = 5
_STAMP = "%Y%m%dT%H%M%S.%fZ"


@dataclass(frozen=True)
class Backup:
    path: Path
    taken_at: datetime
    occasion: str


def folder(store: Path) -> Path:
    return store.with_name(store.name + ".backups")


def newest_first(store: Path) -> list[Backup]:
    found = []
    for path in folder(store).glob("*-before-*.duckdb"):
        stamp, occasion = path.stem.split("-before-", 1)
        try:
            found.append(Backup(path, datetime.strptime(stamp, _STAMP), occasion))
        except ValueError:
            continue  # a file that the user put there
    return sorted(found, key=lambda backup: backup.taken_at, reverse=True)


def unfinished(store: Path) -> list[Path]:
    return list(folder(store).glob("*-before-*.part"))


def take(store: Path, occasion: str) -> Backup:
    """Copies a closed store. Call `drop_oldest` once the change that needed the backup has succeeded."""
    taken_at = clock.now()
    path = folder(store) / f"{taken_at.strftime(_STAMP)}-before-{occasion}.duckdb"
    draft = path.with_suffix(".part")
    try:
        path.parent.mkdir(mode=0o700, exist_ok=True)
        try:
            shutil.copy(store, draft)
            draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise EnclaveError(f"No backup could be made ({error.strerror}), so nothing was changed.", "failed") from error
    return Backup(path, taken_at, occasion)


def drop_oldest(store: Path) -> None:
    for old in newest_first(store)[KEPT:]:
        old.path.unlink(missing_ok=True)
