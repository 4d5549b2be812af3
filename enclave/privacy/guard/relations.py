"""A compiled query, and the table that it becomes in the FROM clause of another."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from enclave.privacy.guard.values import Masks, Value, masks_of, require_short, unique
from enclave.privacy.sql.tree import fold, refusal

# A limit is needed because `SELECT *, *` doubles a table's columns at each level.
_MOST_COLUMNS = 500


@dataclass(frozen=True)
class GuardedColumn:
    name: str
    value: Value


@dataclass(frozen=True)
class SortKey:
    value: Value
    # Collation, direction and the place of NULLs.
    manner: str = ""

    @property
    def sql(self) -> str:
        return self.value.sql + self.manner


@dataclass(frozen=True)
class GuardedTable:
    """A table in a FROM clause.

    In the compiled SQL, tables are named t0, t1... and columns c0, c1... No name that the agent wrote is used, so
    DuckDB cannot resolve one differently from the guard.
    """

    alias: str
    sql: str
    columns: tuple[GuardedColumn, ...]
    # The customers that a row's very existence reveals. In a personal table, the first mask is the row's own customer.
    masks: Masks = ()
    # Its rows are single lines, orders or customers.
    personal: bool = False
    # Its rows belong to the same customer as a row outside it.
    tied: bool = False
    # Its name or alias in the agent's SQL.
    name: str = ""
    # The names of its private columns, so that a query which uses one can be told why it is refused.
    withheld: frozenset[str] = frozenset()
    # A second name for its first column: that of `range(3) AS n` is called both n and range.
    synonym: str = ""
    # For a relation of the store, the names of all its shared columns. `columns` has only those that the query
    # mentions.
    offered: tuple[str, ...] = ()

    @property
    def column_names(self) -> tuple[str, ...]:
        return self.offered or tuple(column.name for column in self.columns)

    def called(self, name: str, column_names: Sequence[str] = ()) -> "GuardedTable":
        return replace(self, name=name, columns=renamed(self.columns, column_names))

    def query(self) -> "Query":
        return Query(self.columns, f" FROM {self.sql}", self.masks, self.personal, self.tied)


@dataclass(frozen=True)
class Query:
    """A compiled SELECT, kept in parts so that its user can choose the select list, and add the masks to it.

    `body` is the SQL from FROM up to ORDER BY, and `ctes` has the definitions for its WITH clause. `masks`, `personal`
    and `tied` are as in `GuardedTable`.
    """

    columns: tuple[GuardedColumn, ...]
    body: str
    masks: Masks = ()
    personal: bool = False
    tied: bool = False
    order: tuple[SortKey, ...] = ()
    limit: str = ""
    ctes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len(self.columns) > _MOST_COLUMNS:
            raise refusal(f"A step of the query has more than {_MOST_COLUMNS} columns. Select fewer.")

    @property
    def values(self) -> list[Value]:
        return [column.value for column in self.columns]

    @property
    def all_masks(self) -> Masks:
        return unique(self.masks, masks_of(self.values))

    @property
    def slots(self) -> tuple[str, ...]:
        """The SQL of all its values and masks, without repeats: what an enclosing query needs to have selected."""
        return unique((value.sql for value in self.values), self.all_masks)

    def select(self, slots: Iterable[str]) -> str:
        """The query with these expressions as its columns c0, c1 and so on."""
        slots = list(slots)
        sql = f"SELECT {', '.join(f'{slot} AS c{n}' for n, slot in enumerate(slots))}{self.body}"
        if terms := [term for term in self.order if term.value.tables]:
            places = {slot: str(n) for n, slot in enumerate(slots, 1)}
            sql += f" ORDER BY {', '.join(places.get(term.sql, term.sql) for term in terms)}"
        if self.ctes:
            sql = f"WITH RECURSIVE {', '.join(self.ctes)} {sql}"
        require_short(sql)
        return sql + self.limit

    def table(self, alias: str, stored_as: str | None = None) -> GuardedTable:
        """This query as a subquery in FROM. If `stored_as` is given, it reads that CTE, which holds `select(slots)`."""
        places = {slot: f"{alias}.c{n}" for n, slot in enumerate(self.slots)}

        def moved(value: Value) -> Value:
            masks = tuple(places[mask] for mask in value.masks)
            return replace(value, sql=places[value.sql], masks=masks, tables=frozenset({alias}), links=())

        return GuardedTable(
            alias,
            f"{stored_as or f'({self.select(self.slots)})'} AS {alias}",
            tuple(GuardedColumn(column.name, moved(column.value)) for column in self.columns),
            tuple(places[mask] for mask in self.masks),
            self.personal,
            self.tied,
        )

    def sorted_by(self, order: Iterable[SortKey], limit: str) -> "Query":
        """Adds ORDER BY and LIMIT. A row's position reveals something of its sort keys, so it takes their masks too."""
        order = tuple(order)
        masks = unique(self.masks, masks_of(term.value for term in order))
        return replace(self, order=order, limit=limit, masks=masks)


def renamed(columns: Sequence[GuardedColumn], names: Sequence[str]) -> tuple[GuardedColumn, ...]:
    """Renames the first columns by position, as `AS t(a, b)` does."""
    wanted = [*names[: len(columns)], *(column.name for column in columns[len(names) :])]
    return tuple(map(GuardedColumn, _distinct_names(wanted), (column.value for column in columns)))


def _distinct_names(names: Iterable[str]) -> list[str]:
    """Numbers repeated names as DuckDB does: a, a_1, a_2."""
    taken: dict[str, str] = {}
    repeats = Counter[str]()
    for name in names:
        candidate = name
        while fold(candidate) in taken:
            repeats[name] += 1
            candidate = f"{name}_{repeats[name]}"
        taken[fold(candidate)] = candidate
    return list(taken.values())
