import pytest

from enclave.base.errors import EnclaveError
from enclave.search import find_items, get_item, load_catalogue
from tests.search.goods import item, offer
from tests.support import set_stock


@pytest.fixture
def db(store):
    with store.write() as db:
        yield db


def ids(db):
    return [each.id for each in load_catalogue(db).items]


def test_an_own_product_is_bought_at_its_cost_where_that_is_known(db):
    db.insert("product_records", product_id="A", name="Mug", price=9, unit_cost=4)
    db.insert("product_records", product_id="B", name="Cup", price=7)
    assert [(each.price, each.own) for each in load_catalogue(db).items] == [(4, True), (7, True)]


def test_a_personalised_product_is_not_in_the_catalogue(db):
    db.insert("product_records", product_id="A", name="Mug for Anna", name_private=True)
    assert ids(db) == []
    assert find_items(db, ["A"]) == {}


def test_an_id_stays_plain_unless_it_is_shared(db):
    db.insert("product_records", product_id="OWN", name="Mug", supplier="Kiln")
    offers = [("OWN", "Acme"), ("ONE", "Acme"), ("TWO", "Acme"), ("TWO", "Bolt"), ("TWO", "Bolt")]
    offer(db, [item(product_id, "Mug", supplier=supplier) for product_id, supplier in offers])
    assert ids(db) == ["ONE", "OWN", "OWN@Acme", "TWO@Acme", "TWO@Bolt", "TWO@Bolt#2"]
    assert [get_item(db, item_id) for item_id in ids(db)] == list(load_catalogue(db).items)
    assert get_item(db, "ONE@Acme").id == get_item(db, "one").id == "ONE"


def test_an_offer_that_the_shop_has_taken_on_is_still_one_item(db):
    offer(db, [item("A", "Mug", 5, supplier="Acme", color="red")])
    db.insert("product_records", product_id="A", name="Mug", supplier="Acme", unit_cost=4)
    (mug,) = load_catalogue(db).items
    assert (mug.id, mug.own, mug.price, mug.attributes) == ("A", True, 5, {"color": ["red"]})


@pytest.mark.parametrize(
    ("asked", "code", "candidates"),
    [("TWO", "ambiguous", ["TWO@Acme", "TWO@Bolt"]), ("tall cup", "not_found", ["ONE"]), ("nope", "not_found", [])],
)
def test_a_wrong_id_is_answered_with_the_right_ones(db, asked, code, candidates):
    offer(db, [item("TWO", "Mug", supplier="Acme"), item("TWO", "Mug", supplier="Bolt"), item("ONE", "Tall Cup")])
    with pytest.raises(EnclaveError) as raised:
        get_item(db, asked)
    assert raised.value.code == code
    assert [each["product_id"] for each in raised.value.details.get("candidates", [])] == candidates


def test_the_index_is_kept_until_an_item_changes(db):
    offer(db, [item("A", "Mug", color="red")])
    db.insert("product_records", product_id="B", name="Cup")
    first = load_catalogue(db)
    set_stock(db, {"B": 5})
    assert load_catalogue(db) is first
    db.execute("UPDATE offers SET attributes = MAP {'color': ['blue']}")
    assert load_catalogue(db).mentioning("blue") == {0}
