"""A small import sums up only its own months again."""

import pytest

from enclave.ingest import history
from enclave.store import Topic
from tests.importing.conftest import Importer

SUMS = "SELECT a, b, period, lines, round(value, 2) FROM rollup_slices ORDER BY ALL"


@pytest.fixture
def large(shop, tmp_path):
    return Importer(shop(orders_a_month=23_000).store, tmp_path)


def afresh(large):
    with large.store.write() as db:
        db.announce(Topic.ORDERS)
    return large.rows(SUMS)


def sales(day):
    return "Order,Date,SKU,Qty,Price,Region\n" + "".join(f"N{day}/{n},{day},P1,9,900,Region 1\n" for n in range(20))


def test_the_rollup_follows_imports_and_undo_as_a_fresh_one_would(large):
    start = large.rows(SUMS)
    for day, source in [("2021-08-30", None), ("2021-09-01", "Till"), ("2020-12-01", None)]:
        before = large.rows(SUMS)
        assert before != large(sales(day), source=source).rows(SUMS) == afresh(large)
    for _ in range(3):
        with large.store.write() as db:
            history.undo(db, history.to_undo(db).import_id)
    assert large.rows(SUMS) == start


def test_other_months_are_not_read_again(large):
    january = "SELECT sum(value) FROM rollup_cells WHERE period = 0"
    before = large.rows(january)
    large.change("UPDATE orders SET revenue = 0 WHERE order_date < '2021-02-01'")
    assert large(sales("2021-08-30")).rows(january) == before
