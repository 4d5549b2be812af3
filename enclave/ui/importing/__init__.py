"""The import wizard."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from enclave.importing.sources import SUFFIXES
from enclave.ui.context import Context
from enclave.ui.importing.wizard import ImportWizard
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import button, label, row

_WHAT = (
    "Bring in orders, products with stock, customers or a supplier's price list. Exports from Shopify, WooCommerce, "
    "Square, Etsy and Amazon are recognised, and so are spreadsheets of your own. Or drop files on the window."
)
_HOW = "CSV, Excel, OpenDocument, Parquet or a zip. Nothing changes until you have checked the totals."


def start_import(context: Context, paths: list[Path]) -> None:
    """With no paths, asks for them."""
    if paths:
        ImportWizard(context, paths).open()
        return
    dialog = Dialog(context.window, "Import")

    def chosen(paths: list[Path]) -> None:
        dialog.accept()
        start_import(context, paths)

    files = button("Choose files…", lambda: _choose(dialog, QFileDialog.FileMode.ExistingFiles, chosen), "primary")
    files.setDefault(True)
    folder = button("Choose a folder…", lambda: _choose(dialog, QFileDialog.FileMode.Directory, chosen))
    answers = row(button("Cancel", dialog.reject), None, folder, files)
    dialog.lay_out(label(_WHAT, wrap=True), label(_HOW, "muted", wrap=True), answers)
    dialog.open()


def _choose(parent: QWidget, mode: QFileDialog.FileMode, then: Callable[[list[Path]], object]) -> None:
    dialog = QFileDialog(parent, "Import", str(Path.home()))
    dialog.setFileMode(mode)
    dialog.setNameFilters([f"Shop data ({' '.join(f'*{suffix}' for suffix in SUFFIXES)})", "All files (*)"])
    dialog.accepted.connect(lambda: then([Path(path) for path in dialog.selectedFiles()]))
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()
