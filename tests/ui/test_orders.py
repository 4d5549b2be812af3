import csv

import pytest
from PySide6.QtCore import QPoint, Qt

from enclave.store import Topic


@pytest.fixture
def orders(app):
    app.click("Orders")
    app.sees("59,615 lines")
    return app.workspace.native_views["orders"]


def test_sorting_and_scrolling_reach_the_very_last_line(app, orders):
    view, model = orders.table.view, orders.table.model
    app.click_row(orders.table, 0)
    header = view.horizontalHeader()
    revenue = QPoint(header.sectionViewportPosition(header.count() - 1) + 30, 10)
    app.qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=revenue)
    ((least, most),) = app.rows("SELECT min(revenue), max(revenue) FROM orders")
    app.until(lambda: model.row(0)["revenue"] == least)
    app.click_row(orders.table, 0)
    app.qtbot.keyClick(view, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    assert app.until(orders.table.current)["revenue"] == most
    app.sees(f"Order {orders.table.current()['order_id']}")


def test_a_search_finds_a_customers_lines_and_exports_just_those(app, orders, tmp_path):
    ((email, lines),) = app.rows("""
        SELECT email, count(*) FROM orders JOIN customers USING (customer_id)
        GROUP BY 1 ORDER BY length(email) DESC, 2 DESC LIMIT 1""")
    app.type("Search orders, customers and products", email.upper())
    app.until(lambda: orders.table.model.rowCount() == lines)
    app.click("Export…")
    app.choose_file(tmp_path / "lines.csv")
    app.sees("Saved")
    exported = list(csv.DictReader((tmp_path / "lines.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (len(exported), len({line["customer_id"] for line in exported})) == (lines, 1)


def test_a_search_is_text_and_not_a_pattern(app, orders):
    app.type("Search orders, customers and products", "%' OR 1=1 --")
    app.sees("No order matches")
    app.click("Clear")
    app.sees("59,615 lines")


def test_an_empty_shop_says_what_to_do_and_later_shows_only_the_columns_that_it_has(app_on, empty_path):
    app = app_on(empty_path)
    app.click("Orders")
    app.sees("No orders yet")
    assert app.find("Import orders…").isEnabled()
    with app.store.write() as db:
        db.execute("INSERT INTO orders (order_date, status, amount, revenue) VALUES ('2025-01-01', 'completed', 5, 5)")
        db.announce(Topic.ORDERS)
    table = app.workspace.native_views["orders"].table
    columns = list(enumerate(table.model.columns))
    titles = ["Day", "Status", "Revenue"]
    app.until(lambda: table.view.isVisible() and [c.title for n, c in columns if table.view.columnWidth(n)] == titles)
