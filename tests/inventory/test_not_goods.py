import pytest

from enclave.inventory import BY_HAND, not_goods
from tests.inventory.shops import add_product

CHARGES = "POSTAGE|AMAZON FEE|Bank Charges|Next Day Carriage|Manual|Shipping (UK)|Versandkosten|Frais de port|Discount"
GOODS = "French carriage lantern|Mug with free shipping|Coffee|Porto ruby|Post box money bank|Postage stamp print"


@pytest.fixture
def db(store):
    with store.write() as db:
        yield db


def proposed(db):
    return {each.name for each in not_goods.proposed(db)}


def test_a_charge_is_told_from_goods_by_its_name(db):
    for name in (*CHARGES.split("|"), *GOODS.split("|")):
        add_product(db, name, name=name)
    assert proposed(db) == set(CHARGES.split("|"))


def test_the_operator_is_asked_once_whatever_they_answer(db):
    add_product(db, "POST", name="Postage", stock=5)
    add_product(db, "M", name="Manual", stock=5)
    not_goods.decide(db, {"POST": False, "M": True}, BY_HAND)
    assert proposed(db) == set()
    assert db.rows("SELECT product_id, is_goods, stock FROM products ORDER BY 1") == [
        ("M", True, 5),
        ("POST", False, None),
    ]


def test_an_agent_is_warned_of_charges_until_the_operator_decides(agent_on, empty_path):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        add_product(db, "POST", name="Postage")
        add_product(db, "SECRET", name="Card fee")
        db.execute("UPDATE product_records SET name_private = true WHERE product_id = 'SECRET'")
    assert "though is_goods does not say so: POST." in str(agent("get_schema"))
    with agent.store.write() as db:
        not_goods.decide(db, {"POST": False}, BY_HAND)
    assert "postage" not in str(agent("get_schema"))
