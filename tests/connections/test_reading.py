"""What holds for both platforms."""

from datetime import UTC, date, datetime, timedelta

import pytest

from enclave.attention.data_quality import old_orders
from enclave.base.errors import EnclaveError
from enclave.ingest import history, sources
from enclave.periods import trading_span
from enclave.store import saved_connections
from tests.connections.loopback import Answer, cut_off, web_page

LINES = "SELECT order_id, product_id, status, quantity, amount FROM orders ORDER BY order_id, line_no"
COMPARED = """
    SELECT source, order_id, line_no, order_date, customer_id, country, region, status, product_id, product, quantity,
           amount, revenue FROM orders WHERE amount >= 0 ORDER BY ALL
"""
BY_ORDER = "SELECT order_id, order_date, count(*), sum(revenue) FROM orders GROUP BY ALL ORDER BY ALL"


def number(order):
    return order.get("number") or order["name"]


def test_a_first_sync_brings_products_stock_orders_and_customers(owner, platform):
    order = platform.sell({"MUG": 3, "TEE-S": 2}, discount=0.1, at=datetime(2026, 3, 2, 3, 30, tzinfo=UTC))
    owner.connect(platform)
    assert owner.sync().text == "1 new order, 2 new or changed products"
    assert owner.rows(
        "SELECT product_id, name, parent, category, price, unit_cost, stock FROM products ORDER BY 1"
    ) == [
        ("MUG", "Mug & Saucer", None, "Mugs & Cups", 10, 4, 47),
        ("TEE-M", "Tee - M", "Tee", "Mugs & Cups", 22, None, 5),
        ("TEE-S", "Tee - S", "Tee", "Mugs & Cups", 20, None, 8),
    ]
    shared = (platform.name, number(order), date(2026, 3, 1), "completed", 0.1)
    assert owner.rows(
        "SELECT source, order_id, order_date, status, discount, product_id, revenue, cost FROM orders"
    ) == [
        (*shared, "MUG", 27, 12),
        (*shared, "TEE-S", 36, None),
    ]
    assert owner.rows("SELECT name, email, country FROM customers") == [("Ada Example", "ada@example.com", "US")]
    assert owner.value("SELECT body ->> 'currency' FROM documents WHERE key = 'profile'") == "USD"


def test_a_later_sync_picks_up_edits_refunds_cancellations_and_deletions(owner, platform):
    edited, partly, wholly, cancelled, deleted = (platform.sell({"MUG": 2, "TEE-S": 1}) for _ in range(5))
    owner.connect(platform)
    owner.sync()
    platform.edit(edited, remove="TEE-S", add={"TEE-M": 1})
    platform.refund(partly, {"MUG": 1})
    platform.refund_wholly(wholly)
    platform.cancel(cancelled)
    platform.delete_order(deleted)
    new = platform.sell({"MUG": 1}, email=None)
    assert owner.sync().text == "1 new order, 4 changed orders, 1 deleted order, 2 new or changed products"
    assert sorted(owner.rows(LINES)) == sorted(
        [
            *[(number(each), "MUG", "completed", 2, 20) for each in (edited, partly)],
            (number(edited), "TEE-M", "completed", 1, 22),
            (number(partly), "TEE-S", "completed", 1, 20),
            (number(partly), "MUG", "completed", -1, -10),
            *[(number(wholly), *line) for line in [("MUG", "returned", 2, 20), ("TEE-S", "returned", 1, 20)]],
            *[(number(cancelled), *line) for line in [("MUG", "cancelled", 2, 20), ("TEE-S", "cancelled", 1, 20)]],
            (number(new), "MUG", "completed", 1, 10),
        ]
    )
    assert owner.rows("SELECT sum(revenue), sum(cost), count(DISTINCT customer_id) FROM orders") == [(82, 16, 1)]
    assert [owner.of(sku) for sku in ("MUG", "TEE-S", "TEE-M")] == [39, 5, 4]


def test_the_catalogue_follows_the_platform(owner, platform):
    platform.add_product("Cap", "", 9)
    order = platform.sell({"TEE-M": 1, "MUG": 1})
    platform.wait(minutes=5)
    owner.connect(platform)
    owner.sync()
    platform.wait(minutes=5)
    platform.set_price("TEE-S", 21)
    platform.set_stock("TEE-S", None)
    platform.delete_product("TEE-M")
    platform.delete_product("MUG")
    platform.cancel(order)
    owner.sync()
    assert owner.rows("SELECT name, price, stock, archived FROM products ORDER BY 1") == [
        ("Cap", 9, None, False),
        ("Mug & Saucer", 10, None, True),
        ("Tee - M", 22, None, True),
        ("Tee - S", 21, None, False),
    ]
    assert owner.rows("SELECT product_id FROM orders") == [("TEE-M",), ("MUG",)]
    platform.add_product("Mug", "MUG", 11, stock=3)
    owner.sync()
    assert owner.rows("SELECT name, stock, archived FROM products WHERE product_id = 'MUG'") == [("Mug", 3, False)]


def test_a_sync_with_nothing_new_asks_little_and_changes_nothing(owner, platform):
    for _ in range(230):
        order = platform.sell({"MUG": 1})
    platform.refund(order, {"MUG": 1})
    platform.wait(minutes=5)
    owner.connect(platform)
    owner.sync()
    before, platform.requests = owner.rows("FROM stock_movements"), []
    assert owner.sync().text == "nothing new"
    assert len(platform.requests) <= 10
    assert (owner.revenue, owner.rows("FROM stock_movements")) == (2290, before)


def trade(platform):
    for days in range(1, 7):
        order = platform.sell(
            {"MUG": days, "TEE-S": 2}, days / 20, f"c{days % 3}@example.com", platform.now - timedelta(days)
        )
    platform.cancel(order)
    platform.refund_wholly(platform.sell({"TEE-M": 1}))
    platform.refund(platform.sell({"TEE-M": 1}), None, 2.5)
    if platform.kind == "shopify":  # WooCommerce's export does not say how much of a refund was tax
        platform.refund(platform.sell({"MUG": 2, "TEE-M": 1}), {"MUG": 1})
        platform.refund(platform.sell({"MUG": 2}), shipping=5)
        platform.refund(platform.sell({"MUG": 2}, taxesIncluded=True), {"MUG": 1})


def test_the_api_and_the_export_give_the_same_lines_in_either_order(owner_of, platform):
    trade(platform)
    file_first, api_first = owner_of("file"), owner_of("api")
    file_first.import_(platform.export())
    from_file = file_first.rows(COMPARED), file_first.rows(BY_ORDER)
    for owner in (file_first, api_first):
        owner.connect(platform)
        owner.sync()
    assert (api_first.rows(COMPARED), api_first.rows(BY_ORDER)) == from_file
    assert "that a connection keeps current" in api_first.import_(platform.export())
    for owner in (file_first, api_first):
        assert (owner.rows(COMPARED), owner.rows(BY_ORDER)) == from_file
    assert api_first.rows(LINES) == file_first.rows(LINES)


def test_a_connection_joins_the_source_that_has_its_exports(owner, platform):
    trade(platform)
    owner.import_(platform.export(), source="Web shop")
    revenue = owner.revenue
    platform.sell({"MUG": 1})
    owner.connect(platform)
    owner.sync()
    owner.import_(platform.export())
    assert owner.rows("SELECT source, round(sum(revenue), 2) FROM orders GROUP BY 1") == [
        ("Web shop", round(revenue + 10, 2))
    ]
    with pytest.raises(EnclaveError, match=f"Disconnect {platform.name} first"):
        sources.remove(owner.store, 1)


def test_another_shops_export_with_the_same_numbers_is_not_replaced(owner, platform):
    with type(platform)() as other:
        other.add_product("Hat", "HAT", 7)
        other.ids = iter(range(15, 99))
        for _ in range(4):
            other.sell({"HAT": 1}, email="b@example.com", at=other.now - timedelta(30))
        owner.import_(other.export())
    for _ in range(4):
        platform.sell({"MUG": 1})
    owner.connect(platform)
    owner.sync()
    assert owner.rows("SELECT count(DISTINCT order_id), sum(revenue) FROM orders GROUP BY source ORDER BY 2") == [
        (4, 28),
        (4, 40),
    ]


def test_undoing_an_import_leaves_what_a_sync_has_brought_since(owner, platform):
    order = platform.sell({"MUG": 1})
    owner.import_(platform.export())
    platform.edit(order, add={"TEE-S": 1})
    owner.import_(platform.export())
    owner.connect(platform)
    owner.sync()
    queries = (LINES, "FROM stock_levels ORDER BY 1", "SELECT email FROM customers", "SELECT name FROM sources")
    synced = list(map(owner.rows, queries))
    for import_id in (2, 1):
        owner.do(history.undo, import_id)
    assert list(map(owner.rows, queries)) == synced


def test_gift_cards_and_tips_are_no_revenue(owner, platform):
    platform.add_product("Gift Card", "GIFT", 50)
    platform.add_product("Tip", "TIP", 2)
    platform.sell({"GIFT": 1, "TIP": 1, "MUG": 1})
    owner.connect(platform)
    owner.sync()
    assert owner.rows("SELECT product_id, line_no, revenue FROM orders") == [("MUG", 1, 10)]


def test_a_shop_in_another_currency_is_refused(owner, platform):
    owner.import_("Order,Date,Total,Currency\n1,2026-01-05,4,EUR")
    with pytest.raises(EnclaveError, match="sells in USD, and this one counts in EUR"):
        owner.connect(platform)


def test_each_failure_has_a_plain_message_and_loses_nothing(owner, platform):
    owner.connect(platform)
    for _ in range(120):
        platform.sell({"MUG": 1})
    first_page = 2 if platform.kind == "shopify" else 1  # Shopify finds the first request too costly
    for mishap, message in [
        (cut_off, "reply was cut off"),
        (lambda *_: Answer(b'[{"id": 1'), "reply was cut off"),
        (web_page(), "a web page in place of"),
        (web_page(503), "a problem of its own (error 503)"),
        (lambda *_: Answer(b"", 429, {"Retry-After": 3600}), "limiting how often"),
        (lambda *_: Answer([{"id": "x"}] if platform.kind == "woocommerce" else {"data": {}}), "does not understand"),
    ]:
        platform.at(platform.ORDERS, mishap, skip=first_page * (owner.revenue is None), times=9)
        assert message in owner.try_sync().text
        assert message in owner.value("SELECT problem FROM connections")
        assert 0 < owner.revenue < 1200
        platform.recover()
    platform.at(platform.ORDERS, lambda *_: Answer(b"", 429, {"Retry-After": 0}))
    platform.at(platform.ORDERS, cut_off, skip=1)
    platform.has_bom = True
    owner.sync()
    assert (owner.revenue, owner.value("SELECT problem FROM connections")) == (1200, None)
    platform.close()
    assert "cannot be reached" in owner.try_sync().text


@pytest.mark.parametrize("wrong", ["key", "secret"])
def test_a_wrong_key_is_refused_and_never_repeated(owner, platform, wrong):
    with pytest.raises(EnclaveError, match="did not accept") as refused:
        owner.connect(platform, **{wrong: "ck_mistyped"})
    assert not [each for each in ("ck_mistyped", platform.key, platform.secret) if each in refused.value.message]
    assert not [each for each in platform.requests if "ck_" in each.url]
    assert owner.rows("FROM connections") == []


def test_reading_everything_again_finds_a_change_that_moved_no_date(owner, platform):
    platform.wait(minutes=5)
    connection = owner.connect(platform)
    owner.sync()
    platform.find("MUG").update(regular_price="12", price="12.00")
    owner.sync()
    assert owner.of("MUG", "price") == 10
    owner.do(saved_connections.read_again, connection)
    owner.sync()
    assert owner.of("MUG", "price") == 12


def test_a_quiet_shop_that_is_synced_is_not_told_to_import(owner, woo):
    woo.sell({"MUG": 1}, at=woo.now - timedelta(30))
    owner.connect(woo)
    owner.sync()
    alerts = []
    for days in (0, 2):
        owner.do(
            lambda db, days=days: db.execute(f"UPDATE connections SET synced_at = synced_at - INTERVAL {days} DAY")
        )
        alerts.append(len(owner.do(lambda db: list(old_orders(db, trading_span(db))))))
    assert alerts == [0, 1]
