"""Without a connection, changes go back as the platform's own file."""

import pytest

from enclave.base.errors import EnclaveError
from enclave.ingest import history
from enclave.inventory import platform_files, unsent

SHOPIFY = "Handle,Title,Option1 Name,Option1 Value,Option1 Linked To,Variant SKU,Variant Inventory Qty,Variant Price\n"
SHOPIFY_FILE = "Handle,Title,Option1 Name,Option1 Value,Option1 Linked To,Variant SKU,Variant Price"
LINK = "product.metafields.shopify.color-pattern"
JUGS = (
    SHOPIFY
    + f"jug,Jug,Color,red,{LINK},JUG-R,9,10.00\njug,,,blue,,JUG-B,9,10.00\ncap,Cap,Title,Default Title,,CAP,1,9\n"
)
AMAZON = "item-name\tlisting-id\tseller-sku\tprice\tquantity\nBlue jug\t01\tJUG-B\t14.99\t3\n"
WOOCOMMERCE = "ID,Type,SKU,Name,Published,Stock,Sale price,Regular price,Parent\n"
SHIRTS = (
    WOOCOMMERCE + "10,variable,SH,Shirt,1,30,,,\n11,variation,,Shirt - S,1,parent,15,20,SH\n13,simple,CAP,Cap,1,4,,9,\n"
)


@pytest.fixture
def saved(owner, tmp_path):
    """`saved(platform)` saves its files, and gives their lines."""

    def save(platform):
        lines = []
        for file in owner.do(
            platform_files.files, platform, [each for each in owner.waiting() if each.platform == platform]
        ):
            file.save(path := tmp_path / f"saved.{file.suffix}")
            owner.do(unsent.mark_sent, file.changes)
            lines += path.read_text("utf-8-sig").splitlines()
        return lines

    return save


def waiting(owner):
    return [(each.platform, each.product_id, each.ours) for each in owner.waiting()]


def test_a_handles_variants_are_those_of_the_latest_export(owner, saved):
    owner.import_(SHOPIFY + "scarf,Scarf,Size,S,,,5,20\nscarf,,,M,,SC-M,5,20\nscarf,,,XL,,SC-XL,5,22\n")
    owner.import_(SHOPIFY + "scarf,Long Scarf,Size,S,,SC-S,5,21\nscarf,,,M,,SC-M,5,21\n")
    owner.reprice("SC-M", 25)
    assert saved("Shopify") == [
        SHOPIFY_FILE,
        "scarf,Long Scarf,Size,S,,SC-S,21.00",
        "scarf,Long Scarf,Size,M,,SC-M,25.00",
    ]
    assert owner.waiting() == []


def test_each_platform_keeps_its_own_price(owner, saved):
    owner.import_(JUGS)
    owner.import_(AMAZON)
    owner.reprice("JUG-R", 11)
    assert (owner.of("JUG-B", "price"), waiting(owner)) == (10, [("Shopify", "JUG-R", 11)])
    assert saved("Shopify")[1:] == [f"jug,Jug,Color,red,{LINK},JUG-R,11.00", f"jug,Jug,Color,blue,{LINK},JUG-B,10.00"]

    owner.reprice("JUG-B", 12)
    owner.reprice("JUG-B", 10)
    assert owner.waiting() == []
    owner.reprice("JUG-B", "1200.5")
    assert saved("Amazon") == ["sku\tprice", "JUG-B\t1200.50"]
    assert waiting(owner) == [("Shopify", "JUG-B", 1200.5)]


def test_a_price_that_is_not_sent_to_one_platform_stays_for_the_other(owner):
    owner.import_(JUGS)
    owner.import_(AMAZON)
    owner.reprice("JUG-B", 12)
    prices = []
    for change in reversed(owner.waiting()):
        owner.do(unsent.discard, [change])
        prices.append(owner.of("JUG-B", "price"))
    assert prices == [12, 10]


def test_an_older_export_does_not_undo_a_waiting_price_and_a_newer_one_settles_it(owner):
    owner.import_(JUGS)
    owner.reprice("CAP", 11)
    assert "not yet sent" in owner.import_(JUGS + "\n")
    owner.import_(JUGS.replace(",1,9", ",1,9.50"))
    assert (owner.of("CAP", "price"), owner.waiting()[0].is_conflict) == (11, True)
    owner.import_(JUGS.replace(",1,9", ",1,11"))
    assert owner.waiting() == []


def test_prices_from_a_spreadsheet_wait_until_its_import_is_undone(owner):
    owner.import_(JUGS)
    owner.import_(AMAZON)
    owner.import_("SKU,Price\nJUG-R,12\nJUG-B,10\nCAP,9")
    assert waiting(owner) == [("Shopify", "JUG-R", 12)]
    owner.do(history.undo, 3)
    assert (owner.waiting(), owner.of("JUG-R", "price")) == ([], 10)


def test_woocommerce_gets_its_own_ids_and_a_warning_of_a_sale_price(owner, saved):
    owner.import_(SHIRTS)
    owner.reprice("11", 24)
    owner.receive("CAP", 6)
    assert "sale price of $15.00 overrules" in owner.waiting()[1].warning("USD")
    assert saved("WooCommerce") == ["ID,SKU,Regular price", "11,,24.00", "ID,SKU,Stock", "13,CAP,10"]


def test_a_product_that_no_platform_lists_gets_no_invented_id(owner, saved):
    owner.import_("Product,Price,Stock\nHoney,4,2")
    owner.reprice(owner.value("SELECT product_id FROM products"), "0.125")
    assert saved(None) == ["SKU,Name,Price", ",Honey,0.125"]


def test_only_the_stock_that_the_platform_tracks_waits_to_go_back(owner):
    owner.import_(
        "Handle,Title,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Gift Card\n"
        "cap,Cap,CAP,shopify,1,9,false\nprint,Print,PRINT,,0,20,false\n"
    )
    owner.count("CAP", 6)
    owner.count("PRINT", 6)
    assert waiting(owner) == [("Shopify", "CAP", 6)]


def test_stock_waits_until_the_platforms_next_count(owner, saved):
    owner.import_(JUGS)
    owner.receive("CAP", 5)
    with pytest.raises(EnclaveError, match="must name the location"):
        saved("Shopify")
    inventory = "Handle,Title,SKU,Location,Available\ncap,Cap,CAP,Shed,1\njug,Jug,JUG-R,Shed,9"
    owner.import_(inventory, keep_stock=True)
    assert saved("Shopify") == ["Handle,Title,Option1 Name,Option1 Value,SKU,Shed", "cap,Cap,Title,Default Title,CAP,6"]
    owner.count("JUG-R", 3)
    owner.import_(inventory + "\n")
    assert owner.waiting() == []
