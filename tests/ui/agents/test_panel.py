import threading

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from enclave.agents.assistant import endpoint
from enclave.ui.approval.dialog import ApprovalDialog
from enclave.ui.assistant.prose import Prose
from tests.fake_model import FakeModel, Stream, call, completed, events_of, message, outputs, refusal


def said(app):
    return "\n".join(each.toPlainText() for each in app.workspace.assistant.findChildren(Prose) if each.isVisible())


def hears(app, text):
    app.until(lambda: text in said(app))


def ask(app, question):
    app.sees("on this computer")
    app.find("Send", QAbstractButton)
    app.qtbot.keyClick(app.type("Question", question), Qt.Key.Key_Return)


def restock(app):
    ((product_id,),) = app.rows("SELECT product_id FROM products WHERE name = 'Nimbus Charging Dock'")
    return call("create_restock_order", lines=[{"product_id": product_id, "quantity": 10}], reason="It ran out.")


def on_order(app):
    return app.rows("SELECT sum(on_order) FROM products")[0][0]


def test_with_no_model_it_offers_the_script_and_a_question_leads_to_settings(app):
    app.find("Watch an investigation")
    box = app.type("Question", "Why?")
    app.click("Send")
    app.sees("Enter a key to finish.")
    assert box.toPlainText() == "Why?"


def test_the_script_stops_at_the_real_dialog_and_then_buys(app):
    app.click("Watch an investigation")
    dialog = app.dialog(ApprovalDialog)
    app.sees("Scripted walk-through asks", dialog)
    app.sees("This is a script, not a model.", app.window)
    app.sees("Waiting for you", app.window)
    assert on_order(app) == 0

    app.approve()
    hears(app, "Raised RS-1042, RS-1043, RS-1044 and RS-1045")
    assert app.call("list_low_stock")["count"] == 3

    app.click("Watch a purchase")
    app.approve()
    hears(app, "Raised RS-1046")
    assert "answer_question" in [tool for (tool,) in app.rows("SELECT tool FROM calls")]


def test_a_suggested_question_streams_shows_its_calls_and_survives_a_restart(model, app, app_on, demo_path):
    go_on = threading.Event()
    events = completed(message("Restock the **docks** first, then the cables.")).events
    model.expect(completed(call("list_low_stock")), Stream([*events[:4], go_on, *events[4:]]))

    app.click("What should I restock first?")
    hears(app, "Restock the docks")
    assert "cables" not in said(app)
    go_on.set()
    hears(app, "then the cables.")
    ((reply, size),) = app.rows("SELECT reply, bytes FROM calls")
    app.sees(f"{size:,} bytes of replies · 240 tokens")
    app.find("Send")

    app.launcher.close()
    app = app_on(demo_path)
    hears(app, "Restock the docks first, then the cables.")
    app.click("List low stock")
    hears(app, reply)


def test_markdown_shows_no_html_no_image_and_no_link(model, app):
    words = f'<b>bold</b> <img src="{model.url}/models"> ![chart]({model.url}/models) [click]({model.url})'
    model.expect(completed(message(words)))

    ask(app, "<i>Show me</i>")

    hears(app, words)
    assert "<i>Show me</i>" in said(app)
    html = "".join(each.toHtml() for each in app.workspace.assistant.findChildren(Prose))
    assert "<img" not in html
    assert "<a " not in html


def test_a_retry_after_an_approved_write_does_not_repeat_it(model, app):
    model.expect(completed(restock(app)), Stream(list(events_of(restock(app))), cut=True))
    ask(app, "Restock the docks.")
    app.sees("Built-in agent asks", app.dialog(ApprovalDialog))
    app.approve()
    app.sees("was cut off")

    model.expect(completed(message("Ordered.")))
    app.click("Try again")

    hears(app, "Ordered.")
    assert [reply["orders"][0]["id"] for reply in outputs(model.requests[-1])] == ["RS-1042"]
    assert on_order(app) == 10
    assert app.rows("SELECT state FROM proposals") == [("approved",)]


def test_stop_ends_a_stream_and_the_conversation_can_go_on(model, app):
    never = threading.Event()
    model.expect(Stream([*events_of(message("Let me think.")), never]), completed(message("Here it is.")))
    ask(app, "Think hard.")
    hears(app, "Let me think.")

    app.click("Stop")
    app.sees("Stopped.")
    never.set()

    app.click("Continue")
    hears(app, "Here it is.")


def test_decline_all_stops_the_agent_until_it_is_asked_again(model, app):
    model.expect(completed(restock(app), restock(app)))
    ask(app, "Restock the docks.")
    app.click("Decline all and stop this agent", app.dialog(ApprovalDialog))
    app.sees("You declined, and stopped this agent.")

    model.expect(completed(call("list_low_stock")), completed(message("Seven are low.")))
    ask(app, "Just tell me.")

    hears(app, "Seven are low.")
    assert [reply.get("code") for reply in outputs(model.requests[-1])] == ["declined", "cancelled", None]
    assert on_order(app) == 0


def test_a_proposal_that_was_open_at_quitting_is_not_sent_again(model, app, app_on, demo_path):
    model.expect(completed(restock(app)), completed(message("It was not ordered.")))
    ask(app, "Restock the docks.")
    app.dialog(ApprovalDialog)
    app.launcher.close()

    app = app_on(demo_path)
    app.sees("on this computer")
    app.click("Continue")

    hears(app, "It was not ordered.")
    assert outputs(model.requests[-1])[0]["code"] == "cancelled"
    assert app.rows("SELECT state FROM proposals") == [("cancelled",)]


def test_a_question_that_went_to_the_wrong_address_is_retried_at_the_right_one(model, app):
    model.expect(refusal(404, "Not here."))
    ask(app, "Hello?")
    app.sees("no such model or address")
    with FakeModel() as right:
        right.expect(completed(message("Hello!")))
        endpoint.choose(right.url, "large")
        app.sees("large on this computer")
        app.click("Try again")
        hears(app, "Hello!")


def test_earlier_conversations_can_be_reopened_and_deleted(model, app):
    model.expect(completed(message("The first answer.")), completed(message("The second answer.")))
    ask(app, "One?")
    hears(app, "The first answer.")
    app.click("New conversation")
    ask(app, "Two?")
    hears(app, "The second answer.")
    assert model.requests[1]["input"] == [{"role": "user", "content": "Two?"}]

    app.click("History")
    app.click("Delete Two?")
    app.click("Delete")
    app.until(lambda: "Two?" not in app.text())
    app.click("One?")
    hears(app, "The first answer.")
