"""Tables that others refer to by a key."""

import pytest

STAR = {
    "sales.csv": "OrderDate,OrderNumber,ProductKey,TerritoryKey,OrderQuantity\n"
    "2025-03-03,S1,1,7,2\n2025-03-04,S2,2,8,3",
    "products.csv": "ProductKey,ProductSubcategoryKey,ProductName,ProductPrice\n1,10,Kite,20\n2,11,Sail,50",
    "subcategories.csv": "ProductSubcategoryKey,SubcategoryName,ProductCategoryKey\n10,Kites,1\n11,Sails,2",
    "categories.csv": "ProductCategoryKey,CategoryName\n1,Toys\n2,Boats",
    "territories.csv": "SalesTerritoryKey,Region,Country\n7,Wales,United Kingdom\n8,Tyrol,Austria",
}
LINES = "SELECT category, region, country, revenue FROM orders"


def test_keys_are_followed_from_table_to_table(importer):
    assert importer(STAR).rows(LINES) == [("Toys", "Wales", "United Kingdom", 40), ("Boats", "Tyrol", "Austria", 150)]


def test_returned_quantities_are_valued_also_on_a_day_with_sales(importer):
    importer(STAR | {"returns.csv": "ReturnDate,TerritoryKey,ProductKey,ReturnQuantity\n2025-03-04,8,2,1"})
    assert importer.rows(f"{LINES} WHERE quantity < 0") == [("Boats", "Tyrol", "Austria", -50)]
    assert importer.revenue == 140


def test_returned_quantities_are_worth_what_they_sold_for(importer):
    importer({"sales.csv": "date,sku,qty,amount\n2025-01-05,A,4,36", "returns.csv": "date,sku,qty\n2025-01-09,A,1"})
    assert importer.column("revenue") == [36, -9]


def test_two_lists_of_returns_that_share_a_day_are_asked_about(importer):
    sales, returned = "date,sku,qty,amount\n2025-01-09,A,4,40", "date,sku,qty\n2025-01-09,A,1"
    files = {"sales.csv": sales, "returns 1.csv": returned, "returns 2.csv": returned + "\n2025-01-10,A,1"}
    assert "--overlap replace" in importer.refusal(files)
    assert importer(files, overlap="replace").revenue == 20


def test_a_category_id_that_no_table_explains_is_kept(importer):
    assert importer("date,amount,category_id\n2025-01-09,5,7").column("category_id") == ["7"]


def test_some_pieces_of_an_order_come_back(importer):
    importer({"sales.csv": "order,date,qty,price\n1,2025-01-05,4,10", "returns.csv": "order,qty\n1,1"})
    assert importer.revenue == 30


def test_a_table_of_ids_and_names_goes_by_its_own_name_and_staff_place_no_sale(importer):
    importer({
        "sales.csv": "date,amount,region_id,employee_id\n2025-03-03,5,1,1\n2025-03-04,5,9,1",
        "regions.csv": "id,name\n1,North",
        "employees.csv": "employee_id,country\n1,Peru",
    })  # fmt: skip
    assert importer.rows("SELECT region, country FROM orders") == [("North", None), (None, None)]
    assert '1 row with a "region_id" that regions.csv lacks' in importer.notes


def test_a_key_that_stands_twice_multiplies_no_sale(importer):
    importer(STAR | {"territories.csv": STAR["territories.csv"] + "\n7,Kent,United Kingdom"})
    assert (importer.revenue, "territories.csv is not joined" in importer.notes) == (190, True)


PARENTS = {"products.csv": "product_id,title,category,price\n1,Tee,Tops,20\n2,Cap,Hats,9"}


@pytest.mark.parametrize(
    "variants",
    [
        "variant_id,product_id,sku,size,price\n2,1,T-S,S,\n3,1,T-M,M,22",
        "id,product_id,sku,name,price\n2,1,T-S,S,\n3,1,T-M,Tee - M,22",
    ],
    ids=["with sizes", "with names"],
)
def test_a_table_of_variants_is_joined_to_its_products(importer, variants):
    files = {"variants.csv": variants, "stock.csv": "product_id,variant_id,on_hand\n1,2,4\n1,3,5"}
    importer(PARENTS | files | {"sales.csv": "Date,product_id,variant_id,Qty\n2025-01-05,1,3,2"})
    assert importer.rows("SELECT name, category, price, stock FROM products ORDER BY 1") == [
        ("Cap", "Hats", 9, None),
        ("Tee - M", "Tops", 22, 5),
        ("Tee - S", "Tops", 20, 4),
    ]
    assert importer.rows("SELECT product_id, revenue FROM orders") == [("T-M", 44)]
    assert "gives no" not in importer.notes


def test_products_stay_where_sales_name_no_variants(importer):
    files = {
        "variants.csv": "product_id,sku,price\n1,T-S,20\n1,T-M,22",
        "sales.csv": "Date,product_id,Qty\n2025-01-05,1,2",
    }
    assert importer(PARENTS | files).rows("SELECT product, revenue FROM orders") == [("Tee", 40)]


def test_a_products_several_prices_are_no_variants(importer):
    importer(PARENTS | {"shelf.csv": "id,product_id,price\n7,1,20\n8,1,22"})
    assert importer.column("product_id", "products WHERE name = 'Tee'") == ["1"]
