"""What each table holds and which column is which: as chosen, as remembered, by platform, or by usual names."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from enclave.base.errors import EnclaveError
from enclave.base.formats import shown
from enclave.importing import kinds, matching, names, neighbours, platforms
from enclave.importing.choices import EVERY_TABLE, Choices, Kind
from enclave.importing.fields import ALIASES, FIELDS, KEEP, PRODUCT_FIELDS, SKIP
from enclave.importing.matching import Columns
from enclave.importing.platforms import Platform
from enclave.importing.tables import Table


@dataclass(frozen=True)
class Layout:
    table: Table
    kind: Kind
    platform: Platform | None
    columns: Columns
    skipped: frozenset[int] = frozenset()
    # Fields that the operator named, which are never second-guessed.
    chosen: frozenset[str] = frozenset()

    @property
    def signature(self) -> str:
        """Equal for next week's export of the same report."""
        return signature(self.table)

    @property
    def reading(self) -> kinds.Reading:
        """A column that the operator named counts as if it bore the field's own name."""
        return {field: names.key(field if field in self.chosen else self.title(field)) for field in self.columns}

    def has(self, *fields: str) -> bool:
        return any(field in self.columns for field in fields)

    def title(self, field: str) -> str:
        """The file's own name for a field's column."""
        return self.table.header[self.columns[field][0]] if field in self.columns else ""

    def field_of(self, index: int) -> str:
        mapped = (field for field, columns in self.columns.items() if index in columns)
        return next(mapped, SKIP if index in self.skipped else KEEP)


def signature(table: Table) -> str:
    return hashlib.sha256("\n".join(map(names.key, table.header)).encode()).hexdigest()[:16]


def chosen_for(table: Table, choices: Choices) -> dict[str, str]:
    """The operator's fields for this table's columns, by the columns' names."""
    found: dict[str, str] = {}
    for qualified in (False, True):
        for given, field in choices.columns.items():
            if given.startswith(f"{table.name}:") == qualified:
                column = given.removeprefix(f"{table.name}:")
                alike = [name for name in table.header if names.key(name) == names.key(column)]
                found |= dict.fromkeys([column] if column in table.header else alike[:1], field)
    return found


def require_known(tables: Sequence[Table], choices: Choices) -> None:
    known = {*FIELDS, KEEP, SKIP, *(alias for aliases in ALIASES.values() for alias in aliases)}
    for column, field in choices.columns.items():
        if field not in known:
            raise EnclaveError(f"{shown(field)} is not a field. The fields are: {', '.join([*FIELDS, KEEP, SKIP])}.")
        if not any(chosen_for(table, Choices(columns={column: field})) for table in tables):
            there = "; ".join(f"{table.name} has {_listed(table)}" for table in tables[:5])
            raise EnclaveError(f"No file has a column {shown(column)}. {there}.")


def lay_out(table: Table, choices: Choices, remembered: Choices, alone: bool) -> Layout:
    chosen = {**remembered.columns, **chosen_for(table, choices)}
    platform = platforms.recognise(table.header)
    kind = choices.kinds.get(table.name) or choices.kinds.get(EVERY_TABLE) or remembered.kinds.get(EVERY_TABLE)
    if platform and kind in (None, platform.kind):
        return _with_chosen(
            Layout(table, platform.kind, platform, matching.by_platform(table.header, platform)), chosen
        )
    readings = {
        each: _with_chosen(Layout(table, each, None, matching.by_usual_names(table.header, each)), chosen)
        for each in get_args(Kind)
    }
    fields = {each: layout.reading for each, layout in readings.items()}
    return _refined(readings[kind or kinds.guess(table.name, table.header, fields, alone)])


def missing_column(layout: Layout, what: str) -> EnclaveError:
    return EnclaveError(
        f"{layout.table.name} has no column that Enclave recognises as the {what}. Its columns are "
        f"{_listed(layout.table)}. Orders need a date, and an amount or a quantity and a price; products need a name "
        "or a SKU. Say which is which with --map COLUMN=FIELD, using fields such as order_date, amount, quantity, "
        "unit_price, order_id, product_id and product."
    )


def _listed(table: Table) -> str:
    return ", ".join(map(shown, table.header[:40])) + (" and more" if len(table.header) > 40 else "")


def _with_chosen(layout: Layout, chosen: Mapping[str, str]) -> Layout:
    header = layout.table.header
    wanted = {
        header.index(name): ALIASES.get(layout.kind, {}).get(f, f) for name, f in chosen.items() if name in header
    }
    wanted = {i: f for i, f in wanted.items() if f not in FIELDS or FIELDS[f].belongs_to(layout.kind)}
    named = {field: (index,) for index, field in wanted.items() if field in FIELDS}
    # A column named as the product's id is not to lose to one that was only guessed to be the SKU.
    displaced = {"sku"} if "product_id" in named else set()
    guessed = {
        field: left
        for field, columns in layout.columns.items()
        if field not in displaced and (left := tuple(index for index in columns if index not in wanted))
    }
    skipped = frozenset(index for index, field in wanted.items() if field == SKIP)
    return replace(layout, columns=guessed | named, skipped=skipped, chosen=frozenset(named))


def _refined(layout: Layout) -> Layout:
    free = [index for index in range(len(layout.table.header)) if layout.field_of(index) == KEEP]
    return replace(
        layout, columns=neighbours.settled(layout.kind, layout.table.header, layout.columns, free, layout.chosen)
    )


def linked(every: Sequence[Layout]) -> list[Layout]:
    """Lines that name no product may name a row of a priced table by its first column, such as "pizza_id"."""
    found = list(every)
    for at, lines in enumerate(every):
        if lines.kind != "orders" or lines.has(*PRODUCT_FIELDS) or not lines.has("quantity"):
            continue
        free = {names.key(name): name for i, name in enumerate(lines.table.header) if lines.field_of(i) == KEEP}
        for other_at, other in enumerate(every):
            header = other.table.header
            goods = Layout(other.table, "products", None, matching.by_usual_names(header, "products"), other.skipped)
            if other.kind in ("products", "unused") and goods.has("price") and names.key(header[0]) in free:
                found[at] = _also(lines, "product_id", free[names.key(header[0])])
                found[other_at] = _also(other if other.kind == "products" else goods, "product_id", header[0])
    return found


def _also(layout: Layout, field: str, column: str) -> Layout:
    index = (layout.table.header.index(column),)
    return layout if index in layout.columns.values() else replace(layout, columns=layout.columns | {field: index})
