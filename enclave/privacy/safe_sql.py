"""Checks that SQL cannot write or touch a file. This is all that a card needs, since only the operator sees its rows.

Such SQL may read every column of the store's relations. SQL whose result goes to an agent needs `guard` instead.
"""

import re

import duckdb

from enclave.base.errors import EnclaveError
from enclave.privacy.bounded import Runner
from enclave.privacy.sql import allowed, growth, tree
from enclave.privacy.sql.tree import Node, fold
from enclave.privacy.sql.vocabulary import RELATIONS
from enclave.store import Reader
from enclave.store.columns import is_internal

_FILTERED = "SELECT * FROM orders WHERE "
_UNKNOWN_COLUMN = re.compile(r"Referenced column|does not have a column|not found in FROM|does not exist on")


def safe_tree(sql: str) -> Node:
    query = tree.parse(sql)
    allowed.check(query)
    growth.check(query)
    return query


def safe_select(sql: str) -> str:
    """The query as regenerated from its checked parse tree. Run this text, never the original."""
    return tree.render(safe_tree(sql))


def safe_condition(where: str) -> str:
    """One condition on a row of orders, regenerated and in brackets. `bind` a query with it to check its columns."""
    query, frame = safe_tree(_FILTERED + where), tree.parse(_FILTERED + "true")
    frame["where_clause"] = query.get("where_clause")
    sql = tree.render(frame)
    if not frame["where_clause"] or sql != tree.render(query):
        raise EnclaveError("A filter is one condition on orders, such as region = 'EMEA', with no other clause.")
    return f"({sql.removeprefix(_FILTERED)})"


def bind(db: Reader, sql: str, setup: str = "") -> list[tuple[str, str]]:
    """The name and type of each column that a query would return. No row is read, so an error cannot quote one.

    After an error, the transaction of `db` cannot be used again.
    """
    query = safe_tree(sql)
    try:
        return Runner(db, [query], setup).describe(tree.render(query))
    except (duckdb.ProgrammingError, duckdb.DataError, duckdb.NotSupportedError) as error:
        message = binder_message(error)
        if _UNKNOWN_COLUMN.search(message):
            message += _columns_of(db, query)
        raise EnclaveError(message) from None


def binder_message(error: duckdb.Error) -> str:
    """DuckDB's message without its copy of the query. Use it only for an error raised before any row was read."""
    message = re.split(r"\n\s*(?:LINE \d+:|Candidate functions:)", str(error))[0]
    return " ".join(re.sub(r"^[\w ]+ Error: ", "", message).split())[:400].rstrip(".!") + "."


def _columns_of(db: Reader, query: Node) -> str:
    named = {fold(node["table_name"]) for node in tree.walk(query) if node.get("type") == "BASE_TABLE"}
    with db.cursor.cursor() as fresh:
        known = {table: Reader(fresh).values(f"DESCRIBE {table}") for table in RELATIONS if table in named}
    return "".join(
        f" The columns of {table}: {', '.join(name for name in names if not is_internal(name))}."
        for table, names in known.items()
    )
