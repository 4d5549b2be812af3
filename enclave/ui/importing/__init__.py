"""The import wizard."""

from pathlib import Path

from enclave.ui.context import Context
from enclave.ui.importing.choosing import ChooseFiles
from enclave.ui.importing.wizard import ImportWizard


def start_import(context: Context, paths: list[Path]) -> None:
    """With no paths, asks for them."""
    if paths:
        ImportWizard(context, paths).open()
    else:
        ChooseFiles(context.window, lambda chosen: start_import(context, chosen)).open()
