"""Each platform's export, with the columns that matter. All rows are made up."""

import pytest

from enclave.importing.columns import platforms
from enclave.importing.columns.fields import FIELDS

SHOPIFY = (
    "Name,Email,Financial Status,Currency,Subtotal,Shipping,Discount Amount,Created at,Lineitem quantity,"
    "Lineitem name,Lineitem price,Lineitem sku,Lineitem discount,Refunded Amount,Cancelled at,Shipping Country\n"
)
SHOPIFY_PRODUCTS = """
    Handle,Title,Body (HTML),Vendor,Type,Tags,Option1 Name,Option1 Value,Option2 Name,Option2 Value,Variant SKU,Variant Inventory Qty,Variant Price,Image Src
    tee,Tee,<p>Soft &amp; light</p>,Loom,Shirts,"cotton, summer",Color,Red,Size,S,TEE-RS,3,20.00,a.png
    tee,,,,,,,Blue,,M,,4,22.00,
    tee,,,,,,,,,,,,,b.png
    mug,Mug,,Kiln,Home,,Title,Default Title,,,MUG,5,9.00,
"""  # noqa: E501


def shopify_order(status="paid", subtotal=50, discount=0, line_discount=0, refunded=0, cancelled=""):
    when = "2025-05-11 23:55:16 -0400"
    return (
        f"{SHOPIFY}#1,a@example.test,{status},USD,{subtotal},7,{discount},{when},2,Tee,20,TEE,{line_discount},"
        f"{refunded},{cancelled},US\n#1,a@example.test,,,,,,{when},1,Sticker,10,,0,,,\n"
    )


def test_every_description_names_real_fields():
    assert all(
        FIELDS[field].belongs_to(each.kind) for each in platforms.every() for field in each.fields.keys() - {"other"}
    )


@pytest.mark.parametrize(
    ("order", "revenues"),
    [
        (shopify_order(subtotal=45, discount=5), [36, 9]),
        (shopify_order(subtotal=46, discount=4, line_discount=4), [36, 10]),
        (shopify_order(discount=7), [40, 10]),
        (shopify_order("refunded", refunded=57), [0, 0]),
        (shopify_order(cancelled="2025-05-12 09:00:00 -0400"), [0, 0]),
        (shopify_order("partially_refunded", refunded=10), [40, 10, -10]),
        (shopify_order("partially_refunded", refunded=53), [40, 10, -50]),
    ],
    ids=["order discount", "line discount", "free shipping", "refunded", "cancelled", "part refund", "with shipping"],
)
def test_shopify_orders(importer, order, revenues):
    assert importer(order).column("revenue") == revenues
    assert importer.rows("SELECT DISTINCT order_date::VARCHAR, country FROM orders") == [("2025-05-11", "US")]


def test_shopify_products_become_named_variants_with_attributes(importer):
    importer(SHOPIFY_PRODUCTS)
    assert importer.rows("SELECT name, supplier, category, price, stock FROM products ORDER BY stock") == [
        ("Tee - Red / S", "Loom", "Shirts", 20, 3),
        ("Tee - Blue / M", "Loom", "Shirts", 22, 4),
        ("Mug", "Kiln", "Home", 9, 5),
    ]
    assert importer.column("attributes", "products WHERE stock = 4") == [
        {
            "description": ["Soft & light"],
            "tags": ["cotton", "summer"],
            "color": ["Blue"],
            "size": ["M"],
            "handle": ["tee"],
        }
    ]
    ((cells, price_column),) = importer.rows(
        "SELECT cells, price_column FROM platform_listings JOIN products USING (product_id) WHERE stock = 4"
    )
    assert (cells["Title"], cells["Option1 Name"], cells["Option1 Value"]) == ("Tee", "Color", "Blue")
    assert price_column == "Variant Price"


@pytest.mark.parametrize(
    "inventory",
    [
        "Shop,Depot\ntee,Tee,Color,Blue,Size,M,,,,7,2\nmug,Mug,Title,Default Title,,,MUG,,,not stocked,1",
        "Location,Available (not editable),On hand (current),On hand (new)\ntee,Tee,Color,Blue,Size,M,,,,Shop,7,8,\n"
        "tee,Tee,Color,Blue,Size,M,,,,Depot,2,2,\nmug,Mug,Title,Default Title,,,MUG,,,Depot,5,5,1",
    ],
)
def test_shopify_inventory_adds_up_locations(importer, inventory):
    importer(SHOPIFY_PRODUCTS)
    importer("Handle,Title,Option1 Name,Option1 Value,Option2 Name,Option2 Value,SKU,HS Code,COO," + inventory)
    assert importer.rows("SELECT price, stock FROM products ORDER BY price") == [(9, 1), (20, 3), (22, 9)]


def test_woocommerce_variations_inherit_from_their_parent(importer):
    importer("""
        ID,Type,SKU,Name,Published,Stock,Regular price,Categories,Parent,Attribute 1 name,Attribute 1 value(s)
        1,variable,cap,Cap,1,,,"Clothing > Hats, Sale",,Color,"Red, Blue"
        2,variation,cap-red,Cap - Red,1,4,12,,cap,Color,Red
        3,variation,,Cap,1,parent,13,,id:1,Color,Blue
    """)
    assert importer.rows(
        "SELECT product_id, name, category, stock, attributes['color'] FROM products ORDER BY price"
    ) == [
        ("cap-red", "Cap - Red", "Hats", 4, ["Red"]),
        ("3", "Cap - Blue", "Hats", None, ["Blue"]),
    ]


def test_square_item_sales_find_the_item_librarys_products(importer):
    importer({
        "catalog.csv": "Token,Item Name,Variation Name,SKU,Price,Current Quantity Shop,Current Quantity Van\n"
        "T1,Latte,Large,,4.00,3,2\nT2,Tab,Regular,,variable,,",
        "items.csv": "Date,Item,Qty,Price Point Name,SKU,Gross Sales,Discounts,Net Sales,Tax,Transaction ID,Event\n"
        "2025-07-03,Latte,2.0,Large,,$8.00,-$2.00,$6.00,$0.50,a,Payment\n"
        "2025-07-04,Latte,-1.0,Large,,-$4.00,$1.00,-$3.00,-$0.25,b,Refund",
    })  # fmt: skip
    assert importer.rows(
        "SELECT name, stock, unit_price, discount, revenue "
        "FROM orders JOIN products USING (product_id) ORDER BY order_date"
    ) == [
        ("Latte - Large", 5, 4, 0.25, 6),
        ("Latte - Large", 5, 4, 0.25, -3),
    ]


def test_etsys_two_downloads_are_not_added_up_and_personalisation_stays_out_of_names(importer):
    importer({
        "EtsySoldOrderItems.csv": "Sale Date,Item Name,Buyer,Quantity,Price,Discount Amount,Item Total,"
        "Listing ID,Order ID,Variations\n"
        '03/04/25,Apron,b1,2,20,5.00,40,9,3001,"Color:Red,Size:S,Personalization:For Anna, with love"\n'
        "03/04/25,Towel,b1,1,10,0.00,10,8,3001,",
        "orders.csv": "Sale Date,Order ID,Buyer User ID,Number of Items,Order Value,Discount Amount,Order Total\n"
        "03/04/25,3001,b1,3,50,5.00,52",
    })  # fmt: skip
    assert importer.rows("SELECT order_date::VARCHAR, product, revenue, channel FROM orders") == [
        ("2025-03-04", "Apron - Red / S", 36, "Etsy"),
        ("2025-03-04", "Towel", 9, "Etsy"),
    ]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            "amazon-order-id\tpurchase-date\torder-status\tsku\tquantity\titem-price\titem-promotion-discount\turl\n"
            "1\t2025-02-01T23:00:00-08:00\tShipped\tLAMP\t2\t30.00\t3.00\n2\t2025-02-02T09:00:00Z\tCancelled\tLAMP\t0\t\t\t",
            [(2, 27), (0, 0)],
        ),
        (
            '"Includes Amazon Marketplace transactions"\n'
            "date/time,settlement id,type,order id,sku,quantity,product sales,promotional rebates,total\n"
            '"Feb 1, 2025 11:00:00 PM PST",5,Order,1,LAMP,2,30,-3,20\n'
            '"Feb 2, 2025 1:00:00 AM PST",5,Transfer,,,,0,0,-20\n'
            '"Feb 9, 2025 1:00:00 AM PST",5,Refund,1,LAMP,1,-15,1.5,-9',
            [(2, 27), (-1, -13.5)],
        ),
    ],
)
def test_amazons_price_is_the_lines_total(importer, text, lines):
    assert importer(text).rows("SELECT quantity, revenue FROM orders") == lines


def test_a_price_list_becomes_offers_and_replaces_the_suppliers_last(importer):
    header = "Item No,Description,Brand,Trade Price,RRP,Pack,Lead time,Colour,Tags\n"
    importer({"aurora_price_list_2024.csv": header + "OLD,Old,X,1,2,1,1,,"})
    importer(
        {"aurora_price_list_2025.csv": header + 'A1,Belt,Hide,12.50,25,Box of 6,3-5 days,Black|Tan,"men, leather"'}
    )
    assert importer.rows("SELECT * EXCLUDE (minimum_quantity, supplier_sku) FROM offers") == [
        (
            "A1",
            "Belt",
            "Aurora",
            "Hide",
            None,
            12.5,
            6,
            5,
            {"colour": ["Black", "Tan"], "tags": ["men", "leather"], "retail_price": ["25.00"]},
        )
    ]
    assert not importer.rows("SELECT * FROM products")


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            """
            Order Number,Order Date,Cart Discount Amount,SKU,Item #,Item Name,Quantity (- Refund),Item Cost
            7,2025-01-05 10:00,3,,1,Mug,3,9
            """,
            [("Mug", 27)],
        ),
        (
            """
            Sales Record Number,Order Number,Item Title,Quantity,Sold For,Total Price,Sale Date
            1,1-2,,3,$50.00,$54.00,Jan-05-25
            1,1-2,Stove,1,$30.00,,Jan-05-25
            1,1-2,Fuel,2,$10.00,,Jan-05-25
            1,record(s) downloaded,
            """,
            [("Stove", 30), ("Fuel", 20)],
        ),
        (
            """
            Date,TimeZone,Type,Status,Gross,Fee,Net,Transaction ID,Item Title,Sales Tax
            01/15/2025,PST,Website Payment,Completed,54.00,-2.00,52.00,A,Mug,4.00
            01/15/2025,PST,Website Payment,Denied,9.00,0.00,9.00,B,Mug,
            01/16/2025,PST,Payment Refund,Completed,-10.00,0.00,-10.00,C,Mug,
            01/17/2025,PST,Website Payment,Completed,-8.00,0.00,-8.00,D,Labels,
            01/18/2025,PST,General Withdrawal,Completed,-30.00,0.00,-30.00,E,,
            """,
            [("Mug", 50), ("Mug", -10)],
        ),
        (
            """
            id,Created date (UTC),Amount,Amount Refunded,Fee,Description,Status
            ch_1,2025-01-05 10:00:00,50.00,10.00,1.75,Invoice for Kim,Paid
            """,
            [(None, 50), (None, -10)],
        ),
        (
            """
            Date,Transaction ID,Quantity,Description,Price (Gross),Price (Net)
            "15 Jan 2025, 10:02",T1,3,Coffee,10.80,9.00
            """,
            [("Coffee", 9)],
        ),
    ],
    ids=["WooCommerce", "eBay", "PayPal", "Stripe", "SumUp"],
)
def test_only_the_goods_of_an_export_count(importer, text, lines):
    assert importer(text).rows("SELECT product, revenue FROM orders") == lines


def test_a_variant_named_after_its_product_is_no_variant(importer):
    importer("SKU,Product,Variant,Price,Stock\nS,Camp Stool,Camp Stool,20,3\nT,Tent,Large,90,1")
    importer("Order,Date,SKU,Product,Variant,Qty,Price\n1,2025-03-01,S,Camp Stool,Camp Stool,1,20")
    assert importer.rows("SELECT name, parent FROM products ORDER BY 1") == [
        ("Camp Stool", None),
        ("Tent - Large", "Tent"),
    ]
    assert importer.column("product") == ["Camp Stool"]


def test_stripe_counts_converted_amounts_whichever_columns_were_picked(importer):
    header = "Created date (UTC),Amount,Currency,Captured,Converted Amount,Converted Currency,Status"
    importer(f"{header}\n2025-01-05,10.00,usd,true,8.00,gbp,Paid\n2025-01-06,10.00,eur,true,9.00,gbp,Paid")
    assert importer.revenue == 17


def test_odoo_products_are_known_by_their_technical_names(importer):
    importer("id,name,categ_id/id,standard_price,price\nA,Mug,cups,4,6")
    assert importer.rows("SELECT name, price, unit_cost FROM products") == [("Mug", 6, 4)]
