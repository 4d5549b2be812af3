import json
from decimal import Decimal

import pytest

from enclave import inventory
from enclave.approvals.changes import Origin
from enclave.inventory import RestockLine
from tests.inventory.shops import add_product, sell

DOCK = "NW-1121"


@pytest.fixture
def small(agent_on, empty_path):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        for product_id, name in [("1", "Tee - Red / S"), ("2", "Tee - Red / XS"), ("3", "Crème Brûlée Dish 20")]:
            add_product(db, product_id, name=name, price=5)
    return agent


def test_ordering_what_is_suggested_for_aurora_takes_seven_low_products_to_three(agent):
    assert agent("list_low_stock")["count"] == 7
    low = agent("list_low_stock", supplier="aurora")["products"]
    assert (low[0]["name"], [product["stock"] for product in low]) == ("Nimbus Charging Dock", [0] * 4)
    assert agent.received[-1].size < 800
    with agent.store.write() as db:
        lines = [RestockLine(product["product_id"], Decimal(product["suggested_quantity"])) for product in low]
        inventory.raise_orders(db, lines, inventory.BY_HAND)
    assert agent("list_low_stock")["count"] == 3
    assert [order["id"] for order in agent("list_restock_orders", status="open")["orders"]][-1] == "RS-1042"
    assert {order["status"] for order in agent("list_restock_orders", status="received")["orders"]} == {"received"}
    assert agent("get_product", query=DOCK)["restock_orders"] == ["RS-1042"]


@pytest.mark.parametrize("query", [DOCK, "nw-1121", "nimbus charging dock", "dock nimbus", "Nimb", "nimbis chargin"])
def test_a_product_is_found_by_id_or_loosely_by_name(agent, query):
    assert agent("get_product", query=query)["product_id"] == DOCK


@pytest.mark.parametrize(
    ("query", "found"), [("tee red s", "1"), ("creme brulee", "3"), ("dish 21", None), ("%", None)]
)
def test_accents_and_punctuation_are_forgiven_but_not_sizes(small, query, found):
    assert small("get_product", query=query).get("product_id") == found


def test_an_ambiguous_name_lists_the_candidates(small):
    reply = small("get_product", query="red tee")
    assert (reply["code"], [product["product_id"] for product in reply["candidates"]]) == ("ambiguous", ["1", "2"])


def test_an_unknown_supplier_lists_the_nearest(agent):
    reply = agent("list_low_stock", supplier="Aurora Trading")
    assert (reply["code"], "Aurora Supply" in reply["candidates"]) == ("not_found", True)


def test_a_shop_without_counts_says_what_to_import(small):
    reply = small("list_low_stock")
    assert (reply["products"], "import" in reply["note"]) == ([], True)


def test_a_proposed_reorder_level_is_marked(small):
    with small.store.write() as db:
        add_product(db, stock=1)
        sell(db, "A", range(90))
    (product,) = small("list_low_stock")["products"]
    assert (product["reorder_level"], product["level_is_proposed"]) == (22, True)


def test_private_names_and_the_operators_words_never_leave(small):
    with small.store.write() as db:
        add_product(db, "M-1", name="Mug for Annabel", name_private=True, stock=0, reorder_level=5)
        inventory.raise_orders(db, [RestockLine("M-1", Decimal(1))], Origin("You", "Annabel's birthday"))
    assert small("get_product", query="M-1")["name"] == "M-1"
    assert small("list_low_stock")["count"] == small("list_restock_orders")["count"] == 1
    small("create_restock_order", lines=[{"product_id": "M-2", "quantity": 1}], reason="Low.")
    small("get_product", query="mug")
    assert "Annabel" not in json.dumps([reply.body for reply in small.received])
    assert "M-1" not in json.dumps(small("get_product", query="Mug for Annabel"))


@pytest.mark.parametrize(
    ("tool", "lines", "code", "says"),
    [
        ("set_product_price", [{"product_id": "1", "price": 0.009}], "invalid", "0.01"),
        ("set_product_price", [{"product_id": "1", "price": "$6"}], "invalid", "price"),
        ("set_product_price", [{"product_id": "1", "price": 5}], "invalid", "nothing to change"),
        ("set_product_price", [{"product_id": "1", "price": 6}] * 2, "invalid", "more than one line"),
        ("set_product_price", [{"product_id": "1", "price": 6}], "no_operator", "not open"),
        ("create_restock_order", [], "invalid", "must not be empty"),
        ("create_restock_order", [{"product_id": "1", "quantity": 0}], "invalid", "greater than 0"),
        ("create_restock_order", [{"product_id": "1", "quantity": 1e-9}], "invalid", "0.0001"),
        ("create_restock_order", [{"product_id": "1", "quantity": 1e30}], "invalid", "quantity"),
        ("create_restock_order", [{"product_id": "1", "quantity": True}], "invalid", "quantity"),
        ("create_restock_order", [{"product_id": "Tee - Red / S", "quantity": 1}], "not_found", "one of these"),
        ("create_restock_order", [{"product_id": "1", "quantity": 2.5}], "no_operator", "not open"),
    ],
)
def test_a_write_is_checked_before_the_operator_is_asked(small, tool, lines, code, says):
    reply = small(tool, lines=lines, reason="Because.")
    assert (reply["code"], says in reply["error"]) == (code, True), reply


def test_a_product_that_sells_and_is_out_is_named_whatever_its_reorder_level(small):
    with small.store.write() as db:
        add_product(db, "OUT", stock=0, reorder_level=0)
        sell(db, "OUT", range(30))
    reply = small("list_low_stock")
    assert (reply["products"], [product["product_id"] for product in reply["also_running_out"]]) == ([], ["OUT"])
