"""A compiled query, and the table that it becomes inside another."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from enclave.privacy.guard.values import Masks, Value, masks_of, require_short, unique
from enclave.privacy.sql.tree import fold, refusal

# `SELECT *, *` doubles a table's columns at each level.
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
    """Every table and column gets a generated name, so DuckDB cannot read a name differently from the guard."""

    alias: str
    sql: str
    columns: tuple[GuardedColumn, ...]
    # Who stands behind the existence of a row. For a personal table, the first is the row's own customer.
    masks: Masks = ()
    # Its rows are single lines, orders or customers.
    personal: bool = False
    # Its rows belong to the same customer as a row outside it.
    tied: bool = False
    # What the query calls it.
    name: str = ""
    # Its columns that exist, and that no agent may use.
    withheld: frozenset[str] = frozenset()
    # The one column of `range(3) AS n` answers to both names.
    synonym: str = ""
    # For a relation of the store, of whose columns only those in use are compiled: the names of them all.
    offered: tuple[str, ...] = ()

    @property
    def column_names(self) -> tuple[str, ...]:
        return self.offered or tuple(column.name for column in self.columns)

    def called(self, name: str, column_names: Iterable[str] = ()) -> "GuardedTable":
        names = list(column_names)[: len(self.columns)]
        names = distinct_names([*names, *(column.name for column in self.columns[len(names) :])])
        columns = tuple(GuardedColumn(new, column.value) for new, column in zip(names, self.columns, strict=True))
        return replace(self, name=name, columns=columns)

    def query(self) -> "Query":
        return Query(self.columns, f" FROM {self.sql}", self.masks, self.personal, self.tied)


@dataclass(frozen=True)
class Query:
    """A SELECT whose list is still open, since whoever uses it needs its masks selected too."""

    columns: tuple[GuardedColumn, ...]
    body: str
    masks: Masks = ()
    personal: bool = False
    tied: bool = False
    order: tuple[SortKey, ...] = ()
    limit: str = ""
    steps: tuple[str, ...] = ()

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
        """All that a user of the query needs, each once."""
        return unique((value.sql for value in self.values), self.all_masks)

    def select(self, slots: Iterable[str]) -> str:
        """The query with these expressions as its columns c0, c1 and so on."""
        slots = list(slots)
        sql = f"SELECT {', '.join(f'{slot} AS c{n}' for n, slot in enumerate(slots))}{self.body}"
        if terms := [term for term in self.order if term.value.tables]:
            places = {slot: str(n) for n, slot in enumerate(slots, 1)}
            sql += f" ORDER BY {', '.join(places.get(term.sql, term.sql) for term in terms)}"
        if self.steps:
            sql = f"WITH RECURSIVE {', '.join(self.steps)} {sql}"
        require_short(sql)
        return sql + self.limit

    def table(self, alias: str, stored_as: str | None = None) -> GuardedTable:
        """`stored_as` names a CTE that holds `self.select(self.slots)`."""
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
        """A row's place tells of the values that it is sorted by, so it stands on them too."""
        order = tuple(order)
        masks = unique(self.masks, masks_of(term.value for term in order))
        return replace(self, order=order, limit=limit, masks=masks)


def distinct_names(names: Iterable[str]) -> list[str]:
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
