"""A table of text cells, wherever it came from, and how its header is found among the rows above it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from enclave.base.errors import EnclaveError
from enclave.importing import limits

# A row's cells, and the line of the file on which it starts.
Row = tuple[int, list[str]]
# How many of a row's cells are known column names.
Recogniser = Callable[[Sequence[str]], int]

ROWS_SEARCHED = 60
# Marks a fraction that a workbook, Parquet or JSON stores as a number. Its point is certainly a decimal point.
STORED_NUMBER = "\x01"


@dataclass(frozen=True)
class Table:
    name: str
    header: tuple[str, ...]
    # The rows below the header, without blank lines. Each call starts again. Parquet has none: it is only scanned.
    rows: Callable[[], Iterator[Row]] | None
    file: Path
    # SQL that reads the same rows much faster, as columns c0, c1 and so on, and fails on anything irregular.
    scan: str | None = None
    stores_numbers: bool = False
    # The text above the header.
    title: str = ""
    # Set only for a text file that is not Unicode.
    encoding: str | None = None


def find_header(rows: Sequence[Row], recognised: Recogniser) -> Row:
    """The row that names the most known columns or, where none names two, the first that is over half full.

    If that one names none and holds a number, it is data. An empty header then stands on the line above it.
    """
    scores = [recognised(cells[: limits.COLUMNS]) for _, cells in rows]
    filled = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    first_full = next((index for index, count in enumerate(filled) if 2 * count > max(filled)), 0)
    line, cells = rows[at := scores.index(max(scores)) if max(scores) >= 2 else first_full]
    is_data = not scores[at] and any(re.fullmatch(rf"{STORED_NUMBER}?\d[\d.,/-]*", cell.strip()) for cell in cells)
    return (line - 1, [""] * len(cells)) if is_data else (line, cells)


def column_names(table: str, cells: Sequence[str]) -> tuple[str, ...]:
    """A name for each column, and no two alike."""
    if len(cells) > limits.COLUMNS:
        raise EnclaveError(f"{table} has {len(cells):,} columns, and the limit is {limits.COLUMNS:,}.")
    names: list[str] = []
    for number, cell in enumerate(cells, 1):
        name = " ".join(cell.replace("\ufeff", "").replace(STORED_NUMBER, "").split()) or f"Column {number}"
        names.append(f"{name} ({number})" if name in names else name)
    return tuple(names)
