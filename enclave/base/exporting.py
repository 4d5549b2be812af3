"""Writes rows as CSV or xlsx. Text stays text, even where it looks like a formula."""

import csv
import itertools
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

from enclave.base import scratch
from enclave.base.errors import EnclaveError

Rows = Iterable[Sequence[object]]

XLSX_ROWS = 1_048_575
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


def write_table(path: Path, headings: Sequence[str], rows: Rows) -> None:
    """A workbook if the name ends in .xlsx, and CSV otherwise."""
    with replacing(path) as draft:
        (_write_xlsx if path.suffix.lower() == ".xlsx" else _write_csv)(draft, headings, rows)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a temporary path to write to. The file replaces `path` only if the block succeeds."""
    try:
        with scratch.folder(path.parent) as folder:
            draft = folder / path.name
            yield draft
            draft.replace(path)
    except OSError as error:
        raise EnclaveError(f"{path} cannot be written: {error.strerror}.", "failed") from error


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text))


def _write_csv(path: Path, headings: Sequence[str], rows: Rows) -> None:
    # Without the byte order mark, Excel reads UTF-8 as the machine's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(_csv_cell, row) for row in itertools.chain([headings], rows))


def _csv_cell(value: object) -> object:
    if isinstance(value, Decimal):
        return f"{value.normalize():f}"
    # A spreadsheet shows a cell with a leading apostrophe as text instead of running it.
    return f"'{value}" if isinstance(value, str) and looks_like_formula(value) else value


def _write_xlsx(path: Path, headings: Sequence[str], rows: Rows) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "remove_timezone": True}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as book:
        sheet = book.add_worksheet()
        bold = book.add_format({"bold": True})
        day, moment = (book.add_format({"num_format": form}) for form in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(headings):
            sheet.set_column(column, column, max(len(heading) + 2, 18))
            sheet.write_string(0, column, heading, bold)
        for number, row in enumerate(rows, 1):
            if number > XLSX_ROWS:
                raise EnclaveError(f"A workbook holds at most {XLSX_ROWS:,} rows. Filter the table, or export CSV.")
            for column, value in enumerate(row):
                if isinstance(value, bool):
                    sheet.write_boolean(number, column, value)
                elif isinstance(value, int | float | Decimal) and math.isfinite(value):
                    sheet.write_number(number, column, value)
                elif isinstance(value, date):
                    sheet.write_datetime(number, column, value, moment if isinstance(value, datetime) else day)
                elif value is not None:
                    sheet.write_string(number, column, str(value))
