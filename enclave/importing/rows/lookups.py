"""Joins lookup tables to the rows that refer to them, as further columns of text."""

from collections.abc import Sequence
from dataclasses import replace

from enclave.base import formats
from enclave.importing.columns import links
from enclave.importing.columns.fields import FIELDS
from enclave.importing.rows.parts import Part


def joined(part: Part, lookups: Sequence[Part]) -> Part:
    for lookup in lookups:
        if (key := links.key_column(part.layout, lookup.layout)) is not None:
            part = _with_one(part, key, joined(lookup, [each for each in lookups if each is not lookup]))
    return part


def _with_one(part: Part, key: int, lookup: Part) -> Part:
    layout, header = part.layout, part.layout.table.header
    # A column of categories may hold their keys. The names from the lookup then take its place.
    lacking = [field for field in lookup.layout.columns if layout.columns.get(field, (key,)) == (key,)]
    wanted = (field for field in lacking if FIELDS[field].belongs_to(layout.kind))
    brought = {field: at for at, field in enumerate(wanted, len(header))}
    if not brought:
        return part
    if lookup.value("count(c0) > count(DISTINCT c0)"):
        return part.noting(f"{lookup.name} is not joined to it, as a key stands there twice.")
    cells = ", ".join(f"l.c{lookup.layout.at(field)} AS c{at}" for field, at in brought.items())
    rows = part.as_view(f"SELECT m.*, {cells} FROM {part.relation} m LEFT JOIN {lookup.relation} l ON l.c0 = m.c{key}")
    if unknown := part.value(f"count(c{key})", f"ANTI JOIN (SELECT c0 AS k FROM {lookup.relation}) ON k = c{key}"):
        rows = rows.noting(f"{formats.counted(unknown, 'row')} with a {layout.shown(key)} that {lookup.name} lacks.")
    table = replace(layout.table, header=(*header, *map(lookup.layout.title, brought)))
    columns = layout.columns | {field: (at, *layout.columns.get(field, ())) for field, at in brought.items()}
    return replace(rows, layout=replace(layout, table=table, columns=columns))
