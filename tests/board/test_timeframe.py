"""A board's period and filter: what they keep, how they read, and which points they leave unfinished."""

import pytest

from enclave.base.callers import OPERATOR
from enclave.base.errors import EnclaveError
from enclave.board import boards, conditions, drawing, editing, sharing
from enclave.board.cards import Definition
from tests.analysis.steady_shop import A_DAY, trade

TOTAL = "SELECT sum(revenue) AS revenue FROM orders"


@pytest.fixture
def db(store):
    with store.write() as db:
        trade(db, "2025-01-01", "2025-03-05")
    with store.read() as db:
        yield db


def test_an_unfinished_period_is_compared_with_the_same_days_before(db):
    kpi = drawing.draw(db, Definition(kind="kpi", sql=TOTAL), "", "this-month")["kpi"]
    assert (kpi["value"], kpi["previous"]) == (5 * A_DAY, 5 * A_DAY)


def test_a_query_that_names_the_period_reads_every_order(db):
    sql = "SELECT _period, count(DISTINCT order_date) FROM orders GROUP BY 1"
    rows = drawing.draw(db, Definition(kind="table", sql=sql), "", "last-week")["table"]["rows"]
    assert dict(rows) == {"earlier": 47, "previous": 7, "current": 7, "later": 3}


@pytest.mark.parametrize(("x", "where", "remarks"), [
    ("date_trunc('month', order_date)", "", ["March 2025 runs only to 5 Mar 2025."]),
    ("strftime(order_date, '%b %Y')", "", ["March 2025 runs only to 5 Mar 2025."]),
    ("date_trunc('month', order_date)", "order_date < '2025-03-01'", []),
    ("date_trunc('month', order_date)", "order_date BETWEEN '2025-01-20' AND '2025-02-28'",
     ["January 2025 counts only from 20 Jan 2025."]),
    ("order_date", "", []),
    ("product", "", []),
])  # fmt: skip
def test_a_point_that_stands_on_part_of_its_period_is_marked(db, x, where, remarks):
    sql = f"SELECT {x} AS x, sum(revenue) AS revenue FROM orders GROUP BY 1"
    drawn = drawing.draw(db, Definition(kind="chart", chart_type="line", sql=sql, x="x", y=["revenue"]), where)
    assert (drawn["remarks"], len(drawn["chart"]["unfinished"])) == (remarks, len(remarks))


@pytest.mark.parametrize(("where", "words"), [
    ("region = 'North' AND order_date >= '2025-03-01'", "where region is North and date is on or after 1 Mar 2025"),
    ("product_id IN ('P0', 'P1')", "where product is Tea or Jam"),
    ("year(order_date) = 2025 AND product ILIKE '%oat%'", "where year is 2025 and product contains “oat”"),
    ("revenue > 100 AND revenue / quantity < 3", "where revenue is over 100, and that meet a custom condition"),
    ("length(product) = 3", "that meet a custom condition"),
])  # fmt: skip
def test_a_filter_reads_as_words(db, where, words):
    assert conditions.in_words(db, where) == f"Only orders {words}"


def test_only_a_board_with_a_period_needs_the_second_format(store):
    with store.write() as db:
        editing.add_card(db, OPERATOR, "kpi", {"title": "Revenue", "sql": TOTAL})
        assert sharing.pack(boards.current(db)).version == 1
        editing.set_period(db, OPERATOR, "last-month")
        shared = sharing.pack(boards.current(db))
        assert (shared.version, shared.period) == (2, "last-month")


def test_a_period_holds_no_days_of_the_operators_choosing(store):
    with pytest.raises(EnclaveError, match="such as last-week"), store.write() as db:
        editing.set_period(db, OPERATOR, "2025-03-04")
