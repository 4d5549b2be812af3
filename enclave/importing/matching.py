"""Matches column names to fields, ignoring case, spacing, units and harmless prefixes."""

import re
from collections.abc import Sequence
from functools import cache

from enclave.importing import currencies, names
from enclave.importing.choices import Kind
from enclave.importing.fields import BY_CONTEXT, FIELDS
from enclave.importing.platforms import Platform

# The columns of each field. Of several, the first that is filled counts.
Columns = dict[str, tuple[int, ...]]

_PREFIXED = 1000
_BY_CONTEXT = 2000
_LAST_RESORT = names.keys("description, beschreibung, descripcion, ean, gtin, upc, barcode, isbn, contact name")
# What a bracket or an ending can say without changing what the column is.
_UNIT = re.compile(
    r"(?i)[\s_]*([(\[]\s*(in |en )?([€£$¥₹]|[a-z]{2,3}|days?|tage|jours|d[ií]as|units|net|netto|each|billing|shipping"
    r"|(ex|excl|inc|incl|inkl|exkl)\b.*|[dmyjta]{2,4}[-./].*)\.?\s*[)\]]|(\b(in|en) )?[€£$¥₹]"
    r"|[(@]? ?\d[\d.,]* ?%\)?$|(?<=order date) ?\(.*\)$|" + currencies.CENTS + ")"
)


def by_usual_names(header: Sequence[str], kind: Kind) -> Columns:
    """Each field gets its best column, and each column at most one field."""
    candidates = sorted(
        (rank, index, field)
        for index, spellings in enumerate(_spellings(tuple(header)))
        for spelling in spellings
        for field, rank in _vocabulary(kind).get(spelling, {}).items()
    )
    found: Columns = {}
    for _, index, field in candidates:
        if field not in found and (index,) not in found.values():
            found[field] = (index,)
    return found


def by_platform(header: Sequence[str], platform: Platform) -> Columns:
    keys = [names.key(name) for name in header]
    found: Columns = {}
    for field, wanted in platform.fields.items():
        matches = str.startswith if wanted.endswith("*") else str.__eq__
        if columns := [index for name in names.keys(wanted) for index, key in enumerate(keys) if matches(key, name)]:
            found[field] = tuple(columns)
    if platform.stock_columns:
        used = {index for columns in found.values() for index in columns}
        stock = [i for i, key in enumerate(keys) if i not in used and re.search(platform.stock_columns, key)]
        found |= {"stock": tuple(stock)} if stock else {}
    return found


def count_known(cells: Sequence[str]) -> int:
    """How many different fields a row would name, were it the header."""
    short = [cell[:100] for cell in cells]
    return max(len(by_usual_names(short, "orders")), len(by_usual_names(short, "products")))


def _spellings(header: tuple[str, ...]) -> list[set[str]]:
    """Each name as it stands, and without a unit, a table's name or a prefix that all columns share."""
    prefixes = {re.sub(r"(?s)(?<=[\W_]).*", "", name) for name in header if name.strip()}
    shared = prefixes.pop() if len(prefixes) == 1 and len(header) > 2 else ""
    found = []
    for name in header:
        bare = _UNIT.sub("", name)
        if (code := currencies.in_header(bare)) and code.isalpha():
            bare = re.sub(r"(?i)([\s_](in|en))?[\s_]*\w{3}$", "", bare)
        unqualified = re.sub(
            r"^\w{3,}(\.|::?\s*|\[|\s*/\s*)(?=\w{2})|^(?i:[a-z]|fld|col|txt|tbl|str|dim|src)_", "", bare
        )
        found.append({names.key(form) for form in (name, bare, unqualified, bare.removeprefix(shared))})
    return found


@cache
def _vocabulary(kind: Kind) -> dict[str, dict[str, int]]:
    """For each key, the fields that it can name and how well. Lower is better."""
    ranks: dict[str, dict[str, int]] = {}
    for name, field in FIELDS.items():
        if not field.belongs_to(kind):
            continue
        own = names.keys(f"{field.names}, {name}" if field.names else "")
        context = names.keys(BY_CONTEXT.get(kind, {}).get(name, ""))
        prefixes = names.keys(field.prefixes)
        ranked = [(key, rank + 2 * _BY_CONTEXT * (key in _LAST_RESORT)) for rank, key in enumerate(own)]
        ranked += [(key, _BY_CONTEXT + rank) for rank, key in enumerate(context)]
        prefixable = ranked if kind in ("products", "offers") else ranked[: len(own)]
        ranked += [(prefix + key, _PREFIXED + rank) for key, rank in prefixable for prefix in prefixes]
        for key, rank in ranked:
            ranks.setdefault(key, {}).setdefault(name, rank)
    # A column is only what it names best: "Item Name" is never a second choice for something else.
    return {key: dict([min(fields.items(), key=lambda pair: pair[1])]) for key, fields in ranks.items()}
