from itertools import groupby

import pytest
from PySide6.QtCore import QPoint, Qt

from enclave.ui.table import DetailPane
from enclave.ui.theme.tokens import DARK, LIGHT
from enclave.ui.window_state import Appearance


def test_the_window_is_titled_after_the_shop(app):
    assert app.window.windowTitle() == "Northwind Trading Co. - Enclave"


def test_an_agent_moves_the_screen_and_the_operator_sees_the_lines(app):
    reply = app.call("search_orders", region="emea", status="returned")
    app.sees(f"{reply['lines']:,} lines")
    orders = app.workspace.native_views["orders"]
    app.click_row(orders.table, 0)
    line = orders.table.current()
    assert (line["region"], line["status"]) == ("EMEA", "returned")
    ((name,),) = app.rows("SELECT name FROM customers WHERE customer_id = ?", [line["customer_id"]])
    app.sees(name)


def test_the_tools_on_screen_are_those_that_the_page_registered(app):
    assert app.workspace.tools.names == app.js("(await document.modelContext.getTools()).map(tool => tool.name)")
    assert "open_view" in app.workspace.tools.names


def test_the_page_shows_one_view_at_a_time(app):
    app.page_sees("Needs attention")
    app.click("Analytics")
    shown = "[...document.querySelectorAll('main')].filter((view) => view.checkVisibility()).map((view) => view.id)"
    app.until(lambda: app.js(shown) == ["analytics"])


def test_the_keyboard_reaches_each_views_rows_and_search(app):
    window, workspace = app.window, app.workspace
    for view, search in (
        ("Orders", "Search orders, customers and products"),
        ("Products", "Search products"),
        ("Restock orders", "Search orders and their products"),
    ):
        app.menu("View", view)
        table = workspace.native_views[workspace.view].table
        app.until(lambda table=table: table.view.isVisible() and window.focusWidget() is table.view)
        app.qtbot.keyClick(table.view, Qt.Key.Key_Down)
        assert table.current() == table.model.row(0)
        app.qtbot.keyClick(table.view, Qt.Key.Key_Escape)
        assert table.current() is None
        app.menu("View", "Search")
        assert window.focusWidget().accessibleName() == search
    app.menu("View", "Purchasing")
    app.page_click(".item .name")
    app.page_sees("Quick view")
    app.menu("View", "Search")
    app.until(lambda: app.js("document.activeElement.ariaLabel") == "Search the catalogue")


def test_the_page_follows_the_chosen_appearance(app):
    surface = "getComputedStyle(document.body).getPropertyValue('--surface')"
    for title, tokens, look in (("Dark", DARK, "dark"), ("As the system", LIGHT, "system")):
        app.menu("View", "Appearance", title)
        app.until(lambda tokens=tokens: app.js(surface) == tokens.surface)
        assert Appearance.load().look == look


def test_the_arrow_keys_go_down_the_sidebar(app):
    app.find("Overview", within=app.workspace.sidebar).setFocus()
    app.until(app.window.isActiveWindow)
    for _ in range(2):
        app.qtbot.keyClick(app.window.focusWidget(), Qt.Key.Key_Down)
    assert (app.workspace.view, app.window.focusWidget().accessibleName()) == ("products", "Products")


@pytest.mark.parametrize("view", ["Orders", "Products", "Restock orders"])
def test_tab_goes_from_the_sidebar_through_the_view_to_the_rail(app, view):
    window, workspace = app.window, app.workspace
    app.menu("View", view)
    shown = workspace.native_views[workspace.view]
    app.click_row(shown.table, 0)
    app.until(lambda: all(pane.isVisible() for pane in shown.findChildren(DetailPane)))
    app.until(window.isActiveWindow)
    regions = [workspace.sidebar, shown, workspace.rail]
    workspace.sidebar.meter.setFocus()
    visited = []
    for _ in range(60):
        visited += [region for region in regions if region.isAncestorOf(window.focusWidget())]
        app.qtbot.keyClick(window.focusWidget(), Qt.Key.Key_Tab)
    assert [region for region, _ in groupby(visited)][:4] == [*regions, workspace.sidebar]


def test_a_toast_leaves_the_detail_pane_in_sight(app):
    app.menu("View", "Products")
    products, toast = app.workspace.native_views["products"], app.workspace.toast
    app.context.told.emit("Something went wrong.", "bad")
    app.click_row(products.table, 0)
    app.until(products.pane.isVisible)
    app.until(lambda: toast.mapToGlobal(toast.rect().bottomLeft()).y() < products.pane.mapToGlobal(QPoint()).y())


def test_the_rail_is_closed_on_a_shop_without_a_model_until_an_agent_calls(app_on, empty_path):
    app = app_on(empty_path)
    app.page_sees("No orders yet")
    assert not app.workspace.rail.isVisible()
    app.call("get_schema")
    app.until(app.workspace.rail.isVisible)
