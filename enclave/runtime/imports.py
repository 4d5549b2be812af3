"""An import into a store that is open. One that reaches a window over the link needs the operator's approval."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from pydantic import BaseModel, ValidationError

from enclave.approvals.changes import Approved, Origin, Preview
from enclave.base.callers import COMMAND_LINE
from enclave.base.errors import EnclaveError
from enclave.importing.choices import Choices
from enclave.importing.session import Import, Plan
from enclave.ingest import comparing, writing
from enclave.ingest.comparing import Comparison
from enclave.ingest.writing import Sharing
from enclave.privacy.limits import Level, Limits, set_level
from enclave.runtime import import_report
from enclave.shop import Shop
from enclave.store import Profile, Reader, Writer

T = TypeVar("T")

_NOTES_SHOWN = 6


class ImportRequest(BaseModel, frozen=True):
    paths: tuple[Path, ...]
    choices: Choices
    # Only says what would change.
    dry_run: bool = False
    # Only the window can loosen the level, so "standard" changes nothing, and a strict shop refuses it.
    privacy: Level | None = None

    @property
    def sharing(self) -> Sharing:
        return Sharing(level="strict" if self.privacy == "strict" else None)


class ImportOutcome(BaseModel, frozen=True):
    # The store is the demo, which takes no imports, so nothing was done.
    is_demo: bool = False
    summary: str = ""
    warnings: tuple[str, ...] = ()
    is_written: bool = False

    @classmethod
    def foreseen(cls, job: Import, plan: Plan, request: ImportRequest) -> Self:
        return cls(
            summary=import_report.summary(job, plan, in_full=request.dry_run),
            warnings=tuple(import_report.warnings(plan)),
            is_written=bool(plan.comparison) and not request.dry_run,
        )


@dataclass(frozen=True)
class _ImportChange:
    comparison: Comparison
    sharing: Sharing
    warnings: Sequence[str]
    reason: str

    def preview(self, db: Reader) -> Preview:
        comparison = self.comparison
        facts = (*comparison.facts(), *comparison.totals.facts(), *import_report.listed_differences(comparison))
        facts += (("Privacy", "Strict from now on"),) if self.sharing.level else ()
        return Preview("Import files", comparing.revision(db), (), facts, tuple(self.warnings[:_NOTES_SHOWN]))

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        with self.comparison.batch.staging.explaining():
            writing.write(db, self.comparison, self.sharing)
        return {}


async def serve_import(shop: Shop, request: object) -> object:
    """Answers `link.request("import", request=...)`."""
    try:
        asked = ImportRequest.model_validate(request)
    except ValidationError:
        raise EnclaveError("The import request is not one that this Enclave understands.") from None
    return (await import_into(shop, asked, needs_approval=True)).model_dump(mode="json")


async def import_into(
    shop: Shop,
    request: ImportRequest,
    *,
    needs_approval: bool,
    on_progress: Callable[[str], object] = lambda _: None,
    on_plan: Callable[[ImportOutcome], object] = lambda _: None,
) -> ImportOutcome:
    """`on_plan` is called with the outcome before anything is written."""
    profile, limits = await asyncio.to_thread(_settings, shop)
    if profile.is_demo:
        return ImportOutcome(is_demo=True)
    if limits.is_strict and request.privacy == "standard":
        raise EnclaveError("This shop is at the strict level. Only Settings > Privacy can loosen that.", "refused")
    with Import(request.paths, on_progress) as job:
        plan = await cancellable(job, lambda: job.plan(request.choices, shop.store))
        on_plan(outcome := ImportOutcome.foreseen(job, plan, request))
        if (comparison := plan.comparison) and outcome.is_written:
            if needs_approval:
                reason = f"enclave import {' '.join(path.name for path in job.paths)}"
                change = _ImportChange(
                    comparison, request.sharing, [note.text for note in import_report.window_notes(plan)], reason[:500]
                )
                backup = partial(writing.backed_up, comparison, shop.store)
                await shop.approvals.ask(change, COMMAND_LINE, lambda _db, _done: None, around=backup)
            else:
                await cancellable(job, lambda: writing.into_store(comparison, shop.store, request.sharing))
        elif request.sharing.level and not request.dry_run:
            await asyncio.to_thread(_make_strict, shop)
        return outcome


def _settings(shop: Shop) -> tuple[Profile, Limits]:
    with shop.store.read() as db:
        return db.load(Profile), db.load(Limits)


def _make_strict(shop: Shop) -> None:
    with shop.store.write() as db:
        set_level(db, "strict")


async def cancellable(job: Import, work: Callable[[], T]) -> T:
    """Runs the work in a thread. A cancellation stops it, and waits until it has stopped using the scratch files."""
    running = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        job.cancel()
        await asyncio.gather(running, return_exceptions=True)
        raise
