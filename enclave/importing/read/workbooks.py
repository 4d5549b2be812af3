"""Reads the sheets of xlsx, xls and ods files, as the text that their cells show."""

import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime
from functools import partial
from itertools import islice
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from enclave.base.errors import EnclaveError
from enclave.importing import limits
from enclave.importing.read import tables
from enclave.importing.read.tables import STORED_NUMBER, Recogniser, Row, Table


def read(name: str, path: Path, recognised: Recogniser) -> list[Table]:
    """A table for each visible sheet that holds anything."""
    if zipfile.is_zipfile(path):
        _require_small_sheets(name, path)
    try:
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [workbook.get_sheet_by_name(sheet) for sheet in visible]
    except PasswordError:
        raise EnclaveError(f"{name} is protected by a password. Save a copy without one.") from None
    except CalamineError as error:
        raise EnclaveError(f"{name} is damaged, or is not a workbook ({error}).") from None
    found = []
    for sheet in sheets:
        if start := list(islice(_rows(sheet), tables.ROWS_SEARCHED)):
            line, cells = tables.find_header(start, recognised)
            title, rows = f"{name} [{sheet.name}]", partial(_rows, sheet, line)
            found.append(Table(title, tables.column_names(title, cells), rows, path, stores_numbers=True))
    return found


def _rows(sheet: CalamineSheet, after_line: int = 0) -> Iterator[Row]:
    if sheet.start is None:
        return
    for line, values in enumerate(sheet.iter_rows(), 1):
        if line > after_line and any(value != "" for value in values):
            yield line, [_text(value) for value in values]


def _text(value: object) -> str:
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{STORED_NUMBER}{value:.15g}"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return value.isoformat() if isinstance(value, date) else str(value)


def _require_small_sheets(name: str, path: Path) -> None:
    """A sheet is read as a full rectangle, so one cell in its far corner would take all the memory there is."""
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.WORKBOOK_UNPACKED_BYTES:
            raise EnclaveError(
                f"{name} unpacks to more than {limits.WORKBOOK_UNPACKED_BYTES // 10**9} GB, the limit for a workbook. "
                "Save it as CSV."
            )
        for entry in archive.namelist():
            if entry.startswith("xl/worksheets/") and _extent(archive, entry) > limits.SHEET_CELLS:
                raise EnclaveError(
                    f"A sheet of {name} spans more than {limits.SHEET_CELLS:,} cells, which is the limit. "
                    "Delete stray cells far from the data, or save it as CSV."
                )


def _extent(archive: zipfile.ZipFile, entry: str) -> int:
    """Rows times columns, up to the last cell that holds something."""
    rows = columns = 0
    with archive.open(entry) as sheet:
        while block := sheet.read(1 << 24):
            if cells := re.findall(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', block):
                rows = max(rows, int(cells[-1][1]))
                widest = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters))
                columns = max(columns, sum((letter - 64) * 26**place for place, letter in enumerate(widest[::-1])))
    return rows * columns
