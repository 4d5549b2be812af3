import re
from datetime import date, timedelta

from PySide6.QtCore import QPoint, Qt

from enclave.attention.alerts import Dismissals
from enclave.runtime.syncing import connecting
from enclave.store import Topic
from enclave.ui.theme import theme
from enclave.ui.theme.tokens import DARK, LIGHT
from tests.analysis.steady_shop import one_order, trade
from tests.support import set_stock

ANSWER = "#overview .answer"


def test_an_alert_leads_to_its_cause_and_on_to_restocking(app):
    app.page_sees("4 products are out of stock, and 3 running low", ".attention")
    app.page_click(".alert", "Aurora Supply sold nothing in March 2025")
    app.page_sees("Revenue fell 20.2%", ANSWER)
    app.page_sees("The cause is Aurora Supply. Everything else rose 2.2%.", ANSWER)
    app.page_sees("Out of stock: Nimbus Charging Dock", ANSWER)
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
    app.page_click(".trend button", "Show the last 13 months")
    app.page_point(".trend svg", "EMEA")
    x, y = app.js("""(plot => {
        const chart = echarts.getInstanceByDom(plot), {data} = chart.getOption().series.find(s => s.name === 'EMEA');
        const [x, y] = chart.convertToPixel('grid', data.at(-1)), box = plot.getBoundingClientRect();
        return [box.x + x - 3, box.y + y - 2];
    })(document.querySelector('.trend .plot'))""")
    app.qtbot.mouseClick(app.window.page.focusProxy(), Qt.MouseButton.LeftButton, pos=QPoint(round(x), round(y)))
    app.page_sees("Whole shop › EMEA Revenue fell 51.9%", ANSWER)
    assert re.search(r"Aurora Supply ?supplier \$[\d,]+ \$0 -\$[\d,]+ ", app.page_text(ANSWER))
    app.page_click(f"{ANSWER} td button", "Aurora Supply")
    app.page_sees("EMEA › Aurora Supply Revenue fell 100%", ANSWER)
    app.page_click(f"{ANSWER} nav button", "Whole shop")
    app.page_sees("Revenue fell 20.2%", ANSWER)


def test_the_operator_asks_a_question_by_hand(app):
    app.page_click(".kpi", "Units")
    app.page_sees("Units fell", ANSWER)
    app.js("document.querySelector('select[name=against]').focus()")
    app.page_keys("A")  # "A year earlier"
    app.page_sees("Compares March 2025 with March 2024", ANSWER)


def test_a_dismissed_alert_stays_away_until_it_is_brought_back(app):
    app.page_click(".dismiss[aria-label*='Aurora Supply sold nothing']")
    app.page_sees("Bring back 1 dismissed alert", ".attention")
    with app.store.read() as db:
        assert list(db.load(Dismissals).facts.values()) == [("2025-03",)]
    assert "Aurora Supply sold nothing" not in app.page_text(".attention")
    app.page_click(".attention button", "Bring back")
    app.page_sees("Aurora Supply sold nothing", ".attention")


def test_one_credit_leads_from_its_alert_to_its_order(shop):
    def fill(db):
        trade(db, "2024-09-01", "2025-05-31")
        for number in range(9):
            one_order(db, f"small-{number}", date(2024, 9, 10) + timedelta(30 * number), -100)
        one_order(db, "BIG", "2025-05-06", -1900)

    app = shop(fill)
    app.page_sees("Returns $2,000 +1,900%", ".kpis")
    assert "+1,900%" in app.page_text(".kpi .tag.bad")
    app.page_click(".alert", "Returns rose")
    app.page_sees("The credit BIG: 6 May 2025 · C1 · 38 × Tea", ANSWER)
    app.page_click(f"{ANSWER} button", "Show in Orders")
    orders = app.until(lambda: app.workspace.native_views.get("orders")).table
    app.until(lambda: app.cells(orders, "order_id") == ["BIG"])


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
    app.page_sees("PO-1042 Aurora Supply 200 Not sent", ".stockroom")
    app.page_sees("Counted 31 Mar 2025", ".stockroom")


def test_an_empty_shop_says_what_to_import_and_fills_in_when_orders_come(app_on, empty_path, tmp_path):
    app = app_on(empty_path)
    app.page_sees("No orders yet")
    app.page_sees("Import a product file with stock counts")
    assert "Needs attention" not in app.page_text()
    (folder := tmp_path / "exports").mkdir()
    with app.store.write() as db:
        connecting.add(db, app.context.loop.run(connecting.tested("folder", str(folder), None)))
    app.page_sees("Waiting for orders")
    with app.store.write() as db:
        db.execute("""INSERT INTO orders (order_date, status, amount, revenue, channel)
                      SELECT DATE '2025-01-01' + n::INTEGER, 'completed', 5, 5, '<b>Web</b>' FROM range(40) t(n)""")
        db.announce(Topic.ORDERS)
    app.page_sees("13 Jan to 9 Feb 2025. The orders do not reach back over 16 Dec 2024 to 12 Jan 2025")
    app.page_sees("Import a product file with costs")
    app.page_sees("Revenue by channel and week")
    app.page_sees("The newest order is")
    assert "Northwind" not in app.page_text()


def test_a_change_is_rounded_alike_in_its_tile_and_in_its_explanation(shop):
    def fill(db):
        for number, (day, amount) in enumerate([("01-01", 0), ("01-15", 100_000), ("02-28", 1)]):
            one_order(db, f"N{number}", f"2025-{day}", amount)

    app = shop(fill)
    for after, shown in [(118_247, "18.2%"), (118_251, "18.3%"), (118_250, "18.2%")]:
        with app.store.write() as db:
            db.execute("UPDATE orders SET amount = $1, revenue = $1 WHERE order_id = 'N2'", [after])
            db.announce(Topic.ORDERS)
        app.page_click(".kpi", shown)
        app.page_sees(f"Revenue rose {shown}, from $100,000 to ${after:,}", ANSWER)
        app.page_click("dialog button", "Close")


def test_the_chart_follows_a_change_of_theme(app):
    def has_grid_of(tokens):
        return app.js(f"""Boolean(document.querySelector('.trend svg path[stroke="{tokens.border}"]'))""")

    app.until(lambda: has_grid_of(LIGHT))
    try:
        theme().choose("dark")
        app.until(lambda: has_grid_of(DARK))
    finally:
        theme().choose("system")
