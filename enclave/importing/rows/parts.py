"""The rows that an import's stages pass on. Each stage returns new ones, with its own entries added to the log."""

from collections.abc import Callable, KeysView, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from enclave.base import formats
from enclave.importing import limits
from enclave.importing.columns.layouts import Layout
from enclave.importing.log import BadRow, Log, note
from enclave.importing.read.loading import Loaded, of_files
from enclave.importing.read.tables import STORED_NUMBER
from enclave.ingest.decisions import Answer
from enclave.ingest.staging import Staging
from enclave.store import literal


@dataclass(frozen=True)
class Rows:
    staging: Staging
    # What notes call them.
    name: str
    relation: str
    log: Log

    @cached_property
    def has(self) -> KeysView[str]:
        """The relation's columns, in order."""
        return self.staging.types(self.relation).keys()

    def exist(self, condition: str) -> bool:
        return self.staging.has_rows(f"{self.relation} WHERE {condition}")

    def count(self, clauses: str = "") -> int:
        return self.staging.count(f"{self.relation} {clauses}")

    def value(self, expression: str, clauses: str = "") -> Any:
        return self.staging.value(f"SELECT {expression} FROM {self.relation} {clauses}")

    def records(self) -> list[dict[str, Any]]:
        """Each row's filled cells, in the order of the files."""
        rows = self.staging.arrow(f"FROM {self.relation} ORDER BY position").to_pylist()
        return [{name: value for name, value in row.items() if value is not None} for row in rows]

    def as_view(self, sql: str) -> Self:
        return replace(self, relation=self.staging.view(sql))

    def as_table(self, sql: str) -> Self:
        return replace(self, relation=self.staging.table(sql))

    def amended(self, **columns: str) -> Self:
        return replace(self, relation=self.staging.amended(self.relation, **columns)) if columns else self

    def kept(self) -> Self:
        return replace(self, relation=self.staging.kept(self.relation))

    def logging(self, more: Log) -> Self:
        return replace(self, log=self.log + more)

    def noting(self, text: str, *remedies: Answer) -> Self:
        return self.logging(note(f"{self.name}: {text}", *remedies))

    def changed_by(self, rows: int, reason: str) -> Self:
        """Logs that so many rows were added or, if negative, left out."""
        return self.logging(Log(row_changes=((self.name, reason, rows),)))

    def counted(self, reason: str, before: "Rows") -> Self:
        """Logs by how many rows these differ from those `before`."""
        return self if self.relation == before.relation else self.changed_by(self.count() - before.count(), reason)

    def without(self, condition: str, reason: str) -> Self:
        if not (count := self.count(f"WHERE {condition}")):
            return self
        left = self.as_view(f"FROM {self.relation} WHERE ({condition}) IS NOT TRUE").changed_by(-count, reason)
        return left.noting(f"left out {formats.counted(count, 'row')}: {reason[0].lower()}{reason[1:]}.")


@dataclass(frozen=True)
class Part(Rows):
    """Tables of one layout, with the columns `position`, c0, c1 and so on. Conversion gives them the fields' names."""

    layout: Layout
    loaded: Loaded

    @property
    def own_layout(self) -> Layout:
        """The layout with the files' own header, without the columns that lookups have added."""
        return replace(self.layout, table=next(iter(self.loaded.tables.values())))

    @property
    def names(self) -> set[str]:
        """Every name that it may have in a log."""
        return {self.name, self.layout.table.name, *self.layout.files}

    @property
    def rows_in_files(self) -> int:
        return self.staging.count(self.loaded.relation) + len(self.loaded.ragged)

    def of_files(self, files: Sequence[int]) -> "Part":
        """The part for a consecutive run of its tables."""
        if len(files) == len(self.loaded.tables):
            return self
        loaded = self.loaded.only(self.staging, files)
        return replace(self, name=loaded.name, relation=of_files(self.staging, self.relation, files), loaded=loaded)

    def each_file(self) -> list["Part"]:
        return [self.of_files([file]) for file in self.loaded.tables]

    def marked(self, condition: str, reason: str | None) -> Self:
        """Gives the rows that meet the condition a reason why they are not revenue."""
        others = "not_revenue" if "not_revenue" in self.has else "NULL"
        return self.amended(not_revenue=f"if({condition}, {literal(reason)}, {others})")

    def place(self, position: int) -> str:
        return "{}, line {}".format(*self.loaded.places([position])[position])

    def rejecting(self, condition: str, column: str, value: str, fault: Callable[[str], str] | str) -> Self:
        """Logs the rows that meet the condition as bad, and goes on without them."""
        found = self.staging.rows(
            f"SELECT position, coalesce(({value})::VARCHAR, '') FROM {self.relation} WHERE {condition} "
            f"LIMIT {limits.BAD_ROWS + 1}"
        )
        if not found:
            return self
        places = self.loaded.places([position for position, _ in found])
        bad_rows = (
            BadRow(*places[at], column, text.lstrip(STORED_NUMBER), fault if isinstance(fault, str) else fault(text))
            for at, text in sorted(found)
        )
        left = self.as_view(f"FROM {self.relation} WHERE ({condition}) IS NOT TRUE")
        return left.logging(Log(bad_rows=tuple(bad_rows)))
