import csv

from tests.customers.shops import with_two_who_stopped

ADA = "Ada <b>Núñez</b>"


def customers(app):
    app.click("Customers")
    return app.until(lambda: app.workspace.native_views.get("customers")).table


def test_a_customer_is_found_by_name_and_leads_to_their_orders(shop):
    app = shop(with_two_who_stopped)
    table = customers(app)
    app.sees("8 customers · $7,220.00 spent")
    app.type("Search customers", "nunez")
    app.until(lambda: app.cells(table, "customer") == [ADA])
    app.click_row(table, 0)
    app.sees("4 orders since 25 May 2025, about every 30 days. $3,600.00 in all.")
    app.click("Show in Orders")
    orders = app.until(lambda: app.workspace.native_views.get("orders")).table
    app.until(lambda: app.cells(orders, "_customer") == [ADA] * 4)
    app.click_row(orders, 0)
    app.sees("ada@example.test")
    assert app.rows("SELECT count(*) FROM calls") == [(0,)]


def test_those_who_stopped_are_exported_without_made_up_ids(shop, tmp_path):
    app = shop(with_two_who_stopped)
    table = customers(app)
    app.pick("Shown", "Stopped buying")
    app.until(lambda: app.cells(table, "customer") == [ADA, "Customer 17850"])
    app.click("Export…")
    app.choose_file(tmp_path / "stopped.csv")
    app.sees("Saved")
    rows = csv.DictReader((tmp_path / "stopped.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [(row["number"], row["email"], row["standing"]) for row in rows] == [
        ("", "ada@example.test", "lapsed"),
        ("17850", "", "lapsed"),
    ]


def test_an_empty_shop_says_what_to_import(app_on, empty_path):
    app = app_on(empty_path)
    customers(app)
    app.sees("No customers yet")
    assert app.find("Import orders…").isEnabled()
