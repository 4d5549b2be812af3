"""The list of past imports, and undoing the latest."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.ingest import journal, sources
from enclave.ingest.batch import SourceName
from enclave.ingest.comparing import Comparison
from enclave.store import Reader, Writer, ledger, quote
from enclave.store.bulk import ONE_OF, as_json, insert_all

# How many of the newest imports can be undone, one after the other.
UNDOABLE = 5


@dataclass(frozen=True)
class PastImport:
    import_id: int
    imported_at: datetime
    title: str
    contents: str
    changes: str
    undoable: bool
    undone_at: datetime | None
    added_columns: list[str]


def next_id(db: Reader) -> int:
    return int(db.value("SELECT coalesce(max(import_id), 0) + 1 FROM imports"))


def record(db: Writer, import_id: int, comparison: Comparison, added_columns: list[str]) -> None:
    batch, ids = comparison.batch, {name: each.source_id for name, each in comparison.overlaps.sources.items()}
    db.insert(
        "imports",
        import_id=import_id,
        imported_at=clock.now(),
        title=batch.title,
        contents=comparison.totals.in_short(),
        changes=" · ".join(f"{label}: {text}" for label, text in comparison.facts()),
        added_columns=added_columns,
    )
    shared = {"imported_on": clock.today(), "import_id": import_id, "source_was_named": batch.source.is_given}
    files = [{"fingerprint": each.fingerprint, "source_id": ids.get(each.source or "")} for each in batch.files]
    insert_all(db, "imported_files", [file | shared for file in files])
    journal.forget_all_but(db, UNDOABLE)


def imported_on(db: Reader, fingerprints: Iterable[str], source: SourceName) -> dict[str, date]:
    """The day on which each fingerprint was last imported, for those that were.

    A file that was explicitly imported for one source counts as new if another source is now named.
    """
    (own,) = sources.resolved(db, [source.name]).values()
    query = f"""
        SELECT fingerprint, max(imported_on) FROM imported_files
        WHERE fingerprint {ONE_OF} AND (source_was_named AND ? AND source_id <> ?) IS NOT TRUE GROUP BY fingerprint
    """
    return dict(db.rows(query, [as_json(fingerprints), source.is_given, own.source_id]))


def to_undo(db: Reader) -> PastImport | None:
    """The newest import that has not been undone, if it still can be."""
    return next(iter(db.records(PastImport, "FROM imports WHERE undoable ORDER BY import_id DESC LIMIT 1")), None)


def undo(db: Writer, import_id: int) -> None:
    """Undoes the latest import. The operator's later edits, counts and receipts stay, and so do their products."""
    latest = to_undo(db)
    if not latest or latest.import_id != import_id:
        raise EnclaveError("Only the latest import can be undone, and this is no longer it.", "stale")
    # DuckDB cannot alter a table once the transaction has changed its rows.
    for relation, name in (column.split(".") for column in latest.added_columns):
        db.execute(f"ALTER TABLE {relation} DROP COLUMN {quote(name)}")
        db.execute("DELETE FROM column_sharing WHERE relation = ? AND name = ?", [relation, name])
    journal.roll_back(db, import_id)
    db.execute("UPDATE imports SET undone_at = ? WHERE import_id = ?", [clock.now(), import_id])
    journal.forget_all_but(db, UNDOABLE)
    ledger.derive(db)
