"""Passes many values to one statement as JSON, which DuckDB reads far faster than it converts a Python list."""

import json
from collections.abc import Iterable, Mapping, Sequence

from enclave.store.access import Writer

# Use it as f"column {ONE_OF}", with `as_json(values)` as the parameter.
ONE_OF = "IN (SELECT unnest(?::JSON::VARCHAR[]))"


def as_json(values: Iterable[object]) -> str:
    return json.dumps(list(values), default=str)


def as_relation(columns: Iterable[str]) -> str:
    """A subquery of text columns, which takes `as_json(rows)` as its parameter."""
    return f"(SELECT unnest(from_json(?, '{as_json([dict.fromkeys(columns, 'VARCHAR')])}'), recursive := true))"


def insert_all(db: Writer, table: str, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        db.execute(f"INSERT INTO {table} BY NAME FROM {as_relation(rows[0])}", [as_json(rows)])
