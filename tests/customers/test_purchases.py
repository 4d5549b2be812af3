"""The sums that a large shop keeps."""

from datetime import date

import pytest

from enclave.customers import purchases
from enclave.shop import Shop


@pytest.mark.parametrize(
    "change",
    [
        "INSERT INTO orders SELECT * REPLACE (DATE '2025-04-01' AS order_date, 'N' || order_id AS order_id) FROM {day}",
        "DELETE FROM {day}",
        "UPDATE orders SET customer_id = 'Other', revenue = 1 WHERE order_date = '2024-06-03'",
    ],
    ids=["a new day", "a day undone", "a day corrected"],
)
def test_they_follow_the_orders_and_go_when_the_shop_is_small_again(demo_path, monkeypatch, change):
    def summed():
        with shop.store.read() as db:
            return purchases.relation(db), db.rows(f"FROM {purchases.relation(db)} ORDER BY customer_id")

    monkeypatch.setattr(purchases, "KEPT_FROM_LINES", 1000)
    with Shop(demo_path) as shop:
        _, before = summed()
        with shop.store.write() as db:
            db.execute(change.format(day="orders WHERE order_date = '2024-06-03'"))
            db.announce_orders([date(2025, 4, 1) if "INSERT" in change else date(2024, 6, 3)])
        table, kept = summed()
        monkeypatch.undo()
        with shop.store.write() as db:
            purchases.roll_up(db)
        query, true = summed()
    assert (table.isidentifier(), query.isidentifier()) == (True, False)
    assert kept == true != before
