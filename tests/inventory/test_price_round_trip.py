"""A price goes back to the platform that the product came from."""

from decimal import Decimal

import pytest

from enclave.inventory import BY_HAND, edit
from enclave.inventory.price_files import price_files
from enclave.store import Store
from tests.support import enclave

SHOPIFY = """Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Qty,Variant Price
tee,Tee,Size,S,TEE-S,4,20.00
tee,,,M,TEE-M,5,20.00
cap,Cap,Title,Default Title,CAP,6,9.00
"""
TEE = {"Handle": "tee", "Title": "Tee", "Option1 Name": "Size"}
WOOCOMMERCE = "ID,Type,SKU,Name,Published,Regular price\n7,simple,TEE-M,Tee,1,20\n8,simple,CAP,Cap,1,9\n"


@pytest.mark.parametrize(
    ("export", "expected"),
    [
        (
            SHOPIFY,
            [
                {**TEE, "Option1 Value": "S", "Variant SKU": "TEE-S", "Variant Price": "20.00"},
                {**TEE, "Option1 Value": "M", "Variant SKU": "TEE-M", "Variant Price": "22.50"},
            ],
        ),
        (WOOCOMMERCE, [{"ID": "7", "SKU": "TEE-M", "Regular price": "22.50"}]),
    ],
    ids=["Shopify", "WooCommerce"],
)
def test_a_new_price_carries_what_its_platform_matches_on(tmp_path, export, expected):
    (tmp_path / "products.csv").write_text(export)
    imported = enclave("import", tmp_path / "products.csv", "--store", tmp_path / "shop.duckdb")
    assert imported.returncode == 0, imported.stderr
    with Store(tmp_path / "shop.duckdb") as store, store.write() as db:
        edit(db, "price", {"TEE-M": Decimal("22.5")}, BY_HAND)
        assert [file.rows for file in price_files(db)] == [expected]
