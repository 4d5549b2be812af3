"""Rows that cannot be read: refused with their place, or skipped and listed."""

from collections.abc import Sequence
from dataclasses import dataclass

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.formats import shown
from enclave.importing import limits
from enclave.ingest.decisions import Answer, Unsettled

_NAMED = 5


@dataclass(frozen=True, order=True)
class BadRow:
    table: str
    line: int
    column: str
    value: str
    fault: str

    def __str__(self) -> str:
        column = f", column {shown(self.column)}" if self.column else ""
        value = f"{shown(self.value)} " if self.value else ""
        return f"{self.table}, line {self.line}{column}: {value}{self.fault}."


class BadRows(Unsettled):
    def __init__(self, rows: Sequence[BadRow]) -> None:
        self.rows = tuple(rows)
        named = [str(row) for row in rows[:_NAMED]]
        if len(rows) > _NAMED:
            named.append(f"And {formats.number(len(rows) - _NAMED)} more.")
        skip = Answer("Skip the rows that cannot be read, and list them", "--skip-bad-rows", {"skip_bad_rows": True})
        super().__init__("\n".join(named), skip)


def too_many(first: BadRow) -> EnclaveError:
    return EnclaveError(f"More than {limits.BAD_ROWS:,} rows cannot be read, too many to skip. The first: {first}")
