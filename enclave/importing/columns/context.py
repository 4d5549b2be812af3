"""Settles the headers whose meaning depends on which other columns the table has."""

from enclave.importing import names
from enclave.importing.columns import kinds
from enclave.importing.columns.fields import CUSTOMER_FIELDS, DISCOUNT_FIELDS, KEEP, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout


def settled(layout: Layout) -> Layout:
    if layout.kind == "orders":
        layout = _with_money(_with_references(layout))
    if layout.kind in ("products", "offers"):
        # "Supplier SKU" is matched as the SKU, so it is still free only where the table has another one.
        layout = _filling(layout, "supplier_sku", [at for at in layout.free if layout.says(at, "supplier_sku")])
    # "Lager" is the stock in WooCommerce's German export, and a warehouse everywhere else.
    if layout.has("parent") and layout.is_titled("location", "lager"):
        layout = layout.moving("location", "stock")
    # Available stock is without the committed units already.
    if layout.is_guessed("committed") and layout.says("stock", "available"):
        layout = layout.without("committed")
    if layout.is_titled("customer_name", "nom, name") and layout.has("first_name"):
        return layout.moving("customer_name", "last_name")
    if layout.is_titled("customer_name", "nombre, nome") and layout.has("last_name"):
        return layout.moving("customer_name", "first_name")
    return layout


def _free(layout: Layout, headers: str) -> list[int]:
    return [at for key in names.keys(headers) for at in layout.free if names.key(layout.table.header[at]) == key]


def _filling(layout: Layout, field: str, columns: list[int]) -> Layout:
    return layout.taking(columns[0], field) if columns and not layout.has(field) else layout


def _with_references(layout: Layout) -> Layout:
    # In French a "Référence" is a product's. In English it is as often an order's or a payment's.
    if layout.says("product", "french_product"):
        layout = _filling(layout, "sku", _free(layout, "reference, ref"))
    # When in doubt a bare "Name" is taken for a person's, which keeps it private.
    bare = _free(layout, names.entry("headers.name"))
    before_variant = any(layout.indexes("variant") == [at + 1] for at in bare)
    of_product = layout.has("sku", "product_id") and (before_variant or layout.has(*CUSTOMER_FIELDS))
    layout = _filling(layout, "product" if of_product and not layout.has("product") else "customer_name", bare)
    if kinds.is_named_returns(layout) and layout.has("returned_quantity") and not layout.has("quantity"):
        layout = layout.moving("returned_quantity", "quantity")
    return layout.without("order_id") if layout.is_titled("order_id", "id") and not layout.has("order_date") else layout


def _with_money(layout: Layout) -> Layout:
    # A payment service's "Net" is after its fee. The fee is a cost, so the sale is worth the amount before it.
    gross = _free(layout, names.entry("headers.before_fees")) + layout.indexes("gross_amount")
    if gross and layout.is_titled("amount", "net, netto, net amount") and _free(layout, names.entry("headers.fee")):
        layout = layout.proving(layout.at("amount"), KEEP).proving(gross[0], "amount")
    # Where "Net price" is the only price, it means without tax, and a discount still comes off it.
    is_discounted = not layout.says("net_price", "net") and layout.has(*DISCOUNT_FIELDS)
    if layout.is_guessed("net_price") and not layout.has("unit_price", "gross_amount") and not is_discounted:
        layout = layout.moving("net_price", "unit_price")
    is_subtotal = layout.is_guessed("order_total") and layout.says("order_total", "subtotal")
    if is_subtotal and not layout.has("amount", "unit_price", *PRODUCT_FIELDS):
        layout = layout.moving("order_total", "amount")
    return layout
