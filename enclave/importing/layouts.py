"""What each table holds and which column is which: as chosen, as remembered, by platform, or by usual names."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from enclave.errors import EnclaveError
from enclave.importing import kinds, matching, names, platforms
from enclave.importing.choices import EVERY_TABLE, Choices, Kind
from enclave.importing.fields import ALIASES, CUSTOMER_FIELDS, FIELDS, KEEP, SKIP
from enclave.importing.matching import Columns
from enclave.importing.platforms import Platform
from enclave.importing.problems import shown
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
    """Settles the names whose meaning depends on which other columns there are."""
    columns = dict(layout.columns)
    keys = [names.key(name) for name in layout.table.header]
    free = {key: (index,) for index, key in enumerate(keys) if layout.field_of(index) == KEEP}
    bare_name = next((free[key] for key in ("name", "nom", "nombre") if key in free), None)
    if layout.kind == "orders" and bare_name:
        # When in doubt a name is a person's, which keeps it private.
        of_product = layout.has("sku", "product_id") and not layout.has("product") and layout.has(*CUSTOMER_FIELDS)
        columns.setdefault("product" if of_product else "customer_name", bare_name)
    # In French a "Référence" is a product's. In English it is as often an order's or a payment's.
    in_french = re.match("designation|libelle|produit|article$|nom", names.key(layout.title("product")))
    if layout.kind == "orders" and in_french and (reference := free.get("reference") or free.get("ref")):
        columns.setdefault("sku", reference)
    if layout.kind == "orders" and names.key(layout.title("order_id")) == "id" and not layout.has("order_date"):
        del columns["order_id"]
    if names.key(layout.title("customer_name")) in ("nom", "name") and layout.has("first_name"):
        columns.setdefault("last_name", columns.pop("customer_name"))
    elif names.key(layout.title("customer_name")) == "nombre" and layout.has("last_name"):
        columns.setdefault("first_name", columns.pop("customer_name"))
    return replace(layout, columns=columns)
