"""Which column is which, and what kind of table it makes."""

from pathlib import Path

import pytest

from enclave.importing.choices import Choices
from enclave.importing.columns import recognition
from enclave.importing.columns.samples import Sample
from enclave.importing.read.tables import Table
from enclave.store import columns

LINE = "order_id order_date sku product quantity unit_price amount"


def laid_out(header, name="export.csv", alone=True):
    table = Table(name, tuple(header.split(";")), None, Path(name))
    return recognition.lay_out(table, Sample(list), Choices(), Choices(), alone)


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        ("Order #;DATE;Item SKU;Item;Qty;Price Each;Line Total", LINE),
        ("Bestell-Nr.;Bestelldatum;Art.-Nr.;Bezeichnung;Stueckzahl;Einzelpreis (€);Gesamtpreis in EUR", LINE),
        ("N° de commande;Date de commande;Référence;Désignation;Qté;Prix unitaire HT;Montant HT", LINE),
        ("Nº pedido;Fecha del pedido;Referencia;Artículo;Cantidad;Precio unitario;Importe", LINE),
        ("orders.order_id;orders.date;items.sku;items.product_name;items.quantity;items.price;items.total", LINE),
        ("exp_order_no;exp_date;exp_sku;exp_product;exp_qty;exp_price;exp_amount", LINE),
        (
            "ORDERNUMBER;QUANTITYORDERED;PRICEEACH;SALES;ORDERDATE;MSRP",
            "order_id quantity unit_price amount order_date other",
        ),
        (
            "Ship Date;Order Date;Shipping Price;Tax Amount;Total;Net Sales",
            "other order_date shipping tax other amount",
        ),
        (
            "Fecha_Transaccion;Total Units Sold;Precio Unitario Producto;Tagesumsatz",
            "order_date quantity unit_price amount",
        ),
        ("Date;Gift qty;Gift value;Total orders;Total Sales Value", "order_date other other other amount"),
        ("TRX_NBR;INV_DT;PART_DESC;QTY_SHP;UNIT_PRC;EXT_PRC", "order_id order_date product quantity unit_price amount"),
        ("Num.CMD;Verkauft am;Boxes shipped;Ventes nettes;status_venda", "order_id order_date quantity amount status"),
        ("Date;Number of orders;Kunden;Total weight;Total", "order_date other other other amount"),
        ("Date;Name;Amount", "order_date customer_name amount"),
        ("Date;Name;Variant;SKU;Amount", "order_date product variant sku amount"),
        ("Date;Cashier name;Pizza name;Amount;VAT (20%)", "order_date other product amount tax"),
        ("Order date (local);Amount", "order_date amount"),
        ("Date;Qty;Price;Discount code;Discount given (%)", "order_date quantity unit_price other discount_percent"),
    ],
)
def test_columns_are_matched_by_their_usual_names(header, fields):
    layout = laid_out(header)
    assert (layout.kind, [layout.field_of(index) for index in range(header.count(";") + 1)]) == (
        "orders",
        fields.split(),
    )


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        ("nombre_comercial;precio_publico;Unit_COGS;quantityOnStock", "product price unit_cost stock"),
        ("SKU;Stock (max);Stock réel;Stock mini;Retail value", "sku other stock reorder_level other"),
        ("Order code;Prezzo (tasse incl.);Prezzo (tasse escl.);Reserved for customers", "sku other price committed"),
    ],
)
def test_a_product_files_columns_are_matched_by_their_words(header, fields):
    layout = laid_out(header, "products.csv")
    assert [layout.field_of(index) for index in layout.every] == fields.split()


@pytest.mark.parametrize(
    ("name", "header", "kind"),
    [
        ("a.csv", "SKU;Name;Price;Quantity", "products"),
        ("a.csv", "SKU;Stock;Date", "products"),
        ("stock count.csv", "Count date;SKU;Qty", "products"),
        ("products.csv", "id;name;price;quantity;created_at", "products"),
        ("products.csv", "id;title;price;created_at", "products"),
        ("products.csv", "sku;name;supplier;price;pack size", "products"),
        ("product sales.csv", "Date;Product;Qty;Price", "orders"),
        ("items-2025.csv", "Date;Product;Qty;Price", "orders"),
        ("customer orders.csv", "Date;Customer;Total", "orders"),
        ("a.csv", "Sold when;Product;Qty;Price", "orders"),
        ("order_items.csv", "id;order_id;product_id;quantity;price", "orders"),
        ("orders.csv", "id;customer_id;created_at;status", "orders"),
        ("customers.csv", "id;first_name;last_name;email;created_at;total_spent", "customers"),
        ("a.csv", "Number;Name;Email;Units", "customers"),
        ("a.csv", "Kundennummer;Firma;Land", "customers"),
        ("a.csv", "Customer ID;First Name;Email;Total Spent;Total Orders", "customers"),
        ("Preisliste 2025.csv", "Artikelnummer;Bezeichnung;Preis", "offers"),
        ("a.csv", "Supplier;SKU;Name;Price;Pack size;Lead time", "offers"),
        ("suppliers.csv", "id;name;phone", "suppliers"),
        ("payments.csv", "order_id;date;amount", "unused"),
        ("employees.csv", "id;first_name;last_name;email", "unused"),
        ("a.csv", "Returned;Order ID", "returns"),
        ("sales and returns.csv", "Order;Date;SKU;Amount", "orders"),
        ("a.csv", "Date;SKU;Units sold;Price;Stock", "orders"),
        ("Target sales.csv", "Date;Amount", "orders"),
        ("all stores.csv", "Date;Amount", "orders"),
        ("stores.csv", "store_id;phone;email", "unused"),
        ("calendar.csv", "Date", "unused"),
        ("Deposits2025.csv", "Date;Amount", "unused"),
        ("purchase_order_lines.csv", "Date;SKU;Qty;Price", "unused"),
        ("purchases.csv", "Date;Supplier;SKU;Qty;Total", "unused"),
        ("purchases.csv", "Date;Customer;SKU;Qty;Total", "orders"),
    ],
)
def test_a_tables_kind_comes_from_its_columns_and_its_name(name, header, kind):
    assert laid_out(header, name, alone=False).kind == kind


@pytest.mark.parametrize(
    ("text", "choices", "cause"),
    [
        ("Date,Product\n2025-01-05,Bolt", {}, "amount or the price"),
        ("Order,Shipped,Product,Qty,Price\n1,2025-01-05,Bolt,1,5", {}, "order date"),
        ("Date,Amount\n2025-01-05,5", {"Datum": "order_date"}, 'No file has a column "Datum"'),
        ("Date,Amount\n2025-01-05,5", {"Date": "when"}, '"when" is not a field'),
    ],
)
def test_a_missing_column_is_named(importer, text, choices, cause):
    assert cause in importer.refusal(text, columns=choices)


def test_other_columns_are_kept_typed_and_private(importer):
    importer("""
        Date,Amount,Ship Date,Weight kg,Post Code,Batch,Revenue Note,Phone,Phone,Secret,2nd
        2025-01-05,5,13/01/2025,1.5,12345,007,a,1,2,x,1
        2025-01-06,5,NULL,2,54321,8,3,1,2,x,2
    """, columns={"Secret": "skip"})  # fmt: skip
    with importer.store.read() as db:
        added = [column for column in columns.columns(db, "orders") if column.role not in ("id", "standard")]
    assert {column.name: column.type for column in added} == {
        "ship_date": "DATE",
        "weight_kg": "DOUBLE",
        "post_code": "VARCHAR",
        "batch": "VARCHAR",
        "revenue_note": "VARCHAR",
        "phone_9": "VARCHAR",
        "source_2nd": "BIGINT",
    }
    assert not any(column.shared for column in added)


def test_a_kept_column_widens_when_a_later_file_disagrees(importer):
    importer("Date,Amount,Size\n2025-01-05,5,38")
    assert importer("Date,Amount,Size\n2025-01-06,5,XL").column("size") == ["38", "XL"]


def test_names_stay_text(importer):
    importer("""Date,Amount,Product,"x""); DROP TABLE orders; --"\n2025-01-05,5,=1+2'; --,<b>""")
    assert importer.rows("SELECT product, x_drop_table_orders FROM orders") == [("=1+2'; --", "<b>")]


def test_values_overrule_a_misleading_name(importer):
    importer("Order Date,Invoice Date,State,Title,Total\n,2025-01-05,canceled,Mrs,5")
    assert importer.rows("SELECT day(order_date), status, region, product FROM orders") == [
        (5, "cancelled", None, None)
    ]


def test_sums_of_sales_without_a_date_are_no_catalogue(importer):
    assert "order date" in importer.refusal({"summary.csv": "SKU,Item,Units Sold,Net Sales\nA,Bolt,4,20"})


def test_no_email_reaches_what_agents_see_of_orders(importer):
    importer("Date,Source,Description,Amount\n2025-01-05,Sent by kim@example.test,For kim@example.test,5")
    assert importer.column("channel") == [None]
    assert importer.column("name_private", "product_records") == [True]


def test_a_name_that_changes_from_buyer_to_buyer_is_no_products(importer):
    importer("Date,SKU,Name,Email,Amount\n2025-01-05,A,Kim,k@example.test,5\n2025-01-05,A,Lou,l@example.test,5")
    assert (importer.column("product"), sorted(importer.column("name", "customers"))) == ([None, None], ["Kim", "Lou"])
