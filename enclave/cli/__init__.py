"""The command line. Each command loads what it needs only when it runs, so that all of them start quickly."""

import gc
import io
import logging
import sys
from pathlib import Path
from typing import Literal, NoReturn

import click

from enclave.base import error_log
from enclave.base.errors import EnclaveError
from enclave.cli import calls, connections, importing, mcp
from enclave.cli.stores import PATH, chosen_store, privacy_option, store_option

_COMMANDS = [importing.import_files, connections.connect, connections.sync, calls.tools, calls.call, mcp.mcp]
_INTERRUPTED = 130
_ERROR_ICON = 0x10


@click.group(commands=_COMMANDS, invoke_without_command=True)
@store_option
@click.version_option(package_name="enclave", message="enclave %(version)s", help="Print the version and stop.")
@click.pass_context
def app(context: click.Context, store: Path | None) -> None:
    """A shop's back-office where AI agents get answers, never rows. With no command, opens the window."""
    if context.invoked_subcommand is None:
        gc.disable()  # importing makes no garbage, and the window later collects it on Qt's thread
        try:
            from enclave.ui.startup import run
        except ImportError as error:
            raise EnclaveError(
                f"Qt cannot be loaded ({error}). scripts/run installs the libraries it needs."
            ) from error
        sys.exit(run(chosen_store(store), asked_for=store is not None))
    if store:
        raise EnclaveError(f"Put --store after the command's name: enclave {context.invoked_subcommand} --store FILE")


@app.command()
@click.option("--store", type=PATH, default="northwind.duckdb", metavar="FILE", help="The file to write.")
@privacy_option
def demo(store: Path, privacy: Literal["standard", "strict"] | None) -> None:
    """Write a fresh demo store. It never overwrites a file."""
    from enclave.store.demo import write_demo

    write_demo(store.expanduser())
    if privacy:
        from enclave.privacy.limits import set_level
        from enclave.store import Store

        with Store(store.expanduser()) as written, written.write() as db:
            set_level(db, privacy)
    print(f"Wrote the demo to {store}. Open it with: enclave --store {store}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="\n")  # replies are UTF-8, whatever the console's code page
    try:
        error_log.start()
        app(prog_name="enclave", standalone_mode=False)
    except click.ClickException as error:
        if sys.stderr is None:
            _stop(error.format_message())
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        sys.exit(_INTERRUPTED)
    except EnclaveError as error:
        _stop(error.message)
    except OSError as error:
        _stop(f"{error.filename or 'Enclave'}: {error.strerror or error}.")
    except Exception:
        logging.getLogger(__name__).exception("The command failed")
        _stop(f"Enclave hit an unexpected error. The details are in {error_log.path()}.")


def _stop(why: str) -> NoReturn:
    if sys.stderr is None:  # as under `enclave-window` on Windows
        logging.getLogger(__name__).error(why)
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.user32.MessageBoxW(None, why, "Enclave", _ERROR_ICON)
    sys.exit(why)
