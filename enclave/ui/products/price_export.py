"""Saves the changed prices as a file for each of the shop's platforms."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QWidget

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.exporting import write_table
from enclave.inventory.price_files import PriceFile, mark_exported, price_files
from enclave.ui.context import Context
from enclave.ui.file_dialogs import choose_new_file


def export_prices(context: Context, owner: QWidget) -> None:
    """The prices go on waiting until every file is saved, since a product can be on several platforms."""

    def ask(files: Sequence[PriceFile], paths: Sequence[Path] = ()) -> None:
        if len(paths) < len(files):
            platform = files[len(paths)].platform
            name = f"New prices for {platform}" if platform else "New prices"
            choose_new_file(owner, name, {"CSV": "csv"}, lambda path: ask(files, [*paths, path]))
        elif files:
            context.work(owner, lambda: _save(context, files, paths), context.tell)

    context.read(owner, price_files, ask)


def _save(context: Context, files: Sequence[PriceFile], paths: Sequence[Path]) -> str:
    if len(set(paths)) < len(paths):
        raise EnclaveError("Each platform needs a file of its own. Nothing was saved.")
    for file, path in zip(files, paths, strict=True):
        headings = list(dict.fromkeys(heading for row in file.rows for heading in row))
        write_table(path, headings, ([row.get(heading) for heading in headings] for row in file.rows))
    prices = {key: price for file in files for key, price in file.prices.items()}
    with context.store.write() as db:
        mark_exported(db, prices)
    saved, places = formats.counted(len(prices), "new price"), " and ".join(map(str, paths))
    message = f"Saved {saved} to {places}, to import into your shop's platform."
    if any(cell and cell.startswith(tuple("=+-@")) for file in files for row in file.rows for cell in row.values()):
        message += " First remove the apostrophes that keep cells starting with =, +, - or @ from running as formulas."
    return message
