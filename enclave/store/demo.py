"""The demo store that comes with Enclave. Users only ever work on copies of it."""

import contextlib
import shutil
from pathlib import Path

from enclave.base import home
from enclave.store.new_files import NameTaken, new_file

ORIGINAL = Path(__file__).parent.parent / "data" / "northwind.duckdb"


def write_demo(path: Path) -> None:
    with new_file(path) as draft:
        shutil.copyfile(ORIGINAL, draft)


def own_demo_path() -> Path:
    return home.folder() / "northwind-demo.duckdb"


def own_demo() -> Path:
    """The user's copy, made on first use."""
    path = own_demo_path()
    with contextlib.suppress(NameTaken):
        write_demo(path)
    return path
