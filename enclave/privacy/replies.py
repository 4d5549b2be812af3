"""Turns an answer or an error into the JSON that an agent gets, cut to the operator's limits on rows and bytes."""

import dataclasses
import json
import math
from collections.abc import Mapping
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import BaseModel

from enclave.base.errors import EnclaveError
from enclave.base.reply import Reply
from enclave.privacy.limits import Limits

# What a tool returns. Its values may be dataclasses, models, decimals and dates too.
Answer = Mapping[str, object]

DECIMALS = 4
# A text field is never cut to less than this.
_SHORTEST_TEXT = 60
# In a reply that is too large, each text inside a list is cut to this many characters.
_LONGEST_ITEM = 200
# JSON does not require these to be escaped, but many readers take them for the end of a line.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
# The fields that say how a call ended. While they are short, they are the last to be dropped.
_OUTCOME = ("ok", "code", "error", "proposal_id")


def answered(answer: Answer, limits: Limits) -> Reply:
    return _capped({"ok": True, **answer}, limits)


def refused(error: EnclaveError, limits: Limits) -> Reply:
    return _capped({"ok": False, "code": error.code, "error": error.message, **error.details}, limits)


def unlogged(error: EnclaveError) -> Reply:
    """A refusal under the default limits, for when the store, which holds the log and the limits, cannot be used."""
    return refused(error, Limits())


def plain(value: object, decimals: int = DECIMALS) -> Any:
    """Converts any value to JSON's own types. Numbers are rounded, and days are written as 2025-03-01."""
    match value:
        case Enum():
            return plain(value.value, decimals)
        case None | bool() | int() | str():
            return value
        case float() | Decimal():
            return _number(value, decimals)
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case date() | time():
            return value.isoformat()
        case Mapping():
            return {str(key): plain(item, decimals) for key, item in value.items()}
        case list() | tuple():
            return [plain(item, decimals) for item in value]
        case set() | frozenset():
            return [plain(item, decimals) for item in sorted(value)]
        case BaseModel():
            return plain(value.model_dump(), decimals)
        case _ if dataclasses.is_dataclass(value):
            return {field.name: plain(getattr(value, field.name), decimals) for field in dataclasses.fields(value)}
        case _:
            return str(value)


def compact(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
    if not text.isascii():
        text = text.translate(_LINE_BREAKS)
    return text.encode(errors="replace").decode()  # JSON can carry half a surrogate pair; UTF-8 cannot


def size(value: object) -> int:
    """The bytes that a value in JSON's own types takes in a reply."""
    return len(compact(value).encode())


def _number(value: float | Decimal, decimals: int) -> int | float | None:
    if not math.isfinite(value):
        return None
    if value == int(value) and (isinstance(value, Decimal) or abs(value) < 2**53):
        return int(value)
    rounded = round(float(value), decimals)
    return int(rounded) if rounded.is_integer() and abs(rounded) < 2**53 else rounded


def _capped(answer: Answer, limits: Limits) -> Reply:
    body: dict[str, Any] = plain(answer)
    for key in _listings(body):
        if len(body[key]) > limits.max_rows:
            body |= {key: body[key][: limits.max_rows], "truncated": True}
    if size(body) > limits.max_bytes:
        # Shorten long texts first, so that one does not push out the items after it. A query's rows are never altered.
        lists = {key: _abridged(value) for key, value in body.items() if isinstance(value, list) and key != "rows"}
        body |= {**lists, "truncated": True}
    while (excess := size(body) - limits.max_bytes) > 0:
        _shrink(body, excess)
    return Reply(compact(body))


def _abridged(value: object) -> object:
    match value:
        case str() if len(value) > _LONGEST_ITEM:
            return value[: _LONGEST_ITEM - 1] + "…"
        case list():
            return [_abridged(item) for item in value]
        case dict():
            return {key: _abridged(item) for key, item in value.items()}
    return value


def _listings(body: dict[str, Any]) -> list[str]:
    """The keys of the lists that may lose their last items. `columns` may not: rows cannot be read without it."""
    return [key for key, value in body.items() if isinstance(value, list) and value and key != "columns"]


def _shrink(body: dict[str, Any], excess: int) -> None:
    """Removes up to `excess` bytes from the rows, or else from the largest field.

    A list loses its last items, and a long text its end. Any other field is dropped.
    """
    listings = _listings(body)
    fields = ["rows"] if "rows" in listings else [key for key in body if key not in ("ok", "code", "truncated")]
    key = max(fields, key=lambda key: size(body[key]) if key not in _OUTCOME or len(body[key]) > _SHORTEST_TEXT else 0)
    value = body[key]
    if key in listings:
        while value and excess > 0:
            excess -= size(value.pop()) + 1
    elif isinstance(value, str) and len(value) > _SHORTEST_TEXT:
        kept = max(len(value.encode()) - excess - len("…".encode()), _SHORTEST_TEXT - 1)
        body[key] = value.encode()[:kept].decode(errors="ignore") + "…"
    else:
        del body[key]
