def test_the_window_is_titled_after_the_shop(app):
    assert app.window.windowTitle() == "Northwind Trading Co. - Enclave"


def test_an_agent_moves_the_screen_and_the_operator_sees_the_lines(app):
    reply = app.call("search_orders", region="emea", status="returned")
    app.sees(f"{reply['lines']:,} lines")
    orders = app.window.native_views["orders"]
    app.click_row(orders.table, 0)
    line = orders.table.current()
    assert (line["region"], line["status"]) == ("EMEA", "returned")
    ((name,),) = app.rows("SELECT name FROM customers WHERE customer_id = ?", [line["customer_id"]])
    app.sees(name)


def test_the_tools_on_screen_are_those_that_the_page_registered(app):
    assert app.window.tools.names == app.js("(await document.modelContext.getTools()).map(tool => tool.name)")
    assert "open_view" in app.window.tools.names


def test_the_page_shows_one_view_at_a_time(app):
    app.page_sees("Needs attention")
    app.click("Analytics")
    shown = "[...document.querySelectorAll('main')].filter((view) => view.checkVisibility()).map((view) => view.id)"
    app.until(lambda: app.js(shown) == ["analytics"])
