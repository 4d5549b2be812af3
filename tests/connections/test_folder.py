import asyncio
import os
import threading
import time

import pytest

from enclave.runtime.syncing import connecting, folders
from enclave.store import saved_connections

ORDERS = "Order,Date,SKU,Quantity,Total\n{0},2026-01-{0},A,1,{0}\n"
STOCK = "Handle,Title,Variant SKU,Variant Inventory Qty,Variant Price\na,Mug,A,{},5\n"


@pytest.fixture
def folder(owner, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    owner.do(connecting.add, asyncio.run(connecting.tested("folder", str(folder), None)))
    return folder


def drop(path, text, seconds_ago=5):
    path.write_text(text)
    os.utime(path, (time.time() - seconds_ago,) * 2)


def test_a_new_layout_waits_and_is_imported_by_itself_from_then_on(owner, folder):
    drop(folder / "monday.csv", ORDERS.format(13))
    drop(folder / "tuesday.csv", ORDERS.format(14))
    for name in ("wednesday.csv.crdownload", "~$lock.xlsx", "photo.jpg"):
        drop(folder / name, ORDERS.format(15))
    assert [note[:25] for note in owner.sync().notes] == ['"monday.csv" waits for yo', '"tuesday.csv" waits for y']
    owner.import_(ORDERS.format(13), source="Till")
    outcome = owner.sync()
    assert (outcome.text, outcome.notes, owner.sync().text) == ("imported tuesday.csv", [], "nothing new")
    assert owner.rows("SELECT source, sum(revenue) FROM orders GROUP BY 1") == [("Till", 27)]


def test_a_file_that_raises_a_question_waits_until_it_is_skipped(owner, folder):
    drop(folder / "stock.csv", STOCK.format(4))
    owner.sync()
    owner.receive("A", 6)
    drop(folder / "stock.csv", STOCK.format(3))
    assert "Does the file know of that?" in owner.sync().notes[0]
    owner.do(lambda db: folders.pass_over(db, saved_connections.every(db)[0], "stock.csv"))
    assert (owner.sync().notes, owner.of("A")) == ([], 10)


def test_a_count_is_of_its_files_day_and_an_old_file_waits(owner, folder):
    drop(folder / "stock.csv", STOCK.format(4), seconds_ago=3 * 86400)
    owner.sync()
    assert owner.value("SELECT current_date - counted_on FROM stock_levels") in (2, 3, 4)
    drop(folder / "older.csv", STOCK.format(9), seconds_ago=9 * 86400)
    assert ("older than the latest import" in owner.sync().notes[0], owner.of("A")) == (True, 4)


def test_a_file_that_is_still_being_written_is_left_for_later(owner, folder, monkeypatch):
    monkeypatch.setattr(folders, "QUIET_SECONDS", 1)
    (path := folder / "stock.csv").write_text(STOCK.format(4))
    is_finished = threading.Event()

    def write_on():
        while not is_finished.wait(0.02):
            with path.open("a") as file:
                file.write("\n")

    (writer := threading.Thread(target=write_on)).start()
    outcome = owner.sync()
    is_finished.set()
    writer.join()
    assert (outcome.text, owner.sync().text) == ("nothing new", "imported stock.csv")


def test_a_folder_that_has_gone_is_named(owner, folder):
    folder.rmdir()
    assert "cannot be read" in owner.try_sync().text
