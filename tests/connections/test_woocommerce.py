import json
from datetime import timedelta
from pathlib import Path

import pytest

from enclave.base.errors import EnclaveError
from enclave.connections import addresses
from tests.connections.loopback import Answer, after, never_arrives

RECORDED = Path(__file__).parents[3] / "shared/platforms/woocommerce"
with_recordings = pytest.mark.skipif(not RECORDED.exists(), reason="the recorded replies are not beside the checkout")


def recorded(name):
    return json.loads((RECORDED / f"{name}.json").read_text())["body"]


@with_recordings
def test_the_stand_in_answers_as_the_recordings_do(woo):
    def differences(ours, theirs, place):
        if isinstance(ours, dict):
            return [found for name in ours for found in differences(ours[name], theirs[name], f"{place}.{name}")]
        if isinstance(ours, list):
            return differences(ours[0], theirs[0], place) if ours and theirs else []
        return [place] * (None not in (ours, theirs) and isinstance(ours, str) != isinstance(theirs, str))

    woo.refund(order := woo.sell({"MUG": 2}), {"MUG": 1})
    assert not differences(order, recorded("order-coupon-tax-partial-refund"), "order")
    assert not differences(next(iter(woo.refunds.values())), recorded("refunds-all")[2], "refund")
    assert not differences(woo.find("MUG"), recorded("product-simple"), "product")
    assert not differences(woo.find("TEE-S"), recorded("product-variations")[1], "variation")


@with_recordings
def test_the_recorded_shop_is_read_rightly(owner, woo):
    orders = [
        recorded("order-coupon-tax-partial-refund"),
        *recorded("orders-page-2"),
        recorded("order-prices-include-tax"),
    ]
    products = [recorded("product-simple"), recorded("product-variable")]
    woo.orders, woo.products, woo.variations, woo.refunds = (
        {each["id"]: each for each in sorted(records, key=lambda each: each["id"])}
        for records in (orders, products, recorded("product-variations"), recorded("refunds-all"))
    )
    owner.connect(woo)
    owner.sync()
    assert owner.rows("SELECT order_id, product, quantity, revenue, cost FROM orders") == [
        ("15", "Mug", 3, 35.08, 13.5),
        ("15", "Tee - S", 2, 35.99, 16),
        ("15", "Mug", -1, -11.69, -4.5),
        ("17", "Mug", 1, 12.99, 4.5),
        ("17", None, None, -2, 0),
        ("27", "Gross", 2, 20, None),
    ]
    assert owner.rows("SELECT product_id, price, unit_cost, stock FROM products WHERE name <> 'Gross' ORDER BY 1") == [
        ("14", 22, 7, None),
        ("MUG", 12.99, 4.5, 46),
        ("TEE", None, 7, 30),
        ("TEE-S", 20, 8, 8),
    ]


@pytest.mark.parametrize("quirk", [{"is_https": False}, {"strips_header": True}, {"lists_all_children": False}])
def test_it_works_over_plain_http_without_the_header_and_on_older_versions(owner, woo, quirk):
    vars(woo).update(quirk)
    woo.refund(woo.sell({"TEE-S": 2}), {"TEE-S": 1})
    owner.connect(woo)
    owner.sync()
    woo.set_price("TEE-M", 23)
    owner.reprice("TEE-S", 25)
    owner.send()
    owner.sync()
    assert (owner.revenue, owner.of("TEE-M", "price"), woo.price("TEE-S")) == (20, 23, 25)
    assert any(woo.key in each.url for each in woo.requests) == woo.strips_header


def test_plain_permalinks_and_a_moved_shop_are_named(owner, woo):
    woo.has_permalinks = False
    with pytest.raises(EnclaveError, match="Settings > Permalinks"):
        owner.connect(woo)
    woo.at("orders", lambda *_: Answer(b"", 301, {"Location": f"{woo.address}/store/wp-json/wc/v3/orders"}))
    with pytest.raises(EnclaveError, match=f'The shop is at "{woo.address}/store"'):
        owner.connect(woo)
    assert len(woo.requests) == 2


def test_a_user_who_may_not_see_orders_is_named(owner, woo):
    woo.at("orders", lambda *_: Answer({"code": "woocommerce_rest_cannot_view", "message": "Sorry."}, 403))
    with pytest.raises(EnclaveError, match="an administrator or a shop manager"):
        owner.connect(woo)


def test_orders_trashed_between_pages_hide_no_edit(owner, woo):
    orders = [woo.sell({"MUG": 1}) for _ in range(260)]
    owner.connect(woo)
    owner.sync()
    woo.wait(minutes=1)
    for order in orders:
        woo.edit(order, add={"MUG": 1})
    woo.at(woo.ORDERS, after(lambda: [order.update(status="trash") for order in orders[:70]]), skip=1)
    owner.sync()
    owner.sync()
    assert owner.rows("SELECT count(DISTINCT order_id), sum(revenue) FROM orders") == [(190, 3800)]


def test_a_broken_sync_goes_on_where_it_was_and_misses_no_change_behind_it(owner, woo):
    orders = [woo.sell({"MUG": 1}) for _ in range(350)]
    woo.wait(minutes=1)
    owner.connect(woo)
    woo.at(woo.ORDERS, never_arrives, skip=3, times=3)
    assert owner.try_sync().is_failure
    woo.cancel(orders[0])
    woo.requests.clear()
    owner.sync()
    assert (owner.revenue, sum(woo.ORDERS in each for each in woo.requests)) == (3490, 2)


def test_one_deletion_among_many_orders_is_found_in_a_few_requests(owner, woo):
    orders = [woo.sell({"MUG": 1}) for _ in range(3000)]
    owner.connect(woo)
    woo.wait(minutes=1)
    owner.sync()
    woo.delete_order(orders[777])
    orders[2000]["status"] = "archived-by-plugin"
    woo.requests.clear()
    assert owner.sync().text == "1 deleted order"
    assert (owner.revenue, len(woo.requests) < 25) == (29_990, True)
    woo.requests.clear()
    owner.sync()
    assert len(woo.requests) <= 10


def test_a_deleted_refund_and_an_order_with_an_old_date_are_noticed(owner, woo):
    woo.refund(order := woo.sell({"MUG": 2}), {"MUG": 1})
    woo.wait(minutes=1)
    owner.connect(woo)
    owner.sync()
    woo.delete_refund(order)
    woo.sell({"TEE-M": 1})["date_modified_gmt"] = f"{woo.now - timedelta(9):%Y-%m-%dT%H:%M:%S}"
    owner.sync()
    assert owner.revenue == 42


def test_statuses_currencies_and_numbers(owner, woo):
    for status in (
        "pending",
        "processing",
        "on-hold",
        "completed",
        "cancelled",
        "failed",
        "checkout-draft",
        "auto-draft",
        "ready-x",
    ):
        woo.sell({"MUG": 1}, status=status, number="7")
    woo.sell({"MUG": 1}, currency="EUR")
    owner.connect(woo)
    notes = " ".join(owner.sync().notes)
    assert owner.rows("SELECT status, count(DISTINCT order_id) FROM orders GROUP BY 1 ORDER BY 1") == [
        ("cancelled", 2),
        ("completed", 1),
        ("pending", 4),
    ]
    assert '"ready-x" count as sales' in notes
    assert '"EUR" are left out' in notes


def test_stock_that_a_parent_holds_counts_once_and_goes_back_to_the_parent(owner, woo):
    woo.add_variants("Shirt", [("L", "", 30, None), ("XL", "", 32, None)], sku="SH", stock=30)
    woo.sell({"XL": 2})
    owner.connect(woo)
    owner.sync()
    assert owner.rows("SELECT name, stock FROM products WHERE name ^@ 'Shirt' ORDER BY 1") == [
        ("Shirt", 28),
        ("Shirt - L", None),
        ("Shirt - XL", None),
    ]
    assert owner.rows("SELECT name FROM orders JOIN products USING (product_id)") == [("Shirt - XL",)]
    owner.reprice("SH", 5)
    owner.count(str(woo.find("L")["id"]), 4)
    owner.receive("SH", 2)
    assert [each.product_id for each in owner.send().sent] == ["SH"]
    assert (woo.stock("SH"), owner.waiting()) == (30, [])


def test_a_variation_takes_its_parents_reorder_level_only_if_it_has_none(owner, woo):
    woo.add_variants("Shirt", [("L", "SH-L", 30, 5), ("XL", "SH-XL", 32, 5)], sku="SH")
    woo.find("SH")["low_stock_amount"], woo.find("SH-L")["low_stock_amount"] = 4, 0
    owner.connect(woo)
    owner.sync()
    assert owner.rows("SELECT reorder_level FROM products WHERE name ^@ 'Shirt' ORDER BY name") == [(0,), (4,)]


def test_a_sale_price_is_warned_of(owner, woo):
    woo.find("MUG")["sale_price"] = "8"
    owner.connect(woo)
    owner.sync()
    warnings = []
    for price in (12, 7):
        owner.reprice("MUG", price)
        warnings.append(owner.waiting()[0].warning("USD"))
    assert warnings == [
        "Its sale price of $8.00 overrules this while the sale runs.",
        "This ends its sale price of $8.00.",
    ]


def test_many_prices_go_in_batches_and_one_refusal_stops_no_other(owner, woo):
    woo.add_variants("Sock", [(f"size {n}", f"S{n}", 5, None) for n in range(110)])
    owner.connect(woo)
    owner.sync()
    owner.import_("SKU,Price\n" + "".join(f'S{n},"1,234.50"\n' for n in range(110)))
    woo.at(woo.PRICES, after(lambda: woo.delete_product("S7")))
    report = owner.send()
    assert (len(report.sent), list(report.problems.values())) == (109, ['WooCommerce said "Invalid ID."'])
    assert woo.find("S109")["regular_price"] == "1234.50"


@pytest.mark.parametrize(
    ("kind", "typed", "address"),
    [
        ("woocommerce", "Shop.Example.com/", "https://shop.example.com"),
        ("woocommerce", "https://example.com/store/wp-admin/admin.php?page=wc", "https://example.com/store"),
        ("woocommerce", "https://example.com/wp-json/wc/v3?consumer_secret=cs_1", "https://example.com"),
        ("woocommerce", "http://localhost:8080", "http://localhost:8080"),
        ("shopify", "Ada-Shop", "https://ada-shop.myshopify.com"),
        ("shopify", "https://admin.shopify.com/store/ada/orders", "https://ada.myshopify.com"),
        ("shopify", "http://ada.myshopify.com/admin", "https://ada.myshopify.com"),
    ],
)
def test_an_address_as_people_paste_it(kind, typed, address):
    assert addresses.checked(kind, typed) == address


@pytest.mark.parametrize(
    ("kind", "typed", "message"),
    [
        ("woocommerce", "http://shop.example.com", "unencrypted"),
        ("woocommerce", "https://ck_1:cs_1@shop.example.com", "cannot hold a password"),
        ("woocommerce", "my shop", "should look like"),
        ("shopify", "ada.myshopify.com.example.com", "ends in .myshopify.com"),
        ("folder", "no-such-folder", "There is no folder"),
    ],
)
def test_an_address_that_cannot_be_used(kind, typed, message):
    with pytest.raises(EnclaveError, match=message):
        addresses.checked(kind, typed)
