"""Imports new files from a watched folder. A file that cannot be imported without a question waits for the operator."""

import asyncio
import contextlib
import time
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from pathlib import Path

from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.importing.choices import Choices
from enclave.importing.memory import Memory
from enclave.importing.read.files import is_data_file
from enclave.importing.session import Import
from enclave.ingest import history, syncs, writing
from enclave.ingest.decisions import Unsettled
from enclave.ingest.syncs import Record
from enclave.runtime.imports import cancellable
from enclave.runtime.syncing import in_thread
from enclave.store import Reader, Store, Topic, Writer
from enclave.store.saved_connections import Connection

# A file counts as completely written once it has not changed for this many seconds.
QUIET_SECONDS = 2.0


@dataclass(frozen=True, order=True)
class _File:
    changed_at: float
    path: Path
    size: int

    @property
    def stamp(self) -> str:
        return f"{self.size} bytes at {self.changed_at}"


@dataclass(frozen=True)
class _ImportState:
    records: dict[str, Record]
    # The next import's id. It is saved with a waiting file, which is tried again when the id changes, because another
    # import may have answered the file's question.
    next_import: int
    last_import_day: date | None


async def import_new_files(store: Store, connection: Connection) -> tuple[str, list[str]]:
    """Returns a summary of what was imported, and a note for each file that waits for the operator."""
    state = await in_thread.read(store, lambda db: _import_state(db, connection))
    present = await asyncio.to_thread(_files, Path(connection.address))
    new = [each for each in present if not _is_handled(each, state)]
    if new and (age := time.time() - new[-1].changed_at) < QUIET_SECONDS:
        await asyncio.sleep(min(QUIET_SECONDS - age, QUIET_SECONDS))
        new = sorted(set(new).intersection(await asyncio.to_thread(_files, Path(connection.address))))
    imported = []
    for file in new:
        with Import([file.path]) as job:
            try:
                if await cancellable(job, partial(_import, job, file, store, state)):
                    imported.append(file.path.name)
                record = Record("file", file.path.name, file.stamp)
            except EnclaveError as error:
                question = error.question if isinstance(error, Unsettled) else error.message.partition("\n")[0]
                record = Record("file", file.path.name, f"{file.stamp}, {state.next_import}", question=question)
        await in_thread.write(store, partial(syncs.remember, connection=connection, kept=[record]))
    names = {each.path.name for each in present}
    removed = [record for name, record in state.records.items() if name not in names]
    await in_thread.write(store, lambda db: syncs.remember(db, connection, [], removed))
    records = await in_thread.read(store, lambda db: syncs.records(db, connection, "file"))
    waiting = [each for each in records.values() if each.question]
    notes = [f"{formats.shown(each.remote_id)} waits for you to import it. {each.question}" for each in waiting]
    return f"imported {formats.several(imported, 'file')}" if imported else "nothing new", notes


def pass_over(db: Writer, connection: Connection, name: str) -> None:
    """Skips a waiting file until it changes."""
    if record := syncs.records(db, connection, "file").get(name):
        syncs.remember(db, connection, [replace(record, digest=record.digest.partition(",")[0], question=None)])
        db.announce(Topic.CONNECTIONS)


def _import(job: Import, file: _File, store: Store, state: _ImportState) -> bool:
    """Returns False if the file was imported before. Raises `EnclaveError` if it needs the operator."""
    choices, day = Choices(recalls_source=True), min(date.fromtimestamp(file.changed_at), clock.today())
    if not (comparison := job.plan(choices, store).comparison):
        return False
    with store.read() as db:
        known = db.load(Memory).layouts
    if not all(each.platform or each.signature in known for each in job.layouts if each.kind != "unused"):
        raise EnclaveError("The shop has had no file with these columns yet.")
    if state.last_import_day and day < state.last_import_day:
        raise EnclaveError("It is older than the latest import, so it could bring back old figures.")
    # Date its counts on the day it was saved, so that later sales lower them.
    if day < clock.today() and comparison.totals.stock is not None:
        comparison = job.plan(choices.and_also({"counted_on": day}), store).comparison
    if comparison and (question := comparison.question()):
        raise question
    if comparison:
        writing.into_store(comparison, store)
    return comparison is not None


def _files(folder: Path) -> list[_File]:
    """The folder's data files, the oldest first, so that later exports win. Empty files are unfinished downloads."""
    try:
        paths = [each for each in folder.iterdir() if is_data_file(each.relative_to(folder))]
    except OSError as error:
        raise EnclaveError(f"The folder {folder} cannot be read: {error.strerror}.", "failed") from error
    found = []
    for path in paths:
        with contextlib.suppress(OSError):
            if path.is_file() and (about := path.stat()).st_size:
                found.append(_File(about.st_mtime, path, about.st_size))
    return sorted(found)


def _is_handled(file: _File, state: _ImportState) -> bool:
    record = state.records.get(file.path.name)
    return record is not None and record.digest in (file.stamp, f"{file.stamp}, {state.next_import}")


def _import_state(db: Reader, connection: Connection) -> _ImportState:
    last = db.value("SELECT max(imported_at) FROM imports WHERE undone_at IS NULL")
    return _ImportState(syncs.records(db, connection, "file"), history.next_id(db), last and clock.local(last).date())
