from datetime import date

from PySide6.QtCore import QPoint, Qt

from enclave.store import Topic
from tests.support import set_stock

ANSWER = "#overview .answer"


def test_an_alert_leads_to_its_cause_and_on_to_restocking(app):
    app.page_sees("4 products are out of stock, and 3 running low", ".attention")
    app.page_click(".alert", "Aurora Supply sold nothing in March 2025")
    app.page_sees("Revenue fell 20.2%", ANSWER)
    app.page_sees("The cause is Aurora Supply. Everything else rose 2.2%. Out of stock: Nimbus Charging Dock", ANSWER)
    drawn = "[...document.querySelectorAll('#overview .answer svg')].map(e => e.textContent).join()"
    app.until(lambda: all(word in app.js(drawn) for word in ("Aurora", "Everything", "Volume", "Price", "Mix")))
    wanted = []
    app.context.view_wanted.connect(lambda view, request: wanted.append((view, sorted(request["restock"]))))
    app.page_click(f"{ANSWER} button", "Restock 4 products")
    aurora = [
        each for (each,) in app.rows("SELECT product_id FROM products WHERE supplier = 'Aurora Supply' ORDER BY 1")
    ]
    assert app.until(lambda: wanted) == [("products", aurora)]
    assert app.rows("SELECT count(*) FROM calls") == [(0,)]


def test_a_point_of_the_chart_is_explained_within_its_region(app):
    app.page_sees("Aurora Supply sold nothing", ".attention")
    app.page_point(".trend svg")
    x, y = app.js("""(plot => {
        const chart = echarts.getInstanceByDom(plot), {data} = chart.getOption().series.find(s => s.name === 'EMEA');
        const [x, y] = chart.convertToPixel('grid', data.at(-1)), box = plot.getBoundingClientRect();
        return [box.x + x - 3, box.y + y - 2];
    })(document.querySelector('.trend .plot'))""")
    app.qtbot.mouseClick(app.window.page.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(round(x), round(y)))
    app.page_sees("Whole shop › EMEA Revenue fell 51.9%", ANSWER)
    app.page_click(f"{ANSWER} td button", "Aurora Supply")
    app.page_sees("EMEA › Aurora Supply Revenue fell 100%", ANSWER)
    app.page_click(f"{ANSWER} nav button", "Whole shop")
    app.page_sees("Revenue fell 20.2%", ANSWER)


def test_the_operator_asks_a_question_by_hand(app):
    app.page_click(".kpi", "Units")
    app.page_sees("Units fell", ANSWER)
    app.page_click("input[name=baseline]")
    app.page_keys("2024-03", Qt.Key.Key_Return)
    app.page_sees("Compares March 2025 with March 2024", ANSWER)
    app.page_keys("x", Qt.Key.Key_Return)
    app.page_sees("is not a period", ANSWER)


def test_an_open_explanation_does_not_freeze_the_other_views(app):
    app.page_click(".kpi", "Revenue")
    app.page_sees("Revenue fell", ANSWER)
    app.click("Analytics")
    app.page_click("button", "Add card")
    app.page_sees("Add a card")
    app.click("Overview")
    app.until(lambda: app.js("document.querySelector(':modal')?.className") == "explanation")


def test_the_key_figures_are_true_and_the_stock_stays_current(app):
    ((revenue,),) = app.rows("SELECT sum(revenue) FROM orders WHERE order_date >= '2025-03-01'")
    app.page_sees(f"Revenue ${revenue:,.0f} -20.2%", ".kpis")
    app.page_sees("Nothing is on order")
    with app.store.write() as db:  # a fresh count of a product that is not listed
        headset = db.rows("SELECT product_id, stock FROM products WHERE name = 'Drift Headset'")
        set_stock(db, dict(headset), date(2025, 6, 1))
    pending = app.begin("create_restock_order", lines=[{"product_id": "NW-1121", "quantity": 200}], reason="Out.")
    app.approve()
    assert app.finish(pending)["ok"]
    app.page_sees("RS-1042 Nimbus Charging Dock 200", ".stockroom")
    app.page_sees("Counted 31 Mar 2025", ".stockroom")


def test_an_empty_shop_says_what_to_import_and_fills_in_when_orders_come(app_on, empty_path):
    app = app_on(empty_path)
    app.page_sees("No orders yet")
    app.page_sees("Import a product file with stock counts")
    assert "Needs attention" not in app.page_text()
    with app.store.write() as db:
        db.execute("""INSERT INTO orders (order_date, status, amount, revenue, channel)
                      SELECT DATE '2025-01-01' + n::INTEGER, 'completed', 5, 5, '<b>Web</b>' FROM range(40) t(n)""")
        db.announce(Topic.ORDERS)
    app.page_sees("13 Jan 2025 to 9 Feb 2025 against the 28 days before. Import a product file with costs")
    app.page_sees("Revenue by channel and week")
    app.page_sees("Nothing in the recent sales stands out")
    assert "Northwind" not in app.page_text()
