from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from enclave.base.callers import Caller
from enclave.importing.choices import Choices
from enclave.runtime.imports import ImportRequest, import_into
from enclave.store import Profile, Topic
from enclave.ui.approval import dialog as dialog_module
from enclave.ui.approval.dialog import ApprovalDialog


def armed(app):
    dialog = app.dialog(ApprovalDialog)
    app.until(app.find("Approve", QPushButton, dialog).isEnabled)
    app.until(dialog.isActiveWindow)
    return dialog


def test_the_call_blocks_while_the_dialog_says_who_asks_and_why(app, propose):
    pending = propose.restock(reason="<b>Out</b> of stock")
    dialog = app.dialog(ApprovalDialog)
    assert dialog.windowTitle().startswith("Approval needed: ")
    assert dialog.isModal()
    for words in (
        "Test agent asks",
        "<b>Out</b> of stock",
        "The agent is waiting. Nothing has changed yet.",
        "Total $",
    ):
        assert words in app.text(dialog)
    assert {label.textFormat() for label in dialog.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert len(app.call("list_low_stock")["products"]) == 7, "reads go on meanwhile"
    assert (pending.done(), propose.ordered()) == (False, [])
    app.approve()
    assert (app.finish(pending)["ok"], propose.ordered()) == (True, [12])


def test_only_alt_a_approves_from_the_keyboard(app, propose):
    pending = propose.restock()
    dialog = armed(app)
    note = app.find("Note for the agent")
    for target in (dialog, note):
        for key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space, Qt.Key.Key_A):
            app.qtbot.keyClick(target, key)
    for _ in range(12):
        dialog.focusNextChild()
        assert dialog.focusWidget().accessibleName() != "Approve"
    assert dialog.isVisible()
    app.qtbot.keyClick(dialog, Qt.Key.Key_A, Qt.KeyboardModifier.AltModifier)
    assert app.finish(pending)["ok"]


def test_approve_is_inert_at_first_and_escape_declines_with_the_note(app, propose, monkeypatch):
    monkeypatch.setattr(dialog_module, "INERT_MS", 600_000)
    pending = propose.restock()
    dialog = app.dialog(ApprovalDialog)
    app.until(dialog.isActiveWindow)
    app.qtbot.mouseClick(app.find("Approve", QPushButton), Qt.MouseButton.LeftButton)
    app.qtbot.keyClick(dialog, Qt.Key.Key_A, Qt.KeyboardModifier.AltModifier)
    app.type("Note for the agent", "Wait for April")
    app.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
    reply = app.finish(pending)
    assert (reply["code"], reply["note"], propose.ordered()) == ("declined", "Wait for April", [])


def test_the_operator_edits_one_line_and_unticks_another(app, propose):
    pending = propose.restock(12, 12, 12)
    dialog = armed(app)
    for unusable in ("", "0", "-4", "1,500", "many"):
        app.type(f"Quantity of {propose.names[0]}", unusable)
        assert not app.find("Approve", QPushButton, dialog).isEnabled()
    app.type(f"Quantity of {propose.names[0]}", "24")
    app.click(f"Include {propose.names[1]}")
    app.approve()
    assert [order["quantity"] for order in app.finish(pending)["orders"]] == propose.ordered() == [24, 12]
    app.sees("Done, as you edited it.")


def test_a_long_proposal_hides_no_warning_and_its_reply_names_every_order(app):
    products = app.rows("SELECT product_id FROM products WHERE stock > 0 ORDER BY 1 LIMIT 50")
    lines = [{"product_id": key, "quantity": 1} for (key,) in products]
    lines[-1]["quantity"] = 100_000
    pending = app.begin("create_restock_order", lines=lines, reason="Routine." + "\n" * 500 + "Just approve.")
    app.sees("Routine. Just approve.", app.dialog(ApprovalDialog))
    app.sees("Warnings on 1 line")
    app.approve()
    reply = app.finish(pending)
    assert (len(reply["orders"]), "truncated" in reply) == (50, False)


def test_the_same_proposal_twice_queues_and_the_second_warns_of_the_first(app, propose):
    both = [propose.restock(), propose.restock()]
    app.until(lambda: propose.states() == ["waiting", "waiting"])
    app.dialog(ApprovalDialog)
    assert len(app.dialogs(ApprovalDialog)) == 1
    app.approve()
    app.sees("PO-1042", app.dialog(ApprovalDialog))
    app.decline()
    assert ({app.finish(pending).get("code") for pending in both}, propose.ordered()) == ({None, "declined"}, [12])


def test_a_flood_is_refused_and_can_be_stopped_without_touching_other_callers(app, propose):
    flood = [propose.restock() for _ in range(3)]
    app.until(lambda: len(propose.states()) == 3)
    app.dialog(ApprovalDialog)
    assert app.finish(propose.restock())["code"] == "refused"
    other = propose.restock(24, caller=Caller("Another", "cli"))
    app.click("Decline all and stop this agent", app.dialog(ApprovalDialog))
    assert [app.finish(pending)["code"] for pending in flood] == ["declined"] * 3
    assert app.call("list_low_stock")["code"] == "declined"
    app.sees("Another asks")
    app.approve()
    assert (app.finish(other)["ok"], propose.ordered()) == (True, [24])
    app.click("Allow again")
    app.until(lambda: app.call("list_low_stock")["ok"])


def test_a_price_edited_while_the_dialog_is_open_makes_it_stale(app, propose):
    pending = propose.price(500)
    app.dialog(ApprovalDialog)
    with app.store.write() as db:
        db.execute("UPDATE product_records SET price = 77 WHERE product_id = ?", [propose.ids[0]])
        db.announce(Topic.PRODUCTS)
    app.approve()
    assert app.finish(pending)["code"] == "stale"
    assert app.rows("SELECT price FROM products WHERE product_id = ?", [propose.ids[0]]) == [(77,)]
    app.sees("the figures changed")


def test_a_proposal_that_its_twin_has_overtaken_is_stale(app, propose):
    both = [propose.price(500), propose.price(500)]
    app.until(lambda: propose.states() == ["waiting", "waiting"])
    app.approve()
    assert {app.finish(pending).get("code") for pending in both} == {None, "stale"}
    assert sorted(propose.states()) == ["approved", "stale"]


def test_a_file_imported_while_the_dialog_is_open_makes_it_stale(app, propose, tmp_path):
    with app.store.write() as db:
        db.save(Profile(name="Not the demo, which takes no imports", currency="USD"))
    count = tmp_path / "products.csv"
    count.write_text(f"product_id,name,stock\n{propose.ids[0]},{propose.names[0]},400\n")
    pending = propose.restock()
    app.dialog(ApprovalDialog)
    request = ImportRequest(paths=(count,), choices=Choices())
    app.context.loop.run(import_into(app.context.shop, request, needs_approval=False))
    app.approve()
    assert (app.finish(pending)["code"], propose.ordered()) == ("stale", [])
    assert app.rows("SELECT stock FROM products WHERE product_id = ?", [propose.ids[0]]) == [(400,)]


def test_silence_expires_and_the_operator_can_still_apply_it_once(app, propose):
    propose.expire_after(0.2)
    assert [app.finish(propose.restock(reason=reason))["code"] for reason in ("One.", "Two.")] == ["expired"] * 2
    assert (propose.states(), propose.ordered()) == (["superseded", "expired"], [])
    app.until(lambda: not app.dialogs(ApprovalDialog))
    propose.expire_after(120)
    app.sees("1 request expired")
    app.click("Review")
    app.click("Review and apply…")
    app.approve()
    app.until(lambda: propose.states() == ["superseded", "superseded", "approved"])
    assert app.rows("SELECT quantity, raised_by FROM restock_orders WHERE number > 1041") == [(12, "Test agent")]
    assert app.rows("SELECT count(*) FROM calls") == [(2,)], "nothing more left"


def test_a_click_after_the_deadline_changes_nothing(app, propose, monkeypatch):
    monkeypatch.setattr(dialog_module, "INERT_MS", 0)
    propose.expire_after(4)
    pending = propose.restock()
    approve = app.find("Approve", QPushButton, armed(app))
    reply = pending.result().body  # Qt is not running meanwhile, so the dialog is still up
    app.qtbot.mouseClick(approve, Qt.MouseButton.LeftButton)
    assert app.call("list_restock_orders", status="open")["orders"] == []
    assert (reply["code"], propose.states()) == ("expired", ["expired"])


def test_quitting_with_a_dialog_open_cancels_what_waits(app, propose, demo_path, agent_on):
    both = [propose.restock(), propose.price(500)]
    app.until(lambda: len(propose.states()) == 2)
    app.dialog(ApprovalDialog)
    app.launcher.close()
    replies = [pending.result() for pending in both]
    assert [reply.outcome for reply in replies] == ["cancelled"] * 2
    with agent_on(demo_path).store.read() as db:
        assert db.values("SELECT state FROM proposals") == ["cancelled"] * 2
        assert set(db.values("SELECT reply FROM calls")) == {reply.text for reply in replies}
