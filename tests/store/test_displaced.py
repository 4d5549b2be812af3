"""The store's file is moved, replaced or deleted while it is open."""

import shutil
import subprocess
import sys

import pytest

from enclave.store import Profile, Store, StoreDisplaced
from tests.support import back_up


def rename(store, name):
    with store.write() as db:
        db.save(Profile(name=name))


def name_at(path):
    with Store(path) as store, store.read() as db:
        return db.load(Profile).name


def contents(store):
    with store.read() as db:
        shape = db.rows("SELECT table_name, column_name, data_type, column_default FROM duckdb_columns() ORDER BY ALL")
        tables = [*db.tables(), "products"]
        return shape, {table: db.row(f"SELECT count(*), sum(hash(t)) FROM {table} t") for table in tables}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "folder" / "shop.duckdb"
    Store.create(path, Profile(name="Before")).close()
    return path


@pytest.fixture
def other_version(path, tmp_path):
    """The same shop, as changed on another computer."""
    copy = shutil.copy(path, tmp_path / "other.duckdb")
    with Store(copy) as store:
        rename(store, "Other")
    return copy


MISHAPS = {
    "deleted": lambda path, _: path.unlink(),
    "renamed": lambda path, _: path.rename(path.with_name("renamed.duckdb")),
    "replaced": lambda path, other: other.replace(path),
    "folder moved": lambda path, _: path.parent.rename(path.parent.with_name("moved")),
    "folder deleted": lambda path, _: shutil.rmtree(path.parent),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_writes_are_refused_and_the_open_shop_can_be_saved(path, other_version, tmp_path, mishap):
    with Store(path) as store:
        rename(store, "Acknowledged")
        MISHAPS[mishap](path, other_version)
        for write in (lambda: rename(store, "Refused"), lambda: back_up(store)):
            with pytest.raises(StoreDisplaced, match="moved, replaced or deleted"):
                write()
        store.save_as(tmp_path / "saved.duckdb")
    assert name_at(tmp_path / "saved.duckdb") == "Acknowledged"
    assert not path.exists() or name_at(path) == "Other"


def test_a_file_that_goes_during_a_transaction_is_noticed_before_the_commit(path):
    with Store(path) as store, pytest.raises(StoreDisplaced), store.write():
        path.unlink()


def test_a_deleted_shop_saved_under_its_own_name_carries_on_whole(demo_path):
    with Store(demo_path) as store:
        with store.write() as db:
            db.execute('CREATE SCHEMA IF NOT EXISTS undo; CREATE TABLE undo."1 1 orders" AS FROM orders LIMIT 5')
        before = contents(store)
        demo_path.unlink()
        store.save_as(demo_path)
        assert contents(store) == before
        rename(store, "After")
    assert name_at(demo_path) == "After"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets no program overwrite it")
def test_a_file_that_was_overwritten_in_place_is_left_as_the_other_program_wrote_it(path, other_version):
    with Store(path) as store:
        rename(store, "Acknowledged")
        shutil.copyfile(other_version, path)
        with pytest.raises(StoreDisplaced, match="overwritten"):
            rename(store, "Refused")
    assert path.read_bytes() == other_version.read_bytes()
    assert name_at(path) == "Other"


def test_a_new_time_or_a_deleted_journal_stops_no_write(path):
    with Store(path) as store:
        rename(store, "First")
        path.touch()
        path.with_name("shop.duckdb.wal").unlink()
        rename(store, "Second")
    assert name_at(path) == "Second"


def test_a_renamed_file_has_every_acknowledged_change_after_a_crash(path):
    renamed = path.with_name("renamed.duckdb")
    code = f"""if True:
        import os, pathlib
        from enclave.store import Profile, Store
        store = Store(pathlib.Path({str(path)!r}))
        try:
            for name in ("Acknowledged", "Refused"):
                with store.write() as db:
                    db.save(Profile(name=name))
                os.rename(store.path, {str(renamed)!r})
        finally:
            os._exit(0)
    """
    subprocess.run([sys.executable, "-c", code], check=True)
    assert name_at(renamed) == "Acknowledged"
