"""What a transaction can do. Domain functions take a `Reader` or a `Writer`, and their callers own the transaction."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import duckdb
from pydantic import BaseModel

if TYPE_CHECKING:
    import pyarrow as pa

Parameters = Sequence[object] | Mapping[str, object]


class Topic(Enum):
    """A part of the store that a commit changed. Views subscribe to topics to know when to reload."""

    ORDERS = auto()  # and customers
    PRODUCTS = auto()  # and their stock, suppliers and restock orders
    IMPORTS = auto()  # and sources
    CONNECTIONS = auto()
    OFFERS = auto()
    BOARD = auto()
    SEARCH = auto()
    DESK = auto()
    SCREEN = auto()
    SETTINGS = auto()
    PROPOSALS = auto()
    CONVERSATIONS = auto()
    LOG = auto()
    ROLLUP = auto()
    ALERTS = auto()


class Document(BaseModel, frozen=True, defer_build=True):
    """A small state kept in the store as JSON. Give each field a default, so that older stores keep loading."""

    key: ClassVar[str]
    topic: ClassVar[Topic] = Topic.SETTINGS


T = TypeVar("T")
D = TypeVar("D", bound=Document)


def quote(identifier: str) -> str:
    """Any text as one SQL identifier. Values go in parameters instead."""
    return '"' + identifier.replace('"', '""') + '"'


def literal(text: object) -> str:
    """Quotes text as an SQL string, for where a bound parameter is not allowed or is impractical."""
    return str(duckdb.ConstantExpression(str(text)))


def literals(texts: Iterable[object]) -> str:
    return ", ".join(map(literal, texts))


class Reader:
    """A transaction with a consistent snapshot of the store. Any DuckDB error, even a binder error, aborts it."""

    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self.cursor = cursor
        # Lets `interrupt` also stop work that is done for this reader outside its cursor.
        self.interrupted = threading.Event()

    def interrupt(self) -> None:
        """Callable from any thread."""
        self.interrupted.set()
        self.cursor.interrupt()

    def rows(self, sql: str, parameters: Parameters = ()) -> list[tuple[Any, ...]]:
        return self.cursor.execute(sql, parameters).fetchall()

    def row(self, sql: str, parameters: Parameters = ()) -> tuple[Any, ...]:
        """The row of a query that always has exactly one."""
        (row,) = self.rows(sql, parameters)
        return row

    def values(self, sql: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.rows(sql, parameters)]

    def value(self, sql: str, parameters: Parameters = ()) -> Any:
        """The first cell, or None without a row."""
        return next(iter(self.values(sql, parameters)), None)

    def records(self, record: Callable[..., T], sql: str, parameters: Parameters = ()) -> list[T]:
        """Each row as a record whose fields are named like the query's columns."""
        rows = self.rows(sql, parameters)
        names = [column[0] for column in self.cursor.description]
        return [record(**dict(zip(names, row, strict=True))) for row in rows]

    def arrow(self, sql: str, parameters: Parameters = ()) -> pa.Table:
        table: pa.Table = self.cursor.sql(sql, params=parameters or None).to_arrow_table()
        return table

    def tables(self) -> dict[str, str]:
        """Every stored table's quoted name, with its schema, and the SQL that creates it."""
        found = self.rows("SELECT schema_name, table_name, sql FROM duckdb_tables() WHERE NOT temporary")
        return {f"{quote(schema)}.{quote(name)}": sql for schema, name, sql in found}

    def load(self, document: type[D]) -> D:
        return document.model_validate_json(
            self.value("SELECT body FROM documents WHERE key = ?", [document.key]) or "{}"
        )


class Writer(Reader):
    """A transaction that may change the store. Only one is open at a time."""

    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        super().__init__(cursor)
        self.topics: set[Topic] = set()
        # The days whose orders changed. None if the writer did not say, in which case any day may have.
        self.order_days: set[date] | None = None

    def execute(self, sql: str, parameters: Parameters = ()) -> None:
        self.cursor.execute(sql, parameters)

    def insert(self, table: str, **values: object) -> None:
        columns, places = ", ".join(map(quote, values)), ", ".join("?" * len(values))
        self.execute(f"INSERT INTO {quote(table)} ({columns}) VALUES ({places})", list(values.values()))

    def save(self, document: Document) -> None:
        self.execute("INSERT OR REPLACE INTO documents VALUES (?, ?)", [document.key, document.model_dump_json()])
        self.announce(document.topic)

    def announce(self, *topics: Topic) -> None:
        """Marks topics as changed. The store's listeners are notified if and when this transaction commits."""
        self.topics.update(topics)

    def announce_orders(self, days: Iterable[date]) -> None:
        """Marks the orders of these days as changed, so that precomputed totals of other days can be kept."""
        self.order_days = {*(self.order_days or ()), *days}
        self.announce(Topic.ORDERS)
