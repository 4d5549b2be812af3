"""The exports that are recognised by their headers. To add one, add its description here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from enclave.importing import names
from enclave.importing.choices import DateOrder, Kind


@dataclass(frozen=True)
class Platform:
    name: str
    kind: Kind
    # Columns that it always has. "A|B" is either.
    signature: str
    # The columns of each field. Of several, the first that is filled counts.
    fields: Mapping[str, str]
    dates: DateOrder | None = None
    channel: str | None = None
    # What it writes in place of a number that it does not have.
    blanks: tuple[str, ...] = ()
    # A line without a price was given away or never charged.
    unpriced_is_free: bool = False
    # Sales are the rows that fit one of these: a pattern for each column, by its names.
    only: tuple[Mapping[str, str], ...] = ()
    # A row without a product sums up its order's lines, and says who bought them.
    has_summary_rows: bool = False
    # Its amounts are what was paid, with the tax and the shipping.
    includes_charges: bool = False
    # What the operator should know about its figures.
    caveat: str = ""
    # A pattern for the columns, among those left over, that each hold one location's stock.
    stock_columns: str | None = None
    # Its counts cover all the shop's locations. A stock column's name, after this prefix, is then its location's.
    has_locations: bool = False
    location_prefix: str = ""
    # A pattern for columns that say nothing about a product.
    noise: str | None = None
    # The columns by which it knows a product, kept so that new prices can go back to it.
    identity: str = ""

    @property
    def source(self) -> str:
        """What its orders' source is called: "Shopify orders" come from Shopify."""
        return self.name.split()[0]


_SHOPIFY_NOISE = (
    r"image|seo|googleshopping|^included|^price.|^compareatprice.|tracker|policy|fulfil|requiresshipping|taxable"
    r"|taxcode|chargetax|published|giftcard|weightunit|linkedto|unitprice|continueselling"
)
_SHOPIFY_INVENTORY = {"handle": "Handle", "product": "Title", "sku": "SKU"}
_SQUARE_SALES = {
    "order_id": "Transaction ID",
    "order_date": "Date",
    "amount": "Net Sales",
    "gross_amount": "Gross Sales",
    "discount_amount": "Discounts",
    "customer_id": "Customer ID",
    "customer_name": "Customer Name",
    "channel": "Channel, Source",
}
_ETSY_ORDERS = {
    "order_id": "Order ID",
    "order_date": "Sale Date",
    "order_discount": "Discount Amount",
    "currency": "Currency",
    "region": "Ship State, Delivery State",
    "country": "Ship Country, Delivery Country",
}
_WOOCOMMERCE_ORDERS = {
    "order_id": "Order Number",
    "order_date": "Order Date",
    "status": "Order Status",
    "sku": "SKU",
    "product": "Item Name, Product Name, Name",
    "category": "Category",
    "unit_price": "Item Cost",  # after coupons
    "currency": "Currency",
    "email": "Email (Billing)",
    "first_name": "First Name (Billing)",
    "last_name": "Last Name (Billing)",
    "phone": "Phone (Billing)",
    "address": "Address 1&2 (Shipping), Address 1&2 (Billing)",
    "region": "State Code (Shipping), State Code (Billing)",
    "country": "Country Code (Shipping), Country Code (Billing)",
}
_PAYPAL_WENT_THROUGH = {"Status": "completed|cleared|pending|held|.*refunded|reversed|abgeschlossen|ausstehend"}

PLATFORMS = (
    Platform(
        "Shopify orders", "orders", "Name, Lineitem quantity, Lineitem price, Created at",
        {
            "order_id": "Name", "order_date": "Created at", "status": "Financial Status", "cancelled": "Cancelled at",
            "sku": "Lineitem sku", "product": "Lineitem name", "supplier": "Vendor", "quantity": "Lineitem quantity",
            "unit_price": "Lineitem price", "discount_amount": "Lineitem discount", "order_discount": "Discount Amount",
            "order_total": "Subtotal", "shipping": "Shipping", "refund": "Refunded Amount", "currency": "Currency",
            "channel": "Source", "email": "Email", "customer_name": "Billing Name, Shipping Name",
            "phone": "Phone, Billing Phone, Shipping Phone",
            "address": "Shipping Street, Shipping Address1, Billing Street, Billing Address1",
            "country": "Shipping Country, Billing Country", "region": "Shipping Province, Billing Province",
        },
    ),
    Platform(
        "Shopify inventory", "products",
        "Handle, Location, On hand (current)|On hand|Available|Available (not editable)",
        {
            **_SHOPIFY_INVENTORY, "location": "Location", "on_order": "Incoming (not editable), Incoming",
            "stock": "On hand (new), On hand (current), On hand, Available (not editable), Available",
        },
        blanks=("not stocked",), noise="committed|unavailable", has_locations=True,
    ),
    Platform(
        "Shopify inventory", "products", "Handle, SKU, HS Code, COO", _SHOPIFY_INVENTORY,
        blanks=("not stocked",), stock_columns=r"^(?!option\d|hscode$|coo$|binname$)", has_locations=True,
    ),
    Platform(
        "Shopify products", "products",
        "Handle|URL handle, Variant Price|Variant SKU|Variant Inventory Qty|Option1 Value",
        {
            "handle": "Handle, URL handle", "product": "Title", "sku": "Variant SKU, SKU", "supplier": "Vendor",
            "category": "Type, Custom Product Type, Product Category", "price": "Variant Price, Price",
            "unit_cost": "Cost per item", "stock": "Variant Inventory Qty, Inventory quantity",
        },
        noise=_SHOPIFY_NOISE, has_locations=True,
        identity="Handle, URL handle, Title, Option1 Name, Option1 Value, Option2 Name, Option2 Value, Option3 Name, "
        "Option3 Value, Variant SKU, SKU",
    ),
    Platform(
        "WooCommerce products", "products", "Type, Name, Regular price, Published|In stock?|Parent",
        {
            "product_id": "ID", "sku": "SKU", "product": "Name", "category": "Categories", "brand": "Brands",
            "price": "Regular price, Sale price", "unit_cost": "Cost of goods", "stock": "Stock",
            "reorder_level": "Low stock amount", "parent": "Parent",
        },
        blanks=("parent",), identity="ID, SKU",
        noise=r"image|^meta|download|^tax|visib|global$|default$|published|featured|allow|individually|position"
        r"|sells$|button|external|^datesale|purchasenote|instock|grouped|^type$",
    ),
    Platform(
        "WooCommerce orders", "orders", "Order Number, Order Status, Email (Billing), Item Cost, Quantity",
        {**_WOOCOMMERCE_ORDERS, "quantity": "Quantity", "refund": "Order Refund Amount"},
    ),
    Platform(
        "WooCommerce orders", "orders", "Order Number, Item Cost, Quantity (- Refund)",
        {**_WOOCOMMERCE_ORDERS, "quantity": "Quantity (- Refund)"},
        caveat='Refunds of money alone are not taken off. An export with the column "Quantity" has them all.',
    ),
    Platform(
        "Square item sales", "orders", "Date, Item, Qty, Net Sales, Price Point Name|Event Type|Modifiers Applied",
        {
            **_SQUARE_SALES, "sku": "SKU", "product": "Item", "variant": "Price Point Name", "category": "Category",
            "quantity": "Qty",
        },
    ),
    Platform(
        "Square transactions", "orders", "Date, Net Sales, Total Collected, Transaction ID",
        {**_SQUARE_SALES, "status": "Transaction Status", "refund": "Partial Refunds"},
    ),
    Platform(
        "Square item library", "products", "Token, Item Name, Variation Name",
        {
            "sku": "SKU", "product": "Item Name", "variant": "Variation Name", "price": "Price",
            "category": "Reporting Category, Category, Categories", "unit_cost": "Default Unit Cost",
            "supplier": "Default Vendor Name", "reorder_level": "Stock Alert Count*",
        },
        blanks=("variable",), stock_columns="^currentquantity", identity="Token, Item Name, Variation Name, SKU",
        has_locations=True, location_prefix="Current Quantity",
        noise=r"^token|handle|seo|permalink|enabled|^tax|^modifier|^newquantity|visibility|sellable|stockable|^price.",
    ),
    Platform(
        "Etsy order items", "orders", "Sale Date, Item Name, Item Total, Listing ID|Transaction ID",
        {
            **_ETSY_ORDERS, "sku": "SKU", "product": "Item Name", "variant": "Variations", "quantity": "Quantity",
            "unit_price": "Price", "gross_amount": "Item Total", "customer_name": "Buyer, Ship Name, Delivery Name",
            "address": "Ship Address1, Delivery Address1",
        },
        dates="mdy", channel="Etsy",
    ),
    Platform(
        "Etsy orders", "orders", "Sale Date, Order ID, Order Value, Number of Items|Buyer User ID",
        {
            **_ETSY_ORDERS, "quantity": "Number of Items", "gross_amount": "Order Value", "status": "Status",
            "customer_name": "Buyer, Full Name, Buyer User ID", "address": "Street 1",
        },
        dates="mdy", channel="Etsy",
    ),
    Platform(
        "Etsy listings", "products", "TITLE, PRICE, CURRENCY_CODE, QUANTITY, MATERIALS",
        {"sku": "SKU", "product": "TITLE", "price": "PRICE", "currency": "CURRENCY_CODE", "stock": "QUANTITY"},
        noise="^image",
    ),
    Platform(
        "Amazon orders", "orders",
        "amazon-order-id|order-item-id, purchase-date, item-price, sku|Merchant SKU",
        {
            "order_id": "amazon-order-id, order-id", "order_date": "purchase-date", "status": "order-status",
            "payment_status": "item-status", "sku": "sku, Merchant SKU", "product": "product-name, Title",
            "quantity": "quantity, quantity-purchased, quantity-shipped, Shipped Quantity, Dispatched Quantity",
            "gross_amount": "item-price", "discount_amount": "item-promotion-discount, Item Promo Discount",
            "currency": "currency", "channel": "sales-channel", "email": "buyer-email",
            "customer_name": "buyer-name, recipient-name", "phone": "buyer-phone-number",
            "address": "ship-address-1, Shipping Address 1", "region": "ship-state, Shipping State",
            "country": "ship-country, Shipping Country Code",
        },
        channel="Amazon", unpriced_is_free=True,
    ),
    Platform(
        "Amazon transactions", "orders", "date/time, settlement id, type, order id, product sales",
        {
            "order_id": "order id", "order_date": "date/time", "sku": "sku", "product": "description",
            "quantity": "quantity", "gross_amount": "product sales", "discount_amount": "promotional rebates",
            "channel": "marketplace", "region": "order state",
        },
        channel="Amazon", only=({"type": "order|refund"},),
    ),
    Platform(
        "Amazon listings", "products", "seller-sku, item-name, price, listing-id|asin1|open-date",
        {"sku": "seller-sku", "product": "item-name", "price": "price", "stock": "quantity"},
        noise="image|zshop|^productid|ship|marketplace|^bid|adddelete", identity="seller-sku",
    ),
    Platform(
        "Amazon FBA inventory", "products", "sku, fnsku, afn-fulfillable-quantity",
        {"sku": "sku", "product": "product-name", "price": "your-price", "on_order": "afn-inbound-shipped-quantity"},
        stock_columns="^[am]fnfulfillablequantity$", noise="^[am]fn",
    ),
    Platform(
        "eBay orders", "orders", "Sales Record Number, Item Title, Sold For, Sale Date",
        {
            "order_id": "Order Number, Sales Record Number", "order_date": "Sale Date", "sku": "Custom Label",
            "product_id": "Item Number", "product": "Item Title", "quantity": "Quantity", "unit_price": "Sold For",
            "email": "Buyer Email", "customer_name": "Buyer Name, Buyer Username",
            "phone": "Ship To Phone, Post To Phone", "address": "Ship To Address 1, Post To Address 1",
            "region": "Ship To State, Post To County, Buyer State",
            "country": "Ship To Country, Post To Country, Buyer Country",
        },
        channel="eBay", has_summary_rows=True,
    ),
    Platform(
        "PayPal activity", "orders",
        "TimeZone|Zeitzone, Type|Typ, Status, Gross|Brutto, Fee|Gebühr, Transaction ID|Transaktionscode",
        {
            "order_id": "Transaction ID, Transaktionscode", "order_date": "Date, Datum", "amount": "Gross, Brutto",
            "currency": "Currency, Währung", "product": "Item Title, Artikelbezeichnung", "customer_name": "Name",
            "quantity": "Quantity, Anzahl", "tax": "Sales Tax, Umsatzsteuer", "country": "Country, Land",
            "shipping": "Shipping and Handling Amount, Postage and Packaging Amount, Versand- und Bearbeitungsgebühr",
        },
        channel="PayPal", includes_charges=True,
        only=(
            {
                **_PAYPAL_WENT_THROUGH, "Gross, Brutto": "[^-]*",
                "Type, Typ": ".*(payment|payment received|[- ]zahlung|(handy|abo|website)zahlung)",
            },
            {
                **_PAYPAL_WENT_THROUGH, "Gross, Brutto": "-.*",
                "Type, Typ": ".*(refund|payment reversal|chargeback|rückzahlung|rückbuchung)",
            },
        ),
    ),
    Platform(
        "Stripe payments", "orders", "id, Amount, Amount Refunded, Fee, Created date (UTC)|Created (UTC)",
        {
            "order_id": "id", "order_date": "Created date (UTC), Created (UTC)", "amount": "Amount", "status": "Status",
            "refund": "Amount Refunded", "currency": "Currency", "customer_id": "Customer ID",
            "email": "Customer Email", "country": "Shipping Address Country, Card Address Country",
        },
    ),
    Platform(
        "SumUp sales", "orders", "Date, Transaction ID, Quantity, Price (Gross), Price (Net)",
        {
            "order_id": "Transaction ID", "order_date": "Date", "is_credit": "Type", "sku": "SKU",
            "product": "Description", "category": "Category", "quantity": "Quantity", "amount": "Price (Net)",
            "currency": "Currency",
        },
    ),
)  # fmt: skip


def recognise(header: Sequence[str]) -> Platform | None:
    present = set(map(names.key, header))
    for platform in PLATFORMS:
        if all(present & set(names.keys(either.replace("|", ","))) for either in platform.signature.split(",")):
            return platform
    return None
