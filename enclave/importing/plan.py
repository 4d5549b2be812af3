"""An import that has been read and checked, and has changed nothing yet."""

from dataclasses import dataclass

from enclave.importing.problems import BadRow
from enclave.ingest.comparing import Comparison
from enclave.ingest.totals import Facts


@dataclass(frozen=True)
class Plan:
    # None where the store has had every file before.
    comparison: Comparison | None
    notes: tuple[str, ...]
    skipped: tuple[BadRow, ...] = ()
    # How the files' rows come to the totals, where those differ.
    row_counts: Facts = ()
    # How many tables the store has had before.
    known_tables: int = 0
