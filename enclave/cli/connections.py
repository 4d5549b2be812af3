"""`enclave connect` and `enclave sync`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from enclave.base import home
from enclave.base.errors import EnclaveError
from enclave.cli.progress import progress
from enclave.cli.stores import chosen_store, new_store_option, store_option

if TYPE_CHECKING:
    from enclave.connections.keys import Keys
    from enclave.store.saved_connections import Kind


@click.command()
@click.argument("kind", type=click.Choice(["woocommerce", "shopify", "folder"]), metavar="woocommerce|shopify|folder")
@click.argument("address", metavar="URL|SHOP|PATH")
@new_store_option
def connect(kind: "Kind", address: str, store: Path | None) -> None:
    """Connect a shop, or watch a folder. It asks for the keys, or reads $ENCLAVE_KEY and $ENCLAVE_SECRET."""
    from enclave.connections import addresses

    address = addresses.checked(kind, address)
    keys = None if kind == "folder" else _keys(kind)
    given = store and store.expanduser().resolve()
    path, notes = given or next(iter(home.recent_stores()), None), None
    if path and path.exists():
        notes = _ask_holder(path, "connect", keys, kind=kind, address=address)
        if notes is None and given:
            raise EnclaveError(
                f"{given} is the demo, and your own data never goes into it. Name a new file with --store."
            )
    if notes is None:
        path, notes = _into_new(kind, address, keys, given)
    print(f"Connected to {address}. Bring in what it has with: enclave sync --store {path}", flush=True)
    for note in notes:
        print(note, file=sys.stderr)


@click.command()
@store_option
def sync(store: Path | None) -> None:
    """Bring in what is new from every connection. It never sends anything."""
    from enclave.connections.keys import Keys
    from enclave.runtime.syncing import SyncOutcome

    outcomes = [SyncOutcome(**each) for each in _ask_holder(chosen_store(store), "sync", Keys.from_environment())]
    if not outcomes:
        raise EnclaveError("This shop has no connection. Make one with: enclave connect")
    for each in outcomes:
        print(
            f"{each.name}: {each.text}{'.' * (not each.is_failure)}",
            file=sys.stderr if each.is_failure else sys.stdout,
            flush=True,
        )
        for note in each.notes:
            print(note, file=sys.stderr)
    if any(each.is_failure for each in outcomes):
        sys.exit(1)


def _keys(kind: "Kind") -> "Keys":
    from enclave.connections.instructions import INSTRUCTIONS
    from enclave.connections.keys import Keys

    if found := Keys.from_environment():
        return found
    how = INSTRUCTIONS[kind]
    print("\n".join(f"{number}. {step}" for number, step in enumerate(how.steps, 1)), file=sys.stderr)
    try:
        ask = (
            click.prompt(name, "", hide_input=sys.stdin.isatty(), show_default=False, err=True)
            for name in (how.key, how.secret)
        )
        return Keys.checked(*ask)
    except click.Abort:
        raise EnclaveError("\nNo key was given. Type it in, or set ENCLAVE_KEY and ENCLAVE_SECRET.") from None


def _into_new(kind: "Kind", address: str, keys: "Keys | None", given: Path | None) -> tuple[Path, list[str]]:
    import asyncio

    from enclave.runtime import import_report
    from enclave.runtime.syncing import commands, connecting

    new = asyncio.run(connecting.tested(kind, address, keys))
    path = given or import_report.free_store_path(new.shop_name)
    connecting.into_new_store(new, path, new.shop_name if new.account else import_report.shop_name(path))
    if not given:
        home.remember_store(path)
    return path, commands.finish(new)


def _ask_holder(path: Path, op: str, keys: "Keys | None", **fields: object) -> Any:
    """Runs the command in the process that holds the store: the window if one has it open, and otherwise this one."""
    from enclave.runtime.link.client import Link
    from enclave.runtime.link.taking import take_over
    from enclave.runtime.loop import ToolLoop
    from enclave.runtime.syncing.commands import serve

    fields["keys"] = keys and [keys.key, keys.secret]

    async def run() -> object:
        way_in = await take_over(path)
        try:
            if isinstance(way_in, Link):
                on_progress("Waiting for Enclave's window")
                return await way_in.request(op, **fields)
            way_in.syncer.progressed.subscribe(lambda step: step and on_progress(step.text))
            with way_in.kept() as shop:
                return await serve(shop, way_in.syncer, {"op": op, **fields}, needs_approval=False)
        finally:
            await way_in.close()

    with progress() as on_progress, ToolLoop() as loop:
        return loop.run(run())
