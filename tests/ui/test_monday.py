"""An owner's questions at the start of a week, answered with the mouse alone."""

from datetime import date

from tests.analysis.steady_shop import trade
from tests.customers.shops import every, sell
from tests.inventory.shops import add_product
from tests.support import set_stock


def fill(db):
    """The orders end on a Wednesday. Last week the shop was shut on two days, and a year earlier on three."""
    closed = "day IN ('2025-12-25', '2025-12-26', '2024-12-24', '2024-12-25', '2024-12-26')"
    trade(db, "2024-10-01", "2025-12-31", closed)
    add_product(db, "VASE", name="Blue vase", unit_cost=12)
    add_product(db, "FAN", name="Desk fan", unit_cost=20)
    sell(db, "C1", [40], 30, product_id="VASE", product="Blue vase", quantity=1)
    sell(db, "C2", [200], 45, product_id="FAN", product="Desk fan", quantity=1)
    set_stock(db, {"VASE": 5, "FAN": 40}, date(2025, 12, 31))
    sell(db, "ada", every(30, 8, last=130), 4500)
    db.insert("customers", customer_id="ada", name="Ada Quill")


def test_last_week_the_worst_products_the_dead_stock_and_who_has_stopped(shop):
    app = shop(fill)

    app.page_click("[title=Period]")
    app.page_click("[role=menuitem]", "Last week")
    app.page_click("[title='Compared with']")
    app.page_click("[role=menuitem]", "A year earlier")
    app.page_sees("Revenue $3,000 +25% Units 60 +25% Orders 60 +25% Average order $50", ".kpis")
    app.page_sees("The week of 22 Dec 2025 against the week of 23 Dec 2024.", ".kpis")

    app.click("Products")
    products = app.until(lambda: app.workspace.native_views.get("products")).table
    app.pick("Shown", "Worst sellers")
    app.until(lambda: app.cells(products, "name")[:2] == ["Desk fan", "Blue vase"])

    app.pick("Shown", "Dead stock")
    app.sees("1 product in stock, and unsold for 90 days · $800.00 of stock at cost")
    app.until(lambda: app.cells(products, "name") == ["Desk fan"])
    assert (app.cells(products, "status"), app.cells(products, "days_of_cover")) == (["Not selling"], [None])

    app.click("Overview")
    app.page_click(".alert", "1 good customer has stopped buying")
    app.sees("they used to spend $4,500.00 a month")
    app.until(lambda: app.cells(app.workspace.native_views["customers"].table, "customer") == ["Ada Quill"])
