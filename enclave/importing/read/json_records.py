"""Reads JSON and JSON Lines that hold one record for each row."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from enclave.base.errors import EnclaveError
from enclave.importing import limits
from enclave.importing.read.tables import STORED_NUMBER, Table, column_names

_NOT_SPACE = re.compile(r"\S")


def read(name: str, path: Path) -> Table | None:
    """None where there is no list of records. A row's line is its number."""
    if path.stat().st_size > limits.JSON_BYTES:
        raise EnclaveError(f"{name} is larger than {limits.JSON_BYTES // 10**6} MB, the limit for JSON.")
    found = _values(name, path.read_text(encoding="utf-8-sig"))
    if len(found) == 1:  # a list, an object around one, or the only line of JSON Lines
        lists = [found[0]] if isinstance(found[0], list) else list(filter(_are_records, found[0].values()))
        if len(lists) == 1:
            found = lists[0]
        elif lists or name.lower().endswith(".json"):
            return None
    if not _are_records(found):
        return None
    records = [dict(_cells(name, row, "")) for record in found for row in _lines(record)]
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows = [(line, [record.get(key, "") for key in keys]) for line, record in enumerate(records, 1)]
    return Table(name, column_names(name, keys), rows.__iter__, path, stores_numbers=True)


def _values(name: str, text: str) -> list[Any]:
    """JSON is one value, and JSON Lines is one after another."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=STORED_NUMBER.__add__, parse_constant=lambda _: None)
    values, end = [], 0
    try:
        while start := _NOT_SPACE.search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
    except (json.JSONDecodeError, RecursionError) as error:
        raise EnclaveError(f"{name} is neither valid JSON nor JSON Lines: {error}.") from None
    return values


def _are_records(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) and each for each in value)


def _lines(record: dict[str, Any]) -> list[dict[str, Any]]:
    """An order that holds one list of its items gives a row for each."""
    lists = [key for key, value in record.items() if _are_records(value)]
    if len(lists) != 1:
        return [record]
    own, taken = {key: value for key, value in record.items() if key not in lists}, {*record, "id", "name"}
    return [own | {f"item {k}" if k in taken else k: v for k, v in item.items()} for item in record[lists[0]]]


def _cells(name: str, record: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(name, value, f"{prefix}{key}.")
        elif _are_records(value):
            raise EnclaveError(f"{name} is not flat: {key!r} is a list of records. Export one record for each line.")
        elif isinstance(value, list):
            yield prefix + key, "; ".join(str(each).lstrip(STORED_NUMBER) for each in value)
        elif value is not None:
            yield prefix + key, str(value)
