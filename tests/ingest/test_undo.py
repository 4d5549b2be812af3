from decimal import Decimal

import pytest

from enclave.base.errors import EnclaveError
from enclave.ingest import history, sources
from enclave.inventory import BY_HAND, edit, movements
from enclave.store import Profile

SHOPIFY = "Handle,Title,Variant SKU,Variant Price,Cost per item,Variant Inventory Qty\n"
IMPORTS = [
    "Order,Date,Item,Qty,Price,Email\n1,2025-01-05,Bolt,2,10,kim@example.test\n2,2025-01-06,Nut,1,3,lee@example.test",
    {
        "products.csv": SHOPIFY + "bolt,Bolt,A,10,4,8",
        "customers.csv": "Customer ID,Email,Country,Tier\n71,kim@example.test,NO,gold",
        "suppliers.csv": "Supplier,Lead time\nAcme,9",
        "acme price list.csv": "SKU,Name,Price\nX,Washer,1",
    },
    {
        "orders.csv": "Order,Date,SKU,Qty,Price,Customer ID,Note\n1,2025-01-05,A,3,€10,71,a\n3,2025-01-07,A,1,€9,72,",
        "products.csv": SHOPIFY + "bolt,Big Bolt,A,12,5,6\ncap,Cap,B,1,1,1",
        "stock.csv": "SKU,Location,Stock\nA,Shop,1\nA,Depot,2",
        "acme price list.csv": "SKU,Name,Price\nY,Rivet,2",
    },
    SHOPIFY.replace("Handle", "Name,Created at,Lineitem quantity,Lineitem price,Handle") + "1,2025-02-01,1,5,,,,,,",
]


def everything(importer):
    tables = importer.column("table_name", "duckdb_tables() WHERE schema_name = 'main' AND table_name <> 'imports'")
    return {table: sorted(map(repr, importer.rows(f"FROM {table}"))) for table in tables}


def undo(importer):
    with importer.store.write() as db:
        history.undo(db, history.to_undo(db).import_id)


def test_undoing_imports_in_turn_leaves_every_table_as_it_was(importer):
    states = []
    for files in IMPORTS:
        states.append(everything(importer))
        importer(files)
    for state in reversed(states):
        assert everything(importer) != state
        undo(importer)
        assert everything(importer) == state


def test_an_undone_file_can_be_imported_again(importer):
    undo(importer(IMPORTS[0]))
    assert importer(IMPORTS[0]).revenue == 23


def test_work_done_since_stays(importer):
    importer("SKU,Name,Price,Cost\nA,Bolt,10,4")("SKU,Name,Price,Cost\nA,Bolt,11,5\nB,Nut,1,1\nC,Cap,1,1")
    with importer.store.write() as db:
        edit(db, "price", {"A": Decimal(20)}, BY_HAND)
        movements.count(db, "B", Decimal(7), BY_HAND)
        db.save(Profile(name="Renamed"))
    undo(importer)
    assert importer.rows("SELECT product_id, price, unit_cost, stock FROM products ORDER BY 1") == [
        ("A", 20, 4, None),
        ("B", 1, 1, 7),
    ]
    with importer.store.read() as db:
        assert db.load(Profile).name == "Renamed"


def test_replaced_orders_come_back_under_their_sources_new_name(importer):
    importer("Order,Date,Amount\n1,2025-01-05,5")("Order,Date,Amount\n1,2025-01-05,5\n2,2025-01-06,7")
    with importer.store.write() as db:
        sources.rename(db, 1, "Till")
    undo(importer)
    assert importer.rows("SELECT source, revenue FROM orders") == [("Till", 5)]


def test_only_the_latest_can_be_undone_and_only_a_few_in_turn(importer):
    for day in range(1, history.UNDOABLE + 2):
        importer(f"Date,Amount\n2025-01-0{day},1")
    with pytest.raises(EnclaveError, match="latest"), importer.store.write() as db:
        history.undo(db, 2)
    for _ in range(history.UNDOABLE):
        undo(importer)
    with importer.store.read() as db:
        assert (history.to_undo(db), importer.revenue) == (None, 1)
    assert importer.column("undone_at IS NOT NULL", "imports ORDER BY import_id") == [False] + [True] * history.UNDOABLE
