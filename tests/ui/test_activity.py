import csv

from enclave.privacy.limits import Limits
from enclave.ui.activity.log import ActivityLog


def test_the_meter_counts_and_one_click_shows_the_exact_replies(app, tmp_path):
    app.sees("0 bytes", app.workspace.sidebar)
    replies = []
    for tool in ("list_low_stock", "no_such_tool"):
        pending = app.begin(tool)
        app.finish(pending)
        replies.append(pending.result())
    app.sees(f"{sum(reply.size for reply in replies):,} bytes", app.workspace.sidebar)
    app.sees("2 calls, 1 refused", app.workspace.sidebar)

    app.click("What left today")
    table = app.find("Activity log").parent()
    app.until(lambda: table.model.rowCount() == 2)
    app.type("Search calls and replies", "nimbus")
    app.until(lambda: table.model.rowCount() == 1)
    app.click_row(table, 0)
    assert app.find("Exact reply").toPlainText() == replies[0].text
    app.click("Export the log")
    app.choose_file(tmp_path / "log.csv")
    app.until((tmp_path / "log.csv").exists)
    (entry,) = csv.DictReader((tmp_path / "log.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (entry["Caller"], entry["Reply"]) == ("Test agent", replies[0].text)


def test_the_call_being_read_stays_selected_as_others_arrive(app):
    app.workspace.rail.setCurrentIndex(1)
    table = app.workspace.rail.findChild(ActivityLog).table
    app.call("list_low_stock")
    app.click_row(table, 0)
    app.call("list_restock_orders")
    app.until(lambda: table.model.rowCount() == 2)
    assert table.current()["tool"] == "list_low_stock"


def test_a_spent_budget_asks_the_operator(app):
    with app.store.write() as db:
        db.save(Limits(daily_bytes=10))
    assert app.call("list_low_stock")["code"] == "budget"
    app.sees("Today's budget is spent")
    app.click("Allow more today")
    app.until(lambda: "budget is spent" not in app.text())
    assert app.call("list_low_stock")["ok"]
