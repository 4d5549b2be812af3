"""The step that turns rows into groups, and carries their masks along."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from enclave.privacy.guard import units
from enclave.privacy.guard.values import TYING_IDS, Masks, Value, listed


class Grouping:
    """Collects keys and aggregates into a table of its own, from which the rest of a SELECT then reads."""

    def __init__(self, alias: str, keys: Iterable[Value]) -> None:
        self.alias = alias
        self._slots: dict[str, int] = {}
        self.keys = {key.sql: key for key in keys}
        for sql in self.keys:
            self.keep(sql)

    @property
    def personal(self) -> bool:
        return any(key.id in TYING_IDS for key in self.keys.values())

    @property
    def kept(self) -> list[str]:
        """All that leaves the rows, in the order in which it was asked for."""
        return list(self._slots)

    def keep(self, sql: str) -> str:
        """Computes `sql` for each group, and returns the column that holds it."""
        return f"{self.alias}.c{self._slots.setdefault(sql, len(self._slots))}"

    def pooled(self, masks: Masks) -> Masks:
        return tuple(self.keep(f"bit_or({mask})") for mask in masks)

    def shared(self, value: Value) -> Value:
        """A value that all rows of a group have in common stands on all of them."""
        masks = self.pooled(value.masks)
        return replace(
            value, sql=self.keep(value.sql), masks=masks, tables=frozenset({self.alias}), links=(), is_key=True
        )

    def matched(self, value: Value) -> Value:
        """The group's key, if that is what `value` computes."""
        return self.shared(self.keys[value.sql]) if value.tables and value.sql in self.keys else value

    def membership(self, keys: Sequence[Value]) -> Value:
        return Value(self.keep(f"GROUPING({listed(keys)})"), tables=frozenset({self.alias}), unit=units.ANY)

    def sql(self, body: str, sets: Sequence[Sequence[Value]] | None = None, having: str = "") -> str:
        """The FROM clause that reads the groups. Call it last, once everything has been kept."""
        places = [", ".join(str(self._slots[key.sql] + 1) for key in keys) for keys in sets or [[*self.keys.values()]]]
        by = places[0] if len(places) == 1 else f"GROUPING SETS ({', '.join(f'({keys})' for keys in places)})"
        columns = ", ".join(f"{sql} AS c{n}" for sql, n in self._slots.items()) or "count(*)"
        return f" FROM (SELECT {columns}{body} GROUP BY {by or '()'}{having}) AS {self.alias}"
