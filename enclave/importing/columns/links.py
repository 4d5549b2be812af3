"""Finds the tables that others refer to by a key, such as territories or subcategories."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from enclave.importing import names
from enclave.importing.columns import kinds, matching
from enclave.importing.columns.fields import AMOUNT_FIELDS, FIELDS, KEEP
from enclave.importing.columns.layouts import Layout

_KEY = re.compile("(.*?)(id|key|code|no|nr|number|codigo)|(?:id|cod(?:igo)?)(.*)")


def linked(every: Sequence[Layout], ruled_out: Collection[str]) -> list[Layout]:
    """Turns unused tables into lookups where another table holds their keys, unless they are `ruled_out`."""
    found = [replace(each, kind="unused") if each.kind in ("categories", "lookup") else each for each in every]
    found = _with_variants(_with_own_word_for_products(found))
    spare = {at: _as_lookup(t) for at, t in enumerate(found) if t.kind == "unused" and t.table.name not in ruled_out}

    def is_reached(lookup: Layout) -> bool:
        mains = (each for each in found if each.kind in ("orders", "products", "customers", "lookup"))
        leads_on = any(each.columns and key_column(lookup, each) is not None for each in spare.values())
        return bool(lookup.columns or leads_on) and any(key_column(main, lookup) is not None for main in mains)

    while (reached := next((at for at, lookup in spare.items() if is_reached(lookup)), None)) is not None:
        found[reached] = spare.pop(reached)
    return found


def with_own_prices(every: Sequence[Layout]) -> list[Layout]:
    """For a shop without prices: where its sales have none either, the price list beside them is its own."""
    others = [each for each in every if each.kind != "offers"]
    is_priced = any(each.has("unit_price", "price", *AMOUNT_FIELDS) for each in others)
    if is_priced or all(each.kind != "orders" for each in others):
        return list(every)
    return [each if each.kind != "offers" or each.kind_is_given else replace(each, kind="products") for each in every]


def key_column(main: Layout, lookup: Layout) -> int | None:
    """The column of `main` that holds the keys in the lookup's first column."""
    subject = _subject(lookup)
    if not subject or names.matches("header.staff", subject) or main.table.header == lookup.table.header:
        return None
    for at, name in enumerate(main.table.header):
        stem = _stem(name) or (names.key(name) if main.field_of(at) == "category" else "")
        # "SalesTerritoryKey" is "TerritoryKey", and "SubcategoryKey" is no "CategoryKey".
        is_same = stem and (stem.endswith(subject) or subject.endswith(stem)) and ("sub" in stem) == ("sub" in subject)
        if is_same and main.field_of(at) in (KEEP, "category", "category_id") and (at or main.kind != "lookup"):
            return at
    return None


def _stem(name: str) -> str:
    """What a key column refers to: "territory" for "TerritoryKey". Empty for any other column."""
    found = _KEY.fullmatch(names.key(name))
    return (found[1] or found[3] or "") if found else ""


def _subject(lookup: Layout) -> str:
    """What its rows are: "territory", by the column "TerritoryKey" or else by the column "id" of "territories"."""
    if names.key(lookup.title(0)) != "id":
        return _stem(lookup.title(0))
    title = re.sub(r"\b(csv|tsv|txt|json|parquet|dim|tbl)\b", "", kinds.titles(lookup)[0])
    return re.sub("ie$", "y", names.key(title).removesuffix("s"))


def _as_lookup(layout: Layout) -> Layout:
    # In "regions", the "name" is the region.
    header = [_subject(layout) if at in layout.titled("name") else name for at, name in enumerate(layout.table.header)]
    found = {f: at for f, at in matching.by_usual_names(header, "lookup").items() if at[0] not in {0, *layout.chosen}}
    chosen = {f: at for f, at in layout.columns.items() if at[0] in layout.chosen and FIELDS[f].belongs_to("lookup")}
    return replace(layout, kind="lookup", columns=found | chosen)


def _with_own_word_for_products(every: Sequence[Layout]) -> list[Layout]:
    """Links lines with no known product column to a table of prices by that table's key, such as "pizza_id"."""
    found = list(every)
    for at, lines in enumerate(every):
        if lines.kind != "orders" or lines.has_product or not lines.has("quantity"):
            continue
        free = {names.key(lines.title(index)): index for index in lines.free}
        for other_at, other in enumerate(every):
            header = other.table.header
            goods = replace(other, kind="products", columns=matching.by_usual_names(header, "products"))
            if other.kind in ("products", "unused") and goods.has("price") and names.key(header[0]) in free:
                goods = other if other.kind == "products" else goods
                found[at] = lines.taking(free[names.key(header[0])], "product_id")
                found[other_at] = goods.taking(0, "product_id") if 0 in goods.free else goods
    return found


def _with_variants(every: Sequence[Layout]) -> list[Layout]:
    """Finds a table of variants that gives their products' ids. Every table then goes by the variants' own ids."""
    goods = [each for each in every if each.kind == "products" and not each.platform]
    if len(goods) < 2:
        return list(every)
    lists = (each for each in goods if each.has("product") and not each.has("sku"))
    parents, found = {text for each in lists for text in each.texts("product_id")}, []
    for layout in every if parents else ():
        ids = layout.named("product_id") if layout.is_guessed("product_id") and not layout.platform else {}
        variant_ids = [at for at in ids if layout.says(at, "variant")]
        own = [at for at in ids if at in variant_ids or at in layout.titled("id")]
        refers = [at for at in ids if at not in own and parents.intersection(layout.texts(at))][:1]
        told_by = [*layout.indexes("sku"), *variant_ids]
        if refers and not told_by and layout.kind == "orders":
            return list(every)  # the sales name only the products, so those must stay
        if refers and told_by and layout in goods and layout.has("sku", "price"):
            layout = layout.taking(refers[0], "parent_id") if layout.sample.varies(told_by[0], refers) else layout
        variant_ids = own if layout.has("parent_id") else variant_ids
        found.append(layout.taking(variant_ids[0], "product_id") if variant_ids else layout)
    return found if any(each.has("parent_id") for each in found) else list(every)
