"""The stockroom desk's tools, through the real dialog."""

from datetime import date
from decimal import Decimal

import pytest

from enclave.approvals import standing
from enclave.inventory import BY_HAND, RestockLine, add_product, movements, raise_orders
from enclave.inventory.reverting import revert
from enclave.store import Store
from enclave.ui.approval.dialog import ApprovalDialog

TOOLS = {"set_stock_count", "update_products", "update_purchase_order", "receive_purchase_order"}
SECRET = "Mug for Anna"


@pytest.fixture
def path(empty_path):
    with Store(empty_path) as store, store.write() as db:
        for key, name in (("A", "Apron"), ("B", SECRET), ("C", "Cap")):
            add_product(db, key, name, price=10, unit_cost=4, supplier="Fairholt", name_private=name == SECRET)
        movements.count(db, "A", Decimal(5), BY_HAND, "Shed")
        raise_orders(db, [RestockLine("A", Decimal(10)), RestockLine("B", Decimal(6))], BY_HAND)
    return empty_path


@pytest.fixture
def app(app_on, path):
    app = app_on(path)
    app.call("open_view", view="stockroom")
    return app


def approved(app, tool, **arguments):
    pending = app.begin(tool, reason="As you said.", **arguments)
    app.approve()
    reply = app.finish(pending)
    assert reply["ok"], reply
    assert SECRET not in str(reply)
    return reply


def by_agent(app):
    return app.rows("SELECT kind, product_id FROM product_changes WHERE reason = 'As you said.' ORDER BY change_id")


def test_a_count_waits_can_be_edited_and_the_desk_closes(app):
    app.until(lambda: set(app.workspace.tools.names) >= TOOLS and app.workspace.view == "products")
    with app.store.write() as db:
        standing.add(db, standing.Rule(subject="restock", amount=1000))
    lines = [
        {"product_id": "a", "quantity": 12, "location": "shed"},
        {"product_id": "B", "quantity": 3},
        {"product_id": "C", "quantity": 9},
    ]
    pending = app.begin("set_stock_count", lines=lines, reason="As you said.")
    app.sees("5 in stock  →  12 in stock (+7)", app.dialog(ApprovalDialog))
    app.type(f"Stock count of {SECRET} at Main", "0")
    app.click("Include Cap at Main")
    assert by_agent(app) == []
    app.approve()
    reply = app.finish(pending)
    assert reply["counts"] == [
        {"product_id": "A", "location": "Shed", "before": 5, "stock": 12},
        {"product_id": "B", "location": "Main", "before": 0, "stock": 0},
    ]
    assert (reply["edited"], reply["left_out"]) == ([{"product_id": "B", "proposed": 3, "approved": 0}], ["C"])
    assert (by_agent(app), app.rows("SELECT sum(stock) FROM products")) == ([("stock", "A"), ("stock", "B")], [(12,)])

    app.click("Close the desk")
    app.until(lambda: TOOLS.isdisjoint(app.workspace.tools.names))
    assert 'open_view("stockroom")' in app.call("set_stock_count", lines=lines, reason="Again.")["error"]


def test_every_detail_of_a_product_can_change_and_a_stale_proposal_does_not(app):
    details = {
        "unit_cost": 12,
        "reorder_level": 0,
        "lead_time_days": 9,
        "pack_size": 6,
        "supplier": "Newco",
        "archived": True,
    }
    pending = app.begin(
        "update_products",
        lines=[{"product_id": "B", **details}, {"product_id": "A", "is_goods": False}],
        reason="As you said.",
    )
    for warning in (
        "more than its price of $10.00",
        "no supplier of that name yet",
        "stock of 5 is then no longer tracked",
    ):
        app.sees(warning, app.dialog(ApprovalDialog))
    app.type(f"Lead time (days) of {SECRET}", "2.5")
    app.sees("Type a whole number of 0 or more and at most 3,650")
    app.type(f"Lead time (days) of {SECRET}", "9")
    app.approve()
    assert app.finish(pending)["products"] == [{"product_id": "B", **details}, {"product_id": "A", "is_goods": False}]
    assert app.rows(f"SELECT {', '.join(details)} FROM products WHERE product_id = 'B'") == [tuple(details.values())]
    assert [kind for kind, _ in by_agent(app)] == [*details, "is_goods"]

    pending = app.begin("update_products", lines=[{"product_id": "C", "unit_cost": 5}], reason="r")
    app.dialog(ApprovalDialog)
    with app.store.write() as db:
        db.execute("UPDATE product_records SET unit_cost = 6")
    app.approve()
    assert app.finish(pending)["code"] == "stale"


def test_an_order_is_changed_received_in_part_and_cancelled(app):
    lines = [{"product_id": key, "quantity": units} for key, units in (("A", 0), ("B", 8), ("C", 2))]
    reply = approved(app, "update_purchase_order", purchase_order="PO-1", lines=lines, due_on="2099-01-31")
    assert (reply["due"], [each["quantity"] for each in reply["outstanding"]]) == ("2099-01-31", [2, 8])
    reply = approved(
        app, "receive_purchase_order", purchase_order=1, lines=[{"product_id": "B", "quantity": 3}], location="Shed"
    )
    assert (reply["received"], reply["status"]) == ([{"product_id": "B", "quantity": 3, "stock": 3}], "partial")
    with app.store.write() as db:
        revert(
            db, db.value("SELECT change_id FROM product_changes WHERE kind = 'due_on' AND product_id = 'B'"), BY_HAND
        )
    assert app.rows("SELECT due_on FROM restock_orders WHERE number > 1 ORDER BY number") == [
        (None,),
        (date(2099, 1, 31),),
    ]
    assert approved(app, "update_purchase_order", purchase_order="po 1", cancel=True)["cancelled"] == ["RS-3", "RS-2"]
    assert app.rows("SELECT sum(on_order), sum(stock) FROM products") == [(0, 8)]
    assert {kind for kind, _ in by_agent(app)} == {"raised", "due_on", "cancelled", "line_quantity", "sent", "received"}


def test_a_new_due_day_leaves_the_total_exact(app):
    with app.store.write() as db:
        db.execute("UPDATE product_records SET unit_cost = 5")
    change = {"lines": [{"product_id": "C", "quantity": 2}], "due_on": "2099-01-31"}
    pending = app.begin("update_purchase_order", purchase_order="PO-1", reason="r", **change)
    app.sees("Total $10.00", app.dialog(ApprovalDialog))
    app.decline()
    app.finish(pending)


def test_what_cannot_be_done_is_refused_before_any_dialog_without_a_private_name(agent_on, path):
    agent = agent_on(path)
    agent("open_view", view="stockroom")
    one = {"purchase_order": "PO-1"}
    for tool, arguments, words in [
        ("set_stock_count", {"lines": [{"product_id": "A", "quantity": 1}]}, "kept in several places"),
        ("set_stock_count", {"lines": [{"product_id": "B", "quantity": 1, "location": "Attic"}]}, "no location"),
        ("set_stock_count", {"lines": [{"product_id": "B", "quantity": 1}] * 2}, "counted twice"),
        ("update_products", {"lines": [{"product_id": "B"}]}, "needs a detail"),
        ("update_products", {"lines": [{"product_id": "B", "supplier": "fairholt"}]}, "nothing to change"),
        ("update_products", {"lines": [{"product_id": "B", "pack_size": 0}]}, "pack size of B must be from"),
        ("update_purchase_order", {"purchase_order": "RS-2", "cancel": True}, "the line for B on PO-1"),
        ("update_purchase_order", {"purchase_order": "PO-9", "cancel": True}, "no purchase order PO-9"),
        ("update_purchase_order", one | {"cancel": True, "due_on": "2099-01-01"}, "give it alone"),
        ("update_purchase_order", one, "like that already"),
        ("receive_purchase_order", one | {"lines": [{"product_id": "B", "quantity": 7}]}, "Only 6 of B"),
        ("receive_purchase_order", one | {"lines": [{"product_id": "C", "quantity": 1}]}, "no open line for C"),
        ("receive_purchase_order", one, "window is not open"),
    ]:
        error = agent(tool, reason="r", **arguments)["error"]
        assert (words in error, SECRET in error) == (True, False), error
