"""Temporary folders. They hold customers' data, so those that a crash leaves behind are deleted later.

Each has a lock file beside it. The operating system releases the lock however the owning process ends, so a folder
whose lock can be taken has been abandoned.
"""

import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock

_NAME = re.compile(r"(\.enclave|import)-[0-9a-f]{32}")
# Earlier releases took no lock and used shorter names, so their folders are recognised by their contents.
_INSIDE_OLDER_FOLDERS = (".enclave-*/draft.duckdb", ".enclave-*/earlier.duckdb", "import-????????/spilled")


@contextmanager
def folder(parent: Path, prefix: Literal[".enclave", "import"] = ".enclave") -> Iterator[Path]:
    """A new private folder in `parent`, which is removed when the block ends."""
    parent.stat()  # raises if it is missing, where taking the lock would create it
    clear_abandoned(parent)
    with _owning(parent / f"{prefix}-{uuid.uuid4().hex}") as path:
        path.mkdir(mode=0o700)
        yield path


def clear_abandoned(parent: Path) -> None:
    """Deletes the temporary folders in `parent` that no process is using."""
    with suppress(OSError):
        found = {parent / entry.name.removesuffix(".lock") for entry in parent.iterdir()}
        ours = {path for path in found if _NAME.fullmatch(path.name)}
        older = {inside.parent for pattern in _INSIDE_OLDER_FOLDERS for inside in parent.glob(pattern)}
        for path in ours | older:
            with suppress(OSError), _owning(path):  # a lock that is held raises TimeoutError, which is an OSError
                pass


@contextmanager
def _owning(path: Path) -> Iterator[Path]:
    """Holds the folder's lock during the block, and then removes both."""
    lock_file = Path(f"{path}.lock")
    lock = FileLock(lock_file, blocking=False, thread_local=False)
    lock.acquire()
    try:
        yield path
    finally:
        shutil.rmtree(path, ignore_errors=True)
        lock.release()
        with suppress(OSError):
            lock_file.unlink()
