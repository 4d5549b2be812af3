"""One import, from its files to a plan. The wizard plans again at each correction, without reading twice."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Self

import duckdb

from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.importing import cells, currencies, layouts, loading, matching, memory, names, planning
from enclave.importing.choices import EVERY_TABLE, Choices, Unsettled
from enclave.importing.findings import Findings, Part
from enclave.importing.layouts import Layout
from enclave.importing.loading import Loaded
from enclave.importing.memory import Memory
from enclave.importing.plan import Plan, Totals
from enclave.importing.sources import Sources
from enclave.importing.staging import Staging
from enclave.importing.tables import Table
from enclave.store import Profile, Reader, Store
from enclave.store.connection import storage_failure

_EXAMPLES = 5


class Import:
    """Use it from one thread at a time. Only `cancel` may come from another."""

    def __init__(self, paths: Sequence[Path], on_progress: Callable[[str], object] = lambda _: None) -> None:
        self.paths = tuple(paths)
        # How each table was understood by the latest `plan`, even one that ended in a question.
        self.layouts: list[Layout] = []
        self._staging = Staging(on_progress)
        self._hashing = ThreadPoolExecutor(1, "enclave-import")
        self._tables: list[Table] = []
        self._source_notes: list[str] = []
        self._digests: dict[Path, Future[str]] = {}
        self._loaded: dict[str, Loaded] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._hashing.shutdown(cancel_futures=True)
        self._staging.close()

    def cancel(self) -> None:
        self._staging.cancel()

    def plan(self, choices: Choices, store: Store | None) -> Plan:
        """Reads and checks everything, for this store or for a new one. Raises `Unsettled` to ask something."""
        with explained(self._staging), store.read() if store else nullcontext() as db:
            return self._plan(choices, db)

    def examples(self, table: Table) -> list[list[str]]:
        """A table's first rows."""
        if table.rows is None:
            return [[cell or "" for cell in row] for row in self._staging.rows(f"{table.scan} LIMIT {_EXAMPLES}")]
        rows: list[list[str]] = []
        with suppress(EnclaveError):  # the plan reports it
            rows.extend(row for _, row in islice(table.rows(), _EXAMPLES))
        return rows

    def _plan(self, choices: Choices, db: Reader | None) -> Plan:
        before = db.load(Memory) if db else Memory()
        findings = Findings(self._staging, choices, date_orders=dict(before.date_orders))
        used = self._lay_out(findings, before)
        settled = {layout.table.name: _settled(layout, choices, before) for layout in used}
        if not before.tables:
            for layout in used:
                self._load(layout)  # while the files are being hashed
        prints = {
            name: memory.fingerprint(self._digests[layout.table.file].result(), layout, settled[name])
            for layout in used
            for name in [layout.table.name]
        }
        seen = {name for name, mark in prints.items() if mark in before.tables and not choices.again}
        if seen:
            which = min(seen) + (f" and {formats.counted(len(seen) - 1, 'other file')}" if len(seen) > 1 else "")
            day = formats.day(before.tables[prints[min(seen)]])
            findings.notes.append(f"{which}: already imported on {day}, so passed over. --again reads such files anew.")
        if len(seen) == len(used):
            return Plan(self._staging, choices, None, Totals(), tuple(findings.notes), known_tables=len(seen))
        needed = planning.still_needed(used, prints, seen)
        # Ragged rows come first: whatever else looks wrong may only follow from them.
        findings.bad_rows += [row for layout in needed for row in self._load(layout).ragged]
        findings.refuse_bad_rows()
        parts = self._converted(findings, needed, before)
        findings.refuse_bad_rows()
        refined = {part.name: part.layout for part in parts}
        self.layouts = [refined.get(layout.table.name, layout) for layout in self.layouts]
        currency = _currency(findings, db)
        rows = planning.rows(findings, parts, seen, db)
        findings.refuse_bad_rows()
        after = Memory(
            tables=before.tables | dict.fromkeys((prints[name] for name in prints.keys() - seen), clock.today()),
            layouts=before.layouts | {layout.signature: settled[layout.table.name] for layout in used},
            date_orders=findings.date_orders,
        )
        plan = planning.plan(findings, rows, currency, db)
        return replace(plan, known_tables=len(seen), memory_before=before, memory_after=after)

    def _converted(self, findings: Findings, needed: Sequence[Layout], remembered: Memory) -> list[Part]:
        """A table that leaves a question open waits for the others, as one with the same columns may answer it."""

        def convert(layout: Layout) -> Part:
            settled = remembered.layouts.get(layout.signature, Choices())
            return cells.convert(findings, layout, self._load(layout), settled)

        parts: dict[int, Part] = {}
        for at, layout in enumerate(needed):
            notes, bad_rows = len(findings.notes), len(findings.bad_rows)
            try:
                parts[at] = convert(layout)
            except Unsettled:
                if all(later.signature != layout.signature for later in needed[at + 1 :]):
                    raise
                del findings.notes[notes:], findings.bad_rows[bad_rows:]
        return [parts.get(at) or convert(layout) for at, layout in enumerate(needed)]

    def _lay_out(self, findings: Findings, remembered: Memory) -> list[Layout]:
        """The tables that hold something to import."""
        choices = findings.choices
        tables = self._read_headers(choices, remembered)
        findings.notes += self._source_notes
        for alone in (False, True):  # a name like "summary" rules a table out only if another is left
            self.layouts = [
                layouts.lay_out(table, choices, remembered.layouts.get(layouts.signature(table), Choices()), alone)
                for table in tables
            ]
            self.layouts = layouts.linked(self.layouts)
            if any(layout.kind != "unused" for layout in self.layouts):
                break
        layouts.require_known(tables, choices)
        return planning.usable(findings, self.layouts)

    def _read_headers(self, choices: Choices, remembered: Memory) -> list[Table]:
        if not self._tables:
            told = {names.key(name) for each in (choices, *remembered.layouts.values()) for name in each.columns}
            sources = Sources(
                self._staging, lambda row: matching.count_known(row) + sum(names.key(cell) in told for cell in row)
            )
            self._tables, self._source_notes = sources.tables(self.paths), sources.notes
            files = dict.fromkeys(table.file for table in self._tables)
            self._digests = {file: self._hashing.submit(memory.digest, file) for file in files}
        return self._tables

    def _load(self, layout: Layout) -> Loaded:
        if layout.table.name not in self._loaded:
            # Amazon and others leave off a row's empty last cells.
            self._loaded[layout.table.name] = loading.load(self._staging, layout.table, layout.platform is not None)
        return self._loaded[layout.table.name]


@contextmanager
def explained(staging: Staging) -> Iterator[None]:
    """Puts a cancellation, or a failure of the disk, into the operator's words."""
    try:
        yield
    except (duckdb.Error, OSError) as error:
        staging.stop_if_cancelled()
        if isinstance(error, OSError):
            raise EnclaveError(
                f"The import failed, and nothing was changed: {error.strerror or error}.", "failed"
            ) from error
        if failure := storage_failure(error):
            raise failure from error
        raise


def _currency(findings: Findings, db: Reader | None) -> str | None:
    before = db.load(Profile).currency if db else None
    currency = currencies.settle(findings.currencies, findings.choices.currency, before)
    if db and currency != before and db.value("SELECT 1 FROM orders LIMIT 1"):
        findings.notes.append(
            f"The shop's earlier orders named no currency, and will count in {currency} too. "
            "If they are in another, import these files into a shop of their own."
        )
    return currency


def _settled(layout: Layout, choices: Choices, remembered: Memory) -> Choices:
    """What the operator has said about this layout, now or before."""
    earlier = remembered.layouts.get(layout.signature, Choices())
    kind = choices.kinds.get(layout.table.name) or choices.kinds.get(EVERY_TABLE)
    return Choices(
        dates=choices.dates or earlier.dates,
        decimal=choices.decimal or earlier.decimal,
        columns=earlier.columns | layouts.chosen_for(layout.table, choices),
        kinds={EVERY_TABLE: kind} if kind else earlier.kinds,
        statuses=earlier.statuses | choices.statuses,
        supplier=choices.supplier,
    )
