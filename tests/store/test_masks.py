import pytest

from enclave.store import masks
from enclave.store.columns import columns

LINES = """
    INSERT INTO orders (order_id, customer_id, order_date, status, amount, revenue)
    SELECT CASE WHEN i % 5 > 0 THEN 'N' || i END, CASE WHEN i % 3 > 0 THEN 'C' || i % 40 END,
           '2025-01-01', 'completed', 1, 1
    FROM range(300) t(i)
"""


@pytest.fixture
def db(store):
    with store.write() as writer:
        writer.execute(LINES)
        yield writer


def wrong_bits(db):
    return db.value(f"SELECT count(*) FROM orders WHERE {masks.quickest(db)} IS DISTINCT FROM {masks.computed()}")


def test_the_stored_bit_is_used_only_once_every_line_has_one(db):
    assert masks.COLUMN not in masks.quickest(db)
    masks.fill(db)
    assert masks.COLUMN in masks.quickest(db)
    assert wrong_bits(db) == 0
    db.execute(LINES)
    assert masks.COLUMN not in masks.quickest(db)


def test_stale_bits_are_set_again(db):
    masks.fill(db)
    db.execute("UPDATE orders SET customer_id = 'one buyer'")
    assert wrong_bits(db) > 0
    masks.fill(db)
    assert wrong_bits(db) == 0


def test_the_column_is_not_one_of_the_shops(db):
    assert masks.COLUMN not in [column.name for column in columns(db, "orders")]
