"""Reads a product file or a price list as items: variants named, options and other columns as attributes."""

import html
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.formats import shown
from enclave.importing import extras, limits, names
from enclave.importing.findings import Findings, Part
from enclave.importing.tables import STORED_NUMBER
from enclave.ingest.batch import EMAIL, EXTRA

Cells = dict[str, Any]

NO_VARIANT = ("Default Title", "Regular", "Default")
_OPTION_NAME = re.compile(r"(option|attribute?|atributo|variation)_?(\d+)_(name|type)|option_name_(\d+)")
_OPTIONS = re.compile(r"size|colou?r|flavou?r|scent|grosse|farbe|taille|couleur|talla|tamano")
_LISTS = re.compile(r"tags?|keywords|materials|colou?rs|sizes|schlagworter|etiquettes|etiquetas|features")
_PROSE = re.compile(r"description|body|beschreibung|descripcion|notes?$")
_BINARY = re.compile(r"0x[0-9A-Fa-f]{40}|\\x[0-9A-Fa-f]{2}|data:")
_AT_MOST = {"lead_time_days": 3650, "pack_size": math.inf, "unit_cost": math.inf, "reorder_level": math.inf}
# What a variant takes from its product's row if its own is empty.
_INHERITED = ("product", "category", "supplier", "brand")


@dataclass
class Item:
    """`cells` holds the fields that the row fills."""

    position: int
    cells: Cells
    attributes: dict[str, list[str]] = field(default_factory=dict)


def read(findings: Findings, part: Part) -> list[Item]:
    staging = findings.staging
    if staging.value(f"SELECT count(*) FROM {part.relation}") > limits.CATALOGUE_ROWS:
        raise EnclaveError(f"{part.name} has more than {limits.CATALOGUE_ROWS:,} rows, the limit for a catalogue.")
    every = staging.arrow(f"FROM {part.relation} ORDER BY position").to_pylist()
    rows = [{name: value for name, value in row.items() if value is not None} for row in every]
    if foreign := sum(bool(row.get("foreign")) for row in rows):
        findings.notes.append(f"{part.name}: left out {foreign:,} priced in another currency.")
    rows = [row for row in rows if not row.get("foreign")]
    if part.layout.has("handle"):
        rows = list(_variants_by_handle(rows))
    elif part.layout.has("parent"):
        rows = list(_variants_by_parent(rows))
    items = [_item(row) for row in rows]
    _keep_people_out(findings, part, items)
    _drop_senseless_figures(findings, part, items)
    if part.layout.platform:
        _free_shared_skus(findings, part, items)
    _tell_namesakes_apart(items)
    _tell_sizes_apart(items)
    return items


def identities(findings: Findings, part: Part) -> dict[int, dict[str, str]]:
    """By position, the cells by which the shop's platform knows each row, under the file's own headers."""
    layout = part.layout
    wanted = names.keys(layout.platform.identity) if layout.platform and layout.has("price") else ()
    columns = {name: f"c{index}" for index, name in enumerate(layout.table.header) if names.key(name) in wanted}
    if not columns:
        return {}
    found: dict[int, dict[str, str]] = {}
    firsts: dict[str, dict[str, str]] = {}
    sql = f"SELECT position, {', '.join(columns.values())} FROM {part.loaded.relation} ORDER BY position"
    for position, *values in findings.staging.rows(sql):
        cells = {name: (value or "").lstrip(STORED_NUMBER) for name, value in zip(columns, values, strict=True)}
        if handle := cells.get(layout.title("handle")):
            first = firsts.setdefault(handle, cells)
            cells |= {name: first[name] for name in cells if names.key(name).endswith(("title", "name"))}
        found[position] = cells
    return found


def _variants_by_handle(rows: list[Cells]) -> Iterator[Cells]:
    """Shopify: a product's first row describes it, and further rows are variants or only carry images."""
    firsts: dict[str, Cells] = {}
    for row in rows:
        first = firsts.setdefault(row.get("handle", ""), row)
        if row is first or row.keys() & {"sku", "price", "stock", f"{EXTRA}option1_value"}:
            shared = {name: value for name, value in first.items() if name in _INHERITED or _describes_product(name)}
            yield {"product": row.get("handle")} | shared | row


def _describes_product(column: str) -> bool:
    return column.startswith(EXTRA) and not re.search(r"^.variant|value$|barcode|weight|compare|bin_name", column)


def _variants_by_parent(rows: list[Cells]) -> Iterator[Cells]:
    """WooCommerce: a variation names its parent, which is not itself for sale unless it holds the stock."""
    by_reference = {f"id:{row['product_id']}": row for row in rows if "product_id" in row}
    by_reference |= {row[name]: row for name in ("product_id", "sku") for row in rows if name in row}
    parents = [by_reference.get(row.get("parent", "")) for row in rows]
    with_variants = {id(parent) for parent in parents}
    for row, parent in zip(rows, parents, strict=True):
        if parent:
            shared = {name: value for name, value in parent.items() if name in _INHERITED or name.startswith(EXTRA)}
            own = [value for _, value in _options(row)]
            named_alike = row.get("product") in (None, parent.get("product"))
            yield shared | row | ({"variant": " / ".join(own)} if own and named_alike else {})
        elif id(row) not in with_variants or "stock" in row:
            yield row


def _options(row: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Pairs of columns such as "Option1 Name" and "Option1 Value"."""
    found = []
    for column, name in row.items():
        if _OPTION_NAME.fullmatch(column.removeprefix(EXTRA)):
            stem = re.sub("name|type", "value", column)
            value = row.get(stem) or row.get(f"{stem}s") or row.get(f"{stem}_s")
            if value and value not in NO_VARIANT:
                found.append((name, value))
    return found


def _item(row: Cells) -> Item:
    cells = {name: value for name, value in row.items() if not name.startswith(EXTRA) and value is not None}
    options = _options(row)
    variant = " / ".join(value for _, value in options) if "handle" in cells else cells.get("variant")
    if variant and variant not in NO_VARIANT and "product" in cells and not cells["product"].endswith(f" - {variant}"):
        cells["product"] += f" - {variant}"
    attributes: dict[str, list[str]] = {}
    for column, value in row.items():
        name = column.removeprefix(EXTRA)
        if name != column and not re.match(r"(option|attribute|variation)_?(\d|name|value)", name):
            if _PROSE.search(name):
                attributes["description" if name == "body_html" else name] = [_plain(value)]
            elif not _BINARY.match(value):
                attributes[name] = _several(value, "[,;|]" if _LISTS.fullmatch(name) else "[;|]")
    for name, value in options:
        attributes[names.snake_case(name) or "option"] = (
            [value] if "handle" in cells else _several(value, r"(?<!\\),|\|")
        )
    if "handle" in cells:
        attributes["handle"] = [cells["handle"]]
    if "parent" in row or ">" in cells.get("category", ""):
        _split_categories(cells, attributes)
    return Item(row["position"], cells, {name: values for name, values in attributes.items() if any(values)})


def _split_categories(cells: Cells, attributes: dict[str, list[str]]) -> None:
    """ "Clothing > Hoodies, Sale" is the category Hoodies, and all three are kept for search."""
    if paths := _several(cells.get("category", ""), r"(?<!\\),(?![^>]*&)"):
        cells["category"] = paths[0].split(">")[-1].strip()
        attributes["categories"] = _several(">".join(paths), ">")


def _keep_people_out(findings: Findings, part: Part, items: list[Item]) -> None:
    """Agents see every attribute. Descriptions are the shop's public text, and may give its own email."""
    present = {name for item in items for name in item.attributes}
    personal = set(filter(extras.is_about_a_person, present))
    for item in items:
        for name, values in item.attributes.items():
            if any("@" in value and re.search(EMAIL, value) for value in values) and "descri" not in name:
                personal.add(name)
    for item in items if personal else ():
        item.attributes = {name: values for name, values in item.attributes.items() if name not in personal}
    if personal:
        findings.notes.append(
            f"{part.name}: left out {', '.join(map(shown, sorted(personal)))}, as agents see all that describes a "
            "product and this looks personal."
        )


def _drop_senseless_figures(findings: Findings, part: Part, items: list[Item]) -> None:
    """Some programs write -1 or 99999 for "not known"."""
    for name, most in _AT_MOST.items():
        if wrong := [item.cells.pop(name) for item in items if not 0 <= item.cells.get(name, 0) <= most]:
            findings.notes.append(
                f"{part.name}: {shown(part.layout.title(name))} is left empty where it makes no sense, "
                f"as {formats.number(wrong[0])} does ({formats.counted(len(wrong), 'row')})."
            )


def _free_shared_skus(findings: Findings, part: Part, items: list[Item]) -> None:
    """A platform lets several variants share a SKU. It stays the first one's, and the others go by their names."""
    owners: dict[str, str] = {}
    shared = []
    for item in items:
        sku, name = item.cells.get("sku"), item.cells.get("product")
        if sku and name and owners.setdefault(sku, name) != name:
            item.attributes["sku"] = [item.cells.pop("sku")]
            shared.append(sku)
    if shared:
        findings.notes.append(
            f"{part.name}: several products share a SKU, such as {shown(shared[0])}. Each is kept, and sales under "
            "that SKU count for the first."
        )


def _tell_sizes_apart(items: list[Item]) -> None:
    """Rows of one name and no id, in several sizes or colours, are variants."""
    namesakes: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        if "product" in item.cells and not item.cells.keys() & {"sku", "product_id"}:
            namesakes[item.cells["product"]].append(item)
    for group in namesakes.values():
        options = [
            " / ".join(
                value for name, values in item.attributes.items() if _OPTIONS.fullmatch(name) for value in values
            )
            for item in group
        ]
        for item, option in zip(group, options, strict=True):
            if option and len(set(options)) > 1:
                item.cells["product"] += f" - {option}"


def _tell_namesakes_apart(items: list[Item]) -> None:
    """Without a SKU the name is the identity, and two Shopify products may share a title."""
    pairs = {(item.cells.get("product"), item.cells["handle"]) for item in items if "handle" in item.cells}
    handles = Counter(name for name, _ in pairs)
    for item in items:
        if "sku" not in item.cells and "handle" in item.cells and handles[item.cells.get("product")] > 1:
            item.cells["product"] += f" ({item.cells['handle']})"


def _several(text: str, separator: str) -> list[str]:
    values = (value.strip().replace("\\,", ",") for value in re.split(separator, text))
    return list(dict.fromkeys(value for value in values if value))


def _plain(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>|\\n", " ", markup)).split())
