"""Whatever a user stored with a release opens whole in every later one.

Each folder in released/ holds a store as one format version wrote it, a shared board, and what could be read from
them then. They are never rebuilt. Where a migration moves data to another table or document, change `contents` to read
it from there.
"""

import gzip
import importlib
import json
import pkgutil
import re
from pathlib import Path

import pytest

import enclave
from enclave.agents.assistant.history import entries, headings
from enclave.approvals import proposals, standing
from enclave.board import boards, sharing
from enclave.ingest import history as imports
from enclave.inventory import history, unsent
from enclave.privacy import log
from enclave.privacy.limits import Limits
from enclave.privacy.replies import plain
from enclave.store import Document, Profile, Store, columns
from enclave.store import format as store_format
from enclave.store.demo import ORIGINAL

FOLDER = Path(__file__).parent / "released"
RELEASED = sorted(FOLDER.iterdir())
RELATIONS = {"orders": "order_id, line_no", "products": "1", "customers": "1", "offers": "1"}
RELATIONS |= {"stock_levels": "ALL", "suppliers": "1", "purchase_orders": "1"}
# Enclave works these out from the orders, and a later version may get other figures.
DERIVED_TABLES = {"forecast_runs", "forecast_records"}
# The released stores have imported a column called `coupon`, which a new store lacks. Views are compared by their
# sorted words, because the order and the brackets in which DuckDB prints one change once it has been saved.
SCHEMA = r"""
    SELECT table_name, column_name, data_type, is_nullable FROM information_schema.columns
    WHERE table_schema = 'main' AND column_name <> 'coupon'
    UNION ALL SELECT view_name, NULL, list_sort(regexp_extract_all(sql, '\w+|[^\s()]'))::VARCHAR, NULL
    FROM duckdb_views() WHERE NOT internal
    ORDER BY ALL
"""


def unpacked(folder, tmp_path):
    (path := tmp_path / "shop.duckdb").write_bytes(gzip.decompress((folder / "shop.duckdb.gz").read_bytes()))
    return path


def recorded(folder):
    return json.loads((folder / "contents.json").read_text(encoding="utf-8"))


def document_types():
    for module in pkgutil.walk_packages(enclave.__path__, "enclave."):
        if not module.name.startswith(("enclave.__main__", "enclave.ui.")):
            importlib.import_module(module.name)
    found = Document.__subclasses__()
    found += [fuller for each in found for fuller in each.__subclasses__()]  # such as Rules, which extends RulesText
    return {each.key: each for each in found if each.__module__.startswith("enclave.")}


def table_names(db):
    names = db.values("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'main' AND NOT temporary ORDER BY 1")
    return [name for name in names if name not in {"enclave_format", "documents", *DERIVED_TABLES, *RELATIONS}]


def contents(agent):
    agent.shop.wait_for_forecasts()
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
            "forecast of the overruled weeks": db.rows("""
                SELECT product_id, forecasts.units FROM forecasts SEMI JOIN forecast_overrides USING (product_id)
                WHERE weeks = 4
            """),
            "waiting to be sent": unsent.every(db),
            "import to undo": imports.to_undo(db),
            "documents": {key: db.load(document) for key, document in sorted(document_types().items())},
            "tables": {name: db.records(dict, f"FROM {name} ORDER BY ALL") for name in table_names(db)},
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
def test_a_released_store_and_board_open_whole(folder, tmp_path, agent_on, store):
    agent = agent_on(unpacked(folder, tmp_path))
    assert_kept(recorded(folder), contents(agent))
    board = sharing.read_file(folder / "board.json")
    with agent.store.read() as db, store.read() as new:
        assert sharing.fit(db, board).cards == [None] * 4
        assert db.rows(SCHEMA) == new.rows(SCHEMA), "a change to a table or a view needs a migration"


def test_an_import_made_in_format_2_can_still_be_undone(tmp_path):
    figures = """
        SELECT count(*), sum(revenue), (SELECT stock FROM stock_levels WHERE (product_id, location) = ('TEA', 'Stall'))
        FROM orders WHERE source = 'Market stall'
    """
    with Store(unpacked(FOLDER / "format-2", tmp_path)) as store, store.write() as db:
        assert db.row(figures) == (12, 161.5, 39)
        imports.undo(db, imports.to_undo(db).import_id)
        assert db.row(figures) == (10, 125.5, 45)


@pytest.mark.parametrize("folder", RELEASED, ids=lambda folder: folder.name)
def test_a_released_store_whose_file_has_gone_is_saved_whole(folder, tmp_path, agent_on):
    path = unpacked(folder, tmp_path)
    Store(path).close()
    with Store(path) as store:
        path.unlink()
        store.save_as(tmp_path / "saved.duckdb")
    saved = agent_on(tmp_path / "saved.duckdb")
    assert_kept(recorded(folder), contents(saved))


def test_every_format_that_is_migrated_has_a_released_store():
    assert {folder.name for folder in RELEASED} >= {f"format-{n}" for n in range(1, store_format.newest())}


def test_no_view_calls_if_which_older_duckdb_clients_cannot_run(store):
    with store.read() as db:
        views = dict(db.rows("SELECT view_name, sql FROM duckdb_views() WHERE NOT internal"))
    assert "products" in views
    assert [name for name, sql in views.items() if re.search(r'\bif"?\(', sql, re.IGNORECASE)] == []


def test_the_demo_has_the_newest_schema(demo_path, store):
    with Store(demo_path) as demo, demo.read() as built, store.read() as fresh:
        assert built.rows(SCHEMA) == fresh.rows(SCHEMA), f"rebuild {ORIGINAL.name} with scripts/build_demo.py"
