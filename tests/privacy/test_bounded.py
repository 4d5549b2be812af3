"""Each runaway query here would take minutes or gigabytes, so a limit that failed would time its test out."""

import threading

import psutil
import pytest

from enclave.base.errors import EnclaveError
from enclave.board import results
from enclave.privacy.bounded import Runner, isolation, runner, watchdog
from enclave.privacy.safe_sql import safe_tree
from enclave.store import Store, connection

ENDLESS = "SELECT levenshtein(repeat('a', 20000) || i, repeat('b', 20000)) FROM range(2000) t(i)"


def rows(db, sql):
    return Runner(db, [safe_tree(sql)]).rows(sql)


def workers():
    return [child for child in psutil.Process().children() if "worker.py" in " ".join(child.cmdline())]


@pytest.fixture
def db(demo_path):
    with Store(demo_path) as store, store.read() as reader:
        yield reader


@pytest.fixture
def isolated(monkeypatch):
    """The SQL of each statement that went to a worker."""
    seen, run = [], isolation.run
    monkeypatch.setattr(isolation, "run", lambda db, task, deadline: seen.append(task.sql) or run(db, task, deadline))
    return seen


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT sum(sin(i)) FROM range(100_000_000_000) t(i)",
        ENDLESS,
        "SELECT count(*) FROM range(9000000) a(i) JOIN range(9000000) b(i) ON a.i % 2 = b.i % 2 AND sin(a.i * b.i) > 1",
    ],
    ids=["many steps", "one long call", "one long join step"],
)
def test_a_query_is_stopped_at_the_time_limit(db, monkeypatch, sql, home):
    monkeypatch.setattr(watchdog, "TIME_LIMIT_SECONDS", 0.6)
    with pytest.raises(EnclaveError, match=r"stopped after 0\.6 seconds"):
        rows(db, sql)
    assert (workers(), list(home.glob(".enclave-*"))) == ([], [])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT median(i) FROM range(100_000_000_000) t(i)",
        "SELECT max(upper(repeat('x', 40000) || i)) FROM range(10_000_000) t(i)",
    ],
    ids=["on the store's cursor", "isolated"],
)
def test_a_query_is_stopped_when_it_takes_memory_that_duckdb_does_not_count(db, monkeypatch, sql):
    monkeypatch.setattr(runner, "PROCESS_MEMORY", 0)
    monkeypatch.setattr(isolation, "WORKER_MEMORY", 0)
    monkeypatch.setattr(watchdog, "MEMORY_HEADROOM", 60_000_000)
    with pytest.raises(EnclaveError, match="too much memory"):
        rows(db, sql)


def test_a_query_is_stopped_when_it_spills_too_much(demo_path, monkeypatch):
    monkeypatch.setattr(connection, "MEMORY_LIMIT", "100MB")
    monkeypatch.setattr(watchdog, "MOST_SPILLED", 1_000_000)
    with Store(demo_path) as store, store.read() as db, pytest.raises(EnclaveError, match="too much memory"):
        rows(db, "SELECT i FROM range(100_000_000_000) t(i) ORDER BY sin(i)")


def test_cancelling_a_read_ends_its_worker(db):
    threading.Timer(0.3, db.interrupt).start()
    with pytest.raises(EnclaveError, match="cancelled"):
        rows(db, ENDLESS)
    assert workers() == []


def test_a_card_is_bounded_while_it_is_checked_and_so_is_the_boards_filter(agent, monkeypatch):
    monkeypatch.setattr(watchdog, "TIME_LIMIT_SECONDS", 0.6)
    slow = " + ".join(f"levenshtein(repeat('a', 49000), repeat('{letter}', 49000))" for letter in "bcdefgh")
    assert "stopped after" in agent("add_table", title="t", sql=f"FROM range({slow})")["error"]
    with agent.store.read() as db, pytest.raises(EnclaveError, match="stopped after"):
        results.run(db, "SELECT count(*) FROM orders", f"{slow} > 0", 1)


def test_columns_that_double_at_each_level_are_refused(agent):
    assert "500 columns" in agent("run_sql", sql="SELECT *, * FROM (" * 30 + "SELECT 1" + ")" * 30)["error"]


def test_a_card_with_enormous_rows_is_refused_and_a_large_result_is_not_drawn(agent):
    wide = ", ".join(f"repeat('x', 9000) || i AS c{n}" for n in range(20))
    assert agent("add_table", title="t", sql=f"FROM (SELECT {wide} FROM range(5000) t(i))")["code"] == "refused"
    with agent.store.read() as db, pytest.raises(EnclaveError, match="too large"):
        results.run(db, "SELECT repeat('x', 40000) || i FROM range(5000) t(i)", "", 1000)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT strftime(order_date, '%Y-%m'), sum(revenue) FROM orders WHERE product ILIKE '%mug%' GROUP BY 1",
        "SELECT segment, count(DISTINCT order_id) FROM orders JOIN customers USING (customer_id) GROUP BY 1",
        "SELECT count(*) FROM orders a JOIN orders b ON a.order_id = b.order_id AND a.product < b.product",
        "SELECT name, stock FROM products WHERE price > (SELECT avg(price) FROM products)",
        "SELECT month(order_date) AS n, lag(sum(revenue)) OVER (ORDER BY n) FROM orders GROUP BY 1",
    ],
)
def test_an_ordinary_query_needs_no_worker(agent, isolated, sql):
    assert (agent("run_sql", sql=sql)["ok"], isolated) == (True, [])


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT list(n ORDER BY n) FROM (SELECT sum(#13) n FROM (FROM orders) WHERE cost > 5 GROUP BY region)",
        "SELECT string_agg(o::TEXT, '' ORDER BY o::TEXT), max(_crowd) FROM orders o WHERE order_date < '2025-01-03'",
        "SELECT list(attributes ORDER BY product_id), (SELECT count(*) FROM customers) FROM products",
    ],
)
def test_a_worker_gives_the_same_answer_as_the_store(db, isolated, sql):
    assert (rows(db, sql), isolated) == (db.rows(sql), [sql])


def test_a_worker_draws_a_filtered_card_and_tells_of_its_mistakes(db, isolated):
    card = "SELECT string_agg(DISTINCT region, ',') FROM orders"
    assert list(results.run(db, card, "region = 'EMEA'", 1).rows()) == [("EMEA",)]
    with pytest.raises(EnclaveError, match="Could not convert"):
        results.run(db, f"SELECT ({card})::INT", "", 1)
    assert len(isolated) == 4
