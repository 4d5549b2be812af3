"""Settles the column names whose meaning depends on which other columns there are."""

import re
from collections.abc import Collection, Sequence

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.fields import CUSTOMER_FIELDS, DISCOUNT_FIELDS, PRODUCT_FIELDS
from enclave.importing.matching import Columns

SUBTOTAL = re.compile("subtotal|soustotal|zwischensumme")
_TOTALS = "total, order total, grand total, total amount, total price, total due, gesamt, gesamtbetrag, total ttc"
_FEES = "fee, fees, gebuhr, gebuhren, frais, commission, comision, tarifa"
# Patterns for keys, in which "ue" is "u".
_STOCK = "stock|bestand|existencia|onhand"
_NO_COUNT = (
    "open|begin|start|initial|inicial|anfang|min|max|soll|safe|sicher|secur|segur|target|low|alert|reserv|restock"
    "|valu|valeur|valor|wert|cost|price|status|statut|date|days|code|id$|no$|number|out|in$|manage|track|unit$|turn"
)
_NO_DISCOUNT = "code|id$|name|type|band|reason|grund|tax|shipping|versand|price|preis|prix|precio|after|before|^is|^has"


def settled(
    kind: Kind, header: Sequence[str], columns: Columns, free: Sequence[int], chosen: Collection[str]
) -> Columns:
    """`free` are the columns that are no field yet. Fields that the operator has `chosen` stay as they are."""
    table = _Table(header, columns, free, chosen)
    if kind == "orders":
        _settle_references(table)
        _settle_money(table)
    if kind == "products":
        table.offer_like("stock", _STOCK, unless=_NO_COUNT)
    # WooCommerce's German for stock is everyone else's for a warehouse.
    if kind == "products" and table.has("parent") and table.key("location") == "lager":
        table.move("location", "stock")
    if table.key("customer_name") in ("nom", "name") and table.has("first_name"):
        table.move("customer_name", "last_name")
    elif table.key("customer_name") == "nombre" and table.has("last_name"):
        table.move("customer_name", "first_name")
    return table.columns


class _Table:
    def __init__(self, header: Sequence[str], columns: Columns, free: Sequence[int], chosen: Collection[str]) -> None:
        self.columns = dict(columns)
        self._keys = [names.key(name) for name in header]
        self._free = {self._keys[index]: (index,) for index in free}
        self._chosen = chosen

    def has(self, *fields: str) -> bool:
        return any(field in self.columns for field in fields)

    def key(self, field: str) -> str:
        """That of the field's column, if it was only guessed."""
        return self._keys[self.columns[field][0]] if self.has(field) and field not in self._chosen else ""

    def free(self, wanted: str) -> tuple[int, ...]:
        return next((self._free[key] for key in names.keys(wanted) if key in self._free), ())

    def offer(self, field: str, wanted: str) -> None:
        if found := self.free(wanted):
            self.columns.setdefault(field, found)

    def offer_like(self, field: str, pattern: str, unless: str) -> None:
        """For a field that no usual name matched, a column whose name only contains the word."""
        alike = [at for key, at in self._free.items() if re.search(pattern, key) and not re.search(unless, key)]
        if len(alike) == 1:
            self.columns.setdefault(field, alike[0])

    def move(self, field: str, to: str) -> None:
        self.columns.setdefault(to, self.columns.pop(field))


def _settle_references(table: _Table) -> None:
    # In French a "Référence" is a product's. In English it is as often an order's or a payment's.
    in_french = re.match("designation|libelle|produit|article$|nom", table.key("product"))
    # When in doubt a name is a person's, which keeps it private.
    before_variant = any(table.columns.get("variant") == (index + 1,) for index in table.free("name"))
    of_product = table.has("sku", "product_id") and (before_variant or table.has(*CUSTOMER_FIELDS))
    table.offer("product" if of_product and not table.has("product") else "customer_name", "name, nom, nombre")
    if in_french:
        table.offer("sku", "reference, ref")
    if table.key("order_id") == "id" and not table.has("order_date"):
        del table.columns["order_id"]


def _settle_money(table: _Table) -> None:
    # What a payment service keeps is a cost of the sale, which was worth the gross.
    if table.key("amount") in ("net", "netto", "netamount") and table.free(_FEES):
        if gross := table.free("amount, brutto, betrag, montant, importe, total"):
            table.columns["amount"] = gross
        elif table.has("gross_amount"):
            del table.columns["amount"]
    # Where amounts are worked out, a discount that goes unread makes them all too high.
    if not table.has("amount", "net_price", *DISCOUNT_FIELDS):
        table.offer_like("discount", "discount|rabatt|remise|descunto|couponamount|couponvalu", unless=_NO_DISCOUNT)
        if re.search("percent|pct|prozent", table.key("discount")):
            table.move("discount", "discount_percent")
    # On its own, a "net" price is one without tax, and a discount still comes off it.
    is_discounted = "net" not in table.key("net_price") and table.has(*DISCOUNT_FIELDS)
    if table.key("net_price") and not table.has("unit_price") and not is_discounted:
        table.move("net_price", "unit_price")
    if SUBTOTAL.search(table.key("order_total")) and not table.has("amount", "unit_price", *PRODUCT_FIELDS):
        table.move("order_total", "amount")
    # The total shows whether the subtotal comes before the discount or after it.
    if SUBTOTAL.search(table.key("amount")) and table.has(*DISCOUNT_FIELDS):
        table.offer("order_total", _TOTALS)
