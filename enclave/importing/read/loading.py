"""Loads the cells of tables with one header into staging, as text."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, groupby, islice
from pathlib import Path

import duckdb
import pyarrow as pa

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing import names
from enclave.importing.log import BadRow, require_few
from enclave.importing.read.tables import Row, Table
from enclave.ingest.staging import Staging, lent, selected
from enclave.store import literal, literals

_NULL_WORDS = frozenset(("", *names.listed("cell.empty")))
_SPACE = " \t\r\n\xa0\u202f\u200b\ufeff"
# Python's reader copes with more irregular files. DuckDB's is faster, and is tried first from this size on.
SCANNED_FROM_BYTES = 4 * 10**6
_CELLS_PER_BATCH = 500_000
_FEW_ROWS = 5_000
_MANY_FILES = 30
# A row's position is its file's number times this, plus its place in the file.
_PER_FILE = 2**32
FILE = f"(position::BIGINT // {_PER_FILE})"


@dataclass(frozen=True)
class Loaded:
    """`relation` has `position`, and the columns c0, c1 and so on: trimmed, with NULL for an empty cell."""

    # By their numbers within the import.
    tables: Mapping[int, Table]
    relation: str
    pads_short_rows: bool
    ragged: tuple[BadRow, ...]

    @property
    def name(self) -> str:
        return formats.several([table.name for table in self.tables.values()], "file")

    def only(self, staging: Staging, files: Sequence[int]) -> "Loaded":
        """A consecutive run of the tables."""
        tables = {file: self.tables[file] for file in files}
        ragged = tuple(row for row in self.ragged if any(row.table == table.name for table in tables.values()))
        return replace(self, tables=tables, relation=of_files(staging, self.relation, files), ragged=ragged)

    def places(self, positions: Collection[int]) -> dict[int, tuple[str, int]]:
        """The file and the line of each position. Only faults need them, so they are found by reading again."""
        found: dict[int, tuple[str, int]] = {}
        for file, group in groupby(sorted(positions), lambda position: position // _PER_FILE):
            table, wanted = self.tables[file], set(group)
            lines = (line for line, _ in _regular(table, self.pads_short_rows, [])) if table.rows else count(1)
            numbered = zip(range(file * _PER_FILE, max(wanted) + 1), lines, strict=False)
            found |= {position: (table.name, line) for position, line in numbered if position in wanted}
        return found


def of_files(staging: Staging, relation: str, files: Sequence[int]) -> str:
    """The rows from the first of these files to the last."""
    return staging.view(
        f"FROM {relation} WHERE position BETWEEN {files[0] * _PER_FILE} AND {(files[-1] + 1) * _PER_FILE - 1}"
    )


def first_rows(staging: Staging, table: Table, limit: int) -> list[list[str | None]]:
    if table.rows is None:
        return [list(row) for row in staging.rows(f"{table.scan} LIMIT {limit}")]
    rows: list[list[str | None]] = []
    with suppress(EnclaveError):  # loading reports it
        rows.extend(list(map(_tidied, row)) for _, row in islice(_regular(table, True, []), limit))
    return rows


def load(staging: Staging, tables: Mapping[int, Table], pads_short_rows: bool) -> Loaded:
    columns = [f"c{index}" for index in range(len(next(iter(tables.values())).header))]
    is_large = sum(table.file.stat().st_size for table in tables.values()) >= SCANNED_FROM_BYTES
    tried = {file: table for file, table in tables.items() if table.scan and (is_large or table.rows is None)}
    scanned = {file: copy for file, table in tried.items() if (copy := _copied(staging, file, table))}
    relations = [_scanned(staging, list(scanned.values()), columns)] if scanned else []
    ragged: list[BadRow] = []
    if others := {file: table for file, table in tables.items() if file not in scanned}:
        relations.append(_read(staging, others, columns, pads_short_rows, ragged))
    return Loaded(tables, staging.stacked(relations), pads_short_rows, tuple(ragged))


def _read(
    staging: Staging, tables: Mapping[int, Table], columns: Sequence[str], pads_short_rows: bool, ragged: list[BadRow]
) -> str:
    def every_row() -> Iterator[list[object]]:
        for file, table in tables.items():
            for position, (_, row) in enumerate(_regular(table, pads_short_rows, ragged), file * _PER_FILE):
                if position % _FEW_ROWS == 0 or position % _PER_FILE == 0:
                    staging.report(f"Reading {table.name}")
                yield [position, *map(_tidied, row)]

    schema = pa.schema({"position": pa.int64()} | dict.fromkeys(columns, pa.string()))
    relation, rows = staging.table_of(schema.empty_table()), every_row()
    while batch := list(islice(rows, _CELLS_PER_BATCH // len(columns))):
        staging.is_large |= len(batch) > _FEW_ROWS
        with lent(staging, pa.table(list(zip(*batch, strict=True)), schema=schema)) as source:
            staging.execute(f"INSERT INTO {relation} FROM {source}")
    return relation


def _copied(staging: Staging, file: int, table: Table) -> Path | None:
    """The table as a Parquet file, if DuckDB can read it by itself.

    Parquet is the quickest to write, and lets DuckDB test a repeated value only once.
    """
    staging.report(f"Reading {table.name}")
    try:
        return staging.saved(f"(SELECT *, {file * _PER_FILE}::BIGINT AS start FROM ({table.scan}))")
    except (duckdb.InvalidInputException, duckdb.NotImplementedException, duckdb.ConversionException):
        if table.rows is None:
            raise EnclaveError(f"{table.name} is damaged.") from None
        return None


def _scanned(staging: Staging, copies: Sequence[Path], columns: Sequence[str]) -> str:
    staging.is_large = True
    files = f"read_parquet([{literals(copies)}], file_row_number = true, hive_partitioning = false)"
    source = f"(SELECT start + file_row_number AS position, {', '.join(columns)} FROM {files})"
    if len(copies) > _MANY_FILES:  # every later query would open each of them
        source = f"read_parquet({literal(staging.saved(source))}, hive_partitioning = false)"
    nulls = f"[{literals(sorted(_NULL_WORDS))}]"
    tidied = {
        name: f"CASE WHEN NOT list_contains({nulls}, trim({name}, '{_SPACE}')) THEN trim({name}, '{_SPACE}') END"
        for name in columns
    }
    # Tidying is slow, and most columns plainly need none.
    tests = [f"count({name}) > count({_if_plain(name)})" for name in columns]
    untidy = staging.row(f"SELECT {', '.join(tests)} FROM {source}")
    cells = selected({name: tidied[name] if needs else name for name, needs in zip(columns, untidy, strict=True)})
    return staging.view(f"SELECT position, {', '.join(cells)} FROM {source}")


def _if_plain(cell: str) -> str:
    """SQL that is NULL unless the cell clearly needs no tidying. A regular expression would be much slower."""
    is_null = " OR ".join(f"{cell} = {literal(word)}" for word in sorted(_NULL_WORDS))
    return f"""CASE WHEN {cell} >= '!' AND {cell} < '\x7f' AND ascii({cell}[-1]) BETWEEN 33 AND 126
                    THEN CASE WHEN {is_null} THEN NULL ELSE 1 END END"""


def _tidied(cell: str) -> str | None:
    text = cell.strip(_SPACE)
    return None if text in _NULL_WORDS else text


def _regular(table: Table, pads_short_rows: bool, ragged: list[BadRow]) -> Iterator[Row]:
    """The rows that have the header's width. The others are added to `ragged`."""
    assert table.rows
    width = len(table.header)
    named = max(index for index, name in enumerate(table.header, 1) if index == 1 or name != f"Column {index}")
    for line, cells in table.rows():
        if len(cells) == width:
            yield line, cells
        elif _may_be_padded(cells, width) or (len(cells) < width and (pads_short_rows or len(cells) >= named)):
            yield line, (cells + [""] * width)[:width]
        else:
            cause = (
                "A comma or other separator inside a cell, such as a decimal comma, needs quotes around the cell"
                if len(cells) > width
                else "A cell is missing, or the line was cut short"
            )
            fault = f"has {len(cells)} fields where the header has {width} columns. {cause}"
            ragged.append(BadRow(table.name, line, "", ", ".join(cells), fault))
            require_few(ragged)


def _may_be_padded(cells: Sequence[str], width: int) -> bool:
    """Blank rows, remarks and totals are seldom as wide as the table."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    is_total = filled and re.match(rf"(?i)({names.entry('cell.total')})\b", filled[0])
    return not filled or (len(cells) < width and (len(filled) == 1 or bool(is_total)))
