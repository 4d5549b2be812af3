"""Reads a list of suppliers: their terms and their contact details."""

from collections.abc import Sequence

import pyarrow as pa

from enclave.importing import names
from enclave.importing.products.variants import Cells
from enclave.importing.rows.parts import Part
from enclave.ingest import batch


def rows(files: Sequence[Part]) -> list[Cells]:
    return [row for part in files for row in part.records() if "supplier" in row]


def for_products(listed: Sequence[Cells]) -> dict[str, Cells]:
    """The fields that a product inherits from its supplier, by the supplier's id and by its name."""
    found: dict[str, Cells] = {}
    for row in listed:
        facts = {name: row[name] for name in ("supplier", "lead_time_days") if name in row}
        found |= {row["supplier"]: facts, row.get("supplier_id") or row["supplier"]: facts}
    return found


def records(listed: Sequence[Cells]) -> pa.Table:
    """One for each name, whatever its letter case. A later row fills in and overrules an earlier one."""
    merged: dict[str, Cells] = {}
    for row in listed:
        known = {name: row[name] for name in batch.SUPPLIERS if name in row} | _address(row)
        sensible = {name: value for name, value in known.items() if isinstance(value, str) or value >= 0}
        merged.setdefault(row["supplier"].lower(), {"name": row["supplier"]}).update(sensible)
    return batch.table(merged.values(), batch.SUPPLIERS)


def _address(row: Cells) -> Cells:
    """Joins the columns of an address, in the file's order."""
    later = [row[name] for name in row if names.matches("attribute.address_line", name.removeprefix(batch.EXTRA))]
    lines = [str(each) for each in (row.get("address"), *later, row.get("country")) if each]
    return {"address": "\n".join(lines)} if lines else {}
