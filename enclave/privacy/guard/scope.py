"""The state of a compilation, and what each name means at each place in a query.

The guard resolves every name itself, so that it always knows which column a value is read from. From the widest to the
narrowest: a `Job` is one statement, a `QueryContext` one query within it, and a `SelectScope` one SELECT.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from enclave.base.errors import EnclaveError
from enclave.base.spelling import did_you_mean
from enclave.privacy import exposure
from enclave.privacy.bounded import Runner
from enclave.privacy.guard.grouping import Grouping
from enclave.privacy.guard.relations import GuardedColumn, GuardedTable, Query, SortKey
from enclave.privacy.guard.values import TYING_IDS, Link, Masks, Value
from enclave.privacy.sql.tree import Node, fold, refusal, text
from enclave.store import Reader


class Stored(NamedTuple):
    """A relation of the store: a query of the columns in use, and the names of its shared and its private columns."""

    query: Query
    offered: tuple[str, ...]
    withheld: frozenset[str] = frozenset()


class SortsIds(Exception):
    """The statement sorts ids, so it must be compiled again, with ids that sort in a secret order."""


@dataclass
class Job:
    """What is shared while one statement is compiled."""

    db: Reader
    # Any SQL that contains a part of the agent's statement must run through this, to stay within the limits.
    runner: Runner
    group_size: int
    is_strict: bool
    # This is `queries.compile_query`. Queries and expressions contain each other, so importing it would be circular.
    compile: "Callable[[Node, QueryContext], Query]"
    # Runs a query, and returns its rows or None if any is hidden.
    rows_if_all_shown: Callable[[Query], list[tuple[object, ...]] | None]
    # The column names in the statement, or None if it can use columns without naming them. No others are compiled.
    mentioned: frozenset[str] | None
    # Disguising the ids costs time, so it is left until a statement is found to sort them.
    disguises_ids: bool = False
    # Whether the statement pairs the products of an order, and whether to pair only the most ordered. See `baskets`.
    pairs_products: bool = False
    narrows_pairs: bool = False
    relations: dict[str, Stored] = field(default_factory=dict)
    _numbers: Iterator[int] = field(default_factory=itertools.count)

    @cached_property
    def secret(self) -> str:
        return text(self.db.value("SELECT secret FROM store_secret"))

    def note_sorted(self, values: Iterable[Value]) -> None:
        """Must be called with all values that are sorted, or compared with < or >, in case one is an id."""
        if not self.disguises_ids and any(value.id in TYING_IDS for value in values):
            raise SortsIds

    def mentions(self, column: str) -> bool:
        return self.mentioned is None or fold(column) in self.mentioned

    def alias(self) -> str:
        if (number := next(self._numbers)) > 2000:
            raise refusal("The query has too many parts. Ask several smaller questions.")
        return f"t{number}"


@dataclass(frozen=True)
class Cte:
    """A CTE. `definition` is empty while a recursive one is being compiled."""

    alias: str
    query: Query
    definition: str


@dataclass(frozen=True)
class OuterScope:
    """The enclosing query, as a correlated subquery sees it.

    If the subquery aggregated an outer row's mask, DuckDB would take that for an aggregate of the outer query. So outer
    values come in without their masks. They are collected in `outer_values`, whose masks go to the subquery's result.
    """

    find: Callable[[list[str]], Value | None]
    outer_values: list[Value] = field(default_factory=list)

    def resolve(self, path: list[str]) -> Value | None:
        if (value := self.find(path)) is None:
            return None
        self.outer_values.append(value)
        return replace(value, masks=())


@dataclass(frozen=True)
class QueryContext:
    job: Job
    ctes: Mapping[str, Cte] = field(default_factory=dict)
    outside: OuterScope | None = None
    # At the strict level, only the FROM clause of a plain table may name orders or customers.
    is_plain_table: bool = False

    @property
    def definitions(self) -> tuple[str, ...]:
        return tuple(step.definition for step in self.ctes.values() if step.definition)

    def compile(self, query: Node) -> Query:
        return self.job.compile(query, self)


@dataclass(frozen=True)
class FromClause:
    """A compiled FROM clause, or one side of a join."""

    sql: str = ""
    tables: tuple[GuardedTable, ...] = ()
    # The columns that * expands to and that bare names refer to. A join with USING makes one column of two.
    columns: tuple[GuardedColumn, ...] = ()
    # The masks of the join conditions, and the ids that they hold equal.
    masks: Masks = ()
    links: tuple[Link, ...] = ()
    has_outer_join: bool = False

    @classmethod
    def of(cls, table: GuardedTable) -> "FromClause":
        return cls(table.sql, (table,), table.columns)

    def find(self, path: list[str]) -> Value | None:
        """The column that a name, with or without its table, stands for."""
        columns = self.columns if len(path) == 1 else [c for table in self.called(path[0]) for c in table.columns]
        wanted = fold(path[-1])
        found = [column.value for column in columns if fold(column.name) == wanted]
        if not found:
            tables = self.tables if len(path) == 1 else self.called(path[0])
            found = [table.columns[0].value for table in tables if table.synonym == wanted]
        if len(found) > 1:
            owners = " or ".join(f"{t.name}.{path[-1]}" for t in self.tables if FromClause.of(t).find(path[-1:]))
            raise EnclaveError(f"The column {path[-1]} is ambiguous. Write {owners}.")
        return found[0] if found else None

    def called(self, name: str) -> list[GuardedTable]:
        return [table for table in self.tables if fold(table.name) == fold(name)]

    def forbid_withheld(self, path: list[str]) -> None:
        if any(fold(path[-1]) in table.withheld for table in (self.tables if len(path) == 1 else self.called(path[0]))):
            raise exposure.private_column(path[-1])

    def unknown(self, path: list[str]) -> EnclaveError:
        """The error for a name that is not a column, with the columns that there are."""
        if len(path) == 1 and self.called(path[0]):
            return refusal(f"{path[0]} is a whole row. Name the columns that you want.")
        names = [name for table in self.tables for name in table.column_names]
        hint = did_you_mean(path[-1], names)
        known = "".join(
            f" The columns of {table.name or 'the subquery'}: {', '.join(table.column_names)}." for table in self.tables
        )
        quotes = "" if hint or len(path) > 1 else " Text goes in 'single quotes'."
        return EnclaveError(f"There is no column {'.'.join(path)[:80]}.{hint}{quotes}{known}")


@dataclass(frozen=True)
class SelectScope:
    """What an expression in one SELECT can refer to, and what is known of the rows that it is computed for."""

    context: QueryContext
    rows: FromClause = field(default_factory=FromClause)
    # These three describe the rows here, as they do in `GuardedTable`.
    masks: Masks = ()
    personal: bool = False
    tied: bool = False
    # The select list's aliases, each compiled when and where it is used.
    aliases: "Mapping[str, Callable[[SelectScope], Value]]" = field(default_factory=dict)
    # The parameters of the enclosing lambdas.
    parameters: Mapping[str, Value] = field(default_factory=dict)
    # After GROUP BY: the groups, and the scope of the rows that they are made of.
    grouping: Grouping | None = None
    ungrouped: "SelectScope | None" = None
    # In HAVING, an alias wins over a column of that name, unless the column is a grouping key. Elsewhere columns win.
    prefers_aliases: bool = False

    @property
    def job(self) -> Job:
        return self.context.job

    def find(self, path: list[str]) -> Value | None:
        bare = fold(path[0]) if len(path) == 1 else ""
        if bare in self.parameters:
            return self.parameters[bare]
        column = self.rows.find(path)
        if column and self.grouping and column.sql in self.grouping.keys:
            return self.grouping.matched(column)
        if bare in self.aliases and (column is None or self.prefers_aliases):
            return self.aliases[bare](self)
        if column is None:
            self.rows.forbid_withheld(path)
        return column or (self.context.outside.resolve(path) if self.context.outside else None)

    def tie_break(self) -> list[SortKey]:
        """A last sort key that puts tied personal rows in a secret order.

        Ties would otherwise come in stored order, which follows the order numbers. LIMIT or row_number could then pick
        out a known order.
        """
        if not self.personal:
            return []
        return [SortKey(Value(f"hash({self.masks[0]}, {self.job.secret})", tables=frozenset({"a mask"})))]

    def subquery_context(self) -> tuple[QueryContext, list[Value]]:
        """The context for a subquery here, and the list that will collect the outer values which it uses."""
        outside = OuterScope(self.find)
        return replace(self.context, outside=outside), outside.outer_values
