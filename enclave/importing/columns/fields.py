"""The fields that a column can be. Their usual names are in `headers.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from enclave.importing.choices import Kind

Type = Literal["id", "text", "date", "money", "count", "rate", "days", "pack", "status", "flag", "credit", "currency"]

# What a column that is no field can be mapped to.
KEEP = "other"
SKIP = "skip"

PRODUCT_FIELDS = frozenset({"sku", "product_id", "product"})
CUSTOMER_FIELDS = frozenset({"customer_id", "email", "customer_name", "last_name"})
AMOUNT_FIELDS = frozenset({"amount", "gross_amount", "order_total"})
DISCOUNT_FIELDS = frozenset({"discount", "discount_percent", "discount_amount", "order_discount"})

HEADERS = tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))
NAME, DATE, MONTH, COST = (HEADERS["words"][word] for word in ("name", "date", "month", "cost"))


@dataclass(frozen=True)
class Field:
    label: str
    type: Type
    kinds: str
    # A guess that is dropped, not refused, if any cell does not fit it.
    tentative: bool = False
    # It informs other fields, and is also kept as a column of its own.
    also_kept: bool = False

    def belongs_to(self, kind: Kind) -> bool:
        return kind in self.kinds.split()


FIELDS = {
    "order_id": Field("Order id", "id", "orders returns"),
    "line_no": Field("Line number", "count", "orders", tentative=True),
    "order_date": Field("Order date", "date", "orders"),
    "status": Field("Status", "status", "orders"),
    "payment_status": Field("Payment status", "status", "orders", also_kept=True),
    "returned": Field("Returned (yes or no)", "flag", "orders returns"),
    "cancelled": Field("Cancelled (yes, or a date)", "flag", "orders"),
    "is_credit": Field("Type (sale or refund)", "credit", "orders", also_kept=True),
    "channel": Field("Channel", "text", "orders lookup"),
    "sku": Field("SKU", "id", "orders products offers returns"),
    "product_id": Field("Product id", "id", "orders products offers returns"),
    "product": Field("Product name", "text", "orders products offers"),
    "variant": Field("Variant", "text", "orders products offers"),
    "category": Field("Category", "text", "orders products offers categories lookup"),
    "category_id": Field("Category id", "id", "orders products categories lookup"),
    "supplier": Field("Supplier", "text", "orders products offers suppliers"),
    "supplier_id": Field("Supplier id", "id", "products offers suppliers"),
    "brand": Field("Brand", "text", "products offers lookup"),
    "quantity": Field("Quantity", "count", "orders returns"),
    "unit_price": Field("Unit price", "money", "orders"),
    "net_price": Field("Price after discounts", "money", "orders", tentative=True, also_kept=True),
    "amount": Field("Line amount, after discounts", "money", "orders"),
    "gross_amount": Field("Line amount, before discounts", "money", "orders"),
    "order_total": Field("Total of the whole order", "money", "orders", tentative=True, also_kept=True),
    "discount": Field("Discount", "rate", "orders"),
    "discount_percent": Field("Discount in percent", "rate", "orders"),
    "discount_amount": Field("Discount in money, for the line", "money", "orders"),
    "rebate": Field("Discount on the line or its shipping", "money", "orders"),
    "paid": Field("Paid for the order, with tax and shipping", "money", "orders", also_kept=True),
    "order_discount": Field("Discount in money, for the order", "money", "orders"),
    "refund": Field("Refunded amount", "money", "orders returns", tentative=True, also_kept=True),
    "returned_quantity": Field("Pieces returned", "count", "orders", tentative=True, also_kept=True),
    "tax": Field("Tax, or its rate", "rate", "orders", tentative=True, also_kept=True),
    "shipping": Field("Shipping charge", "money", "orders", tentative=True, also_kept=True),
    "cost": Field("Cost of the line", "money", "orders"),
    "profit": Field("Profit of the line", "money", "orders", tentative=True, also_kept=True),
    "currency": Field("Currency", "currency", "orders products offers"),
    "price": Field("Price", "money", "products offers"),
    "unit_cost": Field("Unit cost", "money", "orders products offers"),
    "stock": Field("Stock", "count", "products"),
    "committed": Field("Stock that is promised already", "count", "products", tentative=True),
    "counted_on": Field("Day of the stock count", "date", "products"),
    "location": Field("Stock location", "text", "products"),
    "reorder_level": Field("Reorder level", "count", "products"),
    "on_order": Field("On order", "count", "products"),
    "lead_time_days": Field("Lead time in days", "days", "products offers suppliers"),
    "pack_size": Field("Pack size", "pack", "products offers", tentative=True),
    "minimum_quantity": Field("Minimum quantity to order", "count", "products offers", tentative=True),
    "supplier_sku": Field("The supplier's own SKU", "id", "products offers"),
    "minimum_order": Field("Minimum order, in money", "money", "suppliers", tentative=True),
    "contact": Field("Contact person", "text", "suppliers"),
    "terms": Field("Payment terms", "text", "suppliers"),
    "skus": Field("SKUs of its variants", "text", "products"),
    "handle": Field("Handle shared by variants", "text", "products"),
    "parent": Field("Parent product", "id", "products"),
    "customer_id": Field("Customer id", "id", "orders customers"),
    "customer_name": Field("Customer name", "text", "orders customers"),
    "first_name": Field("First name", "text", "orders customers"),
    "last_name": Field("Last name", "text", "orders customers"),
    "email": Field("Email", "text", "orders customers suppliers"),
    "phone": Field("Phone", "text", "orders customers suppliers"),
    "address": Field("Address", "text", "orders customers suppliers"),
    "segment": Field("Customer segment", "text", "orders customers lookup"),
    "country": Field("Country", "text", "orders customers suppliers lookup"),
    "region": Field("Region", "text", "orders customers lookup"),
}

# The store's own names for fields that have other names here, which --map accepts too.
ALIASES: dict[Kind, dict[str, str]] = {
    "orders": {"price": "unit_price", "revenue": "amount", "name": "customer_name", "date": "order_date"},
    "products": {"name": "product", "unit_price": "price", "cost": "unit_cost", "quantity": "stock"},
    "offers": {"name": "product", "unit_price": "price"},
    "customers": {"name": "customer_name"},
    "suppliers": {"name": "supplier"},
}
