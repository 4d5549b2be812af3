from datetime import date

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


def test_postage_leaves_the_rankings_once_the_operator_agrees_and_stays_in_revenue(shop):
    app = shop(a_hat_in_two_sizes)
    app.page_click(".alert", "1 product may be postage, fees or the like")
    app.click("Save", app.dialog(NotGoodsDialog))
    app.sees("Marked 1 product as not goods.")
    table = products(app)
    app.sees("$1,500.00 revenue")
    app.pick("Shown", "Best sellers")
    app.until(lambda: app.cells(table, "name") == ["Hat", "Hat - M", "Hat - S", "Mug"])
