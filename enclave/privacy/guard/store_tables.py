"""The store's relations as the guard's tables, each column with its mask, origin and unit.

A private column is left out altogether, so no compiled query can read it.
"""

from dataclasses import replace

from enclave.privacy import exposure
from enclave.privacy.guard import units
from enclave.privacy.guard.relations import GuardedColumn, GuardedTable, Query
from enclave.privacy.guard.scope import Job, Stored
from enclave.privacy.guard.units import Unit
from enclave.privacy.guard.values import AMOUNT, CATALOGUE, DATE, TEXT, Value
from enclave.privacy.sql.tree import Node, fold, walk
from enclave.store import columns, masks, quote

_UNITS = {
    **dict.fromkeys(("unit_price", "amount", "revenue", "cost"), Unit("money")),
    **dict.fromkeys(("product_id", "name", "category", "supplier"), Unit("label")),
    "quantity": Unit("pieces"),
    "discount": Unit("ratio"),
    "order_date": Unit("days"),
}
# Finds the orders whose lines name different customers. All lines of one must get the same disguised order_id.
_SHARED_ORDERS = """
    LEFT JOIN (SELECT order_id AS _shared_order, min(customer_id) AS _first_customer FROM main.orders
               GROUP BY 1 HAVING min(hash(customer_id)) < max(hash(customer_id))) ON _shared_order = order_id"""


def mentioned_in(query: Node) -> frozenset[str] | None:
    """The names that may stand for columns, or None if the query can use a column without naming it."""
    names: list[str] = []
    for node in walk(query):
        is_renamed = node.get("type") == "BASE_TABLE" and node["column_name_alias"]
        is_star = node.get("type") == "STAR" and not node["columns"]  # ORDER BY ALL is a star of result columns
        if is_renamed or is_star or node.get("type") == "PIVOT" or node.get("ref_type") == "NATURAL":
            return None
        names += node.get("column_names") or node.get("using_columns") or ()
    return frozenset(map(fold, names))


def relation(name: str, alias: str, job: Job) -> GuardedTable:
    if name not in job.relations:
        job.relations[name] = _private(name, job) if name in exposure.PRIVATE else _catalogue(name, job)
    query, offered, withheld = job.relations[name]
    return replace(query.table(alias), offered=offered, withheld=withheld)


def _catalogue(name: str, job: Job) -> Stored:
    listing, source = exposure.CATALOGUE[name]
    first, *others = names = tuple(listing.split())
    used = [first, *(other for other in others if job.mentions(other))]
    values = (Value(each, origins=frozenset({CATALOGUE}), unit=_UNITS.get(each, units.ANY)) for each in used)
    return Stored(Query(tuple(map(GuardedColumn, used, values)), f" FROM ({source})"), names)


def _private(name: columns.Relation, job: Job) -> Stored:
    mask = masks.quickest(job.db) if name == "orders" else masks.bit("customer_id")
    known, source = columns.columns(job.db, name), f" FROM main.{name}"
    replacements: dict[str, str] = {}
    if name == "orders" and (job.mentions("product") or job.mentions("product_id")):
        join, replacements = exposure.orders_with_public_products(job.db)
        source += join
    if job.disguises_ids:
        replacements |= _disguised_ids(job.secret)
        source += _SHARED_ORDERS * (name == "orders" and job.mentions("order_id"))

    def compiled(column: columns.Column) -> GuardedColumn:
        sql = replacements.get(column.name, quote(column.name))
        if column.role == "id":
            return GuardedColumn(column.name, Value(sql, (mask,), id=column.name, unit=Unit("label")))
        origins, is_number = frozenset({_origin(column)}), exposure.is_number(column.type)
        return GuardedColumn(column.name, Value(sql, (mask,), origins, is_number=is_number, unit=_unit(column)))

    shared = [column for column in known if column.shared]
    used = tuple(compiled(column) for column in shared if job.mentions(column.name))
    withheld = frozenset(fold(column.name) for column in known if not column.shared)
    return Stored(Query(used, source, (mask,), personal=True), tuple(c.name for c in shared), withheld)


def _disguised_ids(secret: str) -> dict[str, str]:
    """SQL for ids that start with a secret hash of their customer.

    One customer's orders still sort truly among themselves. Different customers' sort in an order that cannot be
    predicted.
    """
    owners = {"customer_id": "customer_id", "order_id": "coalesce(_first_customer, customer_id, order_id)"}
    return {name: f"(hash({secret} || {owner}) || ' ' || {name})" for name, owner in owners.items()}


def _unit(column: columns.Column) -> Unit:
    if column.role == "standard":
        return _UNITS.get(column.name, Unit("label"))
    if exposure.is_number(column.type):
        return Unit("amount")
    return {"DATE": Unit("days"), "BOOLEAN": units.FLAG}.get(column.type, units.ANY)  # text may hold numbers


def _origin(column: columns.Column) -> str:
    if column.type == "DATE":
        return DATE
    if exposure.is_number(column.type):
        return AMOUNT
    return column.name if column.role == "standard" and column.name != "product" else TEXT
