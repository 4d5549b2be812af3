"""Proves, in a real Chromium, that Enclave's tools work through the browser's own WebMCP, and prints a receipt.

It starts the app on a scratch demo. Nothing is injected into the page, and each approval is a click on the real dialog.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, sync_playwright
from PySide6.QtWidgets import QApplication
from webmcp_check.browser_agent import BrowserAgent
from webmcp_check.person import Person, until

from enclave.runtime.link.taking import take_for_window
from enclave.runtime.loop import ToolLoop
from enclave.store import Store
from enclave.store.demo import own_demo
from enclave.tools.tool_list import all_tools
from enclave.ui.app import Launcher
from enclave.ui.startup import prepare_qt

PROBES = Path(__file__).parent / "webmcp_check" / "probes.js"
CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
ALWAYS = {tool.name for tool in all_tools() if not tool.absence}
STOCKROOM = {"set_stock_count", "update_products", "update_purchase_order", "receive_purchase_order"}
BY_MONTH = "SELECT date_trunc('month', order_date) AS month, sum(revenue) AS revenue FROM orders GROUP BY 1"
ADDRESS = {"name": "Northwind", "address": "1 Example Street", "city": "Portland", "postal_code": "97201"}


class CheckFailed(Exception):
    pass


def check(claim: str, holds: object) -> None:
    if not holds:
        raise CheckFailed(claim)
    print(f"ok  {claim}", flush=True)


@dataclass
class Visit:
    """The steps of one agent's visit. Each relies on the state that those before it left."""

    page: Page
    agent: BrowserAgent
    person: Person
    store: Store

    def discover(self) -> None:
        self.page.get_by_text(f"{len(ALWAYS)} tools offered now").wait_for()
        source = self.page.evaluate("document.modelContext.registerTool.toString()")
        check("document.modelContext is the browser's own", "[native code]" in source)
        check(f"it lists the {len(ALWAYS)} tools", set(self.agent.tools()) == ALWAYS)

    def read_and_draw(self) -> None:
        call = self.agent.call
        anomaly = call("find_anomalies")["anomalies"][0]
        cause = call("explain_change", period=anomaly["period"], slice={"region": "EMEA"})["causes"][0]
        check("the fall in EMEA is traced to Aurora Supply", cause["slice"].get("supplier") == "Aurora Supply")
        chart = call("add_chart", title="Revenue", chart_type="line", sql=BY_MONTH, x="month", y="revenue")["id"]
        replies = [
            call("get_schema"),
            call("profile_column", column="region"),
            call("run_sql", sql=BY_MONTH),
            call("search_orders", region="EMEA"),
            call("get_product", query="Nimbus Charging Dock"),
            call("list_restock_orders"),
            call("open_view", view="analytics"),
            call("add_kpi", title="Revenue", sql="SELECT sum(revenue) FROM orders"),
            call("add_table", title="By month", sql=BY_MONTH),
            call("add_note", markdown="Aurora Supply ran out."),
            call("update_card", id=chart, span=12),
            call("highlight_points", id=chart, values=[anomaly["period"]]),
            call("set_global_filter", where="region = 'EMEA'"),
            call("remove_card", id=chart),
            call("undo"),
            call("read_dashboard"),
        ]
        check("the reading and board tools answer", all(reply["ok"] for reply in replies))
        check("a dump of rows is refused", call("run_sql", sql="SELECT * FROM orders").get("code") == "refused")
        check("wrong arguments get an error that can be read", "`sql`" in call("run_sql", sql=7)["error"])

    def write(self) -> None:
        agent, person = self.agent, self.person
        low = agent.call("list_low_stock", supplier="Aurora Supply")["products"]
        lines = [{"product_id": each["product_id"], "quantity": each["suggested_quantity"]} for each in low]
        restock = agent.begin(agent.handle("create_restock_order"), lines=lines, reason="Out of stock.")
        title = until("the approval dialog", person.dialog_title)
        unchanged = len(agent.call("list_low_stock")["products"]) == 7
        check(f"a write blocks on “{title}”, while reads go on", unchanged and agent.is_pending(restock))
        person.click("Approve")
        check("a click on Approve answers it", agent.finish("create_restock_order", restock)["ok"])
        check("low products go from 7 to 3", len(agent.call("list_low_stock")["products"]) == 3)

        cut = {"lines": [{"product_id": low[0]["product_id"], "price": 1}], "reason": "A sale."}
        repricing = agent.begin(agent.handle("set_product_price"), **cut)
        person.click("Decline")
        check("a click on Decline declines", agent.finish("set_product_price", repricing).get("code") == "declined")
        check("all of them have been executed", {name for name, _ in agent.received} == set(agent.tools()))
        repricing = agent.begin(agent.handle("set_product_price"), **cut)
        until("the approval dialog", person.dialog_title)
        agent.abort(repricing)
        check("aborting a call closes its dialog", until("the dialog to close", lambda: not person.dialog_title()))

    def keep_stock(self) -> None:
        agent, person = self.agent, self.person
        agent.call("open_view", view="stockroom")
        check("the stockroom desk adds its four tools", set(agent.tools()) - ALWAYS == STOCKROOM)
        product_id = agent.call("get_product", query="Nimbus Charging Dock")["product_id"]
        stale = agent.handle("set_stock_count")
        counting = agent.begin(stale, lines=[{"product_id": product_id, "quantity": 12}], reason="Counted.")
        person.click("Approve")
        check("an approved count is recorded", agent.finish("set_stock_count", counting)["counts"][0]["stock"] == 12)
        person.click("Close the desk", in_dialog=False)
        check("they go when the operator closes it", until("them to go", lambda: set(agent.tools()) == ALWAYS))
        check("a stale handle is rejected", "rejected" in agent.outcome(agent.begin(stale)))

    def search(self) -> None:
        agent = self.agent
        agent.call("open_view", view="purchasing")
        offered = set(agent.tools())
        check("the desk adds its tools", "search_products" in offered)
        check(
            "but no answer_question, checkout or form", not {"answer_question", "checkout", "request_order"} & offered
        )
        found = agent.call("search_products", request="I'm looking for a leather belt")
        check("answer_question comes with a question", "question" in found and "answer_question" in agent.tools())
        stale = agent.handle("answer_question")
        while "question" in found:
            found = agent.call("answer_question", value=found["question"]["options"][0]["value"])
        check("and goes with the last answer", "answer_question" not in agent.tools())
        check("its stale handle is rejected", "rejected" in agent.outcome(agent.begin(stale)))
        agent.call("update_cart", lines=[{"product_id": found["products"][0]["product_id"], "quantity": 1}])

    def buy(self) -> None:
        agent, person = self.agent, self.person
        line = {"product_id": agent.call("get_cart")["lines"][0]["product_id"], "quantity": 2}
        agent.call("set_shipping_details", **ADDRESS, country="United States")
        asking = agent.begin(agent.handle("request_approval"))
        person.click("Approve")
        agent.finish("request_approval", asking)
        check("checkout comes with the approval", "checkout" in agent.tools())
        stale = agent.handle("checkout")
        agent.call("update_cart", lines=[line])
        check("and goes when the cart changes", "checkout" not in agent.tools())
        check("its stale handle is rejected", "rejected" in agent.outcome(agent.begin(stale)))

        asking = agent.begin(agent.handle("request_order"), city="Salem", reason="For the new stall.")
        until("the form to be filled", lambda: self.page.get_by_label("City").input_value() == "Salem")
        check("the request_order form is filled, and waits", agent.is_pending(asking) and not person.dialog_title())
        self.page.get_by_role("button", name="Request approval").click()
        until("the approval dialog", person.dialog_title)
        check("submitting it only brings up the dialog", agent.is_pending(asking) and "checkout" not in agent.tools())
        person.click("Approve")
        check("the form reports the approval", json.loads(agent.outcome(asking)["result"])["ok"])
        check("checkout's own reply arrives", agent.call("checkout")["orders"][0]["quantity"] == 2)
        check("get_order takes its place", {"checkout", "get_order"} & set(agent.tools()) == {"get_order"})
        check("the form goes", until("the form to go", lambda: "request_order" not in agent.tools()))

    def compare_with_stand_in(self) -> None:
        probes = PROBES.read_text(encoding="utf-8")
        native, embedded = self.page.evaluate(probes), self.person.run_in_embedded_page(probes)
        differing = [name for name in native if native[name] != embedded[name]]
        for name in differing:
            print(f"    {name}: native {native[name]}, stand-in {embedded[name]}")
        check(f"the embedded stand-in agrees on all {len(native)} probes", not differing)

    def leave(self) -> None:
        shown = self.page.content()
        check("the page holds no shop data", not any(word in shown for word in ("Northwind", "Aurora", "Nimbus")))
        self.person.choose("Disconnect browser")
        check("disconnecting withdraws every tool", until("the tools to go", lambda: not self.agent.tools()))

    def print_receipt(self) -> None:
        with self.store.read() as db:
            logged = db.rows("SELECT tool, reply, bytes FROM calls WHERE reply <> '' ORDER BY called_at")
        unlogged = Counter(self.agent.received) - Counter((tool, text) for tool, text, _ in logged)
        check("every reply that the agent read is in the log, byte for byte", not unlogged)
        print("\nReceipt")
        for tool, text, size in logged:
            print(f"  {tool:<24}{json.loads(text).get('code', 'ok'):<10}{size:>7,} bytes")
        print(f"  {f'{len(logged)} calls':<34}{sum(size for *_, size in logged):>7,} bytes")


def verify(chromium: str, person: Person, store: Store, *, headless: bool) -> None:
    with sync_playwright() as playwright:
        flags = ["--enable-features=WebMCP"]
        browser = playwright.chromium.launch(executable_path=chromium, args=flags, headless=headless)
        print(f"Chromium {browser.version} ({chromium})")
        page = browser.new_page()
        page.goto(person.open_in_browser())
        visit = Visit(page, BrowserAgent(page), person, store)
        visit.discover()
        visit.read_and_draw()
        visit.write()
        visit.keep_stock()
        visit.search()
        visit.buy()
        visit.compare_with_stand_in()
        visit.leave()
        visit.print_receipt()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chromium", default=os.environ.get("ENCLAVE_CHROMIUM"), help="by default from the PATH")
    parser.add_argument("--watch", action="store_true", help="show both windows")
    options = parser.parse_args()
    chromium = next(filter(None, map(shutil.which, [options.chromium] if options.chromium else CHROMIUMS)), None)
    if chromium is None:
        sys.exit("Chromium was not found. Install it, or name it with --chromium or ENCLAVE_CHROMIUM.")
    if not options.watch:
        # Offscreen, Qt warns of every feature that needs a real screen.
        os.environ.update(QT_QPA_PLATFORM="offscreen", QT_LOGGING_RULES="*.warning=false;*.info=false")
    with tempfile.TemporaryDirectory() as scratch, ToolLoop() as loop, ThreadPoolExecutor(1) as worker:
        os.environ["ENCLAVE_HOME"] = scratch
        holder = loop.run(take_for_window(own_demo()))
        assert holder, "no other window can have a new scratch store open"
        prepare_qt()
        app, launcher = QApplication([]), Launcher(loop)
        workspace = launcher.show(holder)
        verifying = worker.submit(verify, chromium, Person(workspace), holder.shop.store, headless=not options.watch)
        verifying.add_done_callback(lambda _: workspace.context.post(app, app.exit))
        app.exec()
        launcher.close()
        try:
            verifying.result()
        except (CheckFailed, TimeoutError) as failure:
            sys.exit(f"FAILED: {failure}")


if __name__ == "__main__":
    main()
