"""Files of one layout are read together, and each still counts as it would alone."""

import pytest

from enclave.importing.choices import Choices
from enclave.importing.read import loading
from enclave.importing.session import Import

HEADER = "Order,Date,SKU,Qty,Price\n"


@pytest.fixture(params=["careful reader", "quick reader"], autouse=True)
def reader(request, monkeypatch):
    if request.param == "quick reader":
        monkeypatch.setattr(loading, "SCANNED_FROM_BYTES", 0)


def test_a_month_of_daily_files_is_checked_in_one_go(importer):
    steps = []
    files = importer.write({f"{day:02}.csv": f"{HEADER}{day},2025-01-{day:02},A,1,10" for day in range(1, 31)})
    with Import(files, steps.append) as job:
        assert job.plan(Choices(), None).comparison.totals.revenue == 300
    assert [step for step in steps if step.startswith("Checking")] == ["Checking 01.csv and 29 more files"]


def test_a_bad_cell_is_placed_in_its_own_file(importer):
    files = {"a.csv": HEADER + "1,2025-01-01,A,1,10", "b.csv": HEADER + "2,2025-01-02,A,1,10\n3,2025-01-02,A,x,10"}
    assert 'b.csv, line 3, column "Qty"' in importer.refusal(files)


def test_files_may_spell_days_and_numbers_differently(importer):
    rows = {"a": '13/01/2025,A,1,"1,5"', "b": '02/13/2025,A,1,"2,5"', "c": "03/13/2025,A,1,4.25"}
    importer({f"{name}.csv": f"{HEADER}{name},{row}" for name, row in rows.items()})
    assert importer.rows("SELECT month(order_date), amount FROM orders") == [(1, 1.5), (2, 2.5), (3, 4.25)]


def test_ids_written_as_floats_in_one_file_are_the_others_ids(importer):
    header = "Date,Amount,Customer ID\n"
    importer({"a.csv": header + "2025-01-01,1,17850.0", "b.csv": header + "2025-01-02,1,17850"})
    assert importer.column("customer_id", "customers") == ["17850"]


def test_each_file_may_end_in_its_own_total(importer):
    assert importer({f"{n}.csv": f"{HEADER}{n},2025-01-0{n},A,1,10\n,,,1,10" for n in (1, 2)}).revenue == 20


def test_an_order_in_two_files_has_its_discount_taken_once(importer):
    week = "Name,Created at,Lineitem quantity,Lineitem price,Lineitem sku,Discount Amount\n#1,2025-01-01,1,10,A,2"
    assert importer({"a.csv": week, "b.csv": week + "\n#2,2025-01-02,1,5,A,0"}).revenue == 13


def test_an_answer_holds_for_all_the_files(importer):
    files = importer.write({f"{n}.csv": f"Date,Qty,Price,Discount\n2025-01-0{n},1,200,10" for n in (1, 2)})
    assert importer(files, **importer.question(files).answers[0].changes).revenue == 360


def test_the_totals_account_for_every_row_of_the_files(importer):
    header = "Order,Date,SKU,Qty,Price,Currency,Refunded Amount\n"
    older = header + "1,2025-01-01,A,1,10,USD,\n2,2025-01-01,A,x,10,USD,\n3,2025-01-01,A,1,10,EUR,\nTotal,,,,30,,"
    newer = header + "1,2025-01-01,A,1,10,USD,\n4,2025-01-02,A,1,10,USD,3"
    importer({"older.csv": older, "newer.csv": newer}, skip_bad_rows=True, currency="USD")
    assert dict(importer.plan.row_counts) == {
        "Rows in the order files": "6",
        "Blank rows, totals and remarks": "−1",
        "Skipped as unreadable": "−1",
        "In another currency": "−1",
        "Also in a newer file": "−1",
        "Lines for partial refunds": "+1",
    }
    assert importer.column("count(*)") == [3]
    assert importer(HEADER + "9,2025-02-01,A,1,10").plan.row_counts == ()
