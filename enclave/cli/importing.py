"""`enclave import`."""

import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from enclave.base import home
from enclave.base.errors import EnclaveError
from enclave.cli.progress import Progress, progress
from enclave.cli.stores import PrivacyOption

if TYPE_CHECKING:
    from enclave.runtime.imports import ImportOutcome, ImportRequest

_KINDS = ("orders", "products", "customers", "offers", "unused")
_SHAPES = {"--map": "COLUMN=FIELD", "--status": "WORD={}", "--as": "[FILE=]{}"}


def import_files(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, zips or folders.")],
    store: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The shop's store, made if need be. By default the last one opened."),
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose orders these are, such as a web shop or a till.")
    ] = None,
    counted_on: Annotated[
        datetime | None,
        typer.Option(
            metavar="DAY", formats=["%Y-%m-%d"], help="The day of a stock count that names none, as 2025-03-01."
        ),
    ] = None,
    main_location: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of the files' locations is the main one.")
    ] = None,
    dates: Annotated[Literal["dmy", "mdy", "ymd"] | None, typer.Option(help="How to read 03/04/25.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="How to read 1.200.")] = None,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="The currency. Others are left out.")] = None,
    columns: Annotated[
        list[str] | None, typer.Option("--map", metavar="COLUMN=FIELD", help="What a column is. Repeatable.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(metavar="NAME", help="The files' encoding, such as cp1250.")] = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option("--as", metavar="[FILE=]KIND", help="What files hold: orders, products, customers or offers."),
    ] = None,
    statuses: Annotated[
        list[str] | None, typer.Option("--status", metavar="WORD=STATUS", help="What a status means. Repeatable.")
    ] = None,
    supplier: Annotated[str | None, typer.Option(metavar="NAME", help="Whose price list this is.")] = None,
    overlap: Annotated[
        Literal["replace", "add"] | None, typer.Option(help="For orders that may be ones that the shop has.")
    ] = None,
    skip_bad_rows: Annotated[bool, typer.Option("--skip-bad-rows", help="Skip and list unreadable rows.")] = False,
    overwrite_prices: Annotated[
        bool, typer.Option("--overwrite-prices", help="Also replace prices changed here and not yet sent.")
    ] = False,
    overwrite_edits: Annotated[
        bool, typer.Option("--overwrite-edits", help="Also replace prices, costs and other figures typed here.")
    ] = False,
    keep_stock: Annotated[
        bool, typer.Option("--keep-stock", help="Leave out counts that would replace a receipt or a count made here.")
    ] = False,
    privacy: PrivacyOption = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what would change.")] = False,
    again: Annotated[bool, typer.Option("--again", help="Import files that the store has had before.")] = False,
) -> None:
    """Import orders, products, customers or price lists from files or a folder."""
    from enclave.importing.choices import EVERY_TABLE, Choices
    from enclave.runtime.imports import ImportRequest

    of_files = [each if "=" in each else f"{EVERY_TABLE}={each}" for each in kinds or ()]
    choices = Choices().and_also(
        {
            "dates": dates,
            "decimal": decimal,
            "currency": currency and currency.upper(),
            "columns": _pairs("--map", columns),
            "kinds": ({EVERY_TABLE: "offers"} if supplier else {}) | _pairs("--as", of_files, _KINDS),
            "encoding": encoding,
            "statuses": _pairs("--status", statuses, ("completed", "pending", "cancelled", "returned")),
            "supplier": supplier,
            "overlap": overlap,
            "skip_bad_rows": skip_bad_rows,
            "overwrite_prices": overwrite_prices,
            "overwrite_edits": overwrite_edits,
            "keep_stock": keep_stock,
            "again": again,
            "source": source,
            "counted_on": counted_on and counted_on.date(),
            "main_location": main_location,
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


def _pairs(flag: str, given: Sequence[str] | None, allowed: Sequence[str] = ()) -> dict[str, str]:
    pairs = {}
    for pair in given or ():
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
