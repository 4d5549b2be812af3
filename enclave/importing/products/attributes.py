"""Turns a product's extra columns into attributes."""

import html
import re
from collections.abc import Sequence

from enclave.importing import names
from enclave.importing.products import variants
from enclave.importing.products.variants import Cells
from enclave.ingest.batch import EMAIL, EXTRA

Attributes = dict[str, list[str]]

_BINARY = re.compile(r"0x[0-9A-Fa-f]{40}|\\x[0-9A-Fa-f]{2}|data:")


def of(row: Cells) -> Attributes:
    found: Attributes = {name: [row[name]] for name in ("brand", "handle") if name in row}
    for column, value in row.items():
        name = column.removeprefix(EXTRA)
        if name != column and not names.matches("attribute.option", name):
            if names.matches("attribute.prose", name):
                found["description" if name == "body_html" else name] = [_plain(value)]
            elif not _BINARY.match(value):
                found[name] = several(value, "[,;|]" if names.matches("attribute.is_list", name) else "[;|]")
    for name, value in variants.options(row):
        found[option_name(name)] = [value] if "handle" in row else several(value, r"(?<!\\),|\|")
    return {name: values for name, values in found.items() if any(values)}


def option_name(name: str) -> str:
    return names.snake_case(name) or "option"


def personal(every: Sequence[Attributes]) -> set[str]:
    """The attributes that are about a person. A description is public text, so an email in it is the shop's own."""
    with_email = {name for each in every for name in each if any("@" in v and re.search(EMAIL, v) for v in each[name])}
    found = {name for name in set().union(*every) if names.matches("attribute.personal", name)}
    return found | {name for name in with_email if not names.matches("attribute.prose", name)}


def several(text: str, separator: str) -> list[str]:
    values = (value.strip().replace("\\,", ",") for value in re.split(separator, text))
    return list(dict.fromkeys(value for value in values if value))


def _plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>|\\n", " ", markup)).split())
