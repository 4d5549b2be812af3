"""A morning in Products and Restock orders, with the mouse and the keyboard."""

import csv
from decimal import Decimal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton

from enclave.inventory import BY_HAND, edit
from enclave.purchasing.rules import MostUnits, Rules
from enclave.store import Topic
from enclave.ui.products.history import HistoryDialog
from tests.inventory.shops import add_product, sell

DOCK = "NW-1121"
SHIFT = Qt.KeyboardModifier.ShiftModifier


def open_view(app, title):
    app.click(title, app.workspace.sidebar)
    return app.until(lambda: app.workspace.native_views.get(app.workspace.view))


def search(app, view, text, count):
    app.type("Search products", text)
    app.until(lambda: view.table.model.rowCount() == count)


def figure(app, name, product_id=DOCK):
    ((value,),) = app.rows(f"SELECT {name} FROM products WHERE product_id = ?", [product_id])
    return value


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_restock_a_selection(app):
    products = open_view(app, "Products")
    app.sees("7 need attention")
    search(app, products, "aurora", 4)
    assert (app.cells(products.table, "product_id")[0], set(app.cells(products.table, "status"))) == (DOCK, {"Out"})
    app.click_row(products.table, 0)
    app.click_row(products.table, 3, SHIFT)
    app.click("Restock…")
    app.click("Make the purchase orders", app.dialog())
    app.sees("3 need attention")
    assert app.rows("SELECT number, supplier FROM purchase_orders WHERE status = 'raised'") == [(1042, "Aurora Supply")]


def test_revert_a_price_that_an_agent_proposed(app):
    before = figure(app, "price")
    pending = app.begin("set_product_price", lines=[{"product_id": DOCK, "price": 139}], reason="<b>Scarce</b> now.")
    app.approve()
    assert app.finish(pending)["prices"] == [{"product_id": DOCK, "before": float(before), "price": 139}]
    products = open_view(app, "Products")
    unsent = app.find("Changes to send", QPushButton)
    app.until(lambda: unsent.text().strip() == "1 change to send")
    app.click("History", products)
    history = app.dialog(HistoryDialog)
    app.click_row(history.table, 0)
    app.sees("Test agent: <b>Scarce</b> now.")
    assert history.table.model.index(0, 2).data() == f"Price ${before:.2f} → $139.00"
    app.click("Revert")
    app.sees("already been reverted")
    assert figure(app, "price") == before
    app.until(unsent.isHidden)


def test_edit_figures_from_the_keyboard_and_export_the_new_price(shop, tmp_path):
    app = shop(lambda db: add_product(db, name="=1+1", price=10, unit_cost=6, stock=3))
    products = open_view(app, "Products")
    app.click_row(products.table, 0)
    app.qtbot.keyClick(products.table.view, Qt.Key.Key_Return)
    app.until(lambda: products.focusWidget() is app.find("Price", QLineEdit))
    app.type("Price", "1,5")
    app.sees("Write the price like")
    app.type("Price", "5")
    app.sees("Below cost")
    app.type("Price", "12.5")
    app.type("Reorder level", "40")
    with app.store.write() as db:  # someone else's change must not wipe the typing
        db.execute("UPDATE product_records SET unit_cost = 7")
        db.announce(Topic.PRODUCTS)
    app.until(lambda: app.find("Unit cost").text() == "7.00")
    app.qtbot.keyClick(app.type("Reason", "Stocktake"), Qt.Key.Key_Return)
    app.sees("not been sent yet")
    changes = app.rows("SELECT kind, after, proposed_by, reason FROM product_changes ORDER BY change_id")
    assert changes == [("price", 12.5, "You", "Stocktake"), ("reorder_level", 40, "You", "Stocktake")]

    app.click("Show history")
    app.until(lambda: app.cells(app.dialog(HistoryDialog).table, "kind") == ["reorder_level", "price"])
    app.click("Close")

    app.click("Changes to send")
    app.click("Save as a file…")
    app.choose_file(tmp_path / "prices.csv")
    app.sees("Saved 1 change", app.window)
    app.sees("First remove the apostrophes", app.window)
    assert read_csv(tmp_path / "prices.csv") == [{"SKU": "A", "Name": "'=1+1", "Price": "12.50"}]
    assert app.rows("SELECT price_unexported FROM product_records") == [(False,)]


def test_count_move_and_adjust_a_products_stock_and_revert_one(shop):
    def done(verb):
        app.click(verb, app.dialog())
        app.until(lambda: not app.dialogs())

    app = shop(add_product)
    app.click_row(open_view(app, "Products").table, 0)
    app.sees("has not been counted")
    app.click("Count…")
    app.type("Stock count", "20")
    done("Count")
    app.click("Move…")
    app.type("To", "<b>Van</b>")
    app.type("Quantity", "25")
    app.click("Move")
    app.sees("Main has only 20")
    app.type("Quantity", "5")
    done("Move")
    app.sees("<b>Van</b>")
    app.click("Adjust…")
    app.pick("Location", "<b>Van</b>")
    app.type("Adjustment", "-2")
    app.type("Reason", "Broken")
    done("Adjust")
    app.sees("0\n0\n−2\n+5\n0\n3\nIn all")
    assert app.call("get_product", query="A")["stock_by_location"] == [
        {"location": "Main", "stock": 15},
        {"location": "<b>Van</b>", "stock": 3},
    ]
    app.click("Show history")
    app.click_row(app.dialog(HistoryDialog).table, 0)
    app.click("Revert")
    app.until(lambda: figure(app, "stock", "A") == 20)


def test_other_views_can_ask_to_show_or_restock_products(app):
    app.context.view_wanted.emit("products", {"show": [DOCK]})
    app.open_tab("Product details", "Price and reordering")
    app.sees("Suggested, in packs of 4")
    app.click("Show all products")
    app.until(lambda: app.workspace.native_views["products"].table.model.rowCount() > 100)
    app.context.view_wanted.emit("products", {"restock": [DOCK]})
    app.click("Make the purchase orders", app.dialog())
    app.sees("Raised PO-1042.")
    assert app.rows("SELECT product_id FROM restock_orders WHERE status = 'raised'") == [(DOCK,)]


def test_a_shop_says_what_it_lacks_and_adopts_proposed_levels(shop, tmp_path):
    def fill(db):
        add_product(db, stock=1)
        add_product(db, "B", stock=1)
        sell(db, "A", range(90))

    app = shop(fill)
    products = open_view(app, "Products")
    app.sees("There are no costs, suppliers or lead times yet")
    app.qtbot.keyClick(app.find("Shown", QComboBox), Qt.Key.Key_Down)
    app.until(lambda: app.cells(products.table, "product_id") == ["A"])
    app.click("Use proposed levels")
    app.sees("Set 1 reorder level.")
    assert app.rows("SELECT reorder_level FROM products ORDER BY product_id") == [(22,), (None,)]
    app.click("Export…")
    app.choose_file(tmp_path / "products.csv")
    app.sees("Saved")
    assert [(row["status"], row["suggested_quantity"]) for row in read_csv(tmp_path / "products.csv")] == [
        ("Low", "35")
    ]


def test_an_empty_shop_says_what_to_do(app_on, empty_path):
    app = app_on(empty_path)
    open_view(app, "Products")
    app.sees("No products yet")
    open_view(app, "Restock orders")
    app.sees("No purchase orders yet")
    app.click("Restock what is low…")
    app.sees("There are no stock counts yet", app.dialog())
    app.click("Import…")
    app.find("Choose files…")


def test_an_agents_restock_is_held_against_the_purchasing_rules_and_goes_stale_with_the_cost(shop):
    def fill(db):
        add_product(db, stock=0, unit_cost=2)
        db.save(Rules(rules=(MostUnits(units=5),)))

    app = shop(fill)
    pending = app.begin("create_restock_order", lines=[{"product_id": "A", "quantity": 6}], reason="It is out.")
    app.sees("Against the purchasing rules", app.dialog())
    with app.store.write() as db:
        edit(db, "unit_cost", {"A": Decimal(3)}, BY_HAND)
    app.approve()
    assert (app.finish(pending)["code"], app.rows("FROM restock_orders")) == ("stale", [])
