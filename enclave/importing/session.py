"""One import, from its files to a plan. The wizard plans again at each correction, without reading twice."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing import assembly, memory, names, selection
from enclave.importing.choices import Choices
from enclave.importing.columns import evidence, links, matching, recognition, samples
from enclave.importing.columns.layouts import Layout
from enclave.importing.log import BadRow, BadRows, Log, note
from enclave.importing.memory import Memory
from enclave.importing.read import files, loading
from enclave.importing.read.tables import Table
from enclave.importing.read.text import USUAL
from enclave.importing.rows import grouping, lookups
from enclave.importing.rows.parts import Part
from enclave.importing.values import currencies
from enclave.ingest import comparing, history, sources
from enclave.ingest.batch import Batch, File, SourceName
from enclave.ingest.comparing import Comparison
from enclave.ingest.decisions import Answer, Note, Unsettled
from enclave.ingest.sources import UNNAMED
from enclave.ingest.staging import Staging
from enclave.ingest.totals import Facts
from enclave.store import Reader, Store
from enclave.store.file import blank


@dataclass(frozen=True)
class Plan:
    """An import that has been read and checked, and has changed nothing yet."""

    # None where the store has had every file before.
    comparison: Comparison | None
    notes: tuple[Note, ...]
    skipped: tuple[BadRow, ...] = ()
    # Why the number of rows in the files differs from the number that is stored.
    row_counts: Facts = ()
    # How many tables the store has had before.
    known_tables: int = 0


class Import(AbstractContextManager["Import"]):
    """Use it from one thread at a time. Only `cancel` may come from another."""

    def __init__(self, paths: Sequence[Path], on_progress: Callable[[str], object] = lambda _: None) -> None:
        self.paths = tuple(paths)
        # How each table was understood by the latest `plan`, even one that ended in a question.
        self.layouts: list[Layout] = []
        self._staging = Staging(on_progress)
        self._hashing = ThreadPoolExecutor(1, "enclave-import")
        self._tables: list[Table] = []
        self._encoding: str | None = None
        self._digests: dict[Path, Future[str]] = {}
        self._loaded: dict[tuple[str, ...], loading.Loaded] = {}

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._hashing.shutdown(cancel_futures=True)
        self._staging.close()

    def cancel(self) -> None:
        self._staging.interrupt()

    def plan(self, choices: Choices, store: Store | None) -> Plan:
        """Reads and checks everything, for this store or for a new one. Raises `Unsettled` to ask something."""
        with self._staging.explaining(), store.read() if store else blank() as db:
            try:
                return self._plan(choices, db)
            except Unsettled as question:
                if not question.change_totals:
                    raise
                layouts, answers = self.layouts, [self._with_totals(each, choices, db) for each in question.answers]
                self.layouts = layouts
                raise Unsettled(question.question, *([*filter(None, answers)] or question.answers)) from None

    def first_rows(self, table: Table, count: int) -> list[list[str | None]]:
        return loading.first_rows(self._staging, table, count)

    def _with_totals(self, answer: Answer, choices: Choices, db: Reader) -> Answer | None:
        """The answer with its totals. It is unchanged if it leads to a further question, and None if to a refusal."""
        try:
            tried = choices.and_also({"overlap": choices.overlap or "add", "skip_bad_rows": True, **answer.changes})
            comparison = self._plan(tried, db).comparison
        except EnclaveError as error:
            self._staging.stop_if_cancelled()
            return answer if isinstance(error, Unsettled) else None
        return replace(answer, outcome=comparison.totals.outcome()) if comparison else answer

    def _plan(self, choices: Choices, db: Reader) -> Plan:
        before = db.load(Memory)
        used, log = selection.usable(self._lay_out(choices, before, db))
        before = before.inheriting(used, sources.every(db))
        log = files.about_encodings([layout.table for layout in used]) + log
        if not before.layouts:
            for group in grouping.alike(used):
                self._part(group)  # no file can be a known one, so load them while they are still being hashed
        chosen = {each.table.name: before.settled(each, choices) for each in used}
        prints = {
            each.table.name: memory.fingerprint(self._digests[each.table.file].result(), each, chosen[each.table.name])
            for each in used
        }
        source = SourceName(UNNAMED, is_given=False) if choices.source is None else SourceName(choices.source)
        days = {} if choices.again else history.imported_on(db, prints.values(), source)
        if seen := sorted(name for name, mark in prints.items() if mark in days):
            text = f"already imported on {formats.day(days[prints[seen[0]]])}, so passed over."
            log += note(f"{formats.several(seen, 'file')}: {text}", Answer("Import again", {"again": True}))
        if len(seen) == len(used):
            return Plan(None, log.notes, known_tables=len(seen))

        needed, of_copies = selection.still_needed(used, prints, seen)
        loaded = [self._part(group) for group in grouping.alike(needed)]
        # Ragged rows come first: whatever else looks wrong may only follow from them.
        ragged = Log(bad_rows=tuple(row for part in loaded for row in part.loaded.ragged))
        log = _readable(log + of_copies + ragged, loaded, choices)
        parts, log = self._settled(loaded, needed, choices, before, log)
        parts, of_cells, date_orders = grouping.converted(parts, choices, before.about, before.date_orders)
        log = _readable(log + of_cells, loaded, choices)
        currency, of_currency = currencies.settle(dict(log.currencies), choices.currency, db)
        source_of = partial(before.source, choices)
        found = assembly.contents(parts, log + of_currency, set(seen), choices, db, source_of)
        log = _readable(found.log, loaded, choices)

        new = ((prints[each.table.name], each) for each in used if each.table.name not in seen)
        new_files = [File(mark, source_of(each) if each.kind in selection.OF_ORDERS else None) for mark, each in new]
        batch = Batch.of(
            *(self._staging, formats.several([path.name for path in self.paths], "file"), source),
            **found.rows,
            currency=currency,
            files=new_files,
            documents=[before.after({each.signature: chosen[each.table.name] for each in used}, date_orders)],
        )
        comparison = comparing.compare(db, batch, choices)
        if not (comparison.totals.rows or comparison.overlaps.notes):
            why = min(log.bad_rows) if log.bad_rows else log.notes[0].text if log.row_changes and log.notes else ""
            raise EnclaveError(f"There are no rows to import: the files have a header and no data. {why}".strip())
        notes = (*comparison.notes(), *log.notes)
        return Plan(comparison, notes, tuple(sorted(log.bad_rows)), found.row_counts, len(seen))

    def _lay_out(self, choices: Choices, before: Memory, db: Reader) -> list[Layout]:
        tables = self._read_headers(choices, before)
        ruled_out = [name for name, kind in choices.kinds.items() if kind == "unused"]
        sampled = [(table, samples.Sample(partial(self.first_rows, table, samples.ROWS))) for table in tables]
        for alone in (False, True):  # a name like "summary" rules a table out only if another is left
            each = [recognition.lay_out(table, rows, choices, before.about(table), alone) for table, rows in sampled]
            each = each if db.value("SELECT count(price) FROM product_records") else links.with_own_prices(each)
            self.layouts = links.linked(each, ruled_out)
            if any(layout.kind != "unused" for layout in self.layouts):
                break
        recognition.require_known(tables, choices)
        return self.layouts

    def _read_headers(self, choices: Choices, before: Memory) -> list[Table]:
        if not self._tables or choices.encoding != self._encoding:
            mapped = {names.key(name) for each in (choices, *before.layouts.values()) for name in each.columns}
            self._tables = files.Files(
                self._staging,
                lambda row: matching.count_known(row) + sum(names.key(cell) in mapped for cell in row),
                choices.encoding,
                [before.encoding] if before.encoding else USUAL,
            ).tables(self.paths)
            self._encoding, self._loaded = choices.encoding, {}
            paths = dict.fromkeys(table.file for table in self._tables)
            self._digests = {path: self._hashing.submit(memory.digest, path) for path in paths}
        return self._tables

    def _part(self, group: Sequence[Layout]) -> Part:
        first, wanted = group[0], tuple(layout.table.name for layout in group)
        if wanted not in self._loaded:
            tables = {number: table for number, table in enumerate(self._tables) if table.name in wanted}
            # Amazon and others leave off a row's empty last cells.
            self._loaded[wanted] = loading.load(self._staging, tables, bool(first.platform))
        loaded = self._loaded[wanted]
        others = {each.header for each in self._tables} - {first.table.header}
        keys = frozenset(names.key(name) for header in others for name in header)
        layout = replace(first, table=replace(first.table, name=loaded.name), files=wanted, other_keys=keys)
        return Part(self._staging, loaded.name, loaded.relation, Log(), layout, loaded)

    def _settled(
        self, parts: Sequence[Part], needed: Sequence[Layout], choices: Choices, before: Memory, log: Log
    ) -> tuple[list[Part], Log]:
        """Checks the tables' layouts against their rows, and joins their lookups."""
        tables = [part for part in parts if part.layout.kind == "lookup"]
        found: list[Part] = []
        for part in (part for part in parts if part.layout.kind != "lookup"):
            part = grouping.settled(part, needed, before.settled(part.layout, choices))
            if not choices.skip_bad_rows:
                evidence.require_names(part.layout)
            self.layouts = [
                replace(part.layout, table=each.table) if each.table.name in part.layout.files else each
                for each in self.layouts
            ]
            part = lookups.joined(part, tables)
            found, log = [*found, replace(part, log=Log())], log + part.log
        return found, log


def _readable(log: Log, parts: Sequence[Part], choices: Choices) -> Log:
    """Offers to skip bad rows, unless that would leave nothing of a table."""
    if not log.bad_rows or choices.skip_bad_rows:
        return log
    for part in parts:
        own = [row for row in log.bad_rows if row.table in part.layout.files]
        if own and part.rows_in_files + log.changes_to(part.names).total() <= 0:
            raise EnclaveError(f"{BadRows(own).question}\nNo row of {part.name} can be read.")
    raise BadRows(log.bad_rows)
