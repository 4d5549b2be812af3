"""What tills, marketplaces and ledgers export besides sales of goods. All rows are made up."""
# ruff: noqa: E501

from decimal import Decimal

import pytest

from enclave.inventory import stock

SHOPIFY = (
    "Name,Email,Financial Status,Subtotal,Shipping,Taxes,Total,Discount Amount,Refunded Amount,Created at,"
    "Lineitem quantity,Lineitem name,Lineitem price,Lineitem requires shipping,Lineitem taxable\n"
)
DAY = "2025-05-11 10:00:00 +0000"
SETTLEMENT = "settlement-id\ttotal-amount\tcurrency\ttransaction-type\torder-id\tposted-date\tsku\tquantity-purchased\t"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (
            f"{SHOPIFY}#1,a@example.test,paid,18,0,0,21,2,0,{DAY},1,Tip,3,false,false\n#1,,,,,,,,,{DAY},1,Jug,20,true,true",
            [("Jug", 1, 18)],
        ),
        (
            f"{SHOPIFY}#1,,paid,45,0,0,45,0,0,{DAY},1,Kiln Gift Voucher,25,false,false\n"
            f"#1,,,,,,,,,{DAY},1,Gift card holder,20,true,true",
            [("Gift card holder", 1, 20)],
        ),
        (
            f"{SHOPIFY}#1,,partially_refunded,40,0,4,44,0,22,{DAY},2,Jug,20,true,true",
            [("Jug", 2, 40), (None, None, -20)],
        ),
        (
            f"{SHOPIFY}#1,,partially_refunded,40,0,4,40,0,20,{DAY},2,Jug,20,true,true",
            [("Jug", 2, 40), (None, None, -20)],
        ),
        (f"{SHOPIFY}#1,,partially_refunded,40,6,0,46,0,6,{DAY},2,Jug,20,true,true", [("Jug", 2, 40)]),
        (
            "Date,Item,Amount\n2025-01-05,Gratuity,2\n2025-01-05,Gift card $25,25\n2025-01-05,Q-tips,3",
            [("Q-tips", None, 3)],
        ),
        (
            """
            Order Id,Order Date,Menu Item,Gross Price,Discount,Net Price,Qty,Void?,Deferred
            1,5/13/25 6:04 PM,Stew,24.00,4.00,20.00,2.0,false,false
            1,5/13/25 6:04 PM,Tart,9.00,0.00,9.00,1.0,true,false
            1,5/13/25 6:04 PM,Add Value,50.00,0.00,50.00,1.0,false,true
            """,
            [("Stew", 2, 20), ("Tart", 1, 0)],
        ),
        (
            """
            Date,Receipt number,Receipt type,Item,Quantity,Gross sales,Discounts,Net sales,Status
            2025-01-05 10:00,1-1,Sale,Bun,3.000,6.00,1.00,5.00,Closed
            2025-01-06 10:00,1-2,Refund,Bun,1.000,-2.00,0.00,-2.00,Closed
            2025-01-07 10:00,1-3,Sale,Bun,1.000,2.00,0.00,2.00,Cancelled
            """,
            [("Bun", 3, 5), ("Bun", -1, -2), ("Bun", 1, 0)],
        ),
        (
            """
            increment_id,created_at,item_id,parent_item_id,product_type,sku,name,qty_ordered,price,row_total,discount_amount
            9,2025-01-05,1,,configurable,CAP-S,Cap,2,15,30,3
            9,2025-01-05,2,1,simple,CAP-S,Cap S,2,0,0,0
            """,
            [("Cap", 2, 27)],
        ),
        (
            """
            Order Reference,Order Date,Status,Order Lines/Product,Order Lines/Quantity,Order Lines/Unit Price,Total
            S1,2025-01-05 10:00:00,Sales Order,[P1] Pump,2.0,50.0,132.0
            ,,,,0.0,0.0,
            ,,,Hose,1.0,10.0,
            S2,2025-01-06 10:00:00,Quotation,Hose,1.0,10.0,12.0
            """,
            [("Pump", 2, 100), ("Hose", 1, 10), ("Hose", 1, 0)],
        ),
        (
            """
            *ContactName,*InvoiceNumber,*InvoiceDate,Total,*Description,*Quantity,*UnitAmount,Discount,Type
            Firm,I1,25/1/2025,,Stool,2,50,10,Sales invoice
            Firm,C1,26/1/2025,,Stool,1,-45,,Sales credit note
            Mill,B1,27/1/2025,,Timber,1,300,,Bill
            """,
            [("Stool", 2, 90), ("Stool", -1, -45)],
        ),
        (
            """
            Date,Description,Currency,Gross,Fee,Net,Transaction ID,Shipping and Handling Amount,Reference Txn ID
            01/15/2025,Website Payment,USD,35.00,-1.00,34.00,A,5.00,
            01/16/2025,General Withdrawal - Bank Account,USD,-34.00,0.00,-34.00,B,0.00,
            """,
            [(None, None, 30)],
        ),
        (
            """
            id,Created date (UTC),Amount,Amount Refunded,Currency,Converted Amount,Converted Currency,Fee,Status
            ch_1,2025-01-05 10:00:00,11.00,0.00,usd,10.00,eur,0.40,Paid
            ,2025-01-06 10:00:00,99.00,,usd,,,,requires_payment_method
            """,
            [(None, None, 10)],
        ),
        (
            """
            Datum,Typ,Transaktionsnummer,Menge,Beschreibung,Preis (brutto),Preis (netto)
            "14.01.2025, 10:02",Verkauf,T1,4,Semmel,2.14,2.00
            "15.01.2025, 10:02",Rückerstattung,T1,1,,-0.50,
            """,
            [("Semmel", 4, 2), (None, -1, Decimal("-0.47"))],
        ),
        (
            """
            date/time,settlement id,type,order id,description,quantity,product sales,shipping credits,promotional rebates
            "Jan 15, 2025 1:00:00 AM PST",1,Order,1,Lamp,1,30.00,4.50,-4.50
            "Jan 16, 2025 1:00:00 AM PST",1,Order,2,Lamp,1,30.00,4.50,-3.00
            """,
            [("Lamp", 1, 30), ("Lamp", 1, 27)],
        ),
    ],
    ids=[
        *("a tip on an order's first row", "a gift card", "a refund with added tax", "a refund with included tax"),
        *("a refund of shipping", "tips in any file", "Toast", "Loyverse", "Magento", "Odoo", "Xero"),
        *("PayPal's statement", "Stripe, converted", "SumUp in German", "Amazon's free shipping"),
    ],
)
def test_only_goods_that_were_sold_count(importer, text, lines):
    assert importer(text).rows("SELECT product, quantity, revenue FROM orders") == lines
    assert not importer.rows("SELECT 1 FROM customers WHERE name IN (SELECT name FROM products)")


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (
            "amount-type\tamount-description\tamount",
            [
                "2\tItemPrice\tPrincipal\t50",
                "2\tItemPrice\tTax\t4",
                "2\tPromotion\tPrincipal\t-5",
                "2\tItemFees\tFee\t-7",
            ],
        ),
        (
            "price-type\tprice-amount\tpromotion-type\tpromotion-amount",
            ["2", "\tPrincipal\t50", "\tShipping\t4", "\t\t\tPrincipal\t-5"],
        ),
    ],
)
def test_the_rows_of_an_amazon_settlement_make_one_line(importer, header, rows):
    sales = [f"7\t\t\tOrder\t1-1\t2025-08-15\tOIL\t{row}" for row in rows]
    importer("\n".join([SETTLEMENT + header, "7\t38\tCAD", *sales]))
    assert importer.rows("SELECT product_id, quantity, revenue FROM orders") == [("OIL", 2, 45)]
    assert importer.plan.comparison.totals.currency == "CAD"


def test_a_currency_above_the_header_is_not_added_to_another(importer):
    importer('"All amounts in USD, unless specified"\nOrder,Date,Amount\n1,2025-01-05,5')
    assert "GBP" in importer.refusal('"All amounts in GBP, unless specified"\nOrder,Date,Amount\n2,2025-01-06,5')


@pytest.mark.parametrize(
    ("text", "products"),
    [
        (
            """
            Handle,SKU,Name,Option 1 name,Option 1 value,Track stock,Price [Quay],In stock [Quay],Low stock [Quay],In stock [Hill]
            tea,1,Tea,Size,S,Y,2.50,3.000,9.000,4.000
            tea,2,,,L,,3.50,1.000,9.000,
            brew,3,Brew,,,N,variable,,,
            """,
            [("Brew", None, None), ("Tea - L", 3.5, 1), ("Tea - S", 2.5, 7)],
        ),
        (
            "Handle,REF,Nombre,Seguir el Inventario,Precio [T],En inventario [T],Existencias bajas [T]\npan,1,Pan,Y,1.25,8,3",
            [("Pan", 1.25, 8)],
        ),
        (
            'Product ID;Nom;Référence;"Montant HT";"Montant TTC";Quantité\n1;Bol;B;10.000000;"12,00 €";4',
            [("Bol", 10, 4)],
        ),
        (
            """
            sku,store_view_code,product_type,name,price,qty,manage_stock
            CAP,,configurable,Cap,,0,1
            CAP-S,,simple,Cap S,15,0,1
            CAP-S,fr,simple,Casquette S,,,
            PDF,,downloadable,Pattern,5,0,0
            """,
            [("Cap S", 15, 0), ("Pattern", 5, None)],
        ),
        (
            "Name,Internal Reference,Sales Price,Quantity On Hand,Product Type\nFitting,F,80,0,Service",
            [("Fitting", 80, None)],
        ),
        ("*ItemCode,ItemName,Quantity,PurchasesUnitPrice,SalesUnitPrice\nS,Stool,3,20,50", [("Stool", 50, 3)]),
        (
            "Handle,Title,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty\na,Pie,P,,-4\nb,Jam,J,shopify,0",
            [("Jam", None, 0), ("Pie", None, None)],
        ),
        (
            "Handle,Title,SKU,Location,Committed,Unavailable,Available,On hand (current),On hand (new)\n"
            "a,Jam,J,Shop,3,1,6,10,\nb,Jug,K,Shop,3,1,6,10,20",
            [("Jam", None, 6), ("Jug", None, 16)],
        ),
        ("SKU,Name,On hand,Reserved\nJ,Jam,10,3", [("Jam", None, 7)]),
        (
            "Token,Item Name,Variation Name,Categories,Price\nA,Soup,Regular,Lunch,6\nB,Soup,Regular,Party,30",
            [("Soup (Lunch)", 6, None), ("Soup (Party)", 30, None)],
        ),
        ("EAN,Name,Price\nnone yet,Comb,2\nnone yet,Brush,3", [("Brush", 3, None), ("Comb", 2, None)]),
        (
            'TITLE,PRICE,CURRENCY_CODE,QUANTITY,MATERIALS,VARIATION 1 NAME,VARIATION 1 VALUES,SKU\nBag,9,USD,5,,Size,"S,M","B1,B2"',
            [("Bag - M", 9, None), ("Bag - S", 9, None)],
        ),
    ],
    ids=[
        *("Loyverse", "Loyverse in Spanish", "PrestaShop", "Magento", "Odoo", "Xero", "untracked", "committed"),
        *("reserved", "namesakes", "a shared id", "Etsy's list of SKUs"),
    ],
)
def test_stock_is_what_can_be_sold(importer, text, products):
    assert importer(text).rows("SELECT name, price, stock FROM products ORDER BY name") == products


def test_a_handle_does_not_make_a_file_shopifys(importer):
    importer("Handle,SKU,Name,Option 1 name,Option 1 value,Price,In stock\ntea,1,Tea,,,2.50,3")
    assert importer.rows("SELECT name, price, stock FROM products") == [("Tea", 2.5, 3)]
    assert not importer.rows("FROM platform_listings")


def test_variants_have_their_parent_and_its_reorder_level(importer):
    importer("""
        ID,Type,SKU,Name,Stock,Low stock amount,Regular price,Parent
        1,variable,CAP,Cap,,6,,
        2,variation,CAP-S,Cap - S,4,,12,CAP
    """)
    assert importer.rows("SELECT product_id, parent, reorder_level FROM products") == [("CAP-S", "Cap", 6)]


def test_an_archived_product_is_never_low(importer):
    importer("SKU,Stock,Reorder level,Status\nA,0,5,archived\nB,0,5,active")
    with importer.store.read() as db:
        assert [each.product_id for each in stock.low_stock(db)] == ["B"]
        assert not stock.positions(db, ["A"])["A"].is_low


def test_a_product_can_be_archived_stop_being_tracked_and_come_back(importer):
    def state(row):
        importer(f"SKU,Name,Stock,Track stock,Archived\n{row}")
        return importer.rows("SELECT stock, archived FROM products")

    assert state("J,Jam,5,Y,N") == [(5, False)]
    assert state("J,Jam,0,N,Y") == [(None, True)]
    assert "newer counts" not in importer.notes
    assert state("J,Jam,2,Y,N") == [(2, False)]


def test_a_sumup_refund_that_is_stated_only_with_tax_takes_off_its_net_share(importer):
    importer("""
        Date,Type,Transaction ID,Quantity,Description,Price (Gross),Price (Net)
        2025-01-05,Sales,T1,2,Mug,24.00,20.00
        2025-01-06,Refund,T1,1,,-12.00,
    """)
    assert importer.column("revenue") == [20, -10]
