"""A morning's work with the mouse and the keyboard alone."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt

from enclave.ui.boards.sharing import OpenSharedDialog, ShareDialog
from enclave.ui.restock.receipt import ReceiptDialog
from tests.support import enclave

NORTHWIND = Path(__file__).parent.parent.parent / "shared/imports/public/northwind"


def dock(app, figure):
    return app.rows(f"SELECT {figure} FROM products WHERE name = 'Nimbus Charging Dock'")[0][0]


def test_from_the_alert_to_a_part_delivery_and_a_reverted_price(app, tmp_path):
    app.page_click(".alert", "Aurora Supply sold nothing")
    app.page_sees("The cause is Aurora Supply", "#overview .answer")
    app.page_click("#overview .answer button", "Restock 4 products")
    app.click("Make the purchase orders", app.dialog())
    app.sees("3 need attention", app.window)

    app.click("Restock orders", app.workspace.sidebar)
    app.sees("1 not sent")
    app.click_row(app.workspace.native_views["restock"].table, 0)
    app.click("Open…")
    app.click("Save as PDF or CSV…", app.dialog())
    app.choose_file(tmp_path / "order.pdf")
    app.until((tmp_path / "order.pdf").exists)
    app.click("Close")
    app.click("Receive…", app.window)
    grid = app.dialog(ReceiptDialog).grid
    app.click("Set all to 0")
    app.type_in(grid, "Nimbus Charging Dock", "Arrived", "8")
    app.click("Receive")
    app.until(lambda: dock(app, "stock") == 8 and not app.dialogs())
    assert dock(app, "on_order") > 0

    price = dock(app, "price")
    app.click("Products", app.workspace.sidebar)
    products = app.workspace.native_views["products"]
    app.type("Search products", "nimbus charging")
    app.until(lambda: products.table.model.rowCount() == 1)
    app.click_row(products.table, 0)
    app.sees("Nimbus Charging Dock", products.pane)
    app.open_tab("Product details", "Price and reordering")
    app.qtbot.keyClick(app.type("Price", "139", products.pane), Qt.Key.Key_Return)
    app.until(lambda: dock(app, "price") == 139)
    app.click("History", products)
    app.click_row(app.dialog().table, 0)
    app.click("Revert")
    app.until(lambda: dock(app, "price") == price)
    assert app.rows("FROM calls") == [], "no agent was involved"


@pytest.mark.skipif(not NORTHWIND.is_dir(), reason="the public Northwind files are not part of the project")
def test_a_board_of_the_demo_opens_on_the_real_northwind(app, tmp_path):
    def board_menu(entry):
        app.click("Analytics", app.workspace.sidebar)
        app.page_click("#analytics .opens")
        app.page_click("#analytics [role=menuitem]", entry)

    assert enclave("import", NORTHWIND, "--store", tmp_path / "real.duckdb").returncode == 0
    app.call("add_table", title="By category", sql="SELECT category, sum(revenue) AS revenue FROM orders GROUP BY 1")
    board_menu("Share")
    app.click("Save as a file…", app.dialog(ShareDialog))
    app.choose_file(tmp_path / "board.json")
    app.sees("Saved board.json")
    app.click("Close")

    app.menu("File", "Open…")
    app.choose_file(tmp_path / "real.duckdb")
    app.until(lambda: not app.context.profile.is_demo and app.workspace.tools.names)
    board_menu("Open a shared board")
    app.click("Choose a file…", app.dialog(OpenSharedDialog))
    app.choose_file(tmp_path / "board.json")
    app.click("Add board", app.dialog(OpenSharedDialog))
    app.page_sees("267,868.18")
