"""Writes the GROUP BY of a compiled query, which also pools the masks of each group's rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from enclave.privacy.guard import units
from enclave.privacy.guard.values import TYING_IDS, Masks, Value, listed


class Grouping:
    """A subquery with one row for each group, from which the rest of a SELECT reads.

    Its columns are added with `keep` while the SELECT is compiled: the keys, each aggregate, and each pooled mask.
    """

    def __init__(self, alias: str, keys: Iterable[Value]) -> None:
        self.alias = alias
        self._slots: dict[str, int] = {}
        self.keys = {key.sql: key for key in keys}
        for sql in self.keys:
            self.keep(sql)

    @property
    def personal(self) -> bool:
        """Whether each group is one order's or one customer's."""
        return any(key.id in TYING_IDS for key in self.keys.values())

    @property
    def kept(self) -> list[str]:
        """The SQL of every column of the subquery, in the order in which they were added."""
        return list(self._slots)

    def keep(self, sql: str) -> str:
        """Computes `sql` for each group, and returns the column that holds it."""
        return f"{self.alias}.c{self._slots.setdefault(sql, len(self._slots))}"

    def pooled(self, masks: Masks) -> Masks:
        return tuple(self.keep(f"bit_or({mask})") for mask in masks)

    def shared(self, value: Value) -> Value:
        """The column for a value that all rows of a group have in common. Its masks are pooled over them."""
        masks = self.pooled(value.masks)
        return replace(
            value, sql=self.keep(value.sql), masks=masks, tables=frozenset({self.alias}), links=(), is_key=True
        )

    def matched(self, value: Value) -> Value:
        """The key's column if `value` is one of the grouping keys, and otherwise `value` itself."""
        return self.shared(self.keys[value.sql]) if value.tables and value.sql in self.keys else value

    def membership(self, keys: Sequence[Value]) -> Value:
        """Compiles `GROUPING(...)`."""
        return Value(self.keep(f"GROUPING({listed(keys)})"), tables=frozenset({self.alias}), unit=units.ANY)

    def sql(self, body: str, sets: Sequence[Sequence[Value]] | None = None, having: str = "") -> str:
        """The FROM clause that reads the groups. Call it last, once everything has been kept."""
        places = [", ".join(str(self._slots[key.sql] + 1) for key in keys) for keys in sets or [[*self.keys.values()]]]
        by = places[0] if len(places) == 1 else f"GROUPING SETS ({', '.join(f'({keys})' for keys in places)})"
        columns = ", ".join(f"{sql} AS c{n}" for sql, n in self._slots.items()) or "count(*)"
        return f" FROM (SELECT {columns}{body} GROUP BY {by or '()'}{having}) AS {self.alias}"
