"""Loads a table's cells into staging as text."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import duckdb
import pyarrow as pa

from enclave.base.errors import EnclaveError
from enclave.importing import limits
from enclave.importing.problems import BadRow, too_many
from enclave.importing.staging import Staging, lent, selected
from enclave.importing.tables import Row, Table, literal

NULL_WORDS = frozenset(("", "-", "NULL", "null", "Null", "(null)", "\\N", "N/A", "n/a", "NaN", "nan", "None", "<NA>"))
_SPACE = " \t\r\n\xa0\u202f\u200b\ufeff"
TOTAL = (
    r"(grand |sub-? ?|sous-|net )?tota(l|ls|les|ux)( g[eé]n[eé]ral| ht| ttc)?|sum|suma|somme"
    r"|(gesamt|zwischen|end)?(summe|ergebnis)|(ins)?gesamt(betrag)?"
)
_CELLS_PER_BATCH = 500_000
_FEW_ROWS = 5_000


@dataclass(frozen=True)
class Loaded:
    """`relation` has `position`, and the columns c0, c1 and so on: trimmed, with NULL for an empty cell."""

    table: Table
    relation: str
    pads_short_rows: bool
    ragged: tuple[BadRow, ...]

    def lines(self, positions: Collection[int]) -> dict[int, int]:
        """The file's line for each of these positions. Only faults need it, so it is found by reading again."""
        if self.table.rows is None:
            return {position: position + 1 for position in positions}
        wanted = set(positions)
        rows = islice(_regular(self.table, self.pads_short_rows, []), max(wanted, default=-1) + 1)
        return {position: line for position, (line, _) in enumerate(rows) if position in wanted}


def load(staging: Staging, table: Table, pads_short_rows: bool) -> Loaded:
    staging.report(f"Reading {table.name}")
    names = [f"c{index}" for index in range(len(table.header))]
    if table.scan:
        try:
            return Loaded(table, _scanned(staging, table.scan, names), pads_short_rows, ())
        except (duckdb.InvalidInputException, duckdb.NotImplementedException, duckdb.ConversionException):
            if table.rows is None:
                raise EnclaveError(f"{table.name} is damaged.") from None
    ragged: list[BadRow] = []
    rows = enumerate(_regular(table, pads_short_rows, ragged))
    schema = pa.schema({"position": pa.int64()} | dict.fromkeys(names, pa.string()))
    relation = staging.table_of(schema.empty_table())
    while batch := [
        [position, *map(_tidied, row)] for position, (_, row) in islice(rows, _CELLS_PER_BATCH // len(names))
    ]:
        staging.report(f"Reading {table.name}")
        staging.is_large |= len(batch) > _FEW_ROWS
        with lent(staging, pa.table(list(zip(*batch, strict=True)), schema=schema)) as source:
            staging.execute(f"INSERT INTO {relation} FROM {source}")
    return Loaded(table, relation, pads_short_rows, tuple(ragged))


def _scanned(staging: Staging, scan: str, names: Sequence[str]) -> str:
    """Parquet is the quickest to write, and lets DuckDB test a repeated value only once."""
    staging.is_large = True
    copy = literal(staging.spare_path())
    staging.execute(f"COPY ({scan}) TO {copy} (FORMAT parquet, COMPRESSION lz4)")
    source = f"read_parquet({copy}, file_row_number = true, hive_partitioning = false)"
    nulls = f"[{', '.join(map(literal, sorted(NULL_WORDS)))}]"
    tidied = {
        name: f"CASE WHEN NOT list_contains({nulls}, trim({name}, '{_SPACE}')) THEN trim({name}, '{_SPACE}') END"
        for name in names
    }
    # Tidying is slow, and most columns plainly need none.
    tests = [f"count({name}) > count({_if_plain(name)})" for name in names]
    untidy = staging.row(f"SELECT {', '.join(tests)} FROM {source}")
    cells = selected({name: tidied[name] if needs else name for name, needs in zip(names, untidy, strict=True)})
    return staging.view(f"SELECT file_row_number AS position, {', '.join(cells)} FROM {source}")


def _if_plain(cell: str) -> str:
    """A regular expression or a list of words would take several times as long."""
    is_null = " OR ".join(f"{cell} = {literal(word)}" for word in sorted(NULL_WORDS))
    return f"""CASE WHEN {cell} >= '!' AND {cell} < '\x7f' AND ascii({cell}[-1]) BETWEEN 33 AND 126
                    THEN CASE WHEN {is_null} THEN NULL ELSE 1 END END"""


def _tidied(cell: str) -> str | None:
    text = cell.strip(_SPACE)
    return None if text in NULL_WORDS else text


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
            if len(ragged) > limits.BAD_ROWS:
                raise too_many(ragged[0])


def _may_be_padded(cells: Sequence[str], width: int) -> bool:
    """Blank rows, remarks and totals are seldom as wide as the table."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return not filled or (len(cells) < width and (len(filled) == 1 or bool(re.match(rf"(?i)({TOTAL})\b", filled[0]))))
