"""The weekly habit."""

import pytest

from enclave.base.errors import EnclaveError
from enclave.importing.choices import Choices
from enclave.importing.session import Import
from enclave.ingest import writing
from enclave.store import backups
from tests.support import set_stock

HEADER = "Order,Date,SKU,Qty,Price\n"
WEEK = HEADER + "1,2025-01-05,A,1,10\n1,2025-01-05,B,1,5\n2,2025-01-06,A,1,10"
LATER = HEADER + "1,2025-01-05,A,3,10\n3,2025-01-07,A,1,1"
DAYS = "Date,Amount\n2025-01-05,10\n2025-01-06,20"
PRODUCTS = "SKU,Name,Price,Cost,Stock\nA,Bolt,10,4,8"


def test_the_same_files_change_nothing(importer):
    files = {"products.csv": PRODUCTS, "days.csv": DAYS}
    with importer(files).store.write() as db:
        set_stock(db, {"A": 20})
    assert importer(files).plan.comparison is None
    assert not backups.newest_first(importer.store.path)
    importer(files | {"more.csv": "Date,Amount\n2025-02-01,1"})
    assert (importer.revenue, importer.column("stock", "products")) == (31, [20])
    assert importer({"products.csv": PRODUCTS}, again=True).column("stock", "products") == [8]


def test_an_overlapping_export_replaces_its_orders_after_a_backup(importer):
    assert importer(WEEK)(LATER).revenue == 41
    assert importer.plan.comparison.replaced.lines == 2
    assert [backup.occasion for backup in backups.newest_first(importer.store.path)] == ["import"]


def test_overlapping_files_of_one_import_count_once(importer):
    assert importer({"z.csv": WEEK, "a.csv": LATER, "copy.csv": WEEK}).revenue == 41


@pytest.mark.parametrize(("overlap", "revenue"), [("replace", 18), ("add", 38)])
@pytest.mark.parametrize("together", [False, True])
def test_days_without_order_ids_are_replaced_only_after_asking(importer, overlap, revenue, together):
    files = {"new.csv": "Date,Amount\n2025-01-06,7\n2025-01-07,1"}
    if together:
        files["old.csv"] = DAYS
    else:
        importer(DAYS)
    assert "--overlap replace" in importer.refusal(files)
    assert importer(files, overlap=overlap).revenue == revenue


def test_order_numbers_that_start_again_do_not_wipe_last_year(importer):
    next_year = HEADER + "1,2026-01-04,A,1,100\n2,2026-01-05,A,1,200"
    assert "started again" in importer(WEEK).refusal(next_year)
    assert importer(next_year, overlap="add").revenue == 325


def test_a_later_refund_of_an_order_leaves_its_sale(importer):
    assert importer(WEEK)(HEADER + "2,2025-02-01,A,-1,10").revenue == 15


def test_a_lines_cost_is_fixed_once_known(importer):
    importer(WEEK)(PRODUCTS)
    assert importer.rows("SELECT product, cost FROM orders") == [("Bolt", 4), (None, None), ("Bolt", 4)]
    importer(PRODUCTS.replace(",4,", ",6,"))(LATER)
    assert importer.column("cost", "orders ORDER BY order_id") == [12, 4, 6]


def test_a_stock_count_replaces_only_the_count(importer):
    importer(PRODUCTS).change("""INSERT INTO restock_orders (number, product_id, quantity, status, raised_at, raised_by)
                                 VALUES (1, 'A', 12, 'sent', now(), 'You')""")
    importer("Product,Warehouse,Quantity\nBolt,North,2\nBolt,South,1")
    assert importer.rows("SELECT product_id, name, price, stock, on_order FROM products") == [("A", "Bolt", 10, 3, 12)]


def test_lines_known_by_name_join_the_product_that_arrives_later(importer):
    importer("Date,Item,Qty,Price\n2025-01-05,Bolt,2,10")(PRODUCTS)
    assert importer.rows("SELECT product_id, cost FROM orders") == [("A", 8)]
    assert importer.column("product_id", "products") == ["A"]


@pytest.mark.parametrize(
    ("price", "overwrite", "stored"), [(11, False, (12, True)), (11, True, (11, False)), (12, False, (12, False))]
)
def test_a_price_changed_here_is_not_overwritten_silently(importer, price, overwrite, stored):
    importer(PRODUCTS).change("UPDATE product_records SET price = 12, price_unexported = true")
    importer(f"SKU,Price\nA,{price}", overwrite_prices=overwrite)
    assert importer.rows("SELECT price, price_unexported FROM product_records") == [stored]
    assert ("not yet sent" in importer.notes) == (price != 12)


def test_cancelling_while_the_store_is_written_changes_nothing(importer):
    importer(WEEK)
    with Import(importer.write(LATER), lambda step: step.startswith("Writing") and job.cancel()) as job:
        plan = job.plan(Choices(), importer.store)
        with pytest.raises(EnclaveError, match="cancelled"):
            writing.into_store(plan.comparison, importer.store)
    assert importer.revenue == 25


def test_a_plan_is_refused_if_another_import_came_first(importer):
    with Import(importer.write(WEEK)) as job:
        plan = job.plan(Choices(), importer.store)
        importer(WEEK)
        with pytest.raises(EnclaveError, match="changed while"):
            writing.into_store(plan.comparison, importer.store)
    assert importer.revenue == 25


def test_orders_known_by_email_join_the_customer_who_arrives_later(importer):
    importer("Date,Customer ID,Email,Amount\n2025-01-05,0,kim@example.test,5")
    importer({"customers.csv": "Customer ID,Email,Country\n71,Kim@example.test,NO"})
    assert importer.rows("SELECT customer_id, country FROM orders") == [("71", "NO")]
    assert importer.column("customer_id", "customers") == ["71"]


def test_earlier_orders_do_not_take_a_currency_silently(importer):
    importer("Order,Date,Amount\nA,2025-01-05,10")
    assert "will count in EUR too" in importer("Order,Date,Amount\nB,2025-01-06,€12").notes
    assert "too" not in importer("Order,Date,Amount\nC,2025-01-07,€12").notes


def test_a_senseless_figure_leaves_the_known_one(importer):
    importer("SKU,Name,Price,Stock,Lead time,Pack size\nA,Mug,5,3,7,6")
    importer("SKU,Name,Price,Stock,Lead time,Pack size\nA,Mug,5,4,99999,-1")
    assert importer.rows("SELECT stock, lead_time_days, pack_size FROM products") == [(4, 7, 6)]
    assert "99,999" in importer.notes
