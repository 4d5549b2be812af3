from datetime import timedelta

import pytest

from enclave.base.errors import EnclaveError
from enclave.connections.shopify import change_reader, operations
from tests.connections import shopify_api
from tests.connections.loopback import after, never_arrives


@pytest.mark.skipif(not shopify_api.schema(), reason=".ci/run sets $SHOPIFY_SCHEMA to Shopify's own schema")
def test_every_operation_is_valid_on_shopifys_own_schema():
    every = [text for text in vars(operations).values() if str(text).startswith(("query ", "mutation "))]
    assert len({shopify_api.parsed(text).name.value for text in every}) == len(every) > 10
    with pytest.raises(AssertionError, match="Cannot query field"):
        shopify_api.parsed(operations.ORDER.replace("sourceName", "source"))


def test_sixty_days_are_said_and_a_file_supplies_the_history(owner, shopify):
    orders = [shopify.sell({"MUG": 1}, at=shopify.now - timedelta(days)) for days in (400, 100, 50, 1)]
    shopify.scopes.remove("read_all_orders")
    owner.connect(shopify)
    assert "only the last 60 days" in owner.sync().notes[0]
    assert owner.revenue == 20
    owner.import_(shopify.export())
    shopify.wait(days=20)
    owner.sync()
    assert owner.revenue == 40

    shopify.refund_wholly(orders[2])
    owner.import_(shopify.export())
    assert owner.revenue == 30
    shopify.scopes.add("read_all_orders")
    shopify.sell({"MUG": 1}, at=shopify.now - timedelta(500), updatedAt=shopify.now - timedelta(500))
    assert (owner.sync().notes, owner.revenue) == ([], 40)


def test_test_orders_gift_cards_and_removed_units_are_left_out(owner, shopify):
    shopify.add_product("Present", "GIFT", 50, isGiftCard=True)
    shopify.sell({"MUG": 1}, test=True)
    order = shopify.sell({"GIFT": 1, "MUG": 4, "TEE-S": 1}, discount=0.25)
    order["lineItems"][1]["currentQuantity"] = 3
    shopify.edit(order, remove="TEE-S")
    shopify.refund(order, money_alone=16.24)  # the money for the removed tee, with its tax
    owner.connect(shopify)
    owner.sync()
    owner.import_(shopify.export())
    assert owner.rows("SELECT product_id, quantity, revenue FROM orders") == [("MUG", 3, 22.5)]
    assert owner.of("GIFT", "is_goods") is False


def test_long_orders_and_many_of_them_are_read_whole(owner, shopify, monkeypatch):
    monkeypatch.setattr(change_reader, "PAGES_OF_A_QUERY", 2)
    shopify.most_paged = 20
    shopify.add_variants("Sock", [(f"size {n}", f"S{n}", 1, 9) for n in range(130)])
    for _ in range(40):
        shopify.sell({"MUG": 1})
        shopify.wait(seconds=1)
    shopify.most_paged = 130
    shopify.refund(shopify.sell({f"S{n}": 2 for n in range(130)}), {f"S{n}": 1 for n in range(12)})
    owner.connect(shopify)
    owner.sync()
    assert (owner.revenue, owner.value("SELECT count(*) FROM products")) == (400 + 260 - 12, 133)
    searches = {
        each.body.partition('"query":"updated_at')[2][:30] for each in shopify.requests if shopify.ORDERS in each
    }
    assert len(searches) > 2


def test_it_keeps_to_the_rate_and_waits_when_throttled(owner, shopify):
    for _ in range(30):
        shopify.sell({"MUG": 1})
    shopify.restore_rate = 4_000
    owner.connect(shopify)
    owner.sync()
    assert (owner.revenue, shopify.sent_too_soon) == (300, 0)
    shopify.bucket = 100
    assert "limiting how often" in owner.try_sync().text


def test_a_token_that_expires_is_renewed_and_a_lasting_one_is_used_as_it_is(owner, shopify):
    shopify.sell({"MUG": 1})
    owner.connect(shopify)
    shopify.at(shopify.ORDERS, after(shopify.tokens.clear))
    owner.sync()
    shopify.tokens["shpat_lasting"] = shopify.now + timedelta(999)
    shopify.requests.clear()
    owner.connect(shopify, key="anything", secret="shpat_lasting")
    owner.sync()
    assert (owner.revenue, any("access_token" in each for each in shopify.requests)) == (10, False)


def test_what_the_app_lacks_is_named(owner, shopify):
    shopify.is_same_organisation = False
    with pytest.raises(EnclaveError, match="must belong to the same organisation"):
        owner.connect(shopify)
    shopify.is_same_organisation, shopify.protection_level = True, 0
    with pytest.raises(EnclaveError, match="protected customer data"):
        owner.connect(shopify)
    shopify.scopes -= {"read_locations", "write_inventory"}
    with pytest.raises(EnclaveError, match="lacks the permission read_inventory, read_locations"):
        owner.connect(shopify)


@pytest.mark.parametrize(("has_scope", "customers"), [(True, 2), (False, 0)])
def test_orders_come_without_their_customers_details(owner, shopify, has_scope, customers):
    shopify.protection_level = 1
    shopify.scopes -= set() if has_scope else {"read_customers"}
    for email in ("a@example.com", "a@example.com", "bb@example.com"):
        shopify.sell({"MUG": 1}, email=email)
    owner.connect(shopify)
    assert "leaves out your customers' names" in owner.sync().notes[0]
    assert owner.rows("SELECT count(*), count(DISTINCT customer_id), min(country) FROM orders") == [
        (3, customers, "US")
    ]


def test_stock_is_read_and_sent_by_location(owner, shopify):
    warehouse = shopify.add_location("Warehouse")
    shopify.set_stock("MUG", 7, warehouse)
    shopify.wait(minutes=5)
    owner.connect(shopify)
    owner.sync()
    shopify.set_stock("MUG", 8, warehouse)
    owner.sync()
    owner.count("MUG", 6, "Warehouse")
    owner.send()
    assert (shopify.stock("MUG"), shopify.stock("MUG", warehouse)) == (50, 6)
    warehouse["name"] = "Depot"
    owner.sync()
    assert owner.rows("SELECT location, stock FROM stock_levels WHERE product_id = 'MUG' ORDER BY 1") == [
        ("Depot", 6),
        ("Shop floor", 50),
    ]


def test_a_cost_alone_and_a_great_many_changes_are_both_picked_up(owner, shopify):
    shopify.add_variants("Sock", [(f"size {n}", f"S{n}", 1, 9) for n in range(60)])
    shopify.wait(minutes=5)
    owner.connect(shopify)
    owner.sync()
    shopify.touch(shopify.find("MUG")["inventoryItem"])["unitCost"] = {"amount": "4.5"}
    owner.sync()
    assert owner.of("MUG", "unit_cost") == 4.5
    for sku in [*(f"S{n}" for n in range(60)), "TEE-M"]:
        shopify.set_stock(sku, 1)
    owner.sync()
    assert owner.value("SELECT sum(stock) FROM products") == 50 + 10 + 61


def test_a_sale_between_reading_and_writing_is_not_overwritten(owner, shopify):
    owner.connect(shopify)
    owner.sync()
    owner.count("MUG", 40)
    shopify.at(shopify.STOCK, after(lambda: shopify.sell({"MUG": 1})))
    assert list(owner.send().problems.values()) == ["The stock changed on Shopify just before it was sent."]
    assert (shopify.stock("MUG"), owner.waiting()[0].is_conflict) == (49, True)


def test_a_refused_price_holds_back_its_products_others(owner, shopify):
    owner.connect(shopify)
    owner.sync()
    owner.import_("SKU,Price\nMUG,11\nTEE-S,21\nTEE-M,1000000")
    report = owner.send()
    assert ([each.product_id for each in report.sent], set(report.problems.values())) == (
        ["MUG"],
        {'Shopify said "Price is too high"'},
    )


def test_an_unanswered_change_whose_key_has_expired_is_asked_about(owner, shopify):
    owner.connect(shopify)
    owner.sync()
    owner.receive("MUG", 5)
    shopify.at(shopify.STOCK, never_arrives, times=3)
    owner.send()
    owner.do(lambda db: db.execute("UPDATE send_attempts SET started_at = started_at - INTERVAL 1 DAY"))
    assert list(owner.send().problems.values()) == ["Shopify may have this already."]
    assert shopify.stock("MUG") == 50


def test_a_product_without_a_sku_is_the_one_that_a_file_named_in_other_spacing(owner, shopify):
    owner.import_("SKU,Name,Price\nV,Tall  vase,9")
    shopify.add_product("Tall Vase", None, 9, stock=3)
    owner.connect(shopify)
    owner.sync()
    assert owner.of("V") == 3
