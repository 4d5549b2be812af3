import pytest

from enclave.base.callers import Caller
from enclave.importing.choices import Choices
from enclave.purchasing.delivery import Delivery
from enclave.runtime.imports import ImportRequest, import_into
from enclave.ui.approval.dialog import ApprovalDialog
from tests.purchasing.office import (
    ADDRESS,
    add_offers,
    change_offers,
    have_approved,
    lines,
    offered,
    type_address,
    write_rules,
)
from tests.support import enclave


@pytest.fixture
def ready(office):
    """Only the approval is missing."""
    type_address(office.store)
    office.call("update_cart", lines=lines(DESK_1=3))
    return office


def test_a_purchase_from_over_budget_to_restock_orders(ready):
    write_rules(ready.store, "under $1,200")
    asking = ready.begin("propose_constraint_change", reason="Three desks are needed.")
    ready.sees("$1,255 against your $1,200 budget. Raise it by $55?")
    assert ready.call("get_cart")["budget"] == 1200
    ready.approve()
    granted = ready.finish(asking)
    assert (granted["budget"], granted["missing"]) == (1255, ["approval"])

    asking = ready.begin("request_approval", reason="For the new starters.")
    for shown in ("Oak Desk", "3 × $415.00", "12 Harbour Road", "Total $1,255.00", "For the new starters."):
        ready.sees(shown)
    assert "checkout" not in offered(ready)
    ready.approve()
    assert ready.finish(asking)["checkout_offered"]
    ready.until(lambda: "checkout" in ready.workspace.tools.names)

    order = ready.js(
        """JSON.parse(await document.modelContext.executeTool(
            (await document.modelContext.getTools()).find(({name}) => name === "checkout"), {})).structuredContent"""
    )
    assert (order["order_id"], order["total"], order["new_products"]) == ("PU-1001", 1255, 1)
    assert {"checkout", "get_order"} & set(offered(ready)) == {"get_order"}
    assert ready.call("get_order") == order
    assert ready.rows(
        "SELECT name, supplier, unit_cost, stock, on_order FROM products WHERE product_id = 'DESK-1'"
    ) == [("Oak Desk", "Timber Works", 415, 0, 3)]
    assert "Harbour" not in str(ready.rows("SELECT reply FROM calls"))


def test_a_purchase_order_goes_only_to_an_address_that_the_operator_typed_or_approved(ready):
    def street():
        with ready.store.read() as db:
            return db.load(Delivery).confirmed_lines[1]

    ready.call("set_shipping_details", address="3 Dock Lane")
    assert street() == "12 Harbour Road"
    have_approved(ready)
    ready.call("checkout")
    ready.call("set_shipping_details", address="9 Elsewhere")
    assert street() == "3 Dock Lane"
    type_address(ready.store, {"address": "1 New Quay"})
    assert street() == "1 New Quay"


def test_two_checkouts_at_once_order_once(ready):
    have_approved(ready)
    calls = [ready.begin("checkout", caller=Caller(f"Agent {n}", "mcp")) for n in range(4)]
    assert sorted(ready.finish(call).get("code", "ok") for call in calls) == ["ok", *["unknown_tool"] * 3]
    assert ready.rows("SELECT product_id, quantity FROM restock_orders") == [("DESK-1", 3)]


def test_an_approval_survives_a_restart_and_needs_no_window(ready, office_path):
    have_approved(ready)
    ready.launcher.close()
    assert '"order_id":"PU-1001"' in enclave("call", "--store", office_path, "checkout").stdout


def test_a_price_list_imported_and_imported_back_does_not_restore_the_approval(ready, tmp_path):
    def import_at(price):
        path = tmp_path / "price list.csv"
        path.write_text(f"Supplier,SKU,Name,Wholesale price,Pack size,Lead time\nLumen,LAMP-1,Lamp,{price},1,3\n")
        request = ImportRequest(paths=(path,), choices=Choices())
        ready.context.loop.run(import_into(ready.context.shop, request, needs_approval=False))
        return ready.call("update_cart", lines=lines(LAMP_1=1))["subtotal"]

    before = import_at(40)
    have_approved(ready)
    assert import_at(45) == before + 5
    assert import_at("40.00") == before
    assert "checkout" not in offered(ready)


def test_a_cart_that_changes_under_the_dialog_is_not_approved(ready):
    asking = ready.begin("request_approval")
    ready.dialog(ApprovalDialog)
    ready.call("update_cart", lines=lines(DESK_1=30))
    ready.approve()
    assert ready.finish(asking)["code"] == "stale"
    assert "checkout" not in offered(ready)


def test_writing_the_operators_own_address_again_does_not_confirm_a_guess(ready):
    have_approved(ready)
    assert not ready.call("set_shipping_details", city=ADDRESS["city"])["checkout_offered"]


def test_the_dialog_warns_of_what_the_operator_might_miss(ready):
    ready.call("set_shipping_details", address="1 Elsewhere Street")
    ready.call("update_cart", lines=lines(PEN_1=5, JAM_1=1))
    asking = ready.begin("request_approval")
    for warning in ("An agent replaced your own street address", "packs of 12", "Its cost is not known"):
        ready.sees(warning)
    ready.decline()
    assert ready.finish(asking)["code"] == "declined"


def test_a_rule_is_lifted_only_when_the_operator_grants_it(ready):
    write_rules(ready.store, "no desks, no monitors")
    asking = ready.begin("propose_constraint_change", reason="We need desks.", lift=["desks"])
    ready.decline()
    assert ready.finish(asking)["code"] == "declined"
    assert ready.call("get_cart")["rules"] == ["no desks", "no monitors"]
    assert have_approved(ready, "propose_constraint_change", reason="We need desks.")["rules"] == ["no monitors"]


def test_checkout_never_takes_other_goods_for_a_product_with_the_same_id(ready):
    with ready.store.write() as db:
        add_offers(
            db, [("MUG-1", "Mug Tree", "Acme", None, 7, 1, 2, {}), ("MUG-1", "Blue Mug", "Bolt", None, 3, 1, 2, {})]
        )
    cart = [{"product_id": item, "quantity": 1} for item in ("MUG-1@Acme", "MUG-1@Bolt", "JAM-1")]
    ready.call("update_cart", lines=cart, clear=True)
    have_approved(ready)
    assert ready.call("checkout")["new_products"] == 1
    assert ready.rows("SELECT product_id, supplier, unit_cost FROM restock_orders ORDER BY number") == [
        ("MUG-1-2", "Acme", 7),
        ("MUG-1", "Bolt", 3),
        ("JAM-1", None, None),
    ]


def test_a_new_supplier_for_a_line_voids_the_approval(ready):
    have_approved(ready)
    change_offers(ready.store, "UPDATE offers SET price = 1 WHERE product_id = 'MON-1'")
    assert "checkout" in offered(ready)
    change_offers(ready.store, "UPDATE offers SET supplier = 'Acme' WHERE product_id = 'DESK-1'")
    assert "checkout" not in offered(ready)
