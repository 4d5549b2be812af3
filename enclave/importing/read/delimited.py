"""Reads CSV and its relatives. Every cell stays text."""

import csv
import glob
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from enclave.base.errors import EnclaveError
from enclave.importing import limits
from enclave.importing.read.tables import ROWS_SEARCHED, Recogniser, Row, Table, column_names, find_header
from enclave.importing.read.text import not_in
from enclave.store import literal, quote

SEPARATORS = ",;\t|"
# Amazon's tab-separated reports never quote a cell, not even: "Nordic" lamp
_STARTS_WITH_QUOTED_WORD = re.compile(r'(?<![^\t])"[^"\t]+"[^"\t\r\n][^\t\r\n]*')


def read(name: str, path: Path, recognised: Recogniser, earlier: set[tuple[str, ...]]) -> Table | None:
    """The table in a UTF-8 file, or None if it is empty. A header that an `earlier` file had is taken at once."""
    csv.field_size_limit(limits.CELL_CHARACTERS)
    starts = {separator: _start(name, path, separator) for separator in _separators(path)}
    headers = {each: row for each, rows in starts.items() for row in reversed(rows) if tuple(row[1]) in earlier}
    headers = headers or {each: find_header(rows, recognised) for each, rows in starts.items() if rows}
    if not headers:
        next(_rows(name, path, ","), None)  # raises if the file is broken rather than empty
        return None

    def fit(separator: str) -> tuple[int, int]:
        _, cells = headers[separator]
        return recognised(cells[: limits.COLUMNS]) if len(cells) > 1 else 0, len(cells)

    separator = max(headers, key=fit)
    header_line, cells = headers[separator]
    if fit(separator)[0] > 1:
        earlier.add(tuple(cells))
    # Some programs end every row but the header with a separator.
    filled = [row for line, row in starts[separator] if line > header_line and any(row)]
    if filled and all(len(row) == len(cells) + 1 and not row[-1] for row in filled):
        cells = [*cells, ""]
    header = column_names(name, cells)

    def rows() -> Iterator[Row]:
        for line, cells in _rows(name, path, separator):
            if line > header_line:
                yield line, cells if any(cells[1:]) else _unwrapped(cells, separator, len(header))

    scan = _scan(path, separator, len(header)) if header_line == 1 and any(cells) else None
    title = "\n".join(" ".join(row) for line, row in starts[separator] if line < header_line)
    return Table(name, header, rows, path, scan, title=title)


def _unwrapped(cells: list[str], separator: str, width: int) -> list[str]:
    """A spreadsheet that failed to split a row saves it whole, as one quoted cell."""
    inner = next(csv.reader(cells[0].splitlines()[:1], delimiter=separator), [])
    return inner if len(inner) == width > 2 else cells


def _separators(path: Path) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        stated = re.fullmatch(r'"?sep=([^\w"])"?\W*', file.readline(100).rstrip("\n"), re.IGNORECASE)
    return stated[1] if stated else SEPARATORS


def _start(name: str, path: Path, separator: str) -> list[Row]:
    rows: list[Row] = []
    # With the wrong separator, quotes look broken. With the right one, the fault is reported when it is reached.
    with suppress(EnclaveError):
        rows.extend(islice(_rows(name, path, separator), ROWS_SEARCHED))
    return [row for row in rows if not row[1][0].lower().startswith("sep=")]


def _rows(name: str, path: Path, separator: str) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = iter(lambda: file.readline(4 * limits.CELL_CHARACTERS), "")
        padded = re.compile(f'(?<=") +(?={re.escape(separator)} *"|[\r\n]*$)')
        tidy = (padded.sub("", line) if '" ' in line and '"" ' not in line else line for line in lines)
        if separator == "\t":
            tidy = (_STARTS_WITH_QUOTED_WORD.sub(lambda cell: quote(cell[0]), line) for line in tidy)
        reader = csv.reader(tidy, delimiter=separator, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                if cells and cells != ["\x1a"]:
                    yield line, cells
                line = reader.line_num + 1
        except UnicodeError:
            raise not_in(name, "UTF-8") from None
        except csv.Error as error:
            if "field limit" in str(error):
                fault = f"a cell is longer than {limits.CELL_CHARACTERS:,} characters, or a quote is never closed"
            else:
                fault = 'a quote (") is never closed, or stands inside a quoted cell without being doubled'
            raise EnclaveError(f"{name}, line {line}: {fault}. Mend the line, or export the file again.") from None


def _scan(path: Path, separator: str, width: int) -> str:
    # DuckDB drops a surplus cell if it is empty, which hides a shifted row. An extra column catches it.
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width + 1))
    return f"""
        SELECT * EXCLUDE (c{width})
        FROM read_csv({literal(glob.escape(str(path)))}, auto_detect = false, header = true,
            delim = {literal(separator)}, quote = '"', escape = '"', columns = {{{columns}}}, null_padding = true,
            nullstr = '\x02', compression = 'none', hive_partitioning = false, buffer_size = 8388608)
        WHERE CASE WHEN c{width - 1} IS NULL OR c{width} IS NOT NULL THEN error('ragged') ELSE true END
    """
