"""Tells what kind of table a file holds.

Its columns and rows decide whether it holds sales. Its name can raise a question, and can say which kind of list a
table without sales is. Where the name makes it returns or a price list, or leaves it unused, a note says so.
"""

import re
from collections.abc import Mapping
from itertools import product

from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns.fields import AMOUNT_FIELDS, CUSTOMER_FIELDS, NEEDS
from enclave.importing.columns.layouts import Layout
from enclave.importing.columns.money.arithmetic import explain
from enclave.importing.columns.samples import times
from enclave.ingest.decisions import Answer, Unsettled

_LISTS: tuple[Kind, ...] = ("products", "customers", "suppliers", "categories")


def lacking(layout: Layout) -> str | None:
    """What a table is missing to be of its kind, whatever other tables come with it."""
    return next((what for what, either in NEEDS.get(layout.kind, {}).items() if not layout.has(*either)), None)


def guess(readings: Mapping[Kind, Layout], alone: bool) -> Kind:
    """`readings` has the table laid out as each kind. A guess of "orders" must still pass `require_sales`."""
    orders, products, customers = readings["orders"], readings["products"], readings["customers"]
    hint = _hint(orders)
    # Unlike "Quantity", such a header can only mean stock.
    is_stocked = products.has("stock") and products.columns["stock"] != orders.columns.get("quantity")
    # Without dates, a "Quantity" beside other figures of stock is stock too.
    if products.has("stock") and not orders.has("order_date", "order_id"):
        counts = (at for at in products.every if products.says(at, "stock") or products.says(at, "available"))
        is_stocked |= any(products.figures(at) and not products.says(at, "code") for at in counts)
        is_stocked |= products.has("reorder_level", "committed", "on_order")
    if not alone and _is_other_business(orders, is_stocked):
        return "unused"
    if _is_numbered(orders) and (hint == "returns" or orders.columns.keys() == {"order_id", "returned"}):
        return "returns"
    if _may_be_sales(orders, products, is_stocked):
        return "orders"
    # A bare "Name" beside an email or an address is a person's, and must not become a product that agents can read.
    is_of_people = customers.has("email", "phone", "address", "last_name") and not orders.has_product
    describes_goods = products.has("price", "unit_cost", "stock", "reorder_level", "sku")
    has_enough = (alone and (is_stocked or products.has("price"))) or not lacking(products)
    if describes_goods and has_enough and not is_of_people:
        return "offers" if not lacking(readings["offers"]) and _is_price_list(products) else "products"
    if hint in _LISTS and not lacking(readings[hint]) and list(readings[hint].columns) != ["product_id"]:
        return hint
    # Otherwise a header must name the subject, as "Customer ID" does and "ID" does not.
    for kind in _LISTS:
        layout = readings[kind]
        is_named = any(names.matches(f"subject.{kind}", _header(layout, field)) for field in layout.columns)
        if len(layout.columns) > 1 and is_named and not lacking(layout):
            return kind
    return "customers" if customers.has("email") and (alone or hint is None) else "unused"


def require_sales(layout: Layout) -> None:
    """Asks if the rows look like purchases, or if nothing shows sales and the file's name or date suggests a list."""
    if not layout.kind_is_given and _is_bought(layout):
        text = "its amounts are quantity times cost, so these look like the shop's purchases."
        raise _asking_kind(layout, text, {"They are sales": "orders", "Leave them out": "unused"})
    hint = _hint(layout)
    suggests_list = hint in ("products", "offers") or (hint != "orders" and _has_record_date(layout))
    if layout.kind_is_given or not suggests_list or not layout.has("order_date") or is_plainly_sales(layout):
        return
    if layout.has_product or layout.is_titled("customer_name", "name"):
        answers = {"Sales": "orders", "Products and their stock": "products"}
        answers |= {"A supplier's price list": "offers"} if hint == "offers" else {}
        text = "it has dates, but few products repeat, so it could hold sales or a list of products."
        raise _asking_kind(layout, text, answers)


def _is_bought(orders: Layout) -> bool:
    """Whether the lines have a supplier and no customer, and are worth what they cost."""
    if not orders.has("supplier") or orders.has(*CUSTOMER_FIELDS):
        return False
    return bool(explain(orders, orders.figures("amount"), times(orders.pieces, orders.figures("unit_cost"))))


def _asking_kind(layout: Layout, text: str, kinds: Mapping[str, str]) -> Unsettled:
    answers = (Answer(label, {"kinds": dict.fromkeys(layout.files, kind)}) for label, kind in kinds.items())
    return layout.asking(text, *answers)


def is_plainly_sales(orders: Layout) -> bool:
    return _shows_sales(orders) or _recurs(orders)


def titles(layout: Layout) -> list[str]:
    """The words of the sheet's name and then its workbook's, or of the file's name and then its folder's."""
    return [names.spaced(re.sub(r"\d+", " ", part)) for part in reversed(re.split(r"/|\[", layout.table.name)[-2:])]


def is_named_returns(layout: Layout) -> bool:
    return _hint(layout, 1) == "returns"


def is_named_no_sales(orders: Layout) -> bool:
    """Purchases with a supplier and no customer are the shop's own."""
    title = titles(orders)[0]
    is_own = _says(title, "file_name.purchases") and orders.has("supplier") and not orders.has(*CUSTOMER_FIELDS)
    return is_own or _says(title, "file_name.no_sales")


def _hint(layout: Layout, count: int = 2) -> str | None:
    """The kind that the first `count` of its titles suggest."""
    pairs = product(titles(layout)[:count], names.VOCABULARY["file_kind"])
    return next((kind for title, kind in pairs if _says(title, f"file_kind.{kind}")), None)


def _says(title: str, entry: str) -> bool:
    return bool(re.search(rf"\b({names.entry(entry)})\b", title))


def _header(layout: Layout, field: str) -> str:
    """The words of a field's header. A column that the operator mapped counts as having the field's own name."""
    return names.spaced(layout.title(field) if layout.is_guessed(field) or not layout.has(field) else field)


def _is_numbered(orders: Layout) -> bool:
    return _header(orders, "order_id") not in ("", "id")


def _has_record_date(orders: Layout) -> bool:
    return orders.is_guessed("order_date") and orders.says("order_date", "record_date")


def _shows_sales(orders: Layout) -> bool:
    """Whether the headers name an order, a buyer of a product, or a sale."""
    says_so = (names.matches("header.sale", _header(orders, field)) for field in ("order_date", "quantity", "amount"))
    return _is_numbered(orders) or (orders.has(*CUSTOMER_FIELDS) and orders.has_product) or any(says_so)


def _recurs(orders: Layout) -> bool:
    """Whether most rows are about products that appear on several days."""
    return 2 * orders.recurring("order_date") > len(orders.sample.rows)


def _is_other_business(orders: Layout, is_stocked: bool) -> bool:
    """Payments, staff, purchases, lookup tables, and sheets that add up other sheets."""
    title, is_sheet = titles(orders)[0], orders.table.name.endswith("]")
    if is_named_no_sales(orders) or (is_sheet and any(orders.says(at, "pivot") for at in orders.every)):
        return True
    if _says(title, "file_name.sums") and not orders.has("order_date", "order_id") and not is_stocked:
        return orders.has(*AMOUNT_FIELDS) or (is_sheet and orders.has("quantity"))
    is_lookup = _says(title, "file_name.lookup") and not orders.has("quantity", "unit_price", *AMOUNT_FIELDS)
    return (_hint(orders) == "unused" or (is_lookup and not _hint(orders, 1))) and not orders.has_product


def _may_be_sales(orders: Layout, products: Layout, is_stocked: bool) -> bool:
    hint, counted, valued = _hint(orders), orders.has("quantity"), orders.has(*AMOUNT_FIELDS)
    if orders.has("order_date"):
        if _is_numbered(orders) or hint == "orders":
            return True
        if is_stocked:
            is_sold = (counted and valued) or ((counted or valued) and _shows_sales(orders))
            return is_sold and (_recurs(orders) or not _has_record_date(orders))
        if not _has_record_date(orders):
            is_list = hint in _LISTS or orders.has("email")
            return counted or valued or orders.has("unit_price") or not is_list or _recurs(orders)
        # "Created at" in a file of customers or products is the day that each was added.
        return (valued and orders.has_product if hint in _LISTS else counted or valued) or _recurs(orders)
    # Order lines whose date is in another table, or has an unknown header, must not be taken for a stock count.
    is_catalogue = hint == "products" and products.has("price") and not (products.has("stock") or _is_numbered(orders))
    if (is_stocked and not (_is_numbered(orders) and orders.has(*CUSTOMER_FIELDS))) or is_catalogue:
        return False
    if hint in ("orders", "returns") and (counted or valued or orders.has("returned_quantity", "refund")):
        return True
    if (counted and _shows_sales(orders)) or (_is_numbered(orders) and hint not in ("products", "offers")):
        return True
    free = [at for at in orders.free if not orders.says(at, "record_date")]
    if counted and hint in (None, "unused") and (valued or any(orders.says(at, "period_of_sale") for at in free)):
        return True
    dated = list(filter(orders.sample.days, free))
    if orders.has_product:
        return any(products.recurring(at) or _shows_sales(orders.taking(at, "order_date")) for at in dated)
    has_figures = bool(dated) and any(map(orders.figures, orders.every))
    return has_figures and hint in (None, "orders") and not orders.has("email")


def _is_price_list(products: Layout) -> bool:
    if (hint := _hint(products)) in ("offers", "suppliers"):
        # A supplier may recommend a retail price, but only the shop has both a cost and a selling price.
        is_own = products.has("unit_cost") and products.is_titled("price", "own_price") and hint == "offers"
        return not (is_own or products.has("reorder_level"))
    is_own = products.has("stock", "reorder_level") or (products.has("price") and products.has("unit_cost"))
    has_packs = products.has("pack_size") and products.has("supplier", "unit_cost")
    return hint != "products" and not is_own and (has_packs or products.has("lead_time_days", "minimum_quantity"))
