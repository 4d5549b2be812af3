"""The store's relations as an agent may know them."""

import re

from enclave.base.errors import EnclaveError
from enclave.store import Reader
from enclave.store.columns import PERSONAL, Relation

# A personalised name says who bought the product, so its id stands in for it.
PRODUCTS = """
    SELECT p.* REPLACE (CASE WHEN r.name_private THEN p.product_id ELSE p.name END AS name)
    FROM main.products p JOIN main.product_records r USING (product_id)
"""

# Read only through aggregates.
PRIVATE: tuple[Relation, ...] = ("orders", "customers")

# Open row by row: each relation's columns, and the query that gives them.
CATALOGUE = {
    "products": (
        "product_id name category supplier price unit_cost stock reorder_level on_order lead_time_days pack_size "
        "attributes parent is_goods archived",
        PRODUCTS,
    ),
    "offers": (
        "product_id name supplier brand category price pack_size lead_time_days attributes",
        "SELECT * FROM main.offers",
    ),
    "stock_levels": ("product_id location stock counted_on", "SELECT * FROM main.stock_levels"),
    "suppliers": (
        "name lead_time_days minimum_order",
        "SELECT name, lead_time_days, minimum_order FROM main.suppliers",
    ),
}

_WITHHELD = "SELECT product_id FROM main.product_records WHERE name_private"


def product_name(db: Reader) -> str:
    """SQL for `orders.product`. Most shops withhold no name, and are spared the look-up."""
    if db.value(f"{_WITHHELD} LIMIT 1") is None:
        return "product"
    return f"CASE WHEN product_id IN ({_WITHHELD}) THEN product_id ELSE product END"


def private_column(name: str) -> EnclaveError:
    can_be_shared = name.lower() not in PERSONAL
    return EnclaveError(
        f"The column {name} is private, so no answer can use it. get_schema lists the columns that you can query. "
        "A card (add_table) can show any column to the operator"
        + (", who can also share it in Settings > Privacy." if can_be_shared else "."),
        "refused",
    )


def is_number(sql_type: str) -> bool:
    return bool(re.fullmatch(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\)", sql_type))
