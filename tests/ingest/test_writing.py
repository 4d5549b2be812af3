from datetime import date
from decimal import Decimal

import pyarrow as pa
import pytest

from enclave.base.errors import EnclaveError
from enclave.importing.choices import Choices
from enclave.importing.session import Import
from enclave.ingest import comparing, staging, writing
from enclave.ingest.batch import Batch, SourceName
from enclave.ingest.decisions import Decisions
from enclave.inventory import BY_HAND, movements
from enclave.store import backups


def sales(numbers):
    return "Order,Date,SKU,Qty,Price\n" + "".join(f"{n},2025-01-05,A,1,10\n" for n in numbers)


@pytest.fixture
def scratch():
    made = staging.Staging(lambda _: None)
    yield made
    made.close()


def test_any_producer_can_hand_over_arrow_tables(importer, scratch):
    line = {"order_id": "7", "order_date": date(2025, 1, 5), "status": "completed", "product_id": "A"}
    batch = Batch.of(
        scratch,
        "A sync",
        SourceName("Web"),
        lines=pa.Table.from_pylist([line | {"quantity": 2, "amount": 20}]),
        products=pa.table({"product_id": ["A"], "name": ["Bolt"], "unit_cost": [4], "parent": ["BOLTS"]}),
        counts=pa.table({"product_id": ["A"], "stock": [9], "counted_on": [date(2025, 1, 1)]}),
        suppliers=pa.table({"name": ["Acme"], "minimum_order": [50]}),
    )
    with importer.store.read() as db:
        comparison = comparing.compare(db, batch, Decisions())
    writing.into_store(comparison, importer.store)
    assert importer.rows("SELECT source, order_id, product, revenue, cost FROM orders") == [("Web", "7", "Bolt", 20, 8)]
    assert importer.rows("SELECT stock, parent FROM products") == [(7, "BOLTS")]
    assert importer.rows("SELECT name, minimum_order FROM suppliers") == [("Acme", 50)]


def test_a_batch_has_only_the_columns_of_its_schema(scratch):
    with pytest.raises(TypeError, match="prize"):
        Batch.of(scratch, "A sync", SourceName("Web"), products=pa.table({"prize": [1]}))


def test_only_a_large_batch_is_worth_a_copy_of_the_store(importer):
    importer(sales(range(100)))(sales([100]))
    assert backups.newest_first(importer.store.path) == []
    importer(sales(range(200, 220)))
    assert len(backups.newest_first(importer.store.path)) == 1


def test_the_journal_holds_only_what_was_replaced(importer):
    importer(sales(range(100)))(sales([99, 100]))
    assert importer.column("order_id", 'undo."2 orders"') == ["99"]


def test_a_change_after_the_comparison_makes_it_stale_and_leaves_the_backups(importer):
    for copy in range(backups.KEPT + 1):
        importer(f"SKU,Stock\nA,{copy}")
    kept = backups.newest_first(importer.store.path)
    with Import(importer.write("SKU,Stock\nA,99")) as job:
        plan = job.plan(Choices(), importer.store)
        with importer.store.write() as db:
            movements.count(db, "A", Decimal(7), BY_HAND)
        with pytest.raises(EnclaveError, match="changed while"):
            writing.into_store(plan.comparison, importer.store)
    assert (importer.column("stock", "products"), backups.newest_first(importer.store.path)) == ([7], kept)
    assert len(kept) == backups.KEPT


def test_running_out_of_memory_is_a_plain_message(importer, monkeypatch):
    monkeypatch.setattr(staging, "MEMORY_LIMIT", "1MB")
    assert "not enough memory" in importer.refusal(sales(range(50_000)))


def test_running_out_of_room_to_spill_is_a_plain_message(scratch):
    scratch.execute("SET memory_limit = '20MB'; SET max_temp_directory_size = '1MB'")
    with pytest.raises(EnclaveError, match="disk is full"), scratch.explaining():
        scratch.table("SELECT md5(n::VARCHAR) FROM range(5000000) t(n)")


def test_a_shops_own_columns_may_have_any_name(importer):
    names = "Fact,Place,Key,Number,Line,Instance,Old ID,New ID,Day,File,Units,Listed,Now,Before"
    cells = ",x" * len(names.split(","))
    orders = f"Order,Date,Item,Qty,Price,Email,{names}\n1,2025-01-05,Bolt,1,10,kim@example.test{cells}"
    importer(orders)("SKU,Name,Cost,Stock,Counted on\nA,Bolt,4,9,2025-01-01")
    importer(f"Customer ID,Email,Country,{names}\n71,kim@example.test,NO{cells}", kinds={"*": "customers"})
    importer(orders, again=True)
    assert importer.rows("SELECT product_id, customer_id, country, cost FROM orders") == [("A", "71", "NO", 4)]
    assert importer.column("stock", "products") == [8]
