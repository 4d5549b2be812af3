"""Reads a product file or a price list as items, each with an id or a name of its own."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.base.spelling import plain
from enclave.importing import limits, names
from enclave.importing.columns.layouts import Layout
from enclave.importing.log import Log, note
from enclave.importing.products import attributes, variants
from enclave.importing.products.variants import NO_VARIANT, Cells
from enclave.importing.rows.parts import Part
from enclave.ingest.batch import EXTRA

_NEVER_NEGATIVE = ("pack_size", "unit_cost", "reorder_level", "minimum_quantity")
_TELLING = ("handle", "category", "price")
_AT_MOST = {"lead_time_days": 3650} | dict.fromkeys(_NEVER_NEGATIVE, math.inf)


@dataclass
class ImportedItem:
    """`cells` holds the fields that the row fills, and `options` names the attributes that make it a variant."""

    cells: Cells
    attributes: attributes.Attributes
    options: frozenset[str]


def read(part: Part) -> tuple[list[ImportedItem], Log]:
    if part.count() > limits.CATALOGUE_ROWS:
        raise EnclaveError(f"{part.name} has more than {limits.CATALOGUE_ROWS:,} rows, the limit for a catalogue.")
    part = part.without('"foreign"', "In another currency") if "foreign" in part.has else part
    platform = part.layout.platform
    items = [_item(row, part.layout) for row in _sellable(part)]
    remarks = [*_keep_people_out(items), *_drop_senseless_figures(part, items)]
    for group in () if platform or part.layout.has("location", "counted_on") else _namesakes(items):
        _name_by_size(group)
    remarks += _free_shared_ids(items, "sku", part.layout)
    remarks += _free_shared_ids([item for item in items if "sku" not in item.cells], "product_id", part.layout)
    if any("shares_stock" in item.cells for item in items):
        remarks.append("a listing with several SKUs has one stock figure for all, so those have no stock here.")
    remarks += _tell_apart([item for item in items if not item.cells.keys() & {"sku", "product_id"}], part.layout)
    return items, sum((note(f"{part.name}: {text}") for text in remarks), part.log)


def is_tracked(cells: Cells) -> bool:
    return not (cells.get("untracked") or cells.get("not_goods"))


def _sellable(part: Part) -> Iterable[Cells]:
    if below := part.layout.platform.variant_rows:
        return variants.by_position(part.records(), first_is_variant=below == "below first")
    ways = {"handle": variants.by_handle, "parent": variants.by_parent, "skus": variants.by_listed_skus}
    return next((way for field, way in ways.items() if part.layout.has(field)), variants.by_type)(part.records())


def _item(row: Cells, layout: Layout) -> ImportedItem:
    cells = {name: value for name, value in row.items() if value is not None and not name.startswith(EXTRA)}
    options = frozenset(attributes.option_name(name) for name, _ in variants.options(row))
    item = ImportedItem(cells, attributes.of(row), options)
    if (variant := cells.get("variant")) and "product" in cells and variant not in (*NO_VARIANT, cells["product"]):
        _name_variant(item, variant)
    # "Clothing > Hoodies, Sale" is the category Hoodies, and all three are kept for search.
    category = cells.get("category", "").replace(layout.platform.category_path, ">")
    if (layout.has("parent") or ">" in category) and (paths := attributes.several(category, r"(?<!\\),(?![^>]*&)")):
        cells["category"] = paths[0].split(">")[-1].strip()
        item.attributes["categories"] = attributes.several(">".join(paths), ">")
    return item


def _name_variant(item: ImportedItem, variant: str) -> None:
    name = item.cells["product"].removesuffix(f" - {variant}")
    item.cells |= {"product": f"{name} - {variant}", "parent": name}


def _keep_people_out(items: list[ImportedItem]) -> list[str]:
    personal = attributes.personal([item.attributes for item in items])
    for item in items if personal else ():
        item.attributes = {name: values for name, values in item.attributes.items() if name not in personal}
    return [f"left out {', '.join(map(formats.shown, sorted(personal)))}, which looks personal."] if personal else []


def _drop_senseless_figures(part: Part, items: list[ImportedItem]) -> list[str]:
    """Some programs write -1 or 99999 for "not known"."""
    return [
        f"{part.layout.shown(name)} is left empty where it makes no sense, "
        f"as {formats.number(wrong[0])} does ({formats.counted(len(wrong), 'row')})."
        for name, most in _AT_MOST.items()
        if (wrong := [item.cells.pop(name) for item in items if not 0 <= item.cells.get(name, 0) <= most])
    ]


def _free_shared_ids(items: list[ImportedItem], field: str, layout: Layout) -> list[str]:
    """Where products share an id, the first keeps it, and the others are identified by another id or their names."""
    owners: dict[str, Cells] = {}
    shared = []
    for item in (item for item in items if {field, "product"} <= item.cells.keys()):
        cells = item.cells
        owner = owners.setdefault(cells[field], cells)
        # At another place or on another day one product may go by another name, but not by another second id.
        is_elsewhere = any(cells.get(name) != owner.get(name) for name in ("location", "counted_on"))
        if is_elsewhere and not layout.platform and cells.get("product_id") == owner.get("product_id"):
            continue
        if cells["product"] == owner["product"] and cells.get("handle") != owner.get("handle"):
            cells["product"] += f" ({cells.get('handle')})"
        if cells["product"] != owner["product"]:
            shared.append(cells.pop(field))
            item.attributes.setdefault("sku", shared[-1:])
    text = "several products share an id, such as {}. Each is kept, and sales under that id count for the first."
    return [text.format(formats.shown(shared[0]))] if shared else []


def _namesakes(items: list[ImportedItem]) -> list[list[ImportedItem]]:
    """The groups of rows with one name, id, location and day, unless a shared handle makes them one product's."""
    groups = defaultdict(list)
    for item in (item for item in items if "product" in item.cells):
        others = map(item.cells.get, ("sku", "product_id", "location", "counted_on"))
        groups[plain(item.cells["product"]), *others].append(item)
    return [group for group in groups.values() if len({item.cells.get("handle", id(item)) for item in group}) > 1]


def _name_by_size(namesakes: list[ImportedItem]) -> bool:
    """Makes variants of rows that differ in size or colour, and says whether they do."""
    sizes = list(map(_size_and_colour, namesakes))
    for item, size in zip(namesakes, sizes, strict=True):
        if size and len(set(sizes)) > 1:
            _name_variant(item, size)
    return len(set(sizes)) > 1


def _size_and_colour(item: ImportedItem) -> str:
    found = (each for name, each in item.attributes.items() if names.matches("attribute.is_size_or_colour", name))
    return " / ".join(value for each in found for value in each)


def _tell_apart(without_ids: list[ImportedItem], layout: Layout) -> list[str]:
    """Without an id the name is the identity, so products of one name get their handles, categories or numbers.

    Outside a platform's export the first keeps its name, and they must differ in category or price. Where few names
    repeat, the rows are not one for each location, so any attribute will do.
    """
    renamed, groups, is_platform = [], _namesakes(without_ids), bool(layout.platform)
    are_few = 2 * sum(map(len, groups)) < len(without_ids) and not layout.splits_stock
    for group in groups:
        handles, categories, prices = ([item.cells.get(field) for item in group] for field in _TELLING)
        others = [are_few and str(item.attributes) for item in group]
        differ = is_platform or len({*zip(categories, prices, others, strict=True)}) == len(group)
        if _name_by_size(group) or not differ:
            continue
        ways = (handles, categories, range(1, len(group) + 1))
        labels = next(way for way in ways if all(way) and len(set(way)) == len(way))
        for item, label in list(zip(group, labels, strict=True))[0 if is_platform else 1 :]:
            item.cells["product"] += f" ({label})"
            renamed.append(item.cells["product"])
    text = "several products share a name, so the later ones are called like {}."
    return [text.format(formats.shown(renamed[0]))] if renamed and not is_platform else []
