"""No sequence of propose, approve, decline, cancel and expire applies a change twice or without approval."""

import itertools

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from enclave.base.callers import Caller
from enclave.ui.approval import dialog as dialog_module
from enclave.ui.approval.dialog import ApprovalDialog

STEPS = st.lists(st.sampled_from(["propose", "propose", "approve", "decline", "cancel", "expire", "race"]), max_size=8)


def in_front(waiting, app):
    lines = (dialog.question.preview.lines[0] for dialog in app.dialogs(ApprovalDialog))
    return next((int(line.value) for line in lines if line.value in waiting), None)


def test_exactly_the_approved_proposals_are_applied(app, propose, monkeypatch):
    monkeypatch.setattr(dialog_module, "INERT_MS", 0)
    app.call("open_view", view="orders")  # the Overview would work out its alerts again at each change of the time-out
    quantities = itertools.count(1)  # each proposal is known by its quantity
    approved = []

    def start(patience):
        propose.expire_after(patience)
        quantity, before = next(quantities), len(propose.states())
        pending = propose.restock(quantity, caller=Caller(f"Agent {quantity}", "cli"))
        app.until(lambda: len(propose.states()) > before)
        return quantity, pending

    def decide(step, waiting):
        quantity = app.until(lambda: in_front(waiting, app))
        pending = waiting.pop(quantity)
        app.decline() if step == "decline" else app.approve()
        if step == "race":  # the caller gives up in the instant of the click, and the record must say which won
            pending.cancel()
            ((outcome,),) = app.until(
                lambda: app.rows("SELECT outcome FROM calls WHERE caller = ?", [f"Agent {quantity}"])
            )
            assert outcome in ("ok", "cancelled")
        else:
            outcome = app.finish(pending).get("code", "ok")
            assert outcome == ("ok" if step == "approve" else "declined")
        approved.extend([quantity] * (outcome == "ok"))

    @settings(derandomize=True, deadline=None, max_examples=15, suppress_health_check=list(HealthCheck))
    @given(STEPS)
    def play(steps):
        waiting = {}
        for step in steps:
            if step == "propose":
                waiting.update([start(120)])
            elif step == "expire":
                assert app.finish(start(0.05)[1])["code"] == "expired"
            elif waiting and step == "cancel":
                waiting.popitem()[1].cancel()
            elif waiting:
                decide(step, waiting)
            assert propose.ordered() == approved
        for pending in waiting.values():
            pending.cancel()
        app.until(lambda: "waiting" not in propose.states() and not app.dialogs(ApprovalDialog))
        assert propose.ordered() == approved

    play()
    assert len(approved) == propose.states().count("approved") > 0
