import shutil
import subprocess
import sys

import duckdb
import pytest

from enclave.base.errors import EnclaveError
from enclave.store import Profile, Store, StoreInUse, Topic, backups
from enclave.store import format as store_format
from enclave.store.demo import write_demo
from enclave.store.new_files import new_file
from tests.support import back_up, enclave


def name_of(store):
    with store.read() as db:
        return db.load(Profile).name


def test_a_write_that_raises_changes_and_announces_nothing(store):
    heard = []
    store.changed.subscribe(heard.append)

    def rename(name, fail):
        with store.write() as db:
            db.save(Profile(name=name))
            if fail:
                raise EnclaveError("no")

    with pytest.raises(EnclaveError):
        rename("Lost", fail=True)
    assert (name_of(store), heard) == ("Corner Shop", [])
    rename("Kept", fail=False)
    assert (name_of(store), heard) == ("Kept", [{Topic.SETTINGS}])


@pytest.mark.parametrize(
    "sql", ["DELETE FROM documents", "COPY orders TO '{}/out.csv'", "SET enable_external_access = true"]
)
def test_a_reader_can_neither_write_nor_reach_a_file(store, tmp_path, sql):
    with pytest.raises(duckdb.Error), store.read() as db:
        db.rows(sql.format(tmp_path))
    assert name_of(store) == "Corner Shop"
    assert not (tmp_path / "out.csv").exists()


def test_any_duckdb_client_reads_the_relations(empty_path):
    with duckdb.connect(str(empty_path), read_only=True) as db:
        assert db.sql("SELECT tags['storage_version'] FROM duckdb_databases() LIMIT 1").fetchall() == [("v1.4.0+",)]
        for relation in ("orders", "products", "customers", "offers"):
            assert db.sql(f"SELECT count(*) FROM {relation}").fetchall() == [(0,)]


@pytest.mark.parametrize("content", [b"", b"not a database" * 1000])
def test_a_file_that_is_no_store_is_refused_and_left_alone(tmp_path, content):
    path = tmp_path / "shop.duckdb"
    path.write_bytes(content)
    done = enclave("tools", "--store", path)
    assert (done.returncode, "is damaged, or is not an Enclave store" in done.stderr) == (1, True)
    assert path.read_bytes() == content


def test_a_store_damaged_in_its_data_says_so(demo_path):
    content = bytearray(demo_path.read_bytes())
    for at in range(20_000, len(content), 5_000):
        content[at] ^= 0xFF
    demo_path.write_bytes(content)
    done = enclave("call", "run_sql", '{"sql": "SELECT sum(revenue) FROM orders"}', "--store", demo_path)
    assert done.returncode == 1
    assert "damaged" in done.stderr + done.stdout


def test_another_programs_database_is_refused(tmp_path):
    duckdb.connect(str(tmp_path / "other.duckdb")).close()
    with pytest.raises(EnclaveError, match="not an Enclave store"):
        Store(tmp_path / "other.duckdb")


def test_a_store_from_a_newer_version_is_refused_untouched(empty_path):
    with duckdb.connect(str(empty_path)) as db:
        db.execute("UPDATE enclave_format SET version = 99")
    before = empty_path.read_bytes()
    with pytest.raises(EnclaveError, match="newer version"):
        Store(empty_path)
    assert empty_path.read_bytes() == before


def test_an_older_store_is_backed_up_and_migrated_once(empty_path, monkeypatch):
    added = [*store_format.MIGRATIONS, lambda db: db.execute("CREATE TABLE added AS SELECT 1 AS one")]
    monkeypatch.setattr(store_format, "MIGRATIONS", added)
    for _ in range(2):
        with Store(empty_path) as store, store.read() as db:
            assert (db.value("FROM added"), store_format.version(db)) == (1, store_format.newest())
    assert [backup.occasion for backup in backups.newest_first(empty_path)] == ["upgrade"]


def test_a_migration_that_fails_leaves_the_store_as_it_was(empty_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(
            store_format,
            "MIGRATIONS",
            [*store_format.MIGRATIONS, lambda db: db.execute("DELETE FROM documents; FROM missing")],
        )
        with pytest.raises(duckdb.CatalogException):
            Store(empty_path)
    with Store(empty_path) as store:
        assert name_of(store) == "Corner Shop"


def test_only_the_newest_backups_are_kept_and_the_file_stays_locked(store):
    taken = [back_up(store) for _ in range(backups.KEPT + 2)]
    assert backups.newest_first(store.path) == taken[: -backups.KEPT - 1 : -1]
    code = f"import duckdb; duckdb.connect({str(store.path)!r})"
    assert b"lock" in subprocess.run([sys.executable, "-c", code], capture_output=True).stderr
    with pytest.raises(StoreInUse):
        Store(store.path)


def test_a_new_store_does_not_replace_one_that_appeared_meanwhile(tmp_path):
    path = tmp_path / "shop.duckdb"

    def lose_the_race():
        with new_file(path) as draft:
            draft.write_text("second")
            path.write_text("first")

    with pytest.raises(EnclaveError, match="already exists"):
        lose_the_race()
    assert path.read_text() == "first"


def test_a_fresh_demo_takes_nothing_from_the_journal_of_a_deleted_one(demo_path, tmp_path):
    with Store(demo_path) as crashed:
        with crashed.write() as db:
            db.save(Profile(name="Deleted"))
        shutil.copy(f"{demo_path}.wal", tmp_path / "fresh.duckdb.wal")
    write_demo(tmp_path / "fresh.duckdb")
    with Store(tmp_path / "fresh.duckdb") as fresh:
        assert name_of(fresh) == "Northwind Trading Co."


@pytest.mark.parametrize("name", ["orders.csv", "which?.duckdb"])
def test_no_store_is_made_under_a_name_that_could_not_be_opened(tmp_path, name):
    with pytest.raises(EnclaveError, match="store"):
        write_demo(tmp_path / name)
    assert not (tmp_path / name).exists()
