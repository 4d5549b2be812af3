"""What the name of a file or a sheet suggests that it holds."""

import re

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns.fields import CUSTOMER_FIELDS
from enclave.importing.columns.layouts import Layout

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


def of(name: str) -> list[str]:
    """The sheet's name and its workbook's, or the file's and its folder's. The first says more."""
    return [" ".join(names.words(re.sub(r"\d+", " ", part))) for part in reversed(re.split(r"/|\[", name)[-2:])]


def hint(name: str) -> Kind | None:
    return next((kind for title in of(name) for kind, pattern in _HINTS.items() if _says(title, pattern)), None)


def says_returns(name: str) -> bool:
    return hint(name) == "returns" and _says(of(name)[0], _HINTS["returns"])


def says_sums(name: str) -> bool:
    return _says(of(name)[0], _SUMS) and not _says(of(name)[0], "stock|inventory")


def says_lookup(name: str) -> bool:
    return _says(of(name)[0], _LOOKUPS) and not any(_says(of(name)[0], each) for each in _HINTS.values())


def says_no_sales(orders: Layout) -> bool:
    title = of(orders.table.name)[0]
    is_own = _says(title, _PURCHASES) and orders.has("supplier") and not orders.has(*CUSTOMER_FIELDS)
    return is_own or _says(title, _NO_SALES)


def _says(title: str, pattern: str) -> bool:
    return bool(re.search(rf"\b({pattern})\b", title))
