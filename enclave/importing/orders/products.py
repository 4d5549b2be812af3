"""Gives each order line its product's id, and what the catalogue knows about that product."""

from collections.abc import Sequence

from enclave.base.formats import counted, shown
from enclave.importing.columns import platforms
from enclave.importing.columns.fields import PRODUCT_FIELDS
from enclave.importing.products.variants import NO_VARIANT, Cells
from enclave.importing.rows.parts import Part
from enclave.ingest import batch
from enclave.ingest.identities.products import ProductIndex
from enclave.ingest.staging import selected
from enclave.store import literal, literals, quote

_BRACKETED = r"'^\[([^]]+)\] *'"
_FOUND = dict.fromkeys((*PRODUCT_FIELDS, "id", "name", "category", "supplier"), "VARCHAR")
_FOUND |= dict.fromkeys(("price", "unit_cost"), "DOUBLE")


def identified(part: Part, index: ProductIndex) -> Part:
    """Sets `product_id`, `list_price` and `list_cost`, and fills in a missing name, category or supplier."""
    part = _with_whole_names(part)
    if not (keys := sorted(part.has & PRODUCT_FIELDS)):
        return part
    # The commonest spelling of a name comes first, and so becomes the product's.
    listed = ", ".join(keys)
    rows = part.staging.arrow(f"SELECT {listed} FROM {part.relation} GROUP BY ALL ORDER BY count(*) DESC, {listed}")
    found = [_found(row, index) for row in rows.to_pylist()]
    if respelt := [each["name"] for each in found if each["is_respelt"]]:
        spellings = counted(len(respelt), "other spelling")
        part = part.noting(f"joined {spellings} of a name to its product, such as {shown(respelt[0])}.")
    table = part.staging.table_of(batch.table(found, _FOUND))
    columns = {column: f"l.{quote(column)}" for column in part.has}
    columns |= {"product_id": "p.id", "product": "p.name", "list_price": "p.price", "list_cost": "p.unit_cost"}
    for each in ("category", "supplier"):
        columns[each] = f"coalesce(l.{each}, p.{each})" if each in part.has else f"p.{each}"
    on = " AND ".join(f"l.{each} IS NOT DISTINCT FROM p.{each}" for each in keys)
    part = part.as_view(f"SELECT {', '.join(selected(columns))} FROM {part.relation} l LEFT JOIN {table} p ON {on}")
    # Where only the catalogue names the products, its names tell tips and gift cards.
    for pattern, reason in () if "product" in keys else platforms.not_revenue_names().items():
        if part.staging.has_rows(named := f"{table} WHERE regexp_full_match(name, {literal(pattern)}, 'i')"):
            part = part.marked(f"product_id IN (SELECT id FROM {named})", reason)
    return part


def add_as_sold(index: ProductIndex, sales: Sequence[Part]) -> None:
    """Gives products the average prices of these lines, at which a list of returned quantities is valued."""
    staging = sales[0].staging
    for product_id, name, category, price in staging.rows(f"""
        SELECT product_id, min(product), min(category), sum(amount) / sum(quantity)
        FROM {staging.stacked([part.relation for part in sales])}
        WHERE quantity > 0 AND product_id IS NOT NULL GROUP BY ALL
    """):
        known = index.products.get(product_id, {})
        sold = {"name": known.get("name") or name, "category": known.get("category") or category}
        index.add(sold | {"product_id": product_id, "price": price})


def _found(row: Cells, index: ProductIndex) -> Cells:
    typed, product_id = row.get("product"), index.find(row)
    name = index.spelling(typed) if typed and not (row.get("sku") or row.get("product_id")) else typed
    known = index.products.get(product_id or "", {})
    own = {"id": product_id, "name": (name in (None, product_id) and known.get("name")) or name}
    return known | row | own | {"is_respelt": name != typed}


def _with_whole_names(part: Part) -> Part:
    if {"variant", "product"} <= part.has:
        # Some tills repeat the product's name as the variant where there are no variants.
        part = part.amended(product=f"nullif(concat_ws(' - ', product, nullif({_options('variant')}, product)), '')")
    if part.layout.platform.has_sku_in_name and "product" in part.has:
        in_name = f"nullif(regexp_extract(product, {_BRACKETED}, 1), '')"
        sku = f"coalesce(sku, {in_name})" if "sku" in part.has else in_name
        part = part.amended(sku=sku, product=f"regexp_replace(product, {_BRACKETED}, '')")
    return part


def _options(variant: str) -> str:
    """Etsy's "Color:Red,Size:S,Personalization:Anna" is "Red / S". What a buyer typed never becomes part of a name."""
    chosen = f"regexp_replace({variant}, '(?is),?\\s*personali[sz]\\w*\\s*:.*', '')"
    values = f"regexp_replace(regexp_replace({chosen}, '^[^:,]*:\\s*', ''), ',[^:,]*:\\s*', ' / ', 'g')"
    return f"CASE WHEN {variant} NOT IN ({literals(NO_VARIANT)}) THEN nullif({values}, '') END"
