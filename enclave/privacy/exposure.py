"""Which of the store's relations and columns an agent may query."""

import re

from enclave.base.errors import EnclaveError
from enclave.store import Reader
from enclave.store.columns import PERSONAL, Column, Relation

# An agent can read these only through aggregates.
PRIVATE: tuple[Relation, ...] = ("orders", "customers")

# An agent can read these row by row. For each: its column names, and the query that gives those columns.
CATALOGUE = {
    "products": (
        "product_id name category supplier price unit_cost stock reorder_level on_order lead_time_days pack_size "
        "attributes parent is_goods archived",
        "SELECT * EXCLUDE (own_id, name_private) FROM main.agent_products",
    ),
    "offers": (
        "product_id name supplier brand category price pack_size lead_time_days attributes "
        "minimum_quantity supplier_sku",
        "SELECT * FROM main.offers",
    ),
    "stock_levels": (
        "product_id location stock counted_on",
        "SELECT p.product_id, location, s.stock, counted_on "
        "FROM main.stock_levels s JOIN main.agent_products p ON own_id = s.product_id",
    ),
    "suppliers": (
        "name lead_time_days minimum_order",
        "SELECT name, lead_time_days, minimum_order FROM main.suppliers",
    ),
    "purchase_orders": ("number supplier status raised_on due_on total", "SELECT * FROM main.purchase_orders"),
    "forecasts": ("product_id weeks units high", "SELECT * FROM main.agent_forecasts"),
}

_PRIVATE_NAMES = "SELECT own_id AS _own_id, product_id AS _public_id FROM main.agent_products WHERE name_private"


def orders_with_public_products(db: Reader) -> tuple[str, dict[str, str]]:
    """What keeps private product names out of `main.orders`: a join to add, and new SQL for two columns.

    Both `product_id` and `product` of such a product become its public id. In a shop without private names, both
    results are empty.
    """
    if db.value("SELECT 1 FROM main.product_records WHERE name_private LIMIT 1") is None:
        return "", {}
    join = f" LEFT JOIN ({_PRIVATE_NAMES}) ON _own_id = product_id"
    return join, {name: f"coalesce(_public_id, {name})" for name in ("product_id", "product")}


def own_product_id(db: Reader, public_id: str) -> str | None:
    """The store's id of the product that agents know as `public_id`."""
    found: str | None = db.value("SELECT own_id FROM agent_products WHERE product_id = ?", [public_id])
    return found


def private_column(name: str) -> EnclaveError:
    """The refusal of a query that names a private column."""
    can_be_shared = name.lower() not in PERSONAL
    return EnclaveError(
        f"The column {name} is private, so no answer can use it. get_schema lists the columns that you can query. "
        "A card (add_table) can show any column to the operator"
        + (", who can also share it in Settings > Privacy." if can_be_shared else "."),
        "refused",
    )


def is_measure(column: Column) -> bool:
    return column.role != "id" and is_number(column.type)


def is_dimension(column: Column) -> bool:
    """Whether the strict level lets a table be grouped by it. Imported whole numbers, such as sizes, are both
    dimensions and measures.
    """
    is_whole = column.role == "imported" and column.type in ("INTEGER", "BIGINT")
    return column.role != "id" and column.name != "order_date" and (is_whole or not is_measure(column))


def is_number(sql_type: str) -> bool:
    return bool(re.fullmatch(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)", sql_type))
