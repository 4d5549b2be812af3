"""The whole job, as an agent in the real page does it through `document.modelContext`."""

import json

import pytest

from enclave.approvals.operator import Patience
from enclave.ui.approval.dialog import ApprovalDialog

BY_MONTH = "SELECT date_trunc('month', order_date) AS month, region, sum(revenue) AS revenue FROM orders GROUP BY ALL"


class PageAgent:
    def __init__(self, app):
        self.app = app

    def __call__(self, tool, /, **arguments):
        return self.finish(self.begin(tool, **arguments))

    def begin(self, tool, /, **arguments):
        handle = f"(await document.modelContext.getTools()).find((tool) => tool.name === {json.dumps(tool)})"
        return self.app.begin_js(f"await document.modelContext.executeTool({handle}, {json.dumps(arguments)})")

    def finish(self, pending):
        result = json.loads(self.app.finish_js(pending))
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        return result["structuredContent"]

    def propose_restock(self, supplier):
        low = self("list_low_stock", supplier=supplier)["products"]
        lines = [{"product_id": product["product_id"], "quantity": product["suggested_quantity"]} for product in low]
        return self.begin("create_restock_order", lines=lines, reason="Out of stock since February.")

    def low_products(self):
        return len(self("list_low_stock")["products"])


@pytest.fixture
def call(app):
    return PageAgent(app)


def test_the_agent_finds_the_cause_shows_it_and_waits_for_the_operator(app, call, app_on, demo_path):
    assert len(app.workspace.tools.names) == 22
    anomaly = call("find_anomalies")["anomalies"][0]
    fall = call("explain_change", period=anomaly["period"], slice={"region": "EMEA"})
    supplier = fall["causes"][0]["slice"]["supplier"]
    assert (anomaly["period"], round(fall["change_pct"]), supplier) == ("2025-03", -52, "Aurora Supply")

    call("open_view", view="analytics")
    march = "SELECT sum(revenue) FROM orders WHERE region = 'EMEA' AND order_date >= '2025-03-01'"
    cards = [
        call("add_chart", title="By region", chart_type="line", sql=BY_MONTH, x="month", y="revenue", series="region"),
        call("add_table", title="Out of stock", sql="SELECT name, supplier FROM products WHERE stock = 0"),
        call("add_kpi", title="EMEA in March", sql=march, format="money"),
        call("add_note", markdown=f"**{supplier}** sold nothing in March."),
    ]
    assert all(card["ok"] for card in cards)
    app.page_point("#analytics svg")
    app.page_sees("Nimbus Charging Dock", "#analytics table")
    app.page_sees(f"${fall['after'] // 1000:.0f},", "#analytics")
    app.page_sees(supplier, "#analytics strong")

    pending = call.propose_restock(supplier)
    app.sees("Agent in the page asks", app.dialog(ApprovalDialog))
    assert (call.low_products(), app.js_outcome(pending)) == (7, None)
    app.approve()
    assert [order["id"] for order in call.finish(pending)["orders"]] == ["RS-1042", "RS-1043", "RS-1044", "RS-1045"]
    assert call.low_products() == 3

    log = app.rows("SELECT * FROM calls ORDER BY called_at")
    app.launcher.close()
    again = app_on(demo_path)
    assert again.rows("SELECT * FROM calls ORDER BY called_at") == log
    assert PageAgent(again).low_products() == 3
    again.click("Analytics")
    again.page_sees("sold nothing in March")


def test_declining_changes_nothing(app, call):
    pending = call.propose_restock("Aurora Supply")
    app.decline()
    assert (call.finish(pending)["code"], call.low_products()) == ("declined", 7)


def test_silence_expires_and_changes_nothing(app, call):
    with app.store.write() as db:
        db.save(Patience(seconds=0.5))
    assert (call.finish(call.propose_restock("Aurora Supply"))["code"], call.low_products()) == ("expired", 7)
    app.until(lambda: not app.dialogs(ApprovalDialog))
