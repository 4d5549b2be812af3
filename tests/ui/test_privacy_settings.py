import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QRadioButton

from enclave.privacy.limits import Limits
from enclave.store import Topic
from enclave.ui.settings.privacy_preview import QUESTIONS


@pytest.fixture
def page(app):
    with app.store.write() as db:
        db.execute("""ALTER TABLE orders ADD COLUMN "Gift <b>& note" VARCHAR DEFAULT 'wrapped'""")
        db.insert("product_records", product_id="MUG-1", name="Mug for Anna", name_private=True)
        db.execute("UPDATE product_records SET attributes = MAP {'shelf': ['top']} WHERE NOT name_private")
        db.announce(Topic.ORDERS)
    app.context.settings_wanted.emit("Privacy")
    app.sees("rows shown, 0 hidden")
    return app


def enter(app, name, text):
    app.until(app.find(name).isEnabled)
    app.qtbot.keyClick(app.type(name, text), Qt.Key.Key_Return)


def test_the_limits_are_saved_and_bind_the_next_reply(page):
    for name, text in [
        ("Rows in a reply", "2"),
        ("Size of a reply", "900"),
        ("Daily budget", "50"),
        ("Smallest group", "2"),
    ]:
        enter(page, name, text)
    wanted = Limits(max_rows=2, max_bytes=900, daily_bytes=50_000, group_size=2)
    page.until(lambda: page.rows("SELECT body FROM documents WHERE key = 'privacy'") == [(wanted.model_dump_json(),)])
    page.sees("2 rows shown")
    page.sees("one customer's order")
    assert len(page.call("run_sql", sql="SELECT name FROM products")["rows"]) == 2


def test_a_products_attribute_can_be_made_private(page):
    sql = "SELECT max(attributes['shelf'][1]) FROM products"
    assert page.call("run_sql", sql=sql)["rows"] == [["top"]]
    page.click("Share products.shelf")
    page.until(lambda: page.rows("FROM column_sharing WHERE name = 'shelf' AND NOT shared"))
    assert page.call("run_sql", sql=sql)["rows"] == [[None]]


def test_a_column_can_be_shared_and_made_private(page):
    sql = 'SELECT "Gift <b>& note", count(*) FROM orders GROUP BY 1'
    assert page.call("run_sql", sql=sql)["code"] == "refused"
    page.click("Share orders.Gift <b>& note")
    enter(page, "SQL to try", "SELECT category, sum(revenue) FROM orders GROUP BY 1")
    page.click("Share orders.category")
    page.sees("Not answered")
    assert "category is private" in page.find("The reply").toPlainText()
    assert page.call("run_sql", sql=sql)["rows"][0][0] == "wrapped"


def test_a_withheld_name_can_be_shared(page):
    def name():
        return page.call("run_sql", sql="SELECT name FROM products WHERE product_id = 'MUG-1'")["rows"]

    assert name() == [["MUG-1"]]
    page.click("Share the name Mug for Anna")
    page.until(lambda: page.rows("FROM product_records WHERE name_private") == [])
    assert name() == [["Mug for Anna"]]


def test_the_preview_is_the_agents_exact_reply_and_is_not_logged(page):
    sql = "SELECT count(*) AS lines FROM orders"
    enter(page, "SQL to try", sql)
    page.sees("1 row shown")
    assert page.rows("FROM calls") == []
    page.call("run_sql", sql=sql)
    assert page.rows("SELECT reply FROM calls") == [(page.find("The reply").toPlainText(),)]


@pytest.mark.parametrize("title", ["Privacy", "Connect an agent"])
def test_the_level_is_chosen_at_a_click_and_shown_on_the_meter(app, title):
    sql, meter = "SELECT median(revenue) FROM orders", app.find("What left today")
    app.sees("Standard privacy", meter)
    app.context.settings_wanted.emit(title)
    app.until(app.find("Standard privacy", QRadioButton).isChecked)
    for level, is_answered in (("Strict privacy", False), ("Standard privacy", True)):
        app.qtbot.keyClick(app.find(level, QRadioButton), Qt.Key.Key_Space)
        app.sees(level, meter)
        assert app.call("run_sql", sql=sql)["ok"] == is_answered
        assert app.call("run_sql", sql=QUESTIONS["Revenue by month"])["rows"][0][0] == "2025-03"
