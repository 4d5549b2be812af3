"""Lists of suppliers, and the terms in a price list."""

from decimal import Decimal

import pytest

from enclave.inventory import BY_HAND, catalogue

KILN = "Kiln Co", 21, 500, "Sam", "sam@kiln.test", "01 23", "2 Clay Lane\nStoke\nST1 1AA\nUK", "Net 30"


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("export.csv", "Supplier,Lead time days,Minimum order,Contact,Email,Phone,Address,City,Postcode,Country,Terms"),
        (
            "vendors.csv",
            "Name,Lead time,Min. order value,Contact name,E-mail,Tel,Street,Town,ZIP,Country,Terms",
        ),
        (
            "a.csv",
            "Lieferant,Lieferzeit,Mindestbestellwert,Ansprechpartner,E-Mail,Telefon,Straße,Ort,PLZ,Land,Zahlungsziel",
        ),
    ],
)
def test_a_list_of_suppliers_is_imported_on_its_own(importer, name, header):
    importer({name: f"{header}\nKiln Co,21,500,Sam,sam@kiln.test,01 23,2 Clay Lane,Stoke,ST1 1AA,UK,Net 30\n"})
    assert importer.rows("FROM suppliers") == [KILN]
    assert importer.rows("SELECT count(*) FROM customers UNION ALL SELECT count(*) FROM products") == [(0,), (0,)]


def test_a_later_list_changes_only_what_it_gives(importer):
    importer({"suppliers.csv": "Supplier,Email,Minimum order\nKiln Co,a@kiln.test,$500.00\n"})
    importer({"suppliers.csv": "Supplier,Email,Lead time\nKILN CO,,3 weeks\nWoods,w@woods.test,\n"})
    assert importer.rows("SELECT name, email, minimum_order, lead_time_days FROM suppliers ORDER BY 1") == [
        ("Kiln Co", "a@kiln.test", 500, 21),
        ("Woods", "w@woods.test", None, None),
    ]


@pytest.mark.parametrize(
    "price_list",
    [
        "SKU,Supplier SKU,Description,Wholesale price,Case pack,MOQ\nMUG,K-7,Mug (blue),9.50,12,24\n",
        "Supplier SKU,Description,Wholesale price,Case pack,Min qty\nK-7,Blue mug,9.50,12,24\n",
    ],
    ids=["with the shop's SKU", "by name"],
)
def test_a_price_list_supplies_cost_pack_minimum_and_the_suppliers_sku(importer, price_list):
    importer({"products.csv": "SKU,Name,Supplier,Price,Cost,Stock\nMUG,Blue mug,Kiln Co,20,8,4\n"})
    importer({"price list.csv": price_list}, supplier="kiln co")
    terms = importer.rows("SELECT supplier, cost, pack_size, minimum_quantity, supplier_sku FROM buying_terms")
    assert terms == [("Kiln Co", Decimal("9.5"), 12, 24, "K-7")]


def test_a_product_file_does_not_undo_a_supplier_or_an_archiving_made_here(importer):
    products = "SKU,Name,Supplier,Supplier SKU,MOQ,Price,Stock,Status\nMUG,Mug,Kiln Co,K-7,24,{},4,active\n"
    importer({"products.csv": products.format(20)})
    with importer.store.write() as db:
        catalogue.set_supplier(db, ["MUG"], "Potter", BY_HAND)
        catalogue.archive(db, ["MUG"], True, BY_HAND)
    importer({"products.csv": products.format(22)})
    found = importer.rows("SELECT price, supplier, archived, supplier_sku, minimum_quantity FROM product_records")
    assert found == [(22, "Potter", True, "K-7", 24)]
