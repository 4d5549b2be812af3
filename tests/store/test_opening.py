"""Why a store does not open, and what opening clears away."""

import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from enclave.base import scratch
from enclave.shop import Shop
from enclave.store import Store, StoreDamaged, StoreInUse, backups
from enclave.store.connection import why_not_opened
from tests.support import back_up


@pytest.mark.parametrize("share", [0.001, 0.25, 0.5, 0.75, 0.95])
def test_a_store_cut_short_is_damaged_even_where_duckdb_opens_it(empty_path, share):
    with Store(empty_path) as store, store.write() as db:  # its data then lies after the list of its tables
        db.execute("INSERT INTO customers (customer_id) SELECT md5(range::VARCHAR) FROM range(100_000)")
    whole = empty_path.read_bytes()
    empty_path.write_bytes(cut := whole[: int(len(whole) * share)])
    with pytest.raises(StoreDamaged, match="backups"):
        Store(empty_path)
    assert empty_path.read_bytes() == cut


@pytest.mark.parametrize(
    ("said", "is_in_use", "told"),
    [
        ("Access is denied.", False, "you may not write"),
        ("Operation not permitted", False, "you may not write"),
        ("The process cannot access the file because it is being used by another process.", True, "another program"),
        ("A sharing violation occurred.", True, "another program"),
        ("Zugriff verweigert\r\n", False, "left as it is: Zugriff verweigert."),
        ("The cloud file provider is not running.", False, "cloud file provider"),
    ],
)
def test_a_file_that_the_system_withholds_is_not_called_damaged(said, is_in_use, told):
    path = Path("Corrupt files", "shop.duckdb")
    error = why_not_opened(path, duckdb.IOException(f'IO Error: Cannot open file "{path}": {said}'))
    assert (isinstance(error, StoreDamaged), isinstance(error, StoreInUse)) == (False, is_in_use)
    assert told in error.message


def test_opening_clears_what_a_killed_import_left_and_nothing_else(empty_path, tmp_path, home):
    with Store(empty_path) as store:
        backup = back_up(store)
    code = f"""if True:
        import os, pathlib
        from enclave.ingest.staging import Staging
        from enclave.store.new_files import new_file
        staging = Staging(print)
        with new_file(pathlib.Path({str(tmp_path / "new.duckdb")!r})) as draft:
            for path in (draft, staging.spare_path()):
                path.write_text("customers")
            os._exit(0)
    """
    with scratch.folder(tmp_path) as running:
        mine = [running / "draft.duckdb", tmp_path / ".enclave-settings" / "mine", backup.path.with_name("mine.part")]
        left = [backup.path.with_suffix(".part"), tmp_path / "empty.duckdb.tmp" / "duckdb_temp_storage_S32K-0.tmp"]
        subprocess.run([sys.executable, "-c", code], check=True)
        for path in (*mine, *left, tmp_path / ".enclave-a1b2c3d4" / "draft.duckdb"):
            path.parent.mkdir(exist_ok=True)
            path.write_text("customers")

        def holding_customers():
            return {path for path in tmp_path.rglob("*") if path.is_file() and path.read_bytes() == b"customers"}

        assert len(holding_customers()) == 8
        Shop(empty_path).close()
        assert holding_customers() == set(mine)
    assert (list(tmp_path.rglob("*.lock")), list(home.glob("import-*"))) == ([], [])
    assert backups.newest_first(empty_path) == [backup]
