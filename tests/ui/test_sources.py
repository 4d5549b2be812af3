"""A shop that sells on the web and at a till."""

import pytest

from enclave.store import Store
from tests.importing.conftest import Importer


def sales(units):
    return "Order,Date,SKU,Qty,Price,Customer ID\n" + "".join(f"{n},2025-03-14,MUG,{units},10,K{n}\n" for n in range(9))


@pytest.fixture
def app(app_on, empty_path, tmp_path):
    with Store(empty_path) as store:
        importer = Importer(store, tmp_path)
        importer("SKU,Location,Stock,Counted on\nMUG,Depot,100,2025-03-01\nMUG,Shop,50,2025-03-01")
        importer(sales(1), source="Web")(sales(2), source="Till")
    return app_on(empty_path)


def test_the_source_is_a_filter_and_a_dimension(app):
    app.page_sees("Revenue by source")
    app.context.view_wanted.emit("orders", None)
    app.pick("Source", "Till")
    app.sees("9 lines · $180.00")
    assert app.call("search_orders", source="web")["revenue"] == 90
    app.sees("9 lines · $90.00")
    by_source = app.call("run_sql", sql="SELECT source, sum(revenue) FROM orders GROUP BY 1 ORDER BY 1")
    assert by_source["rows"] == [["Till", 180], ["Web", 90]]


def test_a_source_is_renamed_given_a_location_and_removed(app):
    def stock():
        return dict(app.rows("SELECT location, stock FROM stock_levels"))

    app.context.settings_wanted.emit("Sources")
    app.click("Rename Till")
    app.type("Name", "web")
    app.click("Save")
    app.sees("already a source")
    app.type("Name", "Counter")
    app.click("Save")
    app.click("Choose the location of Counter")
    app.pick("Location", "Shop")
    app.click("Save")
    app.sees("come off the stock at Shop")
    assert stock() == {"Depot": 91, "Shop": 32}
    app.click("Remove Counter")
    app.sees("9 order lines, worth $180.00")
    app.click("Remove it with its orders")
    app.until(lambda: "Counter" not in app.text())
    assert (app.rows("SELECT DISTINCT source FROM orders"), stock()) == ([("Web",)], {"Depot": 91, "Shop": 50})
