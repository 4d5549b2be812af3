from datetime import timedelta

from enclave.approvals import standing
from enclave.approvals.standing import Rule
from enclave.base import clock
from enclave.ui.approval.dialog import ApprovalDialog


def allow(app, **limits):
    with app.store.write() as db:
        standing.add(db, Rule(**limits))


def asks(app, pending):
    """Whether the call opens a dialog, which is then declined."""
    app.until(lambda: pending.done() or app.dialogs(ApprovalDialog))
    if pending.done():
        assert "standing_approval" in pending.result().body
        return False
    app.decline()
    return app.finish(pending)["code"] == "declined"


def test_small_orders_cannot_add_up_past_the_amount(app, propose):
    ((first, second),) = app.rows(
        "SELECT max(unit_cost) FILTER (product_id = ?), max(unit_cost) FILTER (product_id = ?) FROM products",
        propose.ids[:2],
    )
    allow(app, subject="restock", amount=12 * (first + second))
    assert [asks(app, propose.restock(*line)) for line in ([12], [0, 12], [0, 0, 12])] == [False, False, True]
    app.sees("Standing approval: Restock orders up to $")
    assert app.rows("SELECT count(rule_id) FROM proposals") == [(2,)]


def test_small_price_moves_cannot_creep_past_the_percentage(app, propose):
    allow(app, subject="price", percent=5)
    steps = [round(propose.prices[0] * factor, 2) for factor in (1.03, 1.049, 1.07)]
    assert [asks(app, propose.price(price)) for price in steps] == [False, False, True]
    assert asks(app, propose.restock())


def test_a_rule_covers_neither_another_supplier_nor_a_later_time_nor_a_warning(app, propose):
    allow(app, subject="restock", supplier="Someone Else")
    allow(app, subject="restock", until=clock.now() - timedelta(seconds=1))
    assert asks(app, propose.restock())
    allow(app, subject="restock", supplier="Aurora Supply")
    assert not asks(app, propose.restock())
    assert asks(app, propose.restock()), "it is already on order"


def test_a_rule_is_made_from_a_dialog_and_withdrawn_in_settings(app, propose):
    pending = propose.restock()
    app.click("Standing approval…", app.dialog(ApprovalDialog))
    app.type("Costing in all up to", "90000")
    app.until(lambda: app.find("For").currentText() == "Aurora Supply")
    app.click("Allow")
    app.until(lambda: len(app.dialogs()) == 1)
    assert asks(app, pending), "the rule is for later requests"
    assert not asks(app, propose.restock())
    app.context.settings_wanted.emit("Approvals")
    app.sees("Restock orders for Aurora Supply up to $90,000.00 in all until")
    app.sees("Used 1 time")
    app.click("Withdraw")
    app.sees("There are none")
    assert asks(app, propose.restock(0, 12))
