"""`enclave import`."""

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from enclave.base import home
from enclave.base.errors import EnclaveError
from enclave.cli.progress import Progress, progress
from enclave.cli.stores import PATH, new_store_option, privacy_option

if TYPE_CHECKING:
    from enclave.runtime.imports import ImportOutcome, ImportRequest

_KINDS = ("orders", "products", "customers", "offers", "suppliers", "unused")
_DAY = click.DateTime(["%Y-%m-%d"])
_SHAPES = {"--map": "COLUMN=FIELD", "--status": "WORD={}", "--as": "[FILE=]{}"}


@click.command("import")
@click.argument("paths", type=PATH, nargs=-1, required=True, metavar="PATH...")
@new_store_option
@click.option("--source", metavar="NAME", help="Whose orders these are, such as a web shop or a till.")
@click.option("--counted-on", type=_DAY, metavar="DAY", help="The day of a stock count that names none, as 2025-03-01.")
@click.option("--main-location", metavar="NAME", help="Which of the files' locations is the main one.")
@click.option("--dates", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 03/04/25.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="How to read 1.200.")
@click.option("--currency", metavar="CODE", help="The currency. Others are left out.")
@click.option("--map", "columns", multiple=True, metavar="COLUMN=FIELD", help="What a column is. Repeatable.")
@click.option("--encoding", metavar="NAME", help="The files' encoding, such as cp1250.")
@click.option("--as", "kinds", multiple=True, metavar="[FILE=]KIND", help=f"What files hold: {', '.join(_KINDS)}.")
@click.option("--status", "statuses", multiple=True, metavar="WORD=STATUS", help="What a status means. Repeatable.")
@click.option("--supplier", metavar="NAME", help="Whose price list this is.")
@click.option("--overlap", type=click.Choice(["replace", "add"]), help="For orders that may be ones that the shop has.")
@click.option("--skip-bad-rows", is_flag=True, help="Skip and list unreadable rows.")
@click.option("--overwrite-prices", is_flag=True, help="Also replace prices changed here and not yet sent.")
@click.option("--overwrite-edits", is_flag=True, help="Also replace prices, costs and other figures typed here.")
@click.option("--keep-stock", is_flag=True, help="Leave out counts that would replace a receipt or a count made here.")
@privacy_option
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--again", is_flag=True, help="Import files that the store has had before.")
def import_files(
    paths: Sequence[Path],
    store: Path | None,
    counted_on: datetime | None,
    currency: str | None,
    columns: Sequence[str],
    kinds: Sequence[str],
    statuses: Sequence[str],
    privacy: Literal["standard", "strict"] | None,
    dry_run: bool,
    **plain_choices: str | bool | None,
) -> None:
    """Import orders, products, customers or price lists from files.

    Each PATH is a file, a zip or a folder.
    """
    from enclave.importing.choices import EVERY_TABLE, Choices
    from enclave.runtime.imports import ImportRequest

    of_files = [each if "=" in each else f"{EVERY_TABLE}={each}" for each in kinds]
    choices = Choices().and_also(
        {
            **plain_choices,
            "currency": currency and currency.upper(),
            "columns": _pairs("--map", columns),
            "kinds": ({EVERY_TABLE: "offers"} if plain_choices["supplier"] else {}) | _pairs("--as", of_files, _KINDS),
            "statuses": _pairs("--status", statuses, ("completed", "pending", "cancelled", "returned")),
            "counted_on": counted_on and counted_on.date(),
        }
    )
    files = tuple(path.expanduser().absolute() for path in paths)
    request = ImportRequest(paths=files, choices=choices, dry_run=dry_run, privacy=privacy)
    with progress() as on_progress:
        _import(request, store and store.expanduser().resolve(), on_progress)


def _show(outcome: "ImportOutcome") -> None:
    print(outcome.summary, flush=True)
    for warning in outcome.warnings:
        print(warning, file=sys.stderr)


def _pairs(flag: str, given: Sequence[str], allowed: Sequence[str] = ()) -> dict[str, str]:
    pairs = {}
    for pair in given:
        name, _, value = (part.strip() for part in pair.rpartition("="))
        if not name or not value or (allowed and value.lower() not in allowed):
            wanted = _SHAPES[flag].format("|".join(allowed))
            raise EnclaveError(f"{flag} takes {wanted}, not {pair!r}.")
        pairs[name] = value.lower()
    return pairs


def _import(request: "ImportRequest", given: Path | None, on_progress: Progress) -> None:
    from enclave.runtime import import_report

    path = given or next(iter(home.recent_stores()), None)
    outcome = _into_existing(request, path, on_progress) if path and path.exists() else None
    if outcome and outcome.is_demo and given:
        raise EnclaveError(f"{given} is the demo, and your own data never goes into it. Name a new file with --store.")
    done = "Imported. File > Past imports in the window can undo it."
    if not outcome or outcome.is_demo:
        path = given or import_report.free_store_path("My shop")
        outcome, done = _into_new(request, path, on_progress), f"Made a new shop. Open it with: enclave --store {path}"
        if outcome.is_written and not given:
            home.remember_store(path)
    if outcome.is_written or request.dry_run:
        print(f"\n{done if outcome.is_written else 'Nothing was changed, as this was a dry run.'}")


def _into_new(request: "ImportRequest", path: Path, on_progress: Progress) -> "ImportOutcome":
    from enclave.importing.session import Import
    from enclave.ingest import writing
    from enclave.runtime import import_report
    from enclave.runtime.imports import ImportOutcome
    from enclave.shop import Shop

    with Import(request.paths, on_progress) as job:
        plan = job.plan(request.choices, None)
        _show(outcome := ImportOutcome.foreseen(job, plan, request))
        if plan.comparison and outcome.is_written:
            writing.into_new_store(plan.comparison, path, import_report.shop_name(path), request.sharing)
            Shop(path).close()  # makes the rollup, which the first launch would otherwise wait for
        return outcome


def _into_existing(request: "ImportRequest", path: Path, on_progress: Progress) -> "ImportOutcome":
    from enclave.runtime.imports import ImportOutcome, import_into
    from enclave.runtime.link.client import Link
    from enclave.runtime.link.taking import take_over
    from enclave.runtime.loop import ToolLoop

    async def run() -> ImportOutcome:
        way_in = await take_over(path)
        try:
            if isinstance(way_in, Link):
                on_progress("Waiting for your approval in Enclave's window")
                outcome = ImportOutcome.model_validate(
                    await way_in.request("import", request=request.model_dump(mode="json"))
                )
                if not outcome.is_demo:
                    _show(outcome)
                return outcome
            with way_in.kept() as shop:
                return await import_into(shop, request, needs_approval=False, on_progress=on_progress, on_plan=_show)
        finally:
            await way_in.close()

    with ToolLoop() as loop:
        return loop.run(run())
