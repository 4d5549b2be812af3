"""Which store a command works on."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from enclave.base import home

StoreOption = Annotated[
    Path | None,
    typer.Option("--store", metavar="FILE", help="The shop's store. By default the last one opened, or the demo."),
]
PrivacyOption = Annotated[
    Literal["standard", "strict"] | None,
    typer.Option("--privacy", help="At the strict level agents get only plain totals. Only the window can loosen it."),
]


def chosen_store(store: Path | None) -> Path:
    if store:
        return store.expanduser().resolve()
    if recent := home.recent_stores():
        return recent[0]
    from enclave.store.demo import own_demo

    return own_demo()
