"""What a stage of an import reports besides its rows: notes, unreadable rows, and changes in the number of rows."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing import limits
from enclave.ingest.decisions import Answer, Note, Unsettled

_NAMED = 5


@dataclass(frozen=True, order=True)
class BadRow:
    table: str
    line: int
    column: str
    value: str
    fault: str

    def __str__(self) -> str:
        column = f", column {formats.shown(self.column)}" if self.column else ""
        value = f"{formats.shown(self.value)} " if self.value else ""
        return f"{self.table}, line {self.line}{column}: {value}{self.fault}."


class BadRows(Unsettled):
    def __init__(self, rows: Sequence[BadRow]) -> None:
        self.rows = tuple(sorted(rows))
        named = [str(row) for row in self.rows[:_NAMED]]
        if len(rows) > _NAMED:
            named.append(f"And {formats.number(len(rows) - _NAMED)} more.")
        skip = Answer("Skip the rows that cannot be read, and list them", {"skip_bad_rows": True})
        super().__init__("\n".join(named), skip)


def count_rows(bad_rows: Iterable[BadRow]) -> int:
    """One row may have several bad cells."""
    return len({(bad.table, bad.line) for bad in bad_rows})


def require_few(rows: Sequence[BadRow]) -> None:
    if len(rows) > limits.BAD_ROWS:
        raise EnclaveError(f"More than {limits.BAD_ROWS:,} rows cannot be read, too many to skip. The first: {rows[0]}")


@dataclass(frozen=True)
class Log:
    notes: tuple[Note, ...] = ()
    bad_rows: tuple[BadRow, ...] = ()
    # Rows that were left out or added: their table, the reason, and by how many that changes the count.
    row_changes: tuple[tuple[str, str, int], ...] = ()
    # Each currency sign or code, with a place where it occurs.
    currencies: tuple[tuple[str, str], ...] = ()

    def __add__(self, more: "Log") -> "Log":
        require_few(bad_rows := self.bad_rows + more.bad_rows)
        return Log(
            self.notes + more.notes, bad_rows, self.row_changes + more.row_changes, self.currencies + more.currencies
        )

    def changes_to(self, tables: Collection[str]) -> Counter[str]:
        changes: Counter[str] = Counter()
        for table, reason, change in self.row_changes:
            changes[reason] += change * (table in tables)
        changes["Skipped as unreadable"] -= count_rows(bad for bad in self.bad_rows if bad.table in tables)
        return changes


def note(text: str, *remedies: Answer) -> Log:
    return Log(notes=(Note(text, remedies),))
