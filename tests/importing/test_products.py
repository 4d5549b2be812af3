"""Product files and stock counts as shops keep them."""

import pytest

from enclave.search import items
from enclave.store import columns

STOCK = "SELECT name, stock FROM products ORDER BY name"


@pytest.mark.parametrize(
    "text",
    [
        "SKU,Name,Stock\n---,---,---\nA,Bolt,5\n```",
        "Name,Stock\nBolt,5\n***",
        "Name,In stock,Qty\nBolt,1,5",
        "Name,Price,Opening stock,Shelf stock,Stock value\nBolt,2,9,5,10",
        "Date,Store,Item,On hand\n2025-01-05,A,Bolt,9\n2025-01-12,A,Bolt,2\n2025-01-06,B,Bolt,3",
    ],
    ids=["rules", "stars", "a flag", "an unusual name", "several counts"],
)
def test_ways_of_writing_a_count_give_the_same_stock(importer, text):
    assert importer({"stock.csv": text}).rows(STOCK) == [("Bolt", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "Product,Size,Stock\nTee,S,5\nTee,M,7",
        "ID,Product,Size,Stock\n1,Tee,S,5\n1,Tee,M,7",
        "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Inventory Qty\nt,Tee,Size,S,T,5\nt,,,M,T,7",
    ],
)
def test_variants_without_a_sku_of_their_own_stay_apart(importer, text):
    assert importer(text).rows(STOCK) == [("Tee - M", 7), ("Tee - S", 5)]


@pytest.mark.parametrize(
    "text",
    [
        "handleId,fieldType,name,sku,price,surcharge,inventory,productOptionName1,productOptionDescription1\n"
        "p1,Product,Tee,,20,,InStock,Colour,#0000ff:Blue;#ff0000:Red\n"
        "p1,Variant,,TB,,,5,,#0000ff:Blue\np1,Variant,,TR,,2,0,,#ff0000:Red\np2,Product,Pin,P,3,,InStock,,",
        "Product ID [Non Editable],Variant ID [Non Editable],Title,SKU,Option Name 1,Option Value 1,Price,Stock\n"
        "p1,v1,Tee,TB,Colour,Blue,20,5\n,v2,,TR,Colour,Red,22,0\np2,v3,Pin,P,,,3,Unlimited",
    ],
    ids=["Wix", "Squarespace"],
)
def test_rows_without_a_name_are_variants_of_the_product_above(importer, text):
    assert importer(text).rows("SELECT name, parent, price, stock FROM products ORDER BY 1") == [
        ("Pin", None, 3, None),
        ("Tee - Blue", "Tee", 20, 5),
        ("Tee - Red", "Tee", 22, 0),
    ]


@pytest.mark.parametrize("first", ["Syrup", "SYRUP"])
def test_products_of_one_name_and_different_prices_are_all_kept(importer, first):
    importer(f"Name,Price,Stock\n{first},4,5\nSyrup,9,7")
    assert (importer.rows(STOCK), '"Syrup (2)"' in importer.notes) == ([(first, 5), ("Syrup (2)", 7)], True)


def test_a_name_that_few_rows_share_is_several_products_if_anything_else_differs(importer):
    rows = ["Hits,Ada,8,1", "Hits,Bo,8,2", *(f"{title},Cy,8,1" for title in ("One", "Two", "Three"))]
    importer("\n".join(["Title,Artist,Price,Stock", *rows]))
    assert importer.rows(STOCK)[:2] == [("Hits", 1), ("Hits (2)", 2)]


@pytest.mark.parametrize("lot", ["Batch No", "Expiry date", "Rack"])
@pytest.mark.parametrize("named", ["SKU", "Name"])
def test_the_lots_and_shelves_of_a_product_add_up(importer, named, lot):
    importer("\n".join([f"{named},{lot},Stock", "Balm,x,2", "Balm,y,3", *(f"{each},x,1" for each in "CDE")]))
    assert (importer.rows(STOCK)[0], "1 row added" in importer.notes) == (("Balm", 5), True)


def test_headings_and_numbers_given_out_in_advance_are_no_products(importer):
    importer("Category,Code,Name,Price,Stock\nDrinks,,,,\n,1,Cola,2,5\n,2,,,")
    assert (importer.rows(STOCK), "left out 2 rows" in importer.notes) == ([("Cola", 5)], True)


@pytest.mark.parametrize("sold", ["0041", "41", "2000000000015"])
def test_a_sale_finds_its_product_without_leading_zeros_or_by_its_barcode(importer, sold):
    importer("Item No,Barcode,Name,Price\n0041,2000000000015,Pad,6")(f"Date,Item No,Amount\n2025-01-05,{sold},6")
    assert (importer.rows("SELECT product_id, product FROM orders"), importer.notes) == ([("0041", "Pad")], "")


def sales(day, *names):
    return "Date,Product,Quantity,Amount\n" + "".join(f"2025-01-{day:02},{name},1,5\n" for name in names)


UNITS = "SELECT name, sum(quantity)::INT FROM orders JOIN products USING (product_id) GROUP BY product_id, name"


@pytest.mark.parametrize("other", ["café MUG", "Café  mug", "Café\xa0mug", "Cafe\u0301 mug"])
def test_a_name_in_other_capitals_or_spacing_is_the_same_product(importer, other):
    importer(sales(5, other, "Café mug", "Café mug"))
    assert (importer.rows(UNITS), "1 other spelling" in importer.notes) == ([("Café mug", 3)], True)
    importer(sales(6, other, other))
    assert importer.rows(UNITS) == [("Café mug", 5)]


def test_a_name_in_other_spacing_finds_its_product_in_the_catalogue(importer):
    importer("SKU,Name,Price\nM,Tall\xa0mug,5")(sales(5, "Tall mug"))
    assert importer.column("product_id") == ["M"]


def test_products_that_the_shop_already_has_under_two_spellings_keep_their_lines(importer):
    importer(sales(5, "Mug"))
    importer.change("INSERT INTO product_records (product_id, name, listed) VALUES ('P-' || md5('MUG')[:10], 'MUG', 0)")
    importer(sales(6, "Mug", "MUG", "MUG"))
    assert sorted(importer.rows(UNITS)) == [("MUG", 2), ("Mug", 2)]


def test_names_that_come_with_a_sku_keep_their_spelling(importer):
    importer("Date,SKU,Product,Quantity,Amount\n2025-01-05,A,Mug,1,5\n2025-01-05,B,MUG,1,5")
    assert (sorted(importer.rows(UNITS)), "spelling" in importer.notes) == ([("MUG", 1), ("Mug", 1)], False)


def test_a_name_is_one_product_across_files_that_are_laid_out_differently(importer):
    importer({"a.csv": sales(5, "Tall mug"), "b.csv": "Day,Item,Qty,Total\n2025-01-06,tall  MUG,2,10"})
    assert importer.rows(UNITS) == [("Tall mug", 3)]


@pytest.mark.parametrize("count", ["SKU,Stock\n41,7", "Item,Stock\nTall  mug,7", "Item,Stock\n0041,7"])
def test_a_stock_count_finds_its_product_as_a_sale_does(importer, count):
    importer("SKU,Name,Price\n0041,Tall mug,6")(count)
    assert importer.rows("SELECT product_id, stock::INT FROM products") == [("0041", 7)]


def test_a_file_that_lists_an_id_with_and_without_zeros_means_two_products(importer):
    importer("SKU,Name,Price,Stock\n0041,Mug,6,1\n41,Pad,2,3")
    assert importer.rows(STOCK) == [("Mug", 1), ("Pad", 3)]


def test_an_id_without_its_zeros_under_another_name_is_a_new_product(importer):
    importer("SKU,Name,Price,Stock\n0041,Mug,6,1")("SKU,Name,Price,Stock\n41,Pad,2,3")
    assert importer.rows(STOCK) == [("Mug", 1), ("Pad", 3)]


def test_sales_that_meet_no_product_are_told(importer):
    importer("SKU,Name,Price\nA,Pad,6")("Date,SKU,Amount\n2025-01-05,PAD-1,6")
    assert "None of these sales is of a product in the catalogue" in importer.notes


def test_a_price_list_beside_sales_without_prices_is_the_shops_own_unless_it_has_some(importer):
    files = {"sales.csv": "Date,Item\n2025-01-05,Tea\n2025-01-06,Tea", "price list.csv": "Item,Price\nTea,3"}
    assert importer(files).revenue == 6
    importer({"sales.csv": "Date,Item\n2025-02-05,Tea", "price list.csv": "Item,Price\nTea,1"})
    assert (importer.revenue, importer.column("price", "offers")) == (9, [1])


@pytest.mark.parametrize(("retail", "relation", "price"), [("Selling price", "products", 5), ("RRP", "offers", 3)])
def test_a_price_list_with_a_cost_and_a_selling_price_is_the_shops_own(importer, retail, relation, price):
    assert importer({"price list.csv": f"Item,Cost price,{retail}\nTea,3,5"}).column("price", relation) == [price]


def test_two_listings_with_one_title_and_sku_both_keep_their_stock(importer):
    importer("Handle,Title,SKU,HS Code,COO,Shop\nmug,Mug,M,,,5\nmug-1,Mug,M,,,7")
    assert importer.rows(STOCK) == [("Mug", 5), ("Mug (mug-1)", 7)]


def test_the_newest_of_two_long_counts_in_one_file_holds(importer):
    rows = (f"{day},P{n},{stock}" for day, stock in (("2025-01-05", 9), ("2025-01-12", 2)) for n in range(1_500))
    assert importer("\n".join(["Date,SKU,On hand", *rows])).column("DISTINCT stock", "products") == [2]


def test_a_count_may_give_skus_under_item(importer):
    importer("SKU,Name,Stock\nA,Bolt,5")
    assert importer("Item,On hand\nA,3").rows(STOCK) == [("Bolt", 3)]


def test_columns_about_people_never_become_attributes(importer):
    importer("SKU,Stock,Phone model,Supplier phone,Reserved for,Remark\nA,5,X1,555 0100,Kim,ask kim@example.test")
    assert importer.column("attributes", "product_records") == [{"phone_model": ["X1"]}]
    assert '"reserved_for"' in importer.notes


def test_what_buyers_wrote_in_reviews_is_private(importer):
    importer("SKU,Name,Price,Rating,Review\nA,Vase,20,4,Lovely says Ida Example")
    assert importer.column("attributes", "products") == [{"rating": ["4"]}]


def test_columns_that_are_not_known_to_describe_goods_are_private_until_shared(importer):
    def seen():
        with importer.store.read() as db:
            searched = [dict(item.attributes) for item in items.all_items(db)]
        assert searched == importer.column("attributes", "products")
        return searched

    importer("SKU,Name,Price,Colour,Voor wie\nA,Vase,20,Blue,Ida Example")
    assert seen() == [{"colour": ["Blue"]}]
    with importer.store.write() as db:
        columns.share(db, "products", "voor_wie", True)
    importer("SKU,Name,Price,Colour,Voor wie\nA,Vase,21,Blue,Ida Example")
    assert seen() == [{"colour": ["Blue"], "voor_wie": ["Ida Example"]}]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("On Hand,Available", "9,7"),
        ("Lagerbestand,In Aufträgen,Verfügbar", "9,2,7"),
        ("Stock,Promised", "9,2"),
        ("Stock,Available", "7,1"),
        ("Stock,Available at supplier", "7,500"),
        ("Opening Stock,Vorrat", "20,7"),
        ("Quantity,Sold,Remaining", "12,5,7"),
        ("Qty,Total Value,Max Stock", "7,35,40"),
    ],
)
def test_stock_is_what_can_be_sold(importer, header, cells):
    assert importer(f"SKU,Name,Price,{header}\nA,Mug,5,{cells}").column("stock", "products") == [7]


def test_the_only_column_with_a_word_for_a_price_is_the_price(importer):
    assert importer("SKU,Name,Case price,Web price\nA,Mug,48,5").column("price", "products") == [5]
    assert '"Web price" is read as the price' in importer.notes


def test_a_catalogue_with_stock_and_the_day_of_its_last_sale_is_no_list_of_sales(importer):
    importer("SKU,Name,Price,On Hand,Units Sold,Created\nA,Mug,5,7,30,2025-01-05\nB,Cup,4,2,9,2025-01-06")
    assert (importer.column("stock", "products ORDER BY 1"), importer.column("count(*)")) == ([2, 7], [0])


def test_a_groups_subtotal_is_no_product(importer):
    importer("Name,Code,Stock\nTotal Care,A,3\n,A total:,3\nMug,B,4\n,B total:,4")
    assert importer.column("name", "products ORDER BY 1") == ["Mug", "Total Care"]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Type,SKU,Stock\nTee,Parent,T,7\nTee - S,Variant,T-S,3\nTee - M,Variant,T-M,4",
        "Product,Size,Price,Stock\nTee,S,10,3\n,M,10,4",
    ],
    ids=["a parent by its type", "a name that is written once"],
)
def test_a_home_made_list_of_sizes_has_a_product_for_each(importer, text):
    assert importer(text).rows("SELECT name, stock FROM products ORDER BY 2") == [("Tee - S", 3), ("Tee - M", 4)]


def test_a_service_is_not_out_of_stock(importer):
    importer("SKU,Name,Type,Stock\nA,Mug,Goods,0\nB,Repair,Service,0\nC,Oil,Service,3")
    assert importer.column("stock", "products ORDER BY product_id") == [0, None, 3]


def test_another_price_can_be_made_the_products(importer):
    text = "SKU,Name,Unit Price,Retail Price,Stock\nA,Mug,4,10,7"
    ((remedy,),) = [note.remedies for note in importer(text).plan.notes]
    assert importer(text, **remedy.changes).column("price", "products") == [10]


def test_a_sale_price_that_only_some_have_is_not_the_price(importer):
    assert importer("Name,Retail,Sale price\nMug,10,8\nCup,6,").column("price", "products ORDER BY 1") == [6, 10]


def test_a_variant_may_name_its_parent_by_its_code(importer):
    importer("ID;Código;Descrição;Estoque;Código Pai\n1;T;Camisa;0;\n2;T-P;Camisa P;3;T")
    assert importer.rows("SELECT name, parent FROM products") == [("Camisa P", "Camisa")]


def test_a_parent_whose_variants_have_their_own_stock_is_no_product(importer):
    importer("SKU,Name,Stock,Parent\nT,Tee,7,\nT-S,Tee S,3,T\nT-M,Tee M,4,T")
    assert importer.column("stock", "products ORDER BY 1") == [3, 4]


def test_an_answer_to_whether_there_is_stock_is_no_count(importer):
    assert importer("Name,Price,In stock?\nMug,5,1\nCup,4,0").column("stock", "products") == [None, None]
    assert "gives no stock" in importer.notes


def test_products_that_share_a_reference_stay_apart_on_different_shelves(importer):
    importer("ID,SKU,Name,Stock,Location\n1,X,Washer,5,Shelf 1\n2,X,Spring,3,Shelf 2\n1,X,Washer (old),1,Shelf 3")
    assert importer.rows("SELECT name, stock FROM products ORDER BY 2") == [("Spring", 3), ("Washer", 6)]


def test_the_shops_own_code_counts_before_its_suppliers(importer):
    importer("ProductCode,Name,SupplierProductCode,Price\nM,Mug,77-A,5")
    assert importer.rows("SELECT product_id, supplier_sku FROM product_records") == [("M", "77-A")]


def test_variants_without_skus_stay_apart_under_their_listings_id(importer):
    importer("Item ID,SKU,Name,Variant,Stock\n1,M,Mug,,2\n2,,Sign,Small,3\n2,,Sign,Large,4")
    assert importer.column("name", "products ORDER BY stock") == ["Mug", "Sign - Small", "Sign - Large"]


def test_a_column_that_tells_a_products_rows_apart_is_offered_as_the_location(importer):
    text = "Name,Price,Stock,Van\nMug,5,2,North\nMug,5,3,South"
    ((remedy,),) = [note.remedies for note in importer(text).plan.notes if "repeating" in note.text]
    assert importer(text, **remedy.changes).rows("SELECT location, stock FROM stock_levels ORDER BY 2") == [
        ("North", 2),
        ("South", 3),
    ]


def test_a_branchs_number_is_a_location_and_a_price_may_be_in_cents(importer):
    importer("Filial_ID;Artikel;Preis in ct;Bestand\n1;Tasse;250;2\n2;Tasse;250;3")
    assert importer.rows("SELECT price, stock FROM products") == [(2.5, 5)]
