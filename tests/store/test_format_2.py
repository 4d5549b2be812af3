"""A shop that comes from format 1 carries on where it was. Each test starts from the released store."""

import gzip
import json
from contextlib import ExitStack
from pathlib import Path

import duckdb
import pytest

from enclave.importing.columns import layouts
from enclave.importing.read.tables import Table
from enclave.ingest import sources
from enclave.inventory import BY_HAND
from enclave.inventory.reverting import revert
from enclave.store import Store, columns
from tests.importing.conftest import Importer

RELEASED = Path(__file__).parent / "released" / "format-1" / "shop.duckdb.gz"
COUNTED_BEFORE_THE_SALES = "UPDATE product_records SET counted_on = '2025-01-01'"
SHOPIFY = "Name,Created at,Lineitem quantity,Lineitem price,Lineitem sku\n"


@pytest.fixture
def upgraded(tmp_path):
    """The mug, 0123, has a count of 2 and a receipt of 4. The tea has a count of 40."""
    with ExitStack() as stores:

        def upgrade(sql="SELECT 1", parameters=()):
            (path := tmp_path / "shop.duckdb").write_bytes(gzip.decompress(RELEASED.read_bytes()))
            with duckdb.connect(str(path)) as db:
                db.execute(sql, parameters)
            return Importer(stores.enter_context(Store(path)), tmp_path)

        yield upgrade


def stock(shop):
    return dict(shop.rows("SELECT product_id, stock FROM products"))


def test_stock_is_as_it_was_and_follows_only_new_sales(upgraded):
    shop = upgraded(COUNTED_BEFORE_THE_SALES)
    assert stock(shop) == {"0123": 6, "TEA": 40}
    shop("Order,Date,SKU,Qty,Price\n101,2025-01-14,0123,2,9.5\n900,2025-06-01,TEA,3,6")
    assert stock(shop) == {"0123": 6, "TEA": 37}


def test_removing_the_old_orders_gives_back_no_stock_that_they_never_took(upgraded):
    shop = upgraded(COUNTED_BEFORE_THE_SALES)
    sources.remove(shop.store, 1)
    assert stock(shop) == {"0123": 6, "TEA": 40}


def test_an_old_receipt_and_an_old_count_can_be_reverted(upgraded):
    shop = upgraded("""
        INSERT INTO product_changes BY NAME
        SELECT 5 AS change_id, now() AS changed_at, 'TEA' AS product_id, 'stock' AS kind, 33 AS before, 40 AS after,
               false AS left_platform_price, DATE '2025-06-01' AS counted_before, 'You' AS proposed_by, '' AS reason
    """)
    with shop.store.write() as db:
        for change_id in (4, 5):
            revert(db, change_id, BY_HAND)
    assert stock(shop) == {"0123": 2, "TEA": 33}


def test_old_work_is_not_overwritten_silently(upgraded):
    shop = upgraded("""
        INSERT INTO product_changes BY NAME
        SELECT 5 AS change_id, now() AS changed_at, '0123' AS product_id, 'unit_cost' AS kind, 3 AS before, 4 AS after,
               false AS left_platform_price, 'You' AS proposed_by, '' AS reason
    """)
    shop("SKU,Cost,Stock\n0123,3,2")
    assert [each.work for each in shop.plan.comparison.differences] == ["4 received here", "typed here"]


def test_a_count_by_location_replaces_the_old_total(upgraded):
    assert stock(upgraded(COUNTED_BEFORE_THE_SALES)("SKU,Location,Stock\nTEA,Shop,38"))["TEA"] == 38


@pytest.mark.parametrize("source", [None, "Web"])
def test_old_orders_are_not_doubled_by_the_source_that_brings_them_again(upgraded, source):
    shop = upgraded()
    before = shop.revenue
    shop(SHOPIFY + "101,2025-01-14,2,9.5,0123\n900,2025-06-01,1,6,TEA", source=source)
    assert shop.revenue == before + 6
    assert shop.column("source", "orders WHERE order_id = '101'") == [source or "Shopify"]


def test_another_till_does_not_take_old_orders(upgraded):
    shop = upgraded()
    before = shop.revenue
    assert shop("Order,Date,SKU,Qty,Price\n101,2025-01-14,SOFA,1,500", source="Till").revenue == before + 500


def test_a_platforms_exports_keep_going_where_they_went(upgraded):
    signature = layouts.signature(Table("", tuple(SHOPIFY.strip().split(",")), None, Path()))
    shop = upgraded("UPDATE documents SET body = ? WHERE key = 'imports'", [json.dumps({"layouts": {signature: {}}})])
    assert shop(SHOPIFY + "900,2025-06-01,1,6,TEA").column("DISTINCT source") == ["Imported"]


def test_receipts_that_were_merged_lose_only_the_day_that_comes_again(upgraded):
    shop = upgraded("UPDATE orders SET order_id = '1'")
    before = shop.revenue
    assert shop("Order,Date,SKU,Qty,Price\n1,2025-01-14,0123,2,9.5\n1,2025-06-01,TEA,1,6").revenue == before + 6


def test_an_imported_column_called_source_keeps_its_values_and_its_privacy(upgraded):
    shop = upgraded("ALTER TABLE orders ADD COLUMN source VARCHAR DEFAULT 'A friend'")
    assert shop.rows("SELECT DISTINCT source, source_source FROM orders") == [("Imported", "A friend")]
    with shop.store.read() as db:
        assert not next(each.shared for each in columns.columns(db, "orders") if each.name == "source_source")
