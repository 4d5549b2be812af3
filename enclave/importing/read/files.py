"""Finds the tables in files, folders and zips. A file's type comes from its first bytes, as extensions can be wrong."""

import glob
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePath

import duckdb

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing import limits
from enclave.importing.log import Log, note
from enclave.importing.read import delimited, json_records, text, workbooks
from enclave.importing.read.tables import STORED_NUMBER, Recogniser, Table, column_names
from enclave.ingest.decisions import Answer
from enclave.ingest.staging import Staging
from enclave.store import literal, quote

SUFFIXES: tuple[str, ...] = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet", ".zip")
SUFFIXES += (".json", ".jsonl", ".ndjson")
_READABLE = "Enclave reads CSV, TSV, xlsx, xls, ods, Parquet and JSON files, and zips and folders of them."
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_ZIP_DEPTH = 2


class Files:
    """Text is in the `encoding` that the operator named, or else in Unicode or one of the `likely` ones."""

    def __init__(self, staging: Staging, recognised: Recogniser, encoding: str | None, likely: Sequence[str]) -> None:
        self._staging, self._recognised, self._encoding, self._likely = staging, recognised, encoding, likely
        self._headers: set[tuple[str, ...]] = set()

    def tables(self, paths: Sequence[Path]) -> list[Table]:
        files = {path.resolve(): name for given in paths for name, path in _files(given)}
        _require_few("The import", len(files))
        names = list(files.values())
        found = [
            table
            for path, name in files.items()
            for table in self._read(name if names.count(name) == 1 else str(path), path, depth=0)
        ]
        if not found:
            raise EnclaveError(f"{', '.join(path.name for path in paths)} is empty, or holds no table. {_READABLE}")
        return found

    def _read(self, name: str, path: Path, depth: int) -> list[Table]:
        self._staging.report(f"Opening {name}")
        try:
            if path.stat().st_size > limits.FILE_BYTES:
                raise EnclaveError(f"{name} is larger than {limits.FILE_BYTES // 10**9} GB, the limit for one file.")
            with path.open("rb") as file:
                start = file.read(64)
            if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                return self._read_zip(name, path, depth)
            if start.startswith(_OLD_EXCEL):
                return workbooks.read(name, path, self._recognised)
            if start.startswith(b"PAR1"):
                return [self._read_parquet(name, path)]
            if re.match(rb"(\xef\xbb\xbf)?\s*(%PDF|<[!?a-zA-Z])", start):
                raise EnclaveError(f"{name} is a PDF, a web page or XML. {_READABLE}")
            return self._read_text(name, path)
        except UnicodeError:
            raise text.not_in(name, "UTF-8") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise EnclaveError(f"{name} is damaged, and cannot be unpacked ({error}).") from None
        except OSError as error:
            raise EnclaveError(f"{name} cannot be read: {error.strerror}.", "failed") from None

    def _read_text(self, name: str, path: Path) -> list[Table]:
        encoding = text.canonical(self._encoding or text.encoding_of(name, path, self._likely))
        utf8 = text.as_utf8(name, path, encoding, self._staging.spare_path())
        with utf8.open("rb") as file:
            is_json = re.match(rb'(\xef\xbb\xbf)?\s*(\[\s*[{\]]|\{\s*("|\}\s*($|\{)))', file.read(200))
        table = (
            json_records.read(name, utf8) if is_json else delimited.read(name, utf8, self._recognised, self._headers)
        )
        return [replace(table, encoding=None if encoding in text.UNICODE else encoding)] if table else []

    def _read_parquet(self, name: str, path: Path) -> Table:
        source = f"read_parquet({literal(glob.escape(str(path)))}, hive_partitioning = false)"
        try:
            types = self._staging.types(source)
        except duckdb.Error:
            raise EnclaveError(f"{name} is damaged, or is not a Parquet file.") from None
        cells = [f"{_as_text(quote(column), kind)} AS c{index}" for index, (column, kind) in enumerate(types.items())]
        scan = f"SELECT {', '.join(cells)} FROM {source}"
        return Table(name, column_names(name, list(types)), None, path, scan, stores_numbers=True)

    def _read_zip(self, name: str, path: Path, depth: int) -> list[Table]:
        with zipfile.ZipFile(path) as archive:
            _require_no_bomb(name, path, archive)
            if {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                return workbooks.read(name, path, self._recognised)
            if depth == _ZIP_DEPTH:
                raise EnclaveError(f"{name} is a zip more than {_ZIP_DEPTH} zips deep. Unpack it first.")
            entries = [entry for entry in archive.infolist() if is_data_file(PurePath(entry.filename))]
            _require_few(name, len(entries))
            tables = []
            for entry in sorted(entries, key=lambda entry: entry.filename):
                if entry.flag_bits & 1:
                    raise EnclaveError(f"{name} is protected by a password. Unpack it first.")
                # The entry's own name never becomes a path.
                unpacked = self._staging.spare_path()
                with archive.open(entry) as source, unpacked.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
                tables += self._read(f"{name}/{entry.filename}", unpacked, depth + 1)
            return tables


def about_encodings(tables: Sequence[Table]) -> Log:
    log = Log()
    for encoding in dict.fromkeys(table.encoding for table in tables if table.encoding):
        these = [table for table in tables if table.encoding == encoding]
        others = [each for each in ("cp1252", "cp1250") if each != encoding]
        log += note(
            f"{formats.several([table.name for table in these], 'file')}: read as "
            f"{text.LABELS.get(encoding, 'text')}, {encoding}, which gives "
            f"{formats.shown(text.sample_word(these[0].file))}. If that looks wrong, choose another encoding.",
            *(Answer(f"Read as {text.LABELS[each]}", {"encoding": each}) for each in others),
        )
    return log


def _files(path: Path) -> Iterator[tuple[str, Path]]:
    if path.is_dir():
        inside = (file for file in path.rglob("*") if is_data_file(file.relative_to(path)) and file.is_file())
        for file in sorted(islice(inside, limits.FILES + 1)):
            yield file.relative_to(path).as_posix(), file
    elif path.is_file():
        yield path.name, path
    else:
        raise EnclaveError(f"There is no file or folder at {path}.", "not_found")


def is_data_file(path: PurePath) -> bool:
    hidden = any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden and path.stem.lower() not in ("readme", "license")


def _as_text(column: str, sql_type: str) -> str:
    if sql_type in ("FLOAT", "DOUBLE") or sql_type.startswith("DECIMAL"):
        whole = f"TRY_CAST({column} AS HUGEINT)"
        return f"""CASE WHEN isnan({column}) THEN NULL WHEN {whole} = {column} THEN {whole}::VARCHAR
                   ELSE '{STORED_NUMBER}' || {column} END"""
    return f"{column}::VARCHAR"


def _require_few(name: str, files: int) -> None:
    if files > limits.FILES:
        raise EnclaveError(f"{name} holds more than {limits.FILES:,} files, which is the limit. Import them in parts.")


def _require_no_bomb(name: str, path: Path, archive: zipfile.ZipFile) -> None:
    """The stated sizes can be trusted, because zipfile stops reading at them."""
    unpacked = sum(entry.file_size for entry in archive.infolist())
    allowed = min(limits.FILE_BYTES, max(limits.UNPACKED_ALWAYS_FINE, path.stat().st_size * limits.UNPACKED_RATIO))
    if unpacked > allowed:
        raise EnclaveError(
            f"{name} would unpack to {unpacked / 1e6:,.0f} MB. The limit is {limits.UNPACKED_RATIO} times its own size "
            f"and at most {limits.FILE_BYTES // 10**9} GB. If it is real, unpack it or save it as CSV first."
        )
