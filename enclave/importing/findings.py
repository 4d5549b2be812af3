"""What one reading of the files turns up besides data: notes, bad rows and currencies."""

from collections.abc import Callable
from dataclasses import dataclass, field

from enclave.importing import limits
from enclave.importing.choices import Choices, DateOrder
from enclave.importing.layouts import Layout
from enclave.importing.loading import Loaded
from enclave.importing.problems import BadRow, BadRows, too_many
from enclave.importing.staging import Staging
from enclave.importing.tables import STORED_NUMBER

# Marks the columns that are no field, so that their names cannot clash with any.
EXTRA = "+"


@dataclass(frozen=True)
class Part:
    """One table on its way in. `relation` has `position`, a column for each field, and the extras."""

    layout: Layout
    loaded: Loaded
    relation: str

    @property
    def name(self) -> str:
        return self.layout.table.name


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
        lines = loaded.lines([position for position, _ in found])
        for position, text in sorted(found):
            why = fault if isinstance(fault, str) else fault(text)
            self.bad_rows.append(BadRow(loaded.table.name, lines[position], column, text.lstrip(STORED_NUMBER), why))
        if len(self.bad_rows) > limits.BAD_ROWS:
            raise too_many(self.bad_rows[0])
        return self.staging.view(f"FROM {relation} WHERE ({condition}) IS NOT TRUE")

    def refuse_bad_rows(self) -> None:
        if self.bad_rows and not self.choices.skip_bad_rows:
            raise BadRows(sorted(self.bad_rows))

    def line(self, part: Part, position: int) -> int:
        return part.loaded.lines([position])[position]
