"""Lists the columns of orders and customers and the attributes of products, and which of them agents may see."""

from dataclasses import dataclass
from typing import Literal

from enclave.base.errors import EnclaveError
from enclave.store.access import Reader, Topic, Writer

Relation = Literal["orders", "customers", "products"]
Role = Literal["id", "personal", "standard", "imported"]

# An SQL condition for a line that counts as sold. Cancelled and returned lines have no revenue or cost, and do not
# lower the stock.
IS_SOLD = "status IN ('completed', 'pending')"
# SQL for a product's SKU, which is NULL where its id was made up from its name.
OWN_SKU = "if(regexp_full_match(product_id, 'P-[0-9a-f]{10}'), NULL, product_id)"

IDS = frozenset({"order_id", "line_no", "customer_id"})
PERSONAL = frozenset({"name", "email", "phone", "address"})
STANDARD: dict[Relation, frozenset[str]] = {
    "orders": frozenset(
        {"order_date", "region", "country", "channel", "status", "product_id", "product", "category", "supplier"}
        | {"quantity", "unit_price", "discount", "amount", "revenue", "cost", "source"}
    ),
    "customers": frozenset({"segment", "country", "region"}),
}


@dataclass(frozen=True)
class Column:
    """Ids are always shared, for counting and joining only. Personal columns never are."""

    relation: Relation
    name: str
    type: str
    role: Role
    shared: bool


def is_internal(name: str) -> bool:
    """Whether a column is Enclave's own bookkeeping. No imported column's name starts with an underscore."""
    return name.startswith("_")


def columns(db: Reader, relation: Relation) -> list[Column]:
    chosen = {name: shared for of, name, shared in db.rows("FROM column_sharing") if of == relation}
    if relation == "products":
        names = db.values("SELECT DISTINCT unnest(map_keys(attributes)) FROM product_records ORDER BY 1")
        return [Column(relation, name, "VARCHAR[]", "imported", chosen.get(name, True)) for name in names]
    table = db.cursor.table(f"main.{relation}")
    found = []
    for name, sql_type in zip(table.columns, table.types, strict=True):
        if is_internal(name):
            continue
        role = _role(relation, name)
        shared = role == "id" if role in ("id", "personal") else chosen.get(name, role == "standard")
        found.append(Column(relation, name, str(sql_type), role, shared))
    return found


def share(db: Writer, relation: Relation, name: str, shared: bool) -> None:
    if relation != "products" and _role(relation, name) in ("id", "personal"):
        raise EnclaveError(f"What agents see of {relation}.{name} cannot be changed.", "refused")
    db.execute("INSERT OR REPLACE INTO column_sharing VALUES (?, ?, ?)", [relation, name, shared])
    db.announce(Topic.SETTINGS)
    if relation == "products":
        db.announce(Topic.PRODUCTS)


def _role(relation: Relation, name: str) -> Role:
    if name in IDS:
        return "id"
    if name in PERSONAL:
        return "personal"
    return "standard" if name in STANDARD[relation] else "imported"
