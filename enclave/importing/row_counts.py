"""Accounts for each row by which an import's totals differ from its files, so that the two can be checked."""

from collections import Counter
from collections.abc import Sequence

from enclave.base import formats
from enclave.importing.findings import Findings, Part
from enclave.ingest.totals import Facts


def explained(findings: Findings, parts: Sequence[Part], subject: str, result: int, rest: str) -> Facts:
    """From the rows of some files to `result`. `rest` is the reason for those that no step has accounted for."""
    tables = {table.name for part in parts for table in part.loaded.tables.values()}
    names = tables | {part.name for part in parts}
    rows = sum(findings.staging.count(part.loaded.relation) + len(part.loaded.ragged) for part in parts)
    changes: Counter[str] = Counter()
    for name, reason, change in findings.row_changes:
        changes[reason] += change * (name in names)
    changes["Skipped as unreadable"] -= len({(bad.table, bad.line) for bad in findings.bad_rows if bad.table in tables})
    changes[rest] += result - rows - changes.total()
    steps = [(reason, formats.signed(change)) for reason, change in changes.items() if change]
    return ((f"Rows in the {subject} files", formats.number(rows)), *steps) if steps else ()
