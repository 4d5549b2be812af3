"""Tells what a table holds, from the fields that its columns could be, from its rows, and last from its name."""

import re
from collections.abc import Callable, Mapping, Sequence

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns import contents
from enclave.importing.columns.fields import AMOUNT_FIELDS, CUSTOMER_FIELDS, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import Sample
from enclave.importing.read.tables import Table

PRICE_LIST = (
    r"price ?(list|sheet|book)s?|preisliste\w*|tarifs?|tarifas?|liste? de prix|lista de precios|offers|angebote?"
    r"|tabela de precos|listino( prezzi)?|prijslijst"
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
    "returns": rf"{_NOT_ALSO}(returns?|returned|refunds?|retouren?|retours?|devoluciones|gutschriften|credit notes"
    r"|devolucoes|resi)",
    "orders": r"orders?|sales?|invoices?|transactions?|bestell\w+|auftrage|verkaufe|commandes?|ventes?|pedidos?"
    r"|ventas?|vendas?|vendite|ordini|verkoop|verkopen|bestellingen",
    "categories": r"categor\w+|kategorien?|warengruppen?",
    "suppliers": r"suppliers?|vendors?|lieferant\w*|fournisseurs?|proveedor\w*|fornecedor\w*|fornitori|leveranciers",
    "customers": r"customers?|clients?|clientes?|kunden\w*|users|buyers|contacts|clienti|klanten",
    "products": r"products?|items?|inventory|stock|catalog\w*|artikel\w*|produkte?|lager\w*|bestand|inventur|produits?"
    r"|articles?|inventaire|productos?|articulos?|inventario|produtos?|estoque|prodotti|magazzino|producten|voorraad",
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
    "products": "prod|item|arti",
    "customers": "custom|client|kunde|klant",
    "suppliers": "supplier|vendor|lieferant|fournisseur|proveedor|fornec|fornit|leveranc",
    "categories": "categor|kategor",
}
# Unlike "Total", these are not what stock is worth.
_TAKINGS = "sales|revenu|^net|umsatz|omzet|vent|vend|receita|fat+ura"
_OF_A_SALE = re.compile(r"\b(date|datum|fecha|when|sold|month|week)\b")
_OF_A_RECORD = re.compile(
    r"creat|erstellt|added|updated|modified|last|expir|count|receiv|stock|valid|venc|scad|cadastr"
)


def lacking(layout: Layout) -> str | None:
    """What a table is missing to be of its kind, whatever other tables come with it."""
    return next((what for what, either in _NEEDS.get(layout.kind, {}).items() if not layout.has(*either)), None)


def guess(readings: Mapping[Kind, Layout], alone: bool, sample: Callable[[Table], Sample]) -> Kind:
    """`readings` has the table's layout as each kind."""
    orders, products = readings["orders"], readings["products"]
    hint = _hint(orders.table.name)
    if not alone and _is_beside_the_point(orders, products, hint):
        return "unused"
    if _is_numbered(orders) and (hint == "returns" or orders.columns.keys() == {"order_id", "returned"}):
        return "returns"
    if _holds_orders(orders, products, hint) or _has_dated_sales(orders, products, hint, sample):
        return "orders"
    # A bare "Name" beside an email or an address is a person's, and must not become an open product.
    is_of_people = readings["customers"].has("email", "phone", "address", "last_name") and not orders.has(
        *PRODUCT_FIELDS
    )
    if (
        not is_of_people
        and not lacking(products)
        and products.has("price", "unit_cost", "stock", "reorder_level", "sku")
    ):
        return "offers" if not lacking(readings["offers"]) and _is_price_list(products, hint) else "products"
    if hint in _SUBJECTS and not lacking(readings[hint]):
        return hint
    for kind, subject in _SUBJECTS.items():
        fields = readings[kind].columns
        is_named = any(re.search(subject, _key(readings[kind], field)) for field in fields)
        if len(fields) > 1 and is_named and not lacking(readings[kind]):
            return kind
    return "customers" if readings["customers"].has("email") and (alone or hint is None) else "unused"


def is_named_returns(name: str) -> bool:
    return _hint(name) == "returns" and _says(titles(name)[0], _HINTS["returns"])


def is_named_no_sales(orders: Layout) -> bool:
    title = titles(orders.table.name)[0]
    is_own = _says(title, _PURCHASES) and orders.has("supplier") and not orders.has(*CUSTOMER_FIELDS)
    return is_own or _says(title, _NO_SALES)


def titles(name: str) -> list[str]:
    """The sheet's name and its workbook's, or the file's and its folder's. The first says more."""
    return [" ".join(names.words(re.sub(r"\d+", " ", part))) for part in reversed(re.split(r"/|\[", name)[-2:])]


def _says(title: str, pattern: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", title))


def _hint(name: str) -> Kind | None:
    return next((kind for title in titles(name) for kind, pattern in _HINTS.items() if _says(title, pattern)), None)


def _key(layout: Layout, field: str) -> str:
    """A column that the operator named counts as if it bore the field's own name."""
    return names.key(layout.title(field) if layout.is_guessed(field) or not layout.has(field) else field)


def _is_numbered(orders: Layout) -> bool:
    return _key(orders, "order_id") not in ("", "id")


def _is_stocked(orders: Layout, products: Layout) -> bool:
    """Whether a column is stock by its own name, unlike "Quantity"."""
    return products.has("stock") and products.columns["stock"] != orders.columns.get("quantity")


def _is_beside_the_point(orders: Layout, products: Layout, hint: Kind | None) -> bool:
    title = titles(orders.table.name)[0]
    if is_named_no_sales(orders):
        return True
    if _says(title, _SUMS) and orders.has(*AMOUNT_FIELDS) and not orders.has("order_date", "order_id"):
        return not _is_stocked(orders, products) and not _says(title, "stock|inventory")
    of_sales = orders.has("quantity", "unit_price", *AMOUNT_FIELDS)
    is_lookup = _says(title, _LOOKUPS) and not of_sales and not any(_says(title, each) for each in _HINTS.values())
    return (hint == "unused" or is_lookup) and not orders.has(*PRODUCT_FIELDS)


def _holds_orders(orders: Layout, products: Layout, hint: Kind | None) -> bool:
    dated, counted, valued = orders.has("order_date"), orders.has("quantity"), orders.has(*AMOUNT_FIELDS)
    stocked = _is_stocked(orders, products)
    if _is_numbered(orders) and (dated or (not stocked and (counted or hint != "products"))):
        return True
    if not dated:
        # Sales whose date went unrecognised must not pass for a stock count.
        words = map(orders.words, range(len(orders.table.header)))
        some_date = any(_OF_A_SALE.search(title) and not _OF_A_RECORD.search(title) for title in words)
        is_bought = orders.has(*CUSTOMER_FIELDS) and orders.has(*PRODUCT_FIELDS)
        like_sales = hint in (None, "unused") and (valued or some_date or is_bought)
        if counted and not stocked and re.search(_TAKINGS, _key(orders, "amount")):
            return True
        is_returns = hint == "returns" and orders.has("quantity", "returned_quantity", "refund", *AMOUNT_FIELDS)
        return is_returns or (not stocked and ((counted and like_sales) or ((counted or valued) and hint == "orders")))
    # Catalogues and customer lists have a date and a total too.
    of_record = bool(_OF_A_RECORD.search(_key(orders, "order_date")))
    if hint in (*_SUBJECTS, "offers"):
        is_count = re.search("stock|invent|lager|bestand|estoque|magazz|voorraad", names.key(orders.table.name))
        priced = counted and orders.has("unit_price") and (not is_count or orders.has(*CUSTOMER_FIELDS))
        return (valued or priced) and not of_record and not stocked and hint != "offers"
    sold = counted and (not stocked or bool(re.search("sold|verk|vend", _key(orders, "quantity"))))
    return hint == "orders" or valued or sold or not (stocked or of_record or orders.has("email"))


def _has_dated_sales(orders: Layout, products: Layout, hint: Kind | None, sample: Callable[[Table], Sample]) -> bool:
    """Products that recur on different days are sales, whatever the file is called."""
    if _is_stocked(orders, products) or (hint in _SUBJECTS and not orders.has(*PRODUCT_FIELDS)):
        return False
    rows, columns = sample(orders.table), [*orders.columns.get("order_date", ()), *orders.free]
    dated = [at for at in columns if not _OF_A_RECORD.search(orders.words(at)) and rows.days(at)]
    if not orders.has(*PRODUCT_FIELDS):  # dates and numbers under unknown names
        return (
            bool(dated)
            and hint in (None, "orders")
            and not orders.has("email")
            and any(map(rows.figures, range(len(orders.table.header))))
        )
    return any(contents.recur(products, rows, at) for at in dated)


def _is_price_list(products: Layout, hint: Kind | None) -> bool:
    if hint in ("offers", "suppliers"):
        return not products.has("reorder_level")
    is_own = products.has("stock", "reorder_level") or (products.has("price") and products.has("unit_cost"))
    has_terms = products.has("lead_time_days") or "moq" in map(names.key, products.table.header)
    has_terms |= products.has("pack_size") and products.has("supplier", "unit_cost")
    return hint != "products" and has_terms and not is_own
