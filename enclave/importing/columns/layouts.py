"""How a table is understood: its kind, and which column is which field."""

import hashlib
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns import matching
from enclave.importing.columns.fields import FIELDS, KEEP, PRODUCT_FIELDS, SKIP
from enclave.importing.columns.platforms import GENERIC, ExportFormat
from enclave.importing.columns.samples import Figures, Sample, mostly, times
from enclave.importing.read.tables import Table
from enclave.ingest.decisions import Answer, Note, Unsettled

# By its index, or by its field.
Column = int | str
DiscountUnit = Literal["fraction", "percent", "money", "money each"]


@dataclass(frozen=True)
class Layout:
    """A column is referred to by its index in the header, which is called `at` throughout."""

    table: Table
    sample: Sample
    kind: Kind
    columns: matching.Columns
    platform: ExportFormat = GENERIC
    # The operator or the platform said what kind it is.
    kind_is_given: bool = False
    skipped: frozenset[int] = frozenset()
    # The columns that the operator mapped, and those that arithmetic has proved. No later step changes them.
    chosen: frozenset[int] = frozenset()
    proven: frozenset[int] = frozenset()
    # What a bare number in the discount column means, where that is known.
    discount_unit: DiscountUnit | None = None
    notes: tuple[Note, ...] = ()
    # The tables that share this layout, and the keys of the headers in the import's other tables.
    files: tuple[str, ...] = ()
    other_keys: frozenset[str] = frozenset()

    @property
    def signature(self) -> str:
        return signature(self.table)

    @property
    def has_product(self) -> bool:
        return self.has(*PRODUCT_FIELDS)

    @property
    def every(self) -> range:
        return range(len(self.table.header))

    @property
    def free(self) -> list[int]:
        """The columns that are not a field, and may still become one."""
        taken = self.chosen.union(self.proven, *self.columns.values())
        return [at for at in self.every if at not in taken]

    @property
    def stock_locations(self) -> list[str]:
        """Where each location has a column of stock, their names."""
        titles, platform = [self.title(at) for at in self.columns.get("stock", ())], self.platform
        if platform.stock_columns and platform.has_locations:
            return [re.sub(platform.stock_columns, r"\1", title) for title in titles]
        pattern = names.entry("spelling.stock_at")
        return [re.sub(pattern, r"\1", title) for title in titles] if titles[1:] and not platform else []

    @property
    def splits_stock(self) -> bool:
        """Whether several rows of one product are parts of its stock: at locations, on shelves or in lots."""
        return self.has("location") or any(self.says(at, "lot") for at in self.every)

    def has(self, *columns: Column) -> bool:
        return any(isinstance(each, int) or each in self.columns for each in columns)

    def at(self, column: Column) -> int:
        return column if isinstance(column, int) else self.columns[column][0]

    def indexes(self, *fields: str) -> list[int]:
        return [self.at(field) for field in fields if self.has(field)]

    def is_guessed(self, field: str) -> bool:
        """Whether the field has a column that neither the operator nor the platform gave it."""
        return self.has(field) and self.at(field) not in self.chosen and field not in self.platform.fields

    def guessed(self, *fields: str) -> list[int]:
        """The columns of those of the fields that are guessed."""
        return self.indexes(*filter(self.is_guessed, fields))

    def title(self, column: Column) -> str:
        return self.table.header[self.at(column)] if self.has(column) else ""

    def is_titled(self, field: str, entry: str) -> bool:
        return self.is_guessed(field) and self.at(field) in self.titled(entry)

    def titled(self, entry: str) -> list[int]:
        """The columns whose whole header is in a list of the vocabulary's [headers], in the order of that list."""
        return names.find(self.table.header, names.entry(f"headers.{entry}"))

    def says(self, column: Column, word: str) -> bool:
        """Whether the column's header matches an entry of the vocabulary's [header]."""
        return names.matches(f"header.{word}", names.spaced(self.title(column)))

    def shown(self, column: Column) -> str:
        return shown(self.title(column))

    def field_of(self, at: int) -> str:
        mapped = (field for field, columns in self.columns.items() if at in columns)
        return next(mapped, SKIP if at in self.skipped else KEEP)

    def named(self, field: str) -> dict[int, int]:
        """The columns that have one of the field's names and are not another field, each with its name's rank."""
        available = {*self.free, *self.columns.get(field, ())}
        found = matching.candidates(self.table.header, self.kind)
        return {at: match.rank for match, at in found if match.field == field and at in available}

    def texts(self, column: Column) -> list[str]:
        return self.sample.texts(self.at(column)) if self.has(column) else []

    def figures(self, column: Column) -> Figures:
        return self.sample.figures(self.at(column)) if self.has(column) else ()

    @property
    def pieces(self) -> Figures:
        return self.figures("quantity") or [1.0] * len(self.sample.rows)

    @property
    def before_discounts(self) -> Figures:
        return self.figures("gross_amount") or times(self.pieces, self.figures("unit_price"))

    @property
    def line_values(self) -> Figures:
        """The stated amounts, or else the figures `before_discounts`."""
        return self.figures("amount") or self.before_discounts

    @property
    def worth_in_words(self) -> str:
        """What messages call the figures `before_discounts`."""
        return self.shown("gross_amount") if self.has("gross_amount") else "quantity times price"

    @cached_property
    def orders(self) -> list[list[int]]:
        """The sample's row numbers by order. A row with no day, or no number either, continues the one above."""
        found: dict[object, list[int]] = {}
        key: tuple[object, object] = (None, None)
        rows = self.sample.rows
        days = (self.has("order_date") and self.sample.days(self.at("order_date"), True)) or [None] * len(rows)
        for row, (cells, day) in enumerate(zip(rows, days, strict=True)) if self.has("order_id") else ():
            number = cells[self.at("order_id")]
            key = key if not day and number in (None, key[0]) else (number or row, day)
            found.setdefault(key, []).append(row)
        return list(found.values())

    @cached_property
    def long_orders(self) -> list[list[int]]:
        """The orders that have several different lines or, in a table without goods, several different rows."""
        rows, goods = self.sample.rows, self.indexes(*PRODUCT_FIELDS, "category", "quantity", "unit_price")
        telling = goods or self.every
        return [order for order in self.orders if len({tuple(rows[row][at] for at in telling) for row in order}) > 1]

    def is_once_an_order(self, column: Column) -> bool:
        """Whether a column has one figure for each order, be it repeated on its lines or left empty on all but one."""
        figures = self.figures(column)
        each = ({figures[row] for row in order} - {None} for order in self.long_orders if figures)
        return mostly(len(found) == 1 for found in each if any(found))

    def recurring(self, dated: Column) -> int:
        """How many of the sample's rows are about a product that appears on several days of the `dated` column."""
        days = self.sample.days(self.at(dated), True)
        groups = self.sample.groups(self.indexes(*PRODUCT_FIELDS, "variant", "location")) if days else ()
        return sum(len(group) for group in groups if len({days[row] for row in group}) > 1)

    def taking(self, column: Column, field: str) -> Self:
        """Maps the column to the field. Whatever either was mapped to before is dropped, unless the field adds up."""
        at = self.at(column)
        if at in self.columns.get(field, ()):
            return self
        others = {each: columns for each, columns in self.columns.items() if at not in columns and each != field}
        earlier = self.columns.get(field, ()) if field != KEEP and FIELDS[field].adds_up else ()
        return replace(self, columns=others if field == KEEP else others | {field: (*earlier, at)})

    def proving(self, at: int, field: str) -> Self:
        return replace(self.taking(at, field), proven=self.proven | {at})

    def moving(self, field: str, to: str) -> Self:
        """Makes one field's column another field, unless that has a column already."""
        return self.without(field) if self.has(to) else self.taking(field, to)

    def without(self, *fields: str) -> Self:
        return replace(self, columns={field: at for field, at in self.columns.items() if field not in fields})

    def noting(self, text: str, *remedies: Answer) -> Self:
        return replace(self, notes=(*self.notes, Note(f"{self.table.name}: {text}", remedies)))

    def answer(self, label: str, field: str, *columns: Column) -> Answer:
        """An answer that maps columns to a field. It names the files if another table has such a column too."""
        given = []
        for name in map(self.title, columns):
            given += [f"{file}:{name}" for file in self.files] if names.key(name) in self.other_keys else [name]
        return Answer(label, {"columns": dict.fromkeys(given, field)})

    def asking(self, text: str, *answers: Answer) -> Unsettled:
        return Unsettled(f"{self.table.name}: {text}", *answers, change_totals=True)

    def asking_about(self, at: Column, text: str, **labels: str) -> Unsettled:
        """Asks which of some fields a column is."""
        return self.asking(f"{self.shown(at)} {text}", *(self.answer(labels[each], each, at) for each in labels))

    def which(self, what: str, field: str, columns: list[int], *others: Answer) -> Unsettled:
        answers = (self.answer(self.shown(at), field, at) for at in columns)
        return self.asking(f"which column is {what}?", *answers, *others)


def signature(table: Table) -> str:
    """Equal for tables with the same header, such as next week's export of the same report."""
    return hashlib.sha256("\n".join(map(names.key, table.header)).encode()).hexdigest()[:16]
