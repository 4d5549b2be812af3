"""The rows behind a table, read a page at a time however many they are."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from enclave.store import Reader, quote

if TYPE_CHECKING:
    import pyarrow as pa

# OFFSET has to sort every row that it skips, so for a page beyond this row a WHERE condition skips most of them.
_LARGEST_OFFSET = 20_000
_SAMPLED = 4_000


@dataclass(frozen=True)
class Sort:
    column: str
    descending: bool = False


@dataclass(frozen=True)
class Listing:
    """A query with named parameters. `key` names a unique column, which also breaks ties in sorting."""

    sql: str
    key: str
    parameters: Mapping[str, object] = field(default_factory=dict)

    def prepared(self, db: Reader) -> Listing:
        """The same rows, in a form that is quicker to read many times. A table asks for it anew at each load."""
        return self

    def count(self, db: Reader) -> int:
        return int(db.value(f"SELECT count(*) FROM ({self.sql})", self.parameters))

    def page(self, db: Reader, sort: Sort, start: int, size: int) -> pa.Table:
        rest, parameters, skip = self._skip_ahead(db, sort, start)
        query = f"SELECT * FROM ({self.sql}) WHERE {rest} ORDER BY {self._order(sort)} LIMIT {size} OFFSET {skip}"
        return db.arrow(query, parameters)

    def stream(self, db: Reader, sort: Sort, names: list[str]) -> Iterator[tuple[Any, ...]]:
        query = f"SELECT {', '.join(map(quote, names))} FROM ({self.sql}) ORDER BY {self._order(sort)}"
        result = db.cursor.execute(query, self.parameters)
        while rows := result.fetchmany(2048):
            yield from rows

    def _order(self, sort: Sort) -> str:
        direction = "DESC" if sort.descending else "ASC"
        return f"{quote(sort.column)} {direction} NULLS LAST, {quote(self.key)} {direction}"

    def _skip_ahead(self, db: Reader, sort: Sort, start: int) -> tuple[str, Mapping[str, object], int]:
        """A condition that drops most rows before `start`, its parameters, and how many are still to be skipped.

        This is keyset pagination with a sampled key: a sample picks a landmark row somewhat before the page, and a
        count gives that row's exact position. It repeats until few rows are left to skip.
        """
        column, key, beyond = quote(sort.column), quote(self.key), "<" if sort.descending else ">"
        rest, parameters, skip = "true", self.parameters, start
        if start <= _LARGEST_OFFSET:
            return rest, parameters, skip
        total = self.count(db)
        while skip > _SAMPLED:
            stride = skip // _SAMPLED
            landmark = db.rows(
                f"SELECT {column}, {key} FROM ({self.sql}) WHERE {rest} AND hash({key}) % {stride} = 0 "
                f"ORDER BY {self._order(sort)} LIMIT 1 OFFSET {int(_SAMPLED * 0.93)}",
                parameters,
            )
            if not landmark:
                break
            ((value, at),) = landmark
            if value is None:
                nearer, given = f"{column} IS NULL AND {key} {beyond}= $_key", {**self.parameters, "_key": at}
            else:
                nearer = (
                    f"({column} {beyond} $_value OR {column} IS NULL OR {column} = $_value AND {key} {beyond}= $_key)"
                )
                given = {**self.parameters, "_key": at, "_value": value}
            before = total - db.value(f"SELECT count(*) FROM ({self.sql}) WHERE {nearer}", given)
            if not start - skip < before <= start:
                break
            rest, parameters, skip = nearer, given, start - before
        return rest, parameters, skip
