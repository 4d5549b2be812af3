"""A table with what it holds and which column is which."""

import hashlib
from dataclasses import dataclass, replace
from typing import Literal, Self

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.choices import Kind
from enclave.importing.columns import matching
from enclave.importing.columns.fields import KEEP, SKIP
from enclave.importing.columns.matching import Columns
from enclave.importing.columns.platforms import ExportFormat
from enclave.importing.read.tables import Table
from enclave.ingest.decisions import Answer, Note, Unsettled

DiscountUnit = Literal["fraction", "percent", "money", "money each"]


@dataclass(frozen=True)
class Layout:
    table: Table
    kind: Kind
    platform: ExportFormat | None
    columns: Columns
    # By the operator or by a platform.
    kind_is_given: bool = False
    skipped: frozenset[int] = frozenset()
    # The columns that the operator named, which are never second-guessed.
    chosen: frozenset[int] = frozenset()
    # Those that were taken for a field only because their names contain a word for it.
    loose: frozenset[int] = frozenset()
    # Those that the other columns have settled.
    proven: frozenset[int] = frozenset()
    # What a bare number in the column of discounts is. None where that is not known, and not needed.
    discount_unit: DiscountUnit | None = None
    # What was concluded from the values.
    notes: tuple[Note, ...] = ()
    # The tables that are laid out so, and the keys of the columns that the import's other tables have.
    files: tuple[str, ...] = ()
    other_keys: frozenset[str] = frozenset()

    @property
    def signature(self) -> str:
        """Equal for next week's export of the same report."""
        return signature(self.table)

    @property
    def free(self) -> list[int]:
        """The columns that are no field, and may still become one."""
        taken = self.chosen.union(self.proven, *self.columns.values())
        return [at for at in range(len(self.table.header)) if at not in taken]

    def has(self, *fields: str) -> bool:
        return any(field in self.columns for field in fields)

    def at(self, field: str) -> int:
        return self.columns[field][0]

    def is_guessed(self, field: str) -> bool:
        """Whether the field has a column, and only by its name."""
        is_platforms = self.platform and field in self.platform.fields
        return self.has(field) and self.at(field) not in self.chosen and not is_platforms

    def title(self, field: str) -> str:
        """The file's own name for a field's column."""
        return self.table.header[self.at(field)] if field in self.columns else ""

    def is_titled(self, field: str, titles: str) -> bool:
        return self.is_guessed(field) and names.key(self.title(field)) in names.keys(titles)

    def words(self, index: int) -> str:
        return " ".join(names.words(self.table.header[index]))

    def shown(self, index: int) -> str:
        return shown(self.table.header[index])

    def field_of(self, index: int) -> str:
        mapped = (field for field, columns in self.columns.items() if index in columns)
        return next(mapped, SKIP if index in self.skipped else KEEP)

    def named(self, field: str) -> dict[int, int]:
        """The columns that bear a name of the field and are no other one, each with that name's rank."""
        open_to_it = {*self.free, *self.columns.get(field, ())}
        found = matching.candidates(self.table.header, self.kind)
        return {at: match.rank for match, at in found if match.field == field and at in open_to_it}

    def taking(self, index: int, field: str) -> Self:
        """With the column as this field alone, and the field in this column alone."""
        others = {each: at for each, at in self.columns.items() if index not in at and each != field}
        return replace(self, columns=others if field == KEEP else others | {field: (index,)})

    def taking_loosely(self, index: int, field: str) -> Self:
        """On a word in its name alone, which the operator will be told."""
        return replace(self.taking(index, field), loose=self.loose | {index})

    def settling(self, index: int, field: str) -> Self:
        """On the evidence of other columns, so that later steps leave it as it is."""
        return replace(self.taking(index, field), proven=self.proven | {index})

    def without(self, *fields: str) -> Self:
        return replace(self, columns={field: at for field, at in self.columns.items() if field not in fields})

    def noting(self, text: str, *remedies: Answer) -> Self:
        return replace(self, notes=(*self.notes, Note(f"{self.table.name}: {text}", remedies)))

    def answer(self, label: str, field: str, *indexes: int) -> Answer:
        """That says what some of its columns are, and leaves other tables' columns of those names alone."""
        given = []
        for name in (self.table.header[index] for index in indexes):
            given += [f"{file}:{name}" for file in self.files] if names.key(name) in self.other_keys else [name]
        return Answer(label, {"columns": dict.fromkeys(given, field)})

    def asking(self, text: str, *answers: Answer) -> Unsettled:
        """A question whose answers each come with the totals that they give."""
        return Unsettled(f"{self.table.name}: {text}", *answers, change_totals=True)

    def which(self, what: str, field: str, indexes: list[int], *others: Answer) -> Unsettled:
        """The question of which column is the field."""
        answers = (self.answer(self.shown(index), field, index) for index in indexes)
        return self.asking(f"which column is {what}?", *answers, *others)


def signature(table: Table) -> str:
    return hashlib.sha256("\n".join(map(names.key, table.header)).encode()).hexdigest()[:16]
