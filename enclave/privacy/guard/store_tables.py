"""The store's relations as tables of the guard. A private column is simply not in them."""

from dataclasses import replace

from enclave.privacy import exposure
from enclave.privacy.guard.relations import Column, Query, Table
from enclave.privacy.guard.scope import Job, Stored
from enclave.privacy.guard.values import AMOUNT, CATALOGUE, DATE, TEXT, Value
from enclave.privacy.sql.tree import Node, fold, walk
from enclave.store import columns, masks, quote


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


def relation(name: str, alias: str, job: Job) -> Table:
    if name not in job.relations:
        job.relations[name] = _private(name, job) if name in exposure.PRIVATE else _catalogue(name, job)
    query, offered, withheld = job.relations[name]
    return replace(query.table(alias), offered=offered, withheld=withheld)


def _catalogue(name: str, job: Job) -> Stored:
    listing, source = exposure.CATALOGUE[name]
    first, *others = names = tuple(listing.split())
    used = [first, *(other for other in others if job.mentions(other))]
    if name == "products" and "name" not in used:  # spares the join that withholds names
        source = f"SELECT * FROM main.{name}"
    compiled = tuple(Column(column, Value(column, origins=frozenset({CATALOGUE}))) for column in used)
    return Stored(Query(compiled, f" FROM ({source})"), names)


def _private(name: columns.Relation, job: Job) -> Stored:
    mask = masks.quickest(job.db) if name == "orders" else masks.bit("customer_id")
    known = columns.columns(job.db, name)

    def compiled(column: columns.Column) -> Column:
        sql = exposure.product_name(job.db) if (name, column.name) == ("orders", "product") else quote(column.name)
        if column.role == "id":
            return Column(column.name, Value(sql, (mask,), id=column.name))
        return Column(
            column.name, Value(sql, (mask,), frozenset({_origin(column)}), is_number=exposure.is_number(column.type))
        )

    shared = [column for column in known if column.shared]
    used = tuple(compiled(column) for column in shared if job.mentions(column.name))
    withheld = frozenset(fold(column.name) for column in known if not column.shared)
    return Stored(Query(used, f" FROM main.{name}", (mask,), personal=True), tuple(c.name for c in shared), withheld)


def _origin(column: columns.Column) -> str:
    if column.type == "DATE":
        return DATE
    if exposure.is_number(column.type):
        return AMOUNT
    return column.name if column.role == "standard" and column.name != "product" else TEXT
