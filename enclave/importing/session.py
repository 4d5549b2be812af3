"""One import, from its files to a plan. The wizard plans again at each correction, without reading twice."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Self

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing import currencies, grouping, layouts, loading, matching, memory, names, planning
from enclave.importing.choices import EVERY_TABLE, Choices
from enclave.importing.findings import Findings, Part
from enclave.importing.layouts import Layout
from enclave.importing.loading import Loaded
from enclave.importing.memory import Memory
from enclave.importing.plan import Plan
from enclave.importing.sources import Sources
from enclave.importing.tables import Table
from enclave.ingest import comparing, history
from enclave.ingest.batch import Batch, File, SourceName
from enclave.ingest.sources import UNNAMED
from enclave.ingest.staging import Staging
from enclave.store import Profile, Reader, Store
from enclave.store.file import blank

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
        self._loaded: dict[tuple[str, ...], Loaded] = {}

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
        with self._staging.explaining(), store.read() if store else blank() as db:
            return self._plan(choices, db)

    def examples(self, table: Table) -> list[list[str]]:
        """A table's first rows."""
        if table.rows is None:
            return [[cell or "" for cell in row] for row in self._staging.rows(f"{table.scan} LIMIT {_EXAMPLES}")]
        rows: list[list[str]] = []
        with suppress(EnclaveError):  # the plan reports it
            rows.extend(row for _, row in islice(table.rows(), _EXAMPLES))
        return rows

    def _plan(self, choices: Choices, db: Reader) -> Plan:
        before = db.load(Memory)
        findings = Findings(self._staging, choices, date_orders=dict(before.date_orders))
        used = self._lay_out(findings, before)
        settled = {layout.table.name: _settled(layout, choices, before) for layout in used}
        if not before.layouts:
            for group in grouping.alike(used):
                self._load(group)  # while the files are being hashed
        prints = {
            name: memory.fingerprint(self._digests[layout.table.file].result(), layout, settled[name])
            for layout in used
            for name in [layout.table.name]
        }
        source = SourceName(UNNAMED, is_given=False) if choices.source is None else SourceName(choices.source)
        seen = _seen_before(findings, db, prints, source)
        if len(seen) == len(used):
            return Plan(None, tuple(findings.notes), known_tables=len(seen))
        parts = self._converted(findings, planning.still_needed(findings, used, prints, seen), before)
        currency = _currency(findings, db)
        source_of = partial(_source, choices, before)
        rows = planning.contents(findings, parts, seen, db, source_of)
        findings.refuse_bad_rows()
        after = Memory(
            layouts=before.layouts | {layout.signature: settled[layout.table.name] for layout in used},
            inherited_layouts=before.inherited_layouts,
            date_orders=findings.date_orders,
        )
        files = [
            File(prints[layout.table.name], source_of(layout) if layout.kind in ("orders", "returns") else None)
            for layout in used
            if layout.table.name not in seen
        ]
        batch = Batch.of(
            *(self._staging, formats.several([path.name for path in self.paths], "file"), source),
            lines=rows.lines,
            products=rows.products,
            customers=rows.customers,
            counts=rows.counts,
            suppliers=rows.suppliers,
            offers=rows.offers,
            currency=currency,
            files=files,
            documents=[after],
        )
        comparison = comparing.compare(db, batch, choices)
        if not comparison.totals.rows:
            why = f" {min(findings.bad_rows)}" if findings.bad_rows else ""
            raise EnclaveError(f"There are no rows to import: the files have a header and no data.{why}")
        notes = (*comparison.notes(), *findings.notes)
        return Plan(comparison, notes, tuple(sorted(findings.bad_rows)), rows.row_counts, len(seen))

    def _converted(self, findings: Findings, needed: Sequence[Layout], remembered: Memory) -> list[Part]:
        groups = [(group[0], self._load(group)) for group in grouping.alike(needed)]
        # Ragged rows come first: whatever else looks wrong may only follow from them.
        findings.bad_rows += [row for _, loaded in groups for row in loaded.ragged]
        findings.refuse_bad_rows()
        parts = grouping.converted(findings, groups, lambda layout: remembered.layouts.get(layout.signature, Choices()))
        findings.refuse_bad_rows()
        refined = {
            table.name: replace(part.layout, table=table) for part in parts for table in part.loaded.tables.values()
        }
        self.layouts = [refined.get(layout.table.name, layout) for layout in self.layouts]
        return parts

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

    def _load(self, group: Sequence[Layout]) -> Loaded:
        wanted = tuple(layout.table.name for layout in group)
        if wanted not in self._loaded:
            tables = {number: table for number, table in enumerate(self._tables) if table.name in wanted}
            # Amazon and others leave off a row's empty last cells.
            self._loaded[wanted] = loading.load(self._staging, tables, group[0].platform is not None)
        return self._loaded[wanted]


def _seen_before(findings: Findings, db: Reader, prints: Mapping[str, str], source: SourceName) -> set[str]:
    """The names of the tables that the store has had."""
    days = history.imported_on(db, prints.values(), source)
    seen = {name for name, mark in prints.items() if mark in days and not findings.choices.again}
    if seen:
        which = min(seen) + (f" and {formats.counted(len(seen) - 1, 'other file')}" if len(seen) > 1 else "")
        day = formats.day(days[prints[min(seen)]])
        findings.notes.append(f"{which}: already imported on {day}, so passed over. --again reads such files anew.")
    return seen


def _source(choices: Choices, remembered: Memory, layout: Layout) -> str:
    recalled = remembered.layouts.get(layout.signature, Choices()).source if choices.recalls_source else None
    platform = None if layout.signature in remembered.inherited_layouts else layout.platform
    return choices.source or recalled or (platform.source if platform else UNNAMED)


def _currency(findings: Findings, db: Reader) -> str | None:
    before, has_orders = db.load(Profile).currency, db.value("SELECT 1 FROM orders LIMIT 1")
    currency = currencies.settle(findings.currencies, findings.choices.currency, before)
    if currency != before and has_orders:
        findings.notes.append(
            f"The shop's earlier orders named no currency, and will count in {currency} too. "
            "If they are in another, import these files into a shop of their own."
        )
    if currency == "USD" and set(findings.currencies) == {"$"} and not (findings.choices.currency or before):
        findings.notes.append('"$" is taken for US dollars. --currency names another.')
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
        source=choices.source or earlier.source,
        counted_on=choices.counted_on,
    )
