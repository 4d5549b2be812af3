"""Reads a list of suppliers: their terms and their contact details."""

import re
from collections.abc import Sequence

import pyarrow as pa

from enclave.importing.products.variants import Cells
from enclave.importing.rows.parts import Part
from enclave.ingest import batch

_LATER_ADDRESS_LINES = re.compile(
    r"((billing|supplier|vendor)_)?(address_(line_)?[23]|street_?2|city|town|ort|stadt|ville|ciudad|cidade|citta|plaats"
    r"|zip(_code)?|post(al)?_?code|plz|code_postal|codigo_postal|cep|cap|state|(source_)?region|province|county)"
)


def rows(files: Sequence[Part]) -> list[Cells]:
    return [
        {name: value for name, value in row.items() if value is not None}
        for part in files
        for row in part.staging.arrow(f"FROM {part.relation} WHERE supplier IS NOT NULL ORDER BY position").to_pylist()
    ]


def for_products(listed: Sequence[Cells]) -> dict[str, Cells]:
    """What each supplier's row says of its products, by its id and by its name."""
    found: dict[str, Cells] = {}
    for row in listed:
        facts = {name: row[name] for name in ("supplier", "lead_time_days") if name in row}
        found |= {row["supplier"]: facts, row.get("supplier_id") or row["supplier"]: facts}
    return found


def records(listed: Sequence[Cells]) -> pa.Table | None:
    """One for each name, whatever its letter case. A later row fills in and overrules an earlier one."""
    merged: dict[str, Cells] = {}
    for row in listed:
        known = {name: row[name] for name in batch.SUPPLIERS if name in row} | _address(row)
        sensible = {name: value for name, value in known.items() if isinstance(value, str) or value >= 0}
        merged.setdefault(row["supplier"].lower(), {"name": row["supplier"]}).update(sensible)
    columns = {name: [each.get(name) for each in merged.values()] for name in batch.SUPPLIERS}
    return pa.table(columns) if merged else None


def _address(row: Cells) -> Cells:
    """A file spreads it over several columns, whose order is kept."""
    later = [value for name, value in row.items() if _LATER_ADDRESS_LINES.fullmatch(name.removeprefix(batch.EXTRA))]
    lines = [str(each) for each in (row.get("address"), *later, row.get("country")) if each]
    return {"address": "\n".join(lines)} if lines else {}
