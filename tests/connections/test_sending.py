"""What holds for both platforms."""

from decimal import Decimal

import pytest

from enclave import restoring
from enclave.approvals.changes import Origin
from enclave.inventory import BY_HAND, movements, platform_files, unsent
from enclave.inventory.reverting import revert
from enclave.runtime.syncing import connecting
from enclave.store import saved_connections
from tests.connections.loopback import after, cut_off, never_arrives
from tests.support import back_up


@pytest.fixture
def owner(owner, platform):
    owner.connect(platform)
    owner.sync()
    return owner


def listed(owner):
    return [(each.product_id, each.kind, each.theirs, each.ours, each.is_conflict) for each in owner.waiting()]


def writes(platform):
    return sum(platform.PRICES in each or platform.STOCK in each for each in platform.requests)


def minutes_pass(owner):
    owner.do(lambda db: db.execute("UPDATE send_attempts SET started_at = started_at - INTERVAL 3 MINUTE"))


def test_changes_wait_through_syncs_and_are_sent_once(owner, platform):
    owner.reprice("TEE-S", "22.50")
    owner.count("TEE-M", 12)
    owner.receive("MUG", 5)
    platform.sell({"MUG": 2, "TEE-S": 1})
    owner.sync()
    assert [owner.of("TEE-S", "price"), owner.of("TEE-M"), owner.of("MUG"), writes(platform)] == [22.5, 12, 53, 0]
    assert listed(owner) == [
        ("MUG", "receipt", 48, 53, False),
        ("TEE-M", "count", 5, 12, False),
        ("TEE-S", "price", 20, 22.5, False),
    ]

    seen = owner.waiting()
    platform.sell({"MUG": 1})
    report = owner.send(seen)
    assert (len(report.sent), report.problems, report.stopped_by, owner.waiting()) == (3, {}, None, [])
    owner.send(seen)
    owner.sync()
    assert [platform.price("TEE-S"), platform.price("TEE-M"), platform.stock("TEE-M"), platform.stock("MUG")] == [
        22.5,
        22,
        12,
        52,
    ]
    assert [owner.of("TEE-S", "price"), owner.of("TEE-M"), owner.of("MUG"), writes(platform)] == [22.5, 12, 52, 3]


def test_a_spreadsheets_prices_and_counts_wait_where_they_differ(owner, platform):
    owner.import_("SKU,Price,Stock\nMUG,11,50\nTEE-S,20,7\nTEE-M,22,5")
    owner.import_("SKU,Price\nMUG,12")
    platform.set_price("TEE-M", 23)
    owner.sync()
    assert listed(owner) == [("MUG", "price", 10, 12, False), ("TEE-S", "count", 10, 7, False)]
    owner.send()
    assert (platform.price("MUG"), platform.stock("TEE-S"), owner.of("TEE-M", "price")) == (12, 7, 23)


def test_another_platforms_export_moves_neither_price_nor_stock(owner, platform):
    assert "Passed over 1 count" in owner.import_("item-name,listing-id,seller-sku,price,quantity\nMug,1,MUG,14.99,3")
    assert (owner.of("MUG", "price"), owner.of("MUG"), owner.waiting()) == (10, 50, [])


@pytest.mark.parametrize(("settle", "figures"), [(unsent.insist, [11, 12, 65]), (unsent.discard, [13, 4, 60])])
def test_a_value_that_changed_on_the_platform_is_a_conflict_to_settle(owner, platform, settle, figures):
    owner.reprice("TEE-S", 11)
    owner.count("TEE-M", 12)
    owner.receive("MUG", 5)
    platform.set_price("TEE-S", 13)
    platform.sell({"TEE-M": 1})
    platform.set_stock("MUG", 60)
    report = owner.send()
    assert (report.sent, writes(platform)) == ([], 0)
    assert f"It went from $20.00 to $13.00 on {platform.name} meanwhile." in report.problems.values()
    owner.do(settle, owner.waiting())
    if owner.waiting():
        owner.send()
    assert [platform.price("TEE-S"), platform.stock("TEE-M"), platform.stock("MUG")] == figures
    assert [owner.of("TEE-S", "price"), owner.of("TEE-M"), owner.of("MUG"), owner.waiting()] == [*figures, []]


def test_what_the_operator_also_typed_into_the_platform_stops_waiting(owner, platform):
    owner.reprice("MUG", 11)
    owner.count("MUG", 12)
    platform.set_price("MUG", 11)
    platform.set_stock("MUG", 12)
    owner.sync()
    assert (owner.waiting(), owner.of("MUG")) == ([], 12)


def test_a_reverted_change_stops_waiting_even_after_a_sync(owner, platform):
    owner.do(movements.adjust, "MUG", Decimal(-2), Origin("You", "Broken"))
    owner.reprice("MUG", 11)
    platform.sell({"MUG": 1})
    owner.sync()
    assert listed(owner)[1] == ("MUG", "adjustment", 49, 47, False)
    for change_id in (2, 1):
        owner.do(revert, change_id, BY_HAND)
    assert (owner.waiting(), owner.of("MUG")) == ([], 49)


def test_only_what_the_operator_saw_is_sent(owner, platform):
    owner.reprice("MUG", 11)
    owner.count("TEE-S", "2.5")
    seen = owner.waiting()
    owner.reprice("MUG", 99)
    assert list(owner.send(seen).problems.values()) == [
        "It was changed here meanwhile. Check it, and send it again.",
        f"{platform.name} takes only whole units.",
    ]
    assert writes(platform) == 0


def test_a_receipt_entered_while_another_is_sent_waits_its_turn(owner, platform):
    owner.receive("MUG", 5)
    platform.at(platform.STOCK, after(lambda: owner.receive("MUG", 3)))
    owner.send()
    assert (listed(owner), owner.of("MUG")) == ([("MUG", "receipt", 55, 58, False)], 58)


def test_a_change_that_the_platform_ignores_is_not_reported_as_sent(owner, platform):
    owner.reprice("MUG", 11)
    owner.receive("TEE-S", 5)

    def ignored(request, answer):
        said = answer()
        platform.set_price("MUG", 10)
        platform.set_stock("TEE-S", 10)
        return said

    for request in (platform.PRICES, platform.STOCK):
        platform.at(request, ignored)
    report = owner.send()
    assert (report.sent, set(report.problems.values())) == ([], {f"{platform.name} did not take it."})
    assert (len(owner.waiting()), owner.of("TEE-S")) == (2, 15)


@pytest.mark.parametrize("mishap", [cut_off, never_arrives])
def test_after_a_lost_reply_a_receipt_is_applied_exactly_once(owner, platform, mishap):
    owner.receive("MUG", 5)

    def network_fails(request, answer):
        platform.at("", never_arrives, times=99)
        return mishap(request, answer)

    platform.at(platform.STOCK, network_fails)
    report = owner.send()
    assert (report.sent, bool(report.stopped_by)) == ([], True)
    platform.recover()
    platform.sell({"MUG": 2})
    tried = writes(platform)
    owner.sync()
    assert writes(platform) == tried
    for _ in range(3):
        if owner.waiting():
            owner.send()
            minutes_pass(owner)
    assert (platform.stock("MUG"), owner.of("MUG"), owner.waiting()) == (53, 53, [])


def test_a_request_that_arrives_late_is_not_doubled(owner, platform):
    owner.receive("MUG", 5)
    late = []
    platform.at(platform.STOCK, lambda request, answer: (late.append(answer), never_arrives(request, answer))[1])
    owner.send()
    if owner.waiting():
        owner.send()
    late[0]()
    owner.sync()
    assert (platform.stock("MUG"), owner.of("MUG"), owner.waiting()) == (55, 55, [])


def test_a_read_only_key_syncs_and_its_changes_can_be_saved_as_files(owner, platform):
    platform.can_write = False
    owner.sync()
    owner.receive("TEE-S", 5)
    assert "permission" in owner.send().stopped_by
    owner.reprice("TEE-M", 25)
    assert "permission" in owner.send().stopped_by
    assert not any(each.attempted_at for each in owner.waiting())
    saved = [file.rows for file in owner.do(platform_files.files, platform.name, owner.waiting())]
    tee = {"Handle": "tee", "Title": "Tee", "Option1 Name": "Size"}
    assert (
        saved
        == {
            "woocommerce": [
                [{"ID": "14", "SKU": "TEE-M", "Regular price": "25.00"}],
                [{"ID": "13", "SKU": "TEE-S", "Stock": "15"}],
            ],
            "shopify": [
                [
                    tee | {"Option1 Value": "S", "Variant SKU": "TEE-S", "Variant Price": "20.00"},
                    tee | {"Option1 Value": "M", "Variant SKU": "TEE-M", "Variant Price": "25.00"},
                ],
                [tee | {"Option1 Value": "S", "SKU": "TEE-S", "Shop floor": "15"}],
            ],
        }[platform.kind]
    )
    connecting.disconnect(owner.store, owner.do(saved_connections.every)[0])
    assert [file.rows for file in owner.do(platform_files.files, platform.name, owner.waiting())] == saved


def test_a_restored_backup_does_not_send_a_receipt_again(owner, platform):
    owner.receive("MUG", 5)
    backup = back_up(owner.store)
    owner.send()
    platform.sell({"MUG": 6})
    restoring.restore(owner.store, backup.path)
    assert list(owner.send().problems.values()) == [f"{platform.name} may have this already."]
    assert platform.stock("MUG") == 49
