"""A product with a private name has no id that follows from the name, and no price from its buyer's line."""

import gzip
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from enclave import inventory
from enclave.ingest import identities
from enclave.privacy import product_names
from enclave.privacy.limits import set_level
from enclave.screen import Screen
from tests.support import enclave, set_stock

NAME = "Ring engraved for Ida"
GUESS = identities.product_id(NAME)
SALES = "order_id,order_date,customer_id,product,quantity,unit_price\n" + "".join(
    f"{n},2025-0{2 + n % 2}-1{n % 9},C{n},Candle,1,10\n" for n in range(30)
)


def assert_nothing_told(agent):
    for secret in (NAME, GUESS, "987.65"):
        assert not [reply.text for reply in agent.received if secret in reply.text]


def public_id(agent):
    ((found,),) = agent("run_sql", sql="SELECT product_id FROM products WHERE name = product_id")["rows"]
    return found


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rings")
    (folder / "sales.csv").write_text(f"{SALES}99,2025-03-20,C99,{NAME},1,987.65\n")
    assert enclave("import", folder / "sales.csv", "--store", folder / "shop.duckdb").returncode == 0
    return (folder / "shop.duckdb").read_bytes()


@pytest.fixture
def path(imported, tmp_path):
    (tmp_path / "rings.duckdb").write_bytes(imported)
    return tmp_path / "rings.duckdb"


@pytest.fixture
def agent(agent_on, path):
    agent = agent_on(path)
    with agent.store.write() as db:
        set_stock(db, {GUESS: 0})
        inventory.edit(db, "reorder_level", {GUESS: Decimal(5)}, inventory.BY_HAND)
        inventory.raise_orders(db, [inventory.RestockLine(GUESS, Decimal(1))], inventory.BY_HAND)
    return agent


def test_every_tool_knows_it_by_one_secret_id(agent):
    known = public_id(agent)
    assert agent("get_product", query=known)["product_id"] == known
    assert [each["product_id"] for each in agent("list_low_stock")["products"]] == [known]
    assert [each["product_id"] for each in agent("list_restock_orders")["orders"]] == [known]
    assert agent("run_sql", sql="SELECT product_id FROM stock_levels")["rows"] == [[known]]
    assert agent("run_sql", sql="SELECT count(*) FROM orders JOIN products USING (product_id)")["rows"] == [[31]]
    assert agent("explain_change", period="2025-03", slice={"product_id": known})["code"] == "refused"
    assert agent("search_orders", product_id=known)["ok"]
    with agent.store.read() as db:
        assert db.load(Screen).orders.product_id == GUESS
    for tool, arguments in [("run_sql", {"sql": "FROM products"}), ("profile_column", {"column": "products.price"})]:
        assert agent(tool, **arguments)["ok"]
    assert_nothing_told(agent)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("get_product", lambda guess: {"query": guess}),
        ("search_orders", lambda guess: {"product_id": guess}),
        ("explain_change", lambda guess: {"period": "2025-03", "slice": {"product_id": guess}}),
        ("explain_change", lambda guess: {"period": "2025-03", "slice": {"product": guess}}),
        ("run_sql", lambda guess: {"sql": f"SELECT count(*) FILTER (product_id = '{guess}') AS n FROM orders"}),
        ("run_sql", lambda guess: {"sql": f"SELECT count(*) AS n FROM stock_levels WHERE product_id = '{guess}'"}),
        ("create_restock_order", lambda guess: {"lines": [{"product_id": guess, "quantity": 1}], "reason": "Low."}),
    ],
)
def test_a_right_guess_is_answered_like_a_wrong_one(agent, tool, arguments):
    right, wrong = (agent(tool, **arguments(guess)) for guess in (GUESS, identities.product_id("Ring for Eve")))
    assert (right.get("code"), right.get("rows")) == (wrong.get("code"), wrong.get("rows"))
    assert right.get("code") == "not_found" or right["rows"] == [[0]]


def test_its_price_cannot_be_guessed_by_proposing_it(agent):
    lines = [{"product_id": public_id(agent), "price": 987.65}]
    assert agent("set_product_price", lines=lines, reason="A guess.")["code"] == "no_operator"


def test_an_approved_change_is_told_by_the_secret_id(app_on, path):
    app = app_on(path)
    ((known,),) = app.call("run_sql", sql="SELECT product_id FROM products WHERE name = product_id")["rows"]
    pending = app.begin("set_product_price", lines=[{"product_id": known, "price": 900}], reason="Too dear.")
    app.sees(NAME, app.dialog())
    app.approve()
    assert app.finish(pending)["prices"] == [{"product_id": known, "before": None, "price": 900}]
    assert app.call("get_product", query=known)["price"] == 900


def test_a_shared_name_has_its_own_id_and_price_again(agent):
    with agent.store.write() as db:
        product_names.set_withheld(db, GUESS, False)
    assert (agent("get_product", query=NAME)["product_id"], agent("get_product", query=NAME)["price"]) == (
        GUESS,
        987.65,
    )


def test_the_strict_level_withholds_every_price_that_came_from_an_order_line(agent):
    assert agent("get_product", query="Candle")["price"] == 10
    with agent.store.write() as db:
        set_level(db, "strict")
    assert agent("run_sql", sql="SELECT count(price) FROM products")["rows"] == [[0]]


@pytest.mark.parametrize(("sku", "is_kept"), [("RING-7", True), ("ring-engraved-for-ida-1", False)])
def test_a_sku_stays_unless_it_spells_the_name(agent_on, empty_path, sku, is_kept):
    agent = agent_on(empty_path)
    with agent.store.write() as db:
        db.insert("product_records", product_id=sku, name=NAME, name_private=True)
    assert (public_id(agent) == sku) == is_kept


def test_two_stores_give_it_different_ids_and_one_of_format_1_does_too(agent, agent_on, tmp_path):
    released = Path(__file__).parents[1] / "store/released/format-1/shop.duckdb.gz"
    (old := tmp_path / "old.duckdb").write_bytes(gzip.decompress(released.read_bytes()))
    with duckdb.connect(str(old)) as db:
        db.execute("UPDATE product_records SET name_private = false")
        insert = "INSERT INTO product_records (product_id, name, price, listed, name_private) VALUES (?, ?, ?, ?, ?)"
        db.execute(insert, [GUESS, NAME, 987.65, False, True])
    migrated = agent_on(old)
    assert migrated("get_product", query=public_id(migrated))["product_id"] != public_id(agent)
    assert_nothing_told(migrated)
    with migrated.store.read() as db:
        assert db.value("SELECT price FROM products WHERE product_id = ?", [GUESS]) == Decimal("987.65")
