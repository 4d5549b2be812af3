from datetime import date

from PySide6.QtCore import Qt

from enclave.store import Topic
from enclave.ui.products.history import HistoryDialog
from enclave.ui.products.not_goods import NotGoodsDialog
from tests.inventory.shops import add_product, sell


def products(app):
    app.click("Products")
    return app.until(lambda: app.workspace.native_views.get("products")).table


def a_hat_in_two_sizes(db):
    add_product(db, "S", name="Hat - S", parent="Hat", unit_cost=6, stock=900, counted_on=date(2025, 3, 31))
    add_product(db, "M", name="Hat - M", parent="Hat", unit_cost=6, stock=10, counted_on=date(2025, 3, 31))
    add_product(db, "MUG", name="Mug")
    add_product(db, "POST", name="Postage")
    for product_id, days in (("S", 20), ("M", 30), ("MUG", 40), ("POST", 60)):
        sell(db, product_id, range(days))
    db.execute("UPDATE orders SET cost = 6 WHERE product_id IN ('S', 'M')")


def test_variants_stand_under_their_product_and_follow_the_period(shop):
    app = shop(a_hat_in_two_sizes)
    table = products(app)
    app.until(lambda: app.cells(table, "name") == ["Postage", "Hat", "Hat - M", "Hat - S", "Mug"])
    assert [table.model.row(1)[name] for name in ("units", "revenue", "margin", "stock_value")] == [50, 500, 200, 5460]
    app.click("Show variants")
    app.pick("Period", "Last week")
    app.until(lambda: app.cells(table, "revenue") == [140, 70, 70])
    app.click("Show variants")
    app.pick("Shown", "Overstocked")
    app.until(lambda: app.cells(table, "name") == ["Hat", "Hat - S"])


def test_a_price_rise_for_all_sizes_is_made_and_reverted_together(shop):
    def fill(db):
        for size, stock in (("S", 0), ("M", 9)):
            add_product(db, size, name=f"Hat - {size}", parent="Hat", price=10, unit_cost=6, stock=stock, supplier="Co")
        add_product(db, "MUG", name="Mug", price=10, unit_cost=6, stock=4, supplier="Co")
        for product_id in ("S", "M", "MUG"):
            sell(db, product_id, range(30))

    def prices():
        return [price for (price,) in app.rows("SELECT price FROM products ORDER BY name")]

    app = shop(fill)
    table = products(app)
    app.until(lambda: app.cells(table, "name")[:1] == ["Hat"])
    app.click_row(table, 0)
    app.qtbot.keyClick(table.view, Qt.Key.Key_Return)
    app.type("Change the price by", "10%", app.dialog())
    app.click("Apply")
    app.until(lambda: prices() == [11, 11, 10] and not app.dialogs())
    app.click("History", table.parent())
    history = app.dialog(HistoryDialog).table
    app.click_row(history, 0)
    app.click_row(history, 1, Qt.KeyboardModifier.ShiftModifier)
    app.click("Revert")
    app.until(lambda: prices() == [10, 10, 10])
    app.click("Close")

    app.click("Enter lead times")
    app.find("Search suppliers")
    app.click("Restock what is low…")
    grid = app.dialog().grid
    app.until(lambda: [each.name for each in grid.cells.rows] == ["Hat - S", "Hat - M", "Mug"])


def test_selecting_all_of_a_long_list_survives_a_change_in_the_shop(shop):
    app = shop(lambda db: db.execute("INSERT INTO product_records (product_id, name) SELECT n, n FROM range(900) t(n)"))
    table = products(app)
    app.click_row(table, 0)
    app.qtbot.keyClick(table.view, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    with app.qtbot.waitSignal(table.loaded, timeout=30_000), app.store.write() as db:
        db.announce(Topic.PRODUCTS)
    assert table.selected_count() == 900


def test_postage_leaves_the_rankings_once_the_operator_agrees_and_stays_in_revenue(shop):
    app = shop(a_hat_in_two_sizes)
    app.page_click(".alert", "1 product may be postage, fees or the like")
    app.click("Save", app.dialog(NotGoodsDialog))
    app.sees("Marked 1 product as not goods.")
    table = products(app)
    app.sees("$1,500.00 revenue")
    app.pick("Shown", "Best sellers")
    app.until(lambda: app.cells(table, "name") == ["Hat", "Hat - M", "Hat - S", "Mug"])
