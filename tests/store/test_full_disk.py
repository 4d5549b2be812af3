import contextlib
import json
import subprocess
from pathlib import Path

import pytest

from enclave.base.errors import EnclaveError
from tests.support import COMMAND, Conversation, back_up

resource = pytest.importorskip("resource")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux, to limit another process's files")
def test_a_full_disk_gets_a_true_reply_and_loses_nothing(demo_path):
    with Conversation(demo_path) as call:
        assert call("add_note", markdown="before")["ok"]
        _, most = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.prlimit(call.process.pid, resource.RLIMIT_FSIZE, (1024, most))
        for reply in (call("add_note", markdown="during " * 500), call("list_low_stock")):
            assert (reply["code"], "disk" in reply["error"], "products" in reply) == ("failed", True, False)
        resource.prlimit(call.process.pid, resource.RLIMIT_FSIZE, (most, most))
        assert call("add_note", markdown="after")["ok"]
    board = subprocess.run([*COMMAND, "call", "read_dashboard", "--store", demo_path], capture_output=True).stdout
    assert [card["markdown"] for card in json.loads(board)["cards"]] == ["before", "after"]


@contextlib.contextmanager
def unable_to_grow(path):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (path.stat().st_size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def add_customers(store, count):
    """About 250 bytes each, which hardly compress."""
    with store.write() as db:
        name = " || ".join(["uuid()::TEXT"] * 6)
        db.execute(f"INSERT INTO customers (customer_id, name) SELECT uuid(), {name} FROM range({count})")


def customers(store):
    with store.read() as db:
        return db.value("SELECT count(*) FROM customers")


def test_a_store_that_duckdb_gave_up_after_a_failed_checkpoint_opens_itself_again(store):
    add_customers(store, 10_000)
    with unable_to_grow(store.path), pytest.raises(EnclaveError, match="disk is full"):
        back_up(store)
    add_customers(store, 1)
    assert customers(store) == 10_001
    assert back_up(store).path.exists()


def test_a_commit_is_acknowledged_if_only_the_checkpoint_after_it_fails(store):
    with store.write() as db:
        db.execute("CREATE TABLE padding AS SELECT hash(range) FROM range(3_000_000)")
    back_up(store)
    with unable_to_grow(store.path):
        add_customers(store, 70_000)  # enough to start a checkpoint, in a journal that is still smaller than the file
    assert Path(f"{store.path}.wal").exists(), "the checkpoint failed"
    add_customers(store, 1)
    assert customers(store) == 70_001
