"""What each table holds and which column is which: as chosen, as remembered, by platform, or by usual names."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from enclave.errors import EnclaveError
from enclave.importing import matching, names, platforms
from enclave.importing.choices import EVERY_TABLE, Choices, Kind
from enclave.importing.fields import ALIASES, FIELDS, KEEP, SKIP
from enclave.importing.matching import Columns
from enclave.importing.platforms import Platform
from enclave.importing.problems import shown
from enclave.importing.tables import Table

PRODUCT_FIELDS = frozenset({"sku", "product_id", "product"})
CUSTOMER_FIELDS = frozenset({"customer_id", "email", "customer_name", "last_name"})
AMOUNT_FIELDS = frozenset({"amount", "gross_amount", "order_total"})

PRICE_LIST = (
    r"price ?(list|sheet|book)s?|preisliste\w*|tarifs?|tarifas?|liste? de prix|lista de precios|offers|angebote?"
)
# What a file's or a sheet's name suggests. The first match counts.
_HINTS: dict[Kind, str] = {
    "unused": r"payments?|zahlungen|paiements?|pagos?|payouts?|reviews?|shipments?|shippers?|employees?|staff|people"
    r"|expenses?|purchase orders?|pivot|summary|zusammenfassung|resumen",
    "offers": PRICE_LIST,
    "returns": r"returns?|returned|refunds?|retouren?|retours?|devoluciones",
    "orders": r"orders?|sales?|invoices?|transactions?|bestell\w+|auftrage|verkaufe|commandes?|ventes?|pedidos?"
    r"|ventas?",
    "categories": r"categor\w+|kategorien?|warengruppen?",
    "suppliers": r"suppliers?|vendors?|lieferant\w*|fournisseurs?|proveedor\w*",
    "customers": r"customers?|clients?|clientes?|kunden\w*|users|buyers|contacts",
    "products": r"products?|items?|inventory|stock|catalog\w*|artikel\w*|produkte?|lager\w*|bestand|inventur|produits?"
    r"|articles?|inventaire|productos?|articulos?|inventario",
}


@dataclass(frozen=True)
class Layout:
    table: Table
    kind: Kind
    platform: Platform | None
    columns: Columns
    skipped: frozenset[int] = frozenset()
    # Fields that the operator named, which are never second-guessed.
    chosen: frozenset[str] = frozenset()

    @property
    def signature(self) -> str:
        """Equal for next week's export of the same report."""
        return signature(self.table)

    def has(self, *fields: str) -> bool:
        return any(field in self.columns for field in fields)

    def title(self, field: str) -> str:
        """The file's own name for a field's column."""
        return self.table.header[self.columns[field][0]] if field in self.columns else ""

    def field_of(self, index: int) -> str:
        mapped = (field for field, columns in self.columns.items() if index in columns)
        return next(mapped, SKIP if index in self.skipped else KEEP)


def signature(table: Table) -> str:
    return hashlib.sha256("\n".join(map(names.key, table.header)).encode()).hexdigest()[:16]


def chosen_for(table: Table, choices: Choices) -> dict[str, str]:
    """The operator's fields for this table's columns, by the columns' names."""
    found: dict[str, str] = {}
    for qualified in (False, True):
        for given, field in choices.columns.items():
            if given.startswith(f"{table.name}:") == qualified:
                column = given.removeprefix(f"{table.name}:")
                alike = [name for name in table.header if names.key(name) == names.key(column)]
                found |= dict.fromkeys([column] if column in table.header else alike[:1], field)
    return found


def require_known(tables: Sequence[Table], choices: Choices) -> None:
    known = {*FIELDS, KEEP, SKIP, *(alias for aliases in ALIASES.values() for alias in aliases)}
    for column, field in choices.columns.items():
        if field not in known:
            raise EnclaveError(f"{shown(field)} is not a field. The fields are: {', '.join([*FIELDS, KEEP, SKIP])}.")
        if not any(chosen_for(table, Choices(columns={column: field})) for table in tables):
            there = "; ".join(f"{table.name} has {_listed(table)}" for table in tables[:5])
            raise EnclaveError(f"No file has a column {shown(column)}. {there}.")


def lay_out(table: Table, choices: Choices, remembered: Mapping[str, str], kind: Kind | None, alone: bool) -> Layout:
    chosen = {**remembered, **chosen_for(table, choices)}
    platform = platforms.recognise(table.header)
    kind = choices.kinds.get(table.name) or choices.kinds.get(EVERY_TABLE) or kind
    if platform and kind in (None, platform.kind):
        return _with_chosen(
            Layout(table, platform.kind, platform, matching.by_platform(table.header, platform)), chosen
        )
    readings = {
        each: _with_chosen(Layout(table, each, None, matching.by_usual_names(table.header, each)), chosen)
        for each in get_args(Kind)
    }
    return _refined(readings[kind or _kind(readings, _hint(table.name), alone)])


def lacks(layout: Layout) -> str | None:
    """What a table is missing to be of its kind, whatever other tables come with it."""
    needs: dict[Kind, list[tuple[str, Sequence[str]]]] = {
        "orders": [("order date", ["order_date", "order_id"])],
        "products": [("product name or SKU", [*PRODUCT_FIELDS, "handle"])],
        "offers": [("product name or SKU", [*PRODUCT_FIELDS]), ("price", ["price", "unit_cost"])],
        "customers": [("customer id, name or email", [*CUSTOMER_FIELDS])],
        "suppliers": [("supplier name", ["supplier"])],
        "categories": [("category id", ["category_id"]), ("category name", ["category"])],
        "returns": [("order id", ["order_id"])],
    }
    return next((what for what, fields in needs.get(layout.kind, []) if not layout.has(*fields)), None)


def missing_column(layout: Layout, what: str) -> EnclaveError:
    return EnclaveError(
        f"{layout.table.name} has no column that Enclave recognises as the {what}. Its columns are "
        f"{_listed(layout.table)}. Orders need a date, and an amount or a quantity and a price; products need a name "
        "or a SKU. Say which is which with --map COLUMN=FIELD, using fields such as order_date, amount, quantity, "
        "unit_price, order_id, product_id and product."
    )


def _listed(table: Table) -> str:
    return ", ".join(map(shown, table.header[:40])) + (" and more" if len(table.header) > 40 else "")


def _with_chosen(layout: Layout, chosen: Mapping[str, str]) -> Layout:
    header = layout.table.header
    wanted = {
        header.index(name): ALIASES.get(layout.kind, {}).get(f, f) for name, f in chosen.items() if name in header
    }
    wanted = {i: f for i, f in wanted.items() if f not in FIELDS or FIELDS[f].belongs_to(layout.kind)}
    named = {field: (index,) for index, field in wanted.items() if field in FIELDS}
    # A column named as the product's id is not to lose to one that was only guessed to be the SKU.
    displaced = {"sku"} if "product_id" in named else set()
    guessed = {
        field: left
        for field, columns in layout.columns.items()
        if field not in displaced and (left := tuple(index for index in columns if index not in wanted))
    }
    skipped = frozenset(index for index, field in wanted.items() if field == SKIP)
    return replace(layout, columns=guessed | named, skipped=skipped, chosen=frozenset(named))


def _hint(name: str) -> Kind | None:
    """A sheet's name says more than its workbook's."""
    for part in reversed(re.split(r"/|\[", name)[-2:]):
        text = " ".join(names.words(part))
        if found := next((kind for kind, pattern in _HINTS.items() if re.search(rf"\b({pattern})\b", text)), None):
            return found
    return None


def _kind(readings: Mapping[Kind, Layout], hint: Kind | None, alone: bool) -> Kind:
    orders, products = readings["orders"], readings["products"]
    names_order = orders.has("order_id") and names.key(orders.title("order_id")) != "id"
    if hint == "unused" and not alone and not orders.has(*PRODUCT_FIELDS):
        return "unused"
    if names_order and (hint == "returns" or set(orders.columns) == {"order_id", "returned"}):
        return "returns"
    if _holds_orders(readings, hint, names_order):
        return "orders"
    about_products = not lacks(products) and products.has("price", "unit_cost", "stock", "reorder_level", "sku")
    if about_products and not lacks(readings["offers"]) and _is_price_list(products, hint):
        return "offers"
    if about_products:
        return "products"
    if hint in ("products", "customers", "suppliers", "categories") and not lacks(readings[hint]):
        return hint
    # Without a telling file name, it takes a column that names the subject outright.
    for kind, field in _SUBJECTS:
        title = names.key(readings[kind].title(field))
        if title and len(title) > len("nummer") and not lacks(readings[kind]) and len(readings[kind].columns) > 1:
            return kind
    return "customers" if readings["customers"].has("email") and (alone or hint is None) else "unused"


_SUBJECTS: tuple[tuple[Kind, str], ...] = (
    ("products", "product_id"),
    ("products", "product"),
    ("customers", "customer_id"),
    ("customers", "customer_name"),
    ("suppliers", "supplier_id"),
    ("categories", "category_id"),
)


def _holds_orders(readings: Mapping[Kind, Layout], hint: Kind | None, names_order: bool) -> bool:
    orders, products = readings["orders"], readings["products"]
    stocked = products.has("stock") and products.columns["stock"] != orders.columns.get("quantity")
    if names_order and not (stocked and not orders.has("order_date")):
        return True
    if hint in ("products", "customers", "suppliers", "offers"):
        # Catalogues and customer lists have a "created" date and a "total" too. Item sales have a date of sale.
        sold = orders.has("order_date") and "creat" not in names.key(orders.title("order_date"))
        return sold and not stocked and (orders.has("amount") or (hint != "offers" and _sells(orders)))
    if not orders.has("order_date"):
        # Sales whose date went unrecognised must not pass for a stock count.
        return (
            not stocked
            and orders.has("quantity")
            and (
                hint == "orders"
                or orders.has("amount", *CUSTOMER_FIELDS)
                or any(re.search("date|datum|fecha|when|time", names.key(name)) for name in orders.table.header)
            )
        )
    return (
        hint == "orders"
        or orders.has(*AMOUNT_FIELDS, "quantity")
        or not (stocked or readings["customers"].has("email") or "creat" in names.key(orders.title("order_date")))
    )


def _sells(orders: Layout) -> bool:
    return (
        orders.has("quantity")
        and orders.has("unit_price")
        and not re.search("stock|invent|lager|bestand", names.key(orders.table.name))
    )


def _is_price_list(products: Layout, hint: Kind | None) -> bool:
    if hint in ("offers", "suppliers"):
        return not products.has("reorder_level") and not (
            products.has("stock")
            and not products.has("supplier", "lead_time_days", "pack_size")
            and products.has("unit_cost")
        )
    own = products.has("stock", "reorder_level") or (products.has("price") and products.has("unit_cost"))
    terms = products.has("lead_time_days", "pack_size") or "moq" in map(names.key, products.table.header)
    return hint != "products" and not own and terms


def _refined(layout: Layout) -> Layout:
    """Settles the names whose meaning depends on which other columns there are."""
    columns = dict(layout.columns)
    keys = [names.key(name) for name in layout.table.header]
    free = {key: (index,) for index, key in enumerate(keys) if layout.field_of(index) == KEEP}
    bare_name = next((free[key] for key in ("name", "nom", "nombre") if key in free), None)
    if layout.kind == "orders" and bare_name:
        # When in doubt a name is a person's, which keeps it private.
        of_product = layout.has("sku", "product_id") and not layout.has("product") and layout.has(*CUSTOMER_FIELDS)
        columns.setdefault("product" if of_product else "customer_name", bare_name)
    if layout.kind == "orders" and names.key(layout.title("order_id")) == "id" and not layout.has("order_date"):
        del columns["order_id"]
    if names.key(layout.title("customer_name")) in ("nom", "name") and layout.has("first_name"):
        columns.setdefault("last_name", columns.pop("customer_name"))
    elif names.key(layout.title("customer_name")) == "nombre" and layout.has("last_name"):
        columns.setdefault("first_name", columns.pop("customer_name"))
    return replace(layout, columns=columns)
