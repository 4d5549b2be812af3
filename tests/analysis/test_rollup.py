"""A large shop keeps daily totals and a sample of its lines, and a small import renews only its own days."""

import duckdb
import pytest

from enclave.ingest import history
from enclave.shop import Shop
from enclave.store import Topic
from tests.importing.conftest import Importer

KEPT = """
    SELECT order_date, lines, revenue, returns, sampled FROM rollup_days
    JOIN (SELECT order_date, sum(amount) AS sampled FROM rollup_sample GROUP BY 1) USING (order_date) ORDER BY 1
"""


@pytest.fixture
def large(shop, tmp_path):
    return Importer(shop(orders_a_month=23_000).store, tmp_path)


def afresh(large):
    with large.store.write() as db:
        db.announce(Topic.ORDERS)
    return large.rows(KEPT)


def sales(day):
    return "Order,Date,SKU,Qty,Price,Region\n" + "".join(f"N{day}/{n},{day},P1,9,900,Region 1\n" for n in range(20))


def test_the_rollup_follows_imports_and_undo_as_a_fresh_one_would(large):
    start = large.rows(KEPT)
    for day, source in [("2021-08-30", None), ("2020-12-01", "Till")]:
        before = large.rows(KEPT)
        assert before != large(sales(day), source=source).rows(KEPT) == afresh(large)
    for _ in range(2):
        with large.store.write() as db:
            history.undo(db, history.to_undo(db).import_id)
    assert large.rows(KEPT) == start


def test_other_days_are_not_read_again(large):
    january = "SELECT sum(revenue) FROM rollup_days WHERE order_date < '2021-02-01'"
    before = large.rows(january)
    large.change("UPDATE orders SET revenue = 0 WHERE order_date < '2021-02-01'")
    assert large(sales("2021-08-30")).rows(january) == before


def test_the_rollup_of_an_earlier_release_is_replaced_on_opening(large):
    kept = large.rows(KEPT)
    large.store.close()
    with duckdb.connect(str(large.store.path)) as db:
        db.execute("""
            DROP TABLE rollup_days; DROP TABLE rollup_sample; CREATE TABLE rollup_cells (period INTEGER);
            UPDATE documents SET body = '{"stamp": "5e", "dimensions": ["region"], "cells": {"step": 2}}'
            WHERE key = 'rollup'
        """)
    with Shop(large.store.path) as reopened, reopened.store.read() as db:
        assert db.rows(KEPT) == kept
        assert '"main"."rollup_cells"' not in db.tables()
