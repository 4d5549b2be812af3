"""An import into a store that is open. One that reaches a window over the link needs the operator's approval."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from enclave.approvals.changes import Approved, Origin, Preview
from enclave.base.callers import COMMAND_LINE
from enclave.base.errors import EnclaveError
from enclave.importing import report, storing
from enclave.importing.choices import Choices
from enclave.importing.memory import Memory
from enclave.importing.plan import Plan
from enclave.importing.session import Import, explained
from enclave.shop import Shop
from enclave.store import Profile, Reader, Writer

T = TypeVar("T")

_NOTES_SHOWN = 6


class Request(BaseModel, frozen=True):
    paths: tuple[Path, ...]
    choices: Choices


class Outcome(BaseModel, frozen=True):
    # The store is the demo, which takes no imports, so nothing was done.
    is_demo: bool = False
    summary: str = ""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class _ImportChange:
    plan: Plan
    reason: str

    def preview(self, db: Reader) -> Preview:
        warnings = tuple(report.warnings(self.plan)[:_NOTES_SHOWN])
        return Preview("Import files", "other", db.load(Memory), facts=self.plan.totals.facts(), warnings=warnings)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        with explained(self.plan.staging):
            storing.apply(db, self.plan)
        return {}


async def serve_import(shop: Shop, request: object) -> object:
    """Answers `link.request("import", request=...)`."""
    try:
        asked = Request.model_validate(request)
    except ValidationError:
        raise EnclaveError("The import request is not one that this Enclave understands.") from None
    return (await import_into(shop, asked, needs_approval=True)).model_dump(mode="json")


async def import_into(
    shop: Shop, request: Request, *, needs_approval: bool, on_progress: Callable[[str], object] = lambda _: None
) -> Outcome:
    if await asyncio.to_thread(_is_demo, shop):
        return Outcome(is_demo=True)
    with Import(request.paths, on_progress) as job:
        plan = await _cancellable(job, lambda: job.plan(request.choices, shop.store))
        if plan.rows and needs_approval:
            await _propose(shop, job, plan)
        else:
            await _cancellable(job, lambda: storing.into_store(plan, shop.store))
        return Outcome(summary=report.summary(job, plan), warnings=tuple(report.warnings(plan)))


async def _propose(shop: Shop, job: Import, plan: Plan) -> None:
    # The backup closes the file for a moment, which cannot happen inside the approval's transaction.
    backup = await _cancellable(job, lambda: storing.back_up(plan, shop.store))
    reason = f"enclave import {' '.join(path.name for path in job.paths)}"
    try:
        await shop.approvals.ask(_ImportChange(plan, reason[:500]), COMMAND_LINE, lambda _db, _done: None)
    except EnclaveError:
        if backup:  # or a run of declined imports would push out the backups that matter
            backup.path.unlink(missing_ok=True)
        raise


def _is_demo(shop: Shop) -> bool:
    with shop.store.read() as db:
        return db.load(Profile).is_demo


async def _cancellable(job: Import, work: Callable[[], T]) -> T:
    """Runs the work in a thread. A cancellation stops it, and waits until it has let go of the scratch files."""
    running = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        job.cancel()
        await asyncio.gather(running, return_exceptions=True)
        raise
