"""The committed demo store carries its story, and has something to show in every view."""

import pytest

from enclave.customers import stopped_buying
from enclave.store import Profile, Store


@pytest.fixture
def db(demo_path):
    with Store(demo_path) as store, store.read() as db:
        yield db


def test_it_is_two_years_of_northwind(db):
    profile = db.load(Profile)
    assert (profile.name, profile.currency, profile.is_demo) == ("Northwind Trading Co.", "USD", True)
    assert db.row("""
        SELECT count(*), min(order_date)::VARCHAR, max(order_date)::VARCHAR, count(DISTINCT channel) FROM orders
    """) == (59_615, "2023-04-01", "2025-03-31", 3)


def test_only_emea_moves_in_march(db):
    moves = dict(
        db.rows("""
            SELECT region, sum(revenue) FILTER (month(order_date) = 3) / sum(revenue) FILTER (month(order_date) = 2) - 1
            FROM orders WHERE year(order_date) = 2025 GROUP BY 1
        """)
    )
    assert round(moves.pop("EMEA"), 2) == -0.52
    assert [abs(move) < 0.05 for move in moves.values()] == [True] * 3


def test_aurora_is_out_of_stock_and_three_more_products_are_low(db):
    assert db.values("SELECT stock FROM products WHERE supplier = 'Aurora Supply'") == [0] * 4
    assert db.row("SELECT count(*) FILTER (stock < reorder_level), sum(on_order) FROM products") == (7, 0)
    assert db.row("SELECT max(number), max(purchase_order) FROM restock_orders") == (1041, 1041)


def test_it_has_suppliers_with_terms_a_season_ahead_and_lapsed_customers(db):
    assert db.row("SELECT count(*), count(COLUMNS(* EXCLUDE (name, minimum_order))) FROM suppliers") == (20,) * 7
    fans = db.rows("""
        SELECT stock, list(units ORDER BY weeks) FROM products JOIN forecasts USING (product_id)
        WHERE category = 'Cooling' GROUP BY product_id, stock
    """)
    assert [april < stock / 4 and until_july > 2 * stock for stock, (april, _, until_july, _) in fans] == [True] * 3
    assert stopped_buying(db).count == 38
