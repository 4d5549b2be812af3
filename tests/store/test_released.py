"""Whatever a user stored with a release opens whole in every later one.

Each folder in released/ holds a store as one format version wrote it, a shared board, and what could be read from
them then. They are never rebuilt.
"""

import gzip
import json
from pathlib import Path

import pytest

from enclave.agents.assistant.history import entries, headings
from enclave.approvals import proposals, standing
from enclave.board import boards, sharing
from enclave.inventory import history
from enclave.privacy import log
from enclave.privacy.limits import Limits
from enclave.privacy.replies import plain
from enclave.store import Profile, Store, columns
from enclave.store import format as store_format
from enclave.store.demo import ORIGINAL

RELEASED = sorted((Path(__file__).parent / "released").iterdir())
RELATIONS = {"orders": "order_id, line_no", "products": "1", "customers": "1", "offers": "1"}


def contents(agent):
    with agent.store.read() as db:
        found = {name: db.records(dict, f"FROM {name} ORDER BY {order}") for name, order in RELATIONS.items()}
        for line in found["orders"]:
            del line["_crowd"]
        found |= {
            "profile": db.load(Profile),
            "limits": db.load(Limits),
            "shared": [
                column.name for column in columns.columns(db, "orders") if column.shared and column.name != "source"
            ],
            "meter": log.meter(db),
            "standing approvals": standing.in_force(db),
            "expired": [proposal.reason for proposal in proposals.expired(db)],
            "history": history.entry(db, 1),
            "board": boards.current(db).content,
            "conversations": [entries(db, each.conversation_id) for each in headings(db)],
        }
    return plain(found) | {tool: agent(tool) for tool in ("list_restock_orders", "get_cart", "undo")}


def assert_kept(then, now):
    """Later versions may add fields, and lose none."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_kept(value, now[key])
    elif isinstance(then, list):
        for earlier, later in zip(then, now, strict=True):
            assert_kept(earlier, later)
    else:
        assert now == then


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_a_released_store_and_board_open_whole(folder, tmp_path, agent_on):
    path = tmp_path / "shop.duckdb"
    path.write_bytes(gzip.decompress((folder / "shop.duckdb.gz").read_bytes()))
    agent = agent_on(path)
    assert_kept(json.loads((folder / "contents.json").read_text(encoding="utf-8")), contents(agent))
    board = sharing.read_file(folder / "board.json")
    with agent.store.read() as db:
        assert sharing.fit(db, board).cards == [None] * 4


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_a_migrated_store_whose_file_has_gone_is_saved_whole(folder, tmp_path, agent_on):
    path = tmp_path / "shop.duckdb"
    path.write_bytes(gzip.decompress((folder / "shop.duckdb.gz").read_bytes()))
    Store(path).close()
    with Store(path) as store:
        path.unlink()
        store.save_as(tmp_path / "saved.duckdb")
    saved = agent_on(tmp_path / "saved.duckdb")
    assert_kept(json.loads((folder / "contents.json").read_text(encoding="utf-8")), contents(saved))


def test_every_format_that_is_migrated_has_a_released_store():
    assert {folder.name for folder in RELEASED} >= {f"format-{n}" for n in range(1, store_format.newest())}


def test_the_demo_has_the_newest_schema(demo_path, store):
    schema = "SELECT table_name, column_name, data_type, is_nullable FROM information_schema.columns ORDER BY ALL"
    with Store(demo_path) as demo, demo.read() as built, store.read() as fresh:
        assert built.rows(schema) == fresh.rows(schema), f"rebuild {ORIGINAL.name} with scripts/build_demo.py"
