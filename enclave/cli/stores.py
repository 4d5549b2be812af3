"""Which store a command works on, and the options that several commands share."""

from pathlib import Path

import click

from enclave.base import home

PATH = click.Path(path_type=Path, readable=False)

store_option = click.option(
    "--store", type=PATH, metavar="FILE", help="The shop's store. By default the last one opened, or the demo."
)
new_store_option = click.option(
    "--store", type=PATH, metavar="FILE", help="The shop's store, made if need be. By default the last one opened."
)
privacy_option = click.option(
    "--privacy",
    type=click.Choice(["standard", "strict"]),
    help="At the strict level agents get only plain totals. Only the window can loosen it.",
)


def chosen_store(store: Path | None) -> Path:
    if store:
        return store.expanduser().resolve()
    if recent := home.recent_stores():
        return recent[0]
    from enclave.store.demo import own_demo

    return own_demo()
