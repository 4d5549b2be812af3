"""Reads lists of suppliers, and their price lists."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import PurePath

from enclave.base.formats import shown
from enclave.importing import names
from enclave.importing.log import Log, note
from enclave.importing.products import catalogue
from enclave.importing.products.items import ImportedItem
from enclave.importing.products.variants import Cells
from enclave.importing.rows.parts import Part
from enclave.ingest import batch, identities
from enclave.ingest.decisions import Answer
from enclave.ingest.identities.products import SOURCE_ID


def for_products(listed: Sequence[Cells]) -> dict[str, Cells]:
    """The fields that a product inherits from its supplier, by the supplier's id and by its name."""
    found: dict[str, Cells] = {}
    for row in listed:
        facts = {name: row[name] for name in ("supplier", "lead_time_days") if name in row}
        found |= {row["supplier"]: facts, row.get("supplier_id") or row["supplier"]: facts}
    return found


def records(listed: Sequence[Cells]) -> Collection[Cells]:
    """One for each name, whatever its letter case. A later row fills in and overrules an earlier one."""
    merged: dict[str, Cells] = {}
    for row in listed:
        known = {name: row[name] for name in batch.SUPPLIERS if name in row} | _address(row)
        sensible = {name: value for name, value in known.items() if isinstance(value, str) or value >= 0}
        merged.setdefault(row["supplier"].lower(), {"name": row["supplier"]}).update(sensible)
    return merged.values()


def _address(row: Cells) -> Cells:
    """Joins the columns of an address, in the file's order."""
    later = [row[name] for name in row if names.matches("attribute.address_line", name.removeprefix(batch.EXTRA))]
    lines = [str(each) for each in (row.get("address"), *later, row.get("country")) if each]
    return {"address": "\n".join(lines)} if lines else {}


def offers(files: Sequence[Part], suppliers: Mapping[str, Cells], named: str | None) -> tuple[list[Cells], Log]:
    """The rows of price lists. `named` is the supplier that the operator gave."""
    found: list[Cells] = []
    log = Log()
    for part in files:
        items, item_log = catalogue.named_items(part, suppliers)
        default = named or _supplier_in_name(part.name)
        found, log = found + [_offer(item, default) for item in items], log + item_log
        is_filed = not part.layout.has("supplier", "supplier_id")
        if not named and (is_filed or not part.layout.kind_is_given):
            filed = f", and filed under {shown(default)} after its name" * is_filed
            text = f"{part.name} is read as a supplier's price list{filed}."
            log += note(text, Answer("These are the shop's own products", {"kinds": {part.name: "products"}}))
    return found, log


def _offer(item: ImportedItem, supplier: str) -> Cells:
    cells, attributes = item.cells, {name: values for name, values in item.attributes.items() if name != "brand"}
    product_id = cells.get("sku") or cells.get("product_id") or identities.product_id(cells["product"])
    if cells.get("product_id", product_id) != product_id:
        attributes[SOURCE_ID] = [cells["product_id"]]
    # Of a trade price and a retail price, the shop pays the first.
    if "unit_cost" in cells and "price" in cells:
        attributes["retail_price"] = [f"{cells['price']:.2f}"]
    own = {"product_id": product_id, "name": cells.get("product", product_id), "attributes": attributes}
    return {"supplier": supplier} | cells | own | {"price": cells.get("unit_cost", cells.get("price"))}


def _supplier_in_name(table: str) -> str:
    """ "aurora-supply_price_list_2025.csv" is from Aurora Supply."""
    stem = re.sub(r"[\W_]+", " ", PurePath(table.split(" [")[0]).stem)
    rest = re.sub(rf"(?i)\b({names.entry('file_kind.offers')}|prices|\d+)\b", "", stem).split()
    return " ".join(word if word[0].isupper() else word.capitalize() for word in rest) or "Supplier"
