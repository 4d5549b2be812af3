"""Settles the column names whose meaning depends on which other columns there are."""

import re

from enclave.importing import names
from enclave.importing.columns import titles
from enclave.importing.columns.fields import CUSTOMER_FIELDS, DISCOUNT_FIELDS, KEEP, NAME, PRODUCT_FIELDS
from enclave.importing.columns.figures import COUNT_WORD, OTHER_MONEY_WORD, PRICE_WORD
from enclave.importing.columns.layouts import Layout

SUBTOTAL = re.compile("sub ?tota|sous total|zwischensumme")
_FEES = "fee, fees, gebuhr, gebuhren, frais, commission, comision, tarifa"
_STOCK = "stock|bestand|existencia|on ?hand|estoque|giacenz|voorraad"
_NO_COUNT = (
    "open|begin|start|initial|inicial|anfang|min|max|soll|safe|sicher|secur|segur|target|low|baj|baix|alert|reserv"
    "|optim|restock|valu|valeur|valor|wert|cost|price|status|statut|date|days|code|id$|no$|number|out|in$|manage|track"
    "|unit$|turn"
)
_SUPPLIERS_SKU = ", ".join(
    f"{who} {what}"
    for who in ("supplier", "supplier's", "vendor", "lieferanten")
    for what in (
        "sku",
        "item code",
        "item no",
        "item number",
        "product code",
        "part no",
        "part number",
        "artikelnummer",
    )
)
_NO_PRICE = OTHER_MONEY_WORD.pattern + "|buy|purchas|kauf|achat|compra|code|type|rate|id$"
_DISCOUNT = "discount|rabatt|remise|descuento|desconto|sconto|korting|coupon (amount|value)"
_NO_DISCOUNT = "code|id$|name|type|band|reason|grund|tax|shipping|versand|pri[cxj]|pre[icz]|after|before|^is|^has|total"


def settled(layout: Layout) -> Layout:
    if layout.kind == "orders":
        layout = _with_money(_with_references(layout))
    if layout.kind in ("products", "offers"):
        # On its own such a column is the SKU, so it is free only beside another.
        layout = _offered(layout, "supplier_sku", _SUPPLIERS_SKU)
    if layout.kind == "products":
        layout = _offered_like(layout, "stock", _STOCK, unless=_NO_COUNT)
        layout = _offered_like(
            layout, "stock", COUNT_WORD.pattern, unless=f"{_NO_COUNT}|sold|vend|order|pack|box|case|per"
        )
        layout = _offered_like(layout, "price", PRICE_WORD.pattern, unless=_NO_PRICE)
        # WooCommerce's German for stock is everyone else's for a warehouse.
        if layout.has("parent") and layout.is_titled("location", "lager"):
            layout = _moved(layout, "location", "stock")
        if layout.is_guessed("committed") and re.search("avail|dispon", names.key(layout.title("stock"))):
            layout = layout.without("committed")
    if layout.is_titled("customer_name", "nom, name") and layout.has("first_name"):
        return _moved(layout, "customer_name", "last_name")
    if layout.is_titled("customer_name", "nombre, nome") and layout.has("last_name"):
        return _moved(layout, "customer_name", "first_name")
    return layout


def _offered_like(layout: Layout, field: str, pattern: str, unless: str) -> Layout:
    """For a field that no usual name matched, the one column whose name only contains the word."""
    alike = [at for at in layout.free if re.search(pattern, words := layout.words(at)) and not re.search(unless, words)]
    if len(alike) != 1 or layout.has(field):
        return layout
    return layout.taking_loosely(alike[0], field)


def _free(layout: Layout, headers: str) -> list[int]:
    return [at for key in names.keys(headers) for at in layout.free if names.key(layout.table.header[at]) == key]


def _offered(layout: Layout, field: str, headers: str) -> Layout:
    found = _free(layout, headers)
    return layout.taking(found[0], field) if found and not layout.has(field) else layout


def _moved(layout: Layout, field: str, to: str) -> Layout:
    return layout.without(field) if layout.has(to) else layout.taking(layout.at(field), to)


def _with_references(layout: Layout) -> Layout:
    # In French a "Référence" is a product's. In English it is as often an order's or a payment's.
    if re.match("designation|libelle|produit|article$|nom", names.key(layout.title("product"))):
        layout = _offered(layout, "sku", "reference, ref")
    # When in doubt a name is a person's, which keeps it private.
    before_variant = any(layout.columns.get("variant") == (index + 1,) for index in _free(layout, "name"))
    of_product = layout.has("sku", "product_id") and (before_variant or layout.has(*CUSTOMER_FIELDS))
    layout = _offered(layout, "product" if of_product and not layout.has("product") else "customer_name", NAME)
    if titles.says_returns(layout.table.name) and layout.has("returned_quantity") and not layout.has("quantity"):
        layout = _moved(layout, "returned_quantity", "quantity")
    return layout.without("order_id") if layout.is_titled("order_id", "id") and not layout.has("order_date") else layout


def _with_money(layout: Layout) -> Layout:
    # What a payment service keeps is a cost of the sale, which was worth the gross.
    if layout.is_titled("amount", "net, netto, net amount") and _free(layout, _FEES):
        gross = [
            *_free(layout, "amount, brutto, betrag, montant, importe, total"),
            *layout.columns.get("gross_amount", ()),
        ]
        layout = layout.settling(layout.at("amount"), KEEP).settling(gross[0], "amount") if gross else layout
    if not layout.has(*DISCOUNT_FIELDS):
        layout = _offered_like(layout, "discount", _DISCOUNT, unless=_NO_DISCOUNT)
        if re.search("percent|pct|prozent", names.key(layout.title("discount"))):
            layout = _moved(layout, "discount", "discount_percent")
    # On its own, a "net" price is one without tax, and a discount still comes off it.
    is_discounted = "net" not in names.key(layout.title("net_price")) and layout.has(*DISCOUNT_FIELDS)
    if layout.is_guessed("net_price") and not layout.has("unit_price", "gross_amount") and not is_discounted:
        layout = _moved(layout, "net_price", "unit_price")
    is_subtotal = layout.is_guessed("order_total") and SUBTOTAL.search(layout.words(layout.at("order_total")))
    if is_subtotal and not layout.has("amount", "unit_price", *PRODUCT_FIELDS):
        layout = _moved(layout, "order_total", "amount")
    return layout
