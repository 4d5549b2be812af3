"""The command line. Each command loads what it needs only when it runs, so that all of them start quickly."""

import gc
import io
import logging
import sys
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from enclave.base import error_log
from enclave.base.errors import EnclaveError
from enclave.cli import calls, connections, importing, mcp
from enclave.cli.stores import PrivacyOption, StoreOption, chosen_store

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    store: StoreOption = None,
    version: Annotated[bool, typer.Option("--version", help="Print the version and stop.")] = False,
) -> None:
    """A shop's back-office where AI agents get answers, never rows. With no command, opens the window."""
    if version:
        from importlib import metadata

        print(f"enclave {metadata.version('enclave')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        gc.disable()  # loading makes no garbage, and the window then collects on its own thread
        try:
            from enclave.ui.app import run
        except ImportError as error:
            raise EnclaveError(
                f"Qt cannot be loaded ({error}). scripts/run installs the libraries it needs."
            ) from error
        raise typer.Exit(run(chosen_store(store), asked_for=store is not None))
    if store:
        raise EnclaveError(f"Put --store after the command's name: enclave {context.invoked_subcommand} --store FILE")


@app.command()
def demo(
    store: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")] = Path("northwind.duckdb"),
    privacy: PrivacyOption = None,
) -> None:
    """Write a fresh demo store. It never overwrites a file."""
    from enclave.store.demo import write_demo

    write_demo(store.expanduser())
    if privacy:
        from enclave.privacy.limits import set_level
        from enclave.store import Store

        with Store(store.expanduser()) as written, written.write() as db:
            set_level(db, privacy)
    print(f"Wrote the demo to {store}. Open it with: enclave --store {store}")


app.command("import")(importing.import_files)
app.command()(connections.connect)
app.command()(connections.sync)
app.command()(calls.tools)
app.command()(calls.call)
app.command()(mcp.mcp)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # replies are UTF-8, whatever the console's code page
    try:
        error_log.start()
        app(prog_name="enclave")
    except EnclaveError as error:
        _stop(error.message)
    except OSError as error:
        _stop(f"{error.filename or 'Enclave'}: {error.strerror or error}.")
    except Exception:
        logging.getLogger(__name__).exception("The command failed")
        sys.exit(f"Enclave hit an unexpected error. The details are in {error_log.path()}.")


def _stop(why: str) -> NoReturn:
    if sys.stderr is None:  # as under `enclave-window` on Windows
        logging.getLogger(__name__).error(why)
    sys.exit(why)
