"""What one reading of the files turns up besides data: notes, bad rows and currencies."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from enclave.importing import limits
from enclave.importing.choices import Choices, DateOrder
from enclave.importing.layouts import Layout
from enclave.importing.loading import Loaded, of_files
from enclave.importing.problems import BadRow, BadRows, too_many
from enclave.importing.tables import STORED_NUMBER
from enclave.ingest.staging import Staging


@dataclass(frozen=True)
class Part:
    """Tables of one layout on their way in. `relation` has `position`, a column for each field, and the extras."""

    layout: Layout
    loaded: Loaded
    relation: str

    @property
    def name(self) -> str:
        return self.layout.table.name

    def each_file(self, staging: Staging) -> Iterator["Part"]:
        for file, table in self.loaded.tables.items():
            if len(self.loaded.tables) == 1:
                yield self
            else:
                relation = of_files(staging, self.relation, [file])
                yield Part(replace(self.layout, table=table), self.loaded.only(staging, [file]), relation)

    def place(self, position: int) -> str:
        return "{}, line {}".format(*self.loaded.places([position])[position])

    def choice(self, column: str, field: str) -> dict[str, object]:
        """The change of choices that says what one of its columns is."""
        return {"columns": {f"{table.name}:{column}": field for table in self.loaded.tables.values()}}


@dataclass
class Findings:
    staging: Staging
    choices: Choices
    notes: list[str] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    # Each currency sign or code, with a place where it stands.
    currencies: dict[str, str] = field(default_factory=dict)
    # How files have proved to write their dates, now or in earlier imports, by their layout's signature.
    date_orders: dict[str, DateOrder] = field(default_factory=dict)
    # Rows that were left out or added: a part's name, the reason, and by how many that changes the count.
    row_changes: list[tuple[str, str, int]] = field(default_factory=list)

    @contextmanager
    def tentatively(self) -> Iterator[None]:
        """What the block finds is forgotten if it fails."""
        notes, bad_rows, row_changes = len(self.notes), len(self.bad_rows), len(self.row_changes)
        try:
            yield
        except Exception:
            del self.notes[notes:], self.bad_rows[bad_rows:], self.row_changes[row_changes:]
            raise

    def count_change(self, part: Part, reason: str, before: str, after: str) -> str:
        """Gives `after`, and records by how many rows that relation differs from the one `before`."""
        if after != before:
            self.row_changes.append((part.name, reason, self.staging.count(after) - self.staging.count(before)))
        return after

    def reject(
        self, loaded: Loaded, relation: str, condition: str, column: str, value: str, fault: Callable[[str], str] | str
    ) -> str:
        """Records the rows that meet the condition as bad, and gives the rest."""
        found = self.staging.rows(
            f"SELECT position, coalesce(({value})::VARCHAR, '') FROM {relation} WHERE {condition} "
            f"LIMIT {limits.BAD_ROWS + 1}"
        )
        if not found:
            return relation
        places = loaded.places([position for position, _ in found])
        for position, text in sorted(found):
            why = fault if isinstance(fault, str) else fault(text)
            self.bad_rows.append(BadRow(*places[position], column, text.lstrip(STORED_NUMBER), why))
        if len(self.bad_rows) > limits.BAD_ROWS:
            raise too_many(self.bad_rows[0])
        return self.staging.view(f"FROM {relation} WHERE ({condition}) IS NOT TRUE")

    def refuse_bad_rows(self) -> None:
        if self.bad_rows and not self.choices.skip_bad_rows:
            raise BadRows(sorted(self.bad_rows))
