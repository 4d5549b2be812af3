"""Guesses what a table holds, from the fields that its columns could be and from its name."""

import re
from collections.abc import Mapping, Sequence

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.fields import AMOUNT_FIELDS, CUSTOMER_FIELDS, PRODUCT_FIELDS

# The fields that a table would have as one kind, each with the key of its column's name.
Reading = Mapping[str, str]

PRICE_LIST = (
    r"price ?(list|sheet|book)s?|preisliste\w*|tarifs?|tarifas?|liste? de prix|lista de precios|offers|angebote?"
)
# These have dates, products and quantities too.
_NO_SALES = (
    r"(reviews?|expenses?|purchase orders?|purchasing|einkauf|einkaufe|wareneingang|(inventory|stock) (transactions"
    r"|movements?|adjustments?|transfers?)|carts|cart items|wish ?lists?|forecasts?|budgets?|targets?)"
    r"( (details?|items|lines|dataset|export|csv|tsv|txt|xlsx?|ods|parquet))*$"
)
# With a supplier and no customer, these are the shop's own.
_PURCHASES = "purchases|achats|compras"
# These count only where the name suggests nothing else: "stores", but not "sales of all stores".
_LOOKUPS = r"calendar|dates?|exchange|currencyexchange|stores?|offices|branches|sellers|warehouses|dictionary"
# Without a date, "By product" holds what was sold, and its quantities are no stock.
_SUMS = "by|per|nach|par|por|top|best ?sellers?|totals|summary|pivot|dashboard"
# "Sales and returns" is no list of returns.
_NOT_ALSO = "".join(f"(?<!{word} )" for word in ("and", "with", "incl", "und", "mit", " et", " y"))
# What a file's or a sheet's name suggests. The first match counts.
_HINTS: dict[Kind, str] = {
    "unused": r"payments?|zahlungen|paiements?|pagos?|payouts?|deposits|shipments?|shippers?|employees?|staffs?|people"
    rf"|pivot|summary|zusammenfassung|resumen|{_NO_SALES}",
    "offers": PRICE_LIST,
    "returns": rf"{_NOT_ALSO}(returns?|returned|refunds?|retouren?|retours?|devoluciones|gutschriften|credit notes)",
    "orders": r"orders?|sales?|invoices?|transactions?|bestell\w+|auftrage|verkaufe|commandes?|ventes?|pedidos?"
    r"|ventas?",
    "categories": r"categor\w+|kategorien?|warengruppen?",
    "suppliers": r"suppliers?|vendors?|lieferant\w*|fournisseurs?|proveedor\w*",
    "customers": r"customers?|clients?|clientes?|kunden\w*|users|buyers|contacts",
    "products": r"products?|items?|inventory|stock|catalog\w*|artikel\w*|produkte?|lager\w*|bestand|inventur|produits?"
    r"|articles?|inventaire|productos?|articulos?|inventario",
}
# What each kind must have: one field of each group.
_NEEDS: dict[Kind, dict[str, Sequence[str]]] = {
    "orders": {"order date": ["order_date", "order_id"]},
    "products": {"product name or SKU": [*PRODUCT_FIELDS, "handle"]},
    "offers": {"product name or SKU": [*PRODUCT_FIELDS], "price": ["price", "unit_cost"]},
    "customers": {"customer id, name or email": [*CUSTOMER_FIELDS]},
    "suppliers": {"supplier name": ["supplier"]},
    "categories": {"category id": ["category_id"], "category name": ["category"]},
    "returns": {"order id": ["order_id"]},
}
# Without a telling file name, it takes a column that names the subject outright, unlike "ID" or "Name".
_SUBJECTS: dict[Kind, str] = {
    "products": "produ|item|arti",
    "customers": "custom|client|kunde",
    "suppliers": "supplier|vendor|lieferant|fournisseur|proveedor",
    "categories": "categor|kategor",
}
_OF_A_SALE = re.compile(r"\b(date|datum|fecha|when|sold|month|week)\b")
_OF_A_RECORD = re.compile(r"creat|erstellt|added|updated|modified|last|expir|count")


def lacking(kind: Kind, fields: Reading) -> str | None:
    """What a table is missing to be of this kind, whatever other tables come with it."""
    return next((what for what, either in _NEEDS.get(kind, {}).items() if not fields.keys() & either), None)


def guess(name: str, header: Sequence[str], readings: Mapping[Kind, Reading], alone: bool) -> Kind:
    hint, orders, products = _hint(name), readings["orders"], readings["products"]
    if not alone and _is_beside_the_point(name, orders, products, hint):
        return "unused"
    if orders.get("order_id", "id") != "id" and (hint == "returns" or orders.keys() == {"order_id", "returned"}):
        return "returns"
    if _holds_orders(name, header, readings, hint):
        return "orders"
    if not lacking("products", products) and products.keys() & {"price", "unit_cost", "stock", "reorder_level", "sku"}:
        return (
            "offers"
            if not lacking("offers", readings["offers"]) and _is_price_list(header, products, hint)
            else "products"
        )
    if hint in _SUBJECTS and not lacking(hint, readings[hint]):
        return hint
    for kind, subject in _SUBJECTS.items():
        fields = readings[kind]
        if len(fields) > 1 and not lacking(kind, fields) and any(re.search(subject, key) for key in fields.values()):
            return kind
    return "customers" if "email" in readings["customers"] and (alone or hint is None) else "unused"


def is_named_returns(name: str) -> bool:
    return _hint(name) == "returns" and _says(_titles(name)[0], _HINTS["returns"])


def is_named_no_sales(name: str, orders: Reading) -> bool:
    title = _titles(name)[0]
    is_own = _says(title, _PURCHASES) and "supplier" in orders and not orders.keys() & CUSTOMER_FIELDS
    return is_own or _says(title, _NO_SALES)


def _titles(name: str) -> list[str]:
    """The sheet's name and its workbook's, or the file's and its folder's. The first says more."""
    return [" ".join(names.words(re.sub(r"\d+", " ", part))) for part in reversed(re.split(r"/|\[", name)[-2:])]


def _says(title: str, pattern: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", title))


def _hint(name: str) -> Kind | None:
    return next((kind for title in _titles(name) for kind, pattern in _HINTS.items() if _says(title, pattern)), None)


def _is_beside_the_point(name: str, orders: Reading, products: Reading, hint: Kind | None) -> bool:
    title = _titles(name)[0]
    if is_named_no_sales(name, orders):
        return True
    if _says(title, _SUMS) and orders.keys() & AMOUNT_FIELDS and not orders.keys() & {"order_date", "order_id"}:
        return products.get("stock") in (None, orders.get("quantity")) and not _says(title, "stock|inventory")
    of_sales = orders.keys() & {"quantity", "unit_price", *AMOUNT_FIELDS}
    is_lookup = _says(title, _LOOKUPS) and not of_sales and not any(_says(title, each) for each in _HINTS.values())
    return (hint == "unused" or is_lookup) and not orders.keys() & PRODUCT_FIELDS


def _holds_orders(name: str, header: Sequence[str], readings: Mapping[Kind, Reading], hint: Kind | None) -> bool:
    orders = readings["orders"]
    dated, counted, valued = "order_date" in orders, "quantity" in orders, bool(orders.keys() & AMOUNT_FIELDS)
    stocked = readings["products"].get("stock") not in (None, orders.get("quantity"))
    if orders.get("order_id", "id") != "id" and (dated or (not stocked and (counted or hint != "products"))):
        return True
    if not dated:
        # Sales whose date went unrecognised must not pass for a stock count.
        titles = [" ".join(names.words(title)) for title in header]
        some_date = any(_OF_A_SALE.search(title) and not _OF_A_RECORD.search(title) for title in titles)
        like_sales = hint in (None, "unused") and (valued or some_date or bool(orders.keys() & CUSTOMER_FIELDS))
        return counted and not stocked and (hint == "orders" or like_sales)
    # Catalogues and customer lists have a date and a total too.
    of_record = bool(_OF_A_RECORD.search(orders["order_date"]))
    if hint in (*_SUBJECTS, "offers"):
        priced = counted and "unit_price" in orders and not re.search("stock|invent|lager|bestand", names.key(name))
        return (valued or priced) and not of_record and not stocked and hint != "offers"
    sold = counted and (not stocked or bool(re.search("sold|verkauft|vend", orders["quantity"])))
    return hint == "orders" or valued or sold or not (stocked or of_record or "email" in orders)


def _is_price_list(header: Sequence[str], products: Reading, hint: Kind | None) -> bool:
    if hint in ("offers", "suppliers"):
        return "reorder_level" not in products
    is_own = bool(products.keys() & {"stock", "reorder_level"}) or products.keys() >= {"price", "unit_cost"}
    has_terms = bool(products.keys() & {"lead_time_days", "pack_size"}) or "moq" in map(names.key, header)
    return hint != "products" and has_terms and not is_own
