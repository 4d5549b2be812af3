import json

import pytest

from enclave import search
from enclave.base.callers import Caller
from enclave.purchasing import display
from enclave.purchasing.cart import MOST_LINES, undo
from enclave.purchasing.desk import close_desk, wants_order_form
from tests.purchasing.office import ADDRESS, add_offers, change_offers, lines, type_address, write_rules

ALWAYS_AT_THE_DESK = {
    "show_products",
    "compare_products",
    "search_alternatives",
    "get_cart",
    "update_cart",
    "set_shipping_details",
    "propose_constraint_change",
    "request_approval",
}


def held(cart):
    return {line["product_id"]: line["quantity"] for line in cart["lines"]}


def test_the_tools_and_the_form_go_with_the_desk(buyer):
    def has_form():
        with buyer.store.read() as db:
            return wants_order_form(db)

    assert set(buyer.offered()) & {*ALWAYS_AT_THE_DESK, "checkout", "get_order"} == ALWAYS_AT_THE_DESK
    assert not has_form()
    buyer("update_cart", lines=lines(DESK_1=1))
    assert has_form()
    with buyer.store.write() as db:
        close_desk(db)
    assert ALWAYS_AT_THE_DESK.isdisjoint(buyer.offered())
    assert not has_form()


def test_quantities_are_set_and_zero_removes(buyer):
    buyer("update_cart", lines=lines(DESK_1=1, MUG_1=5, PEN_1=12))
    cart = buyer("update_cart", lines=lines(DESK_1=2, PEN_1=0))
    assert held(cart) == {"DESK-1": 2, "MUG-1": 5}
    assert (cart["subtotal"], cart["delivery_cost"], cart["total"]) == (850, 20, 870)
    assert held(buyer("update_cart", clear=True)) == {}


def test_undo_brings_back_a_cart_that_an_agent_replaced_in_several_steps(buyer):
    buyer("update_cart", lines=lines(DESK_1=2))
    buyer("update_cart", clear=True)
    buyer("update_cart", lines=lines(MON_1=1))
    with buyer.store.write() as db:
        undo(db)
        undo(db)
    assert held(buyer("get_cart")) == {"DESK-1": 2}


def test_a_broken_pack_is_pointed_out(buyer):
    assert buyer("update_cart", lines=lines(PEN_1=5))["lines"][0]["warning"] == "order whole packs of 12"


@pytest.mark.parametrize(
    ("bad", "code", "cause"),
    [
        (lines(NOPE_1=1), "not_found", "NOPE-1"),
        (lines(ODD_1=1), "refused", "no price"),
        (lines(MON_1=-1), "invalid", "quantity"),
        (lines(MON_1=0.00001), "invalid", "four decimals"),
        (lines(MON_1=1, mon_1=2), "invalid", "twice"),
    ],
)
def test_one_bad_line_leaves_the_cart_as_it_was(buyer, bad, code, cause):
    buyer("update_cart", lines=lines(DESK_1=1))
    reply = buyer("update_cart", lines=lines(DESK_2=1) + bad, clear=True)
    assert (reply["code"], cause in reply["error"]) == (code, True)
    assert held(buyer("get_cart")) == {"DESK-1": 1}


def test_the_fullest_cart_fits_one_reply(buyer):
    many = [(f"SKU-{n:06}", "Größe " * 60, f"Supplier {n}", "Bulk", 1234.56, 1, 1, {}) for n in range(MOST_LINES)]
    with buyer.store.write() as db:
        add_offers(db, many)
    write_rules(buyer.store, "under $100, nothing over $5 each")
    cart = buyer("update_cart", lines=[{"product_id": offer[0], "quantity": 1000} for offer in many])
    assert (len(cart["lines"]), "truncated" in cart) == (MOST_LINES, False)
    assert "at most" in buyer("update_cart", lines=lines(DESK_1=1))["error"]


def test_a_line_that_a_price_list_dropped_holds_the_gate_until_it_is_removed(buyer):
    buyer("update_cart", lines=lines(DESK_1=1, MON_1=1))
    change_offers(buyer.store, "DELETE FROM offers WHERE product_id = 'MON-1'")
    assert "Wide Monitor is no longer offered" in buyer("get_cart")["next"]
    assert "cart" not in buyer("update_cart", lines=lines(MON_1=0))["missing"]


def test_a_line_keeps_its_supplier_when_another_takes_up_its_id(buyer):
    buyer("update_cart", lines=lines(DESK_1=1))
    with buyer.store.write() as db:
        add_offers(db, [("DESK-1", "Desk Fan", "Acme", "Fans", 20, 1, 1, {})])
    (line,) = buyer("get_cart")["lines"]
    assert (line["product_id"], line["price"]) == ("DESK-1@Timber Works", 415)


def test_an_agent_reads_back_only_what_it_typed(buyer):
    type_address(buyer.store, {"name": "Marguerite Okafor", "address": "7 Quince Lane"})
    buyer.run(buyer.registry.call("set_shipping_details", {"phone": "0113 496"}, Caller("Another agent", "mcp")))
    buyer("set_shipping_details", city="Leeds")
    assert buyer("get_cart")["shipping"] == {
        "city": "Leeds",
        "speed": "standard",
        "missing": ["postal_code", "country"],
    }
    type_address(buyer.store, {"city": "York"})
    buyer("request_approval")
    assert "city" not in buyer("get_cart")["shipping"]
    everything = json.dumps([reply.body for reply in buyer.received])
    assert [secret for secret in ("Okafor", "Quince", "0113", "York") if secret in everything] == []


def test_the_missing_conditions_are_always_named(buyer):
    write_rules(buyer.store, "under $500")
    assert buyer("get_cart")["missing"] == ["cart", "delivery", "approval"]
    assert buyer("update_cart", lines=lines(DESK_1=2))["missing"] == ["rules", "delivery", "approval"]
    assert buyer("set_shipping_details", **ADDRESS)["missing"] == ["rules", "approval"]
    assert buyer("request_approval")["code"] == "refused"
    assert buyer("update_cart", lines=lines(DESK_1=1))["missing"] == ["approval"]
    assert buyer("request_approval")["code"] == "no_operator"
    refusal = buyer("checkout")
    assert (refusal["code"], "not been approved" in refusal["error"]) == ("unknown_tool", True)


def test_a_comparison_says_what_differs(buyer):
    reply = buyer("compare_products", product_ids=["DESK-1", "DESK-2"])
    assert [product["price"] for product in reply["products"]] == [415, 200]
    assert reply["differs"] == {"material": ["oak", "pine"]}
    assert reply["same"] == {"category": "Desks", "supplier": "Timber Works"}
    assert buyer("compare_products", product_ids=["DESK-1", "desk-1"])["code"] == "invalid"


def test_alternatives_are_cheaper_and_say_what_they_give_up(buyer):
    found = buyer("search_alternatives", product_id="DESK-1")["alternatives"]
    assert [(each["product_id"], each["saves"], each["gives_up"]) for each in found] == [
        ("DESK-3", 115, []),
        ("DESK-2", 215, ["material: pine, not oak", "rated 4.1, not 4.8", "arrives in 14 days, not 7"]),
    ]


def test_alternatives_keep_to_the_rules_and_to_what_the_search_refused(buyer):
    write_rules(buyer.store, "nothing from Volt Supply")
    assert [each["product_id"] for each in buyer("search_alternatives", product_id="DESK-1")["alternatives"]] == [
        "DESK-2"
    ]
    buyer("search_products", request="a desk, no pine")
    assert buyer("search_alternatives", product_id="DESK-1")["alternatives"] == []


def test_an_items_own_sizes_do_not_crowd_out_its_alternatives(buyer):
    boots = {"Otti Combat Boot - 38": 595, "Otti Combat Boot - 39": 595, "Hill Boot - 38": 200, "Slide Sandal - 38": 90}
    with buyer.store.write() as db:
        add_offers(db, [(name, name, "Last", "Shoes", price, 1, 1, {}) for name, price in boots.items()])
    found = buyer("search_alternatives", product_id="Otti Combat Boot - 38")["alternatives"]
    assert [each["name"] for each in found] == ["Hill Boot - 38"]


def test_the_unsearched_catalogue_opens_on_many_kinds_of_goods(agent):
    with agent.store.read() as db:
        first_page = search.find_items(db, [item["id"] for item in display.of_search(db, 12)["items"]])
    assert len({item.category for item in first_page.values()}) == 12
