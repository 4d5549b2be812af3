"""Tells what a table holds, from its columns and its rows. Its name only decides what those leave open."""

import re
from collections.abc import Callable, Mapping, Sequence

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns import contents, titles
from enclave.importing.columns.fields import AMOUNT_FIELDS, CUSTOMER_FIELDS, NAME, PRODUCT_FIELDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.samples import Sample
from enclave.importing.read.tables import Table
from enclave.ingest.decisions import Answer, Unsettled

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
_SOLD = "sold|verk|vend"
_COUNT = "stock|invent|lager|bestand|estoque|magazz|voorraad"
_OF_A_PIVOT = re.compile("Row Labels|Sum of |Summe von |Somme de |Suma de |Soma de |Somma di |Som van ")
_OF_A_SALE = re.compile(r"\b(date|datum|fecha|when|sold|month|week)\b")
_OF_A_RECORD = re.compile(
    r"creat|erstellt|added|updated|modified|last|expir|count|receiv|stock|valid|venc|scad|cadastr"
)


def lacking(layout: Layout) -> str | None:
    """What a table is missing to be of its kind, whatever other tables come with it."""
    return next((what for what, either in _NEEDS.get(layout.kind, {}).items() if not layout.has(*either)), None)


def guess(readings: Mapping[Kind, Layout], alone: bool, sample: Callable[[Table], Sample]) -> Kind:
    """`readings` has the table's layout as each kind. Sales are confirmed later, by `require_sales`."""
    orders, products, customers = readings["orders"], readings["products"], readings["customers"]
    hint = titles.hint(orders.table.name)
    if not alone and _is_beside_the_point(orders, products, hint):
        return "unused"
    if _is_numbered(orders) and (hint == "returns" or orders.columns.keys() == {"order_id", "returned"}):
        return "returns"
    may_be_sales = _may_be_dated_sales if orders.has("order_date") else _may_be_undated_sales
    if may_be_sales(orders, products, hint) or _has_sales_in_rows(orders, products, hint, sample):
        return "orders"
    # A bare "Name" beside an email or an address is a person's, and must not become an open product.
    is_of_people = customers.has("email", "phone", "address", "last_name") and not orders.has(*PRODUCT_FIELDS)
    describes_goods = products.has("price", "unit_cost", "stock", "reorder_level", "sku") and not lacking(products)
    if describes_goods and not is_of_people:
        return "offers" if not lacking(readings["offers"]) and _is_price_list(products, hint) else "products"
    if hint in _SUBJECTS and not lacking(readings[hint]):
        return hint
    for kind, subject in _SUBJECTS.items():
        fields = readings[kind].columns
        is_named = any(re.search(subject, _key(readings[kind], field)) for field in fields)
        if len(fields) > 1 and is_named and not lacking(readings[kind]):
            return kind
    return "customers" if customers.has("email") and (alone or hint is None) else "unused"


def require_sales(layout: Layout, sample: Sample) -> None:
    """Asks about a table that has each product once and no sign of a sale, if its name or its date suggests a list."""
    hint = titles.hint(layout.table.name)
    suggests_list = hint == "products" or (hint is None and _OF_A_RECORD.search(_key(layout, "order_date")))
    if layout.kind_is_given or not suggests_list or not layout.has("order_date") or _shows_sales(layout):
        return
    has_products = layout.has(*PRODUCT_FIELDS) or layout.is_titled("customer_name", NAME)
    if has_products and not contents.recur(layout, sample, layout.at("order_date")):
        answers = {"Sales": "orders", "Products and their stock": "products"}
        raise Unsettled(
            f"{layout.table.name} has a date and each product once, so it could hold sales or a list of products.",
            *(Answer(label, {"kinds": dict.fromkeys(layout.files, kind)}) for label, kind in answers.items()),
            change_totals=True,
        )


def _key(layout: Layout, field: str) -> str:
    """A column that the operator named counts as if it bore the field's own name."""
    return names.key(layout.title(field) if layout.is_guessed(field) or not layout.has(field) else field)


def _is_numbered(orders: Layout) -> bool:
    return _key(orders, "order_id") not in ("", "id")


def _is_stocked(orders: Layout, products: Layout) -> bool:
    """Whether a column is stock by its own name, unlike "Quantity"."""
    return products.has("stock") and products.columns["stock"] != orders.columns.get("quantity")


def _is_bought(orders: Layout) -> bool:
    return orders.has(*CUSTOMER_FIELDS) and orders.has(*PRODUCT_FIELDS)


def _shows_sales(orders: Layout) -> bool:
    keys = (_key(orders, field) for field in ("order_date", "quantity", "amount"))
    return _is_numbered(orders) or _is_bought(orders) or any(re.search(f"{_TAKINGS}|{_SOLD}|ord", key) for key in keys)


def _is_beside_the_point(orders: Layout, products: Layout, hint: Kind | None) -> bool:
    name = orders.table.name
    is_pivot = name.endswith("]") and any(map(_OF_A_PIVOT.match, orders.table.header))
    if is_pivot or titles.says_no_sales(orders):
        return True
    if titles.says_sums(name) and orders.has(*AMOUNT_FIELDS) and not orders.has("order_date", "order_id"):
        return not _is_stocked(orders, products)
    is_lookup = titles.says_lookup(name) and not orders.has("quantity", "unit_price", *AMOUNT_FIELDS)
    return (hint == "unused" or is_lookup) and not orders.has(*PRODUCT_FIELDS)


def _may_be_dated_sales(orders: Layout, products: Layout, hint: Kind | None) -> bool:
    if _is_numbered(orders) or hint == "orders":
        return True
    counted, valued, stocked = orders.has("quantity"), orders.has(*AMOUNT_FIELDS), _is_stocked(orders, products)
    # Catalogues and customer lists have a date and a total too.
    like_a_list = stocked or bool(_OF_A_RECORD.search(_key(orders, "order_date")))
    if hint in (*_SUBJECTS, "offers"):
        is_count = re.search(_COUNT, names.key(orders.table.name)) and not orders.has(*CUSTOMER_FIELDS)
        priced = counted and orders.has("unit_price") and not is_count
        return (valued or priced) and not like_a_list and hint != "offers"
    sold = counted and (not stocked or bool(re.search(_SOLD, _key(orders, "quantity"))))
    return valued or sold or not (like_a_list or orders.has("email"))


def _may_be_undated_sales(orders: Layout, products: Layout, hint: Kind | None) -> bool:
    """Lines whose date is in another table, or went unrecognised, must not pass for a stock count."""
    counted, valued = orders.has("quantity"), orders.has(*AMOUNT_FIELDS)
    if hint == "returns" and orders.has("quantity", "returned_quantity", "refund", *AMOUNT_FIELDS):
        return True
    if _is_stocked(orders, products):
        return False
    if (_is_numbered(orders) and (counted or hint != "products")) or (hint == "orders" and (counted or valued)):
        return True
    words = map(orders.words, range(len(orders.table.header)))
    some_date = any(_OF_A_SALE.search(title) and not _OF_A_RECORD.search(title) for title in words)
    like_sales = hint in (None, "unused") and (valued or some_date or _is_bought(orders))
    return counted and (like_sales or bool(re.search(_TAKINGS, _key(orders, "amount"))))


def _has_sales_in_rows(orders: Layout, products: Layout, hint: Kind | None, sample: Callable[[Table], Sample]) -> bool:
    """Products that recur on different days are sales, whatever the file is called."""
    if _is_stocked(orders, products) or (hint in _SUBJECTS and not orders.has(*PRODUCT_FIELDS)):
        return False
    rows, columns = sample(orders.table), [*orders.columns.get("order_date", ()), *orders.free]
    dated = [at for at in columns if not _OF_A_RECORD.search(orders.words(at)) and rows.days(at)]
    if orders.has(*PRODUCT_FIELDS):
        return any(contents.recur(products, rows, at) for at in dated)
    has_figures = any(map(rows.figures, range(len(orders.table.header))))
    return bool(dated) and has_figures and hint in (None, "orders") and not orders.has("email")


def _is_price_list(products: Layout, hint: Kind | None) -> bool:
    if hint in ("offers", "suppliers"):
        return not products.has("reorder_level")
    is_own = products.has("stock", "reorder_level") or (products.has("price") and products.has("unit_cost"))
    has_terms = products.has("lead_time_days", "minimum_quantity")
    has_terms |= products.has("pack_size") and products.has("supplier", "unit_cost")
    return hint != "products" and has_terms and not is_own
