"""Finds the product that an order line is about."""

from collections.abc import Sequence

from enclave.base.formats import counted, shown
from enclave.importing.columns import platforms
from enclave.importing.products.catalogue import SOURCE_ID
from enclave.importing.products.variants import NO_VARIANT
from enclave.importing.read.tables import literals
from enclave.importing.rows.parts import Part
from enclave.ingest import identities
from enclave.ingest.staging import selected
from enclave.store import literal, quote

_BRACKETED = r"'^\[([^]]+)\] *'"


def identified(part: Part, catalogue: str, known_names: str) -> Part:
    """Gives each line its final `product_id`, and from the catalogue what it lacks, `list_price` and `list_cost`."""
    if {"variant", "product"} <= part.has:
        # Some tills repeat the product's name as the variant where there are no variants.
        part = part.amended(product=f"nullif(concat_ws(' - ', product, nullif({_options('variant')}, product)), '')")
    if part.layout.platform.has_sku_in_name and "product" in part.has:
        in_name = f"nullif(regexp_extract(product, {_BRACKETED}, 1), '')"
        sku = f"coalesce(sku, {in_name})" if "sku" in part.has else in_name
        part = part.amended(sku=sku, product=f"regexp_replace(product, {_BRACKETED}, '')")
    part = _with_one_spelling(part, known_names) if "product" in part.has else part
    staging, has = part.staging, part.has
    keys = [field for field in ("sku", "product_id", "product") if field in has]
    if not keys:
        return part
    sku, given, name = (f"r.{field}" if field in has else "NULL::VARCHAR" for field in ("sku", "product_id", "product"))

    def sole(column: str) -> str:
        return f"(SELECT {column} AS text, min(product_id) AS id FROM {catalogue} GROUP BY 1 HAVING count(*) = 1)"

    # A spreadsheet drops an id's leading zeros, so 41 also finds 0041.
    own = f"coalesce({sku}, by_source.id, {given})"
    found = staging.table(f"""
        SELECT {", ".join(f"r.{each} AS line_{each}" for each in keys)},
               coalesce(by_digits.id, {own}, by_name.id, by_id.id, {identities.product_id_sql(name)}) AS id
        FROM (SELECT DISTINCT {", ".join(keys)} FROM {part.relation}) r
        LEFT JOIN {sole(SOURCE_ID)} by_source ON by_source.text = {given}
        LEFT JOIN {sole("ltrim(product_id, '0')")} by_digits ON by_digits.text = {own}
        LEFT JOIN {sole("lower(name)")} by_name ON by_name.text = lower({name})
        LEFT JOIN {sole("product_id")} by_id ON by_id.text = {name}
    """)
    found = staging.table(f"FROM {found} LEFT JOIN {catalogue} ON product_id = id")
    columns = {column: f"l.{quote(column)}" for column in has}
    columns |= {"product_id": "p.id", "list_price": "p.price", "list_cost": "p.unit_cost"}
    columns["product"] = "coalesce(nullif(l.product, p.id), p.name, l.product)" if "product" in has else "p.name"
    columns |= {
        each: f"coalesce(l.{each}, p.{each})" if each in has else f"p.{each}" for each in ("category", "supplier")
    }
    on = " AND ".join(f"l.{each} IS NOT DISTINCT FROM p.line_{each}" for each in keys)
    return part.as_view(f"SELECT {', '.join(selected(columns))} FROM {part.relation} l LEFT JOIN {found} p ON {on}")


def with_goods_marked(part: Part, catalogue: str) -> Part:
    """Where only the catalogue names the products, finds tips and gift cards by the names there."""
    if part.layout.has("product") or "product_id" not in part.has:
        return part
    for pattern, reason in platforms.not_revenue_names().items():
        named = f"{catalogue} WHERE regexp_full_match(name, {literal(pattern)}, 'i')"
        if part.staging.has_rows(named):
            part = part.marked(f"product_id IN (SELECT product_id FROM {named})", reason)
    return part


def as_sold(catalogue: str, sales: Sequence[Part]) -> str:
    """The catalogue with the average prices of these lines, and with the products that appear only on them."""
    staging = sales[0].staging
    return staging.table(f"""
        SELECT product_id, coalesce(name, product) AS name, coalesce(listed.category, sold.category) AS category,
               supplier, coalesce(average, price) AS price, unit_cost, {SOURCE_ID}
        FROM {catalogue} listed FULL JOIN (
            SELECT product_id, min(product) AS product, min(category) AS category,
                   sum(amount) / sum(quantity) AS average
            FROM {staging.stacked([part.relation for part in sales])}
            WHERE quantity > 0 AND product_id IS NOT NULL GROUP BY ALL
        ) sold USING (product_id)
    """)


def _with_one_spelling(part: Part, known_names: str) -> Part:
    """Where only a name tells the product, names that differ in capitals or spacing become the known or commonest one.

    A known name is never changed, since its product's id may be made from it.
    """
    has_no_id = " AND ".join(["true", *(f"{each} IS NULL" for each in ("sku", "product_id") if each in part.has)])
    plain = r"lower(nfc_normalize(regexp_replace(name, '[\s\pZ]+', ' ', 'g')))"
    respelt = part.staging.table(f"""
        SELECT name AS as_typed,
               first(name) OVER (PARTITION BY {plain} ORDER BY is_known DESC, uses DESC, name) AS spelt
        FROM (SELECT product AS name, count(*) AS uses FROM {part.relation} WHERE {has_no_id} GROUP BY ALL)
        FULL JOIN (SELECT DISTINCT name, true AS is_known FROM {known_names}) USING (name)
        QUALIFY is_known IS NULL AND spelt <> name
    """)
    if not (pairs := part.staging.rows(f"FROM {respelt} ORDER BY ALL")):
        return part
    return part.as_view(f"""
        SELECT l.* REPLACE (if({has_no_id}, coalesce(spelt, product), product) AS product)
        FROM {part.relation} l LEFT JOIN {respelt} ON as_typed = product
    """).noting(
        f"joined {counted(len(pairs), 'other spelling')} of a name to its product, such as {shown(pairs[0][1])}."
    )


def _options(variant: str) -> str:
    """Etsy's "Color:Red,Size:S,Personalization:Anna" is "Red / S". What a buyer typed never becomes part of a name."""
    chosen = f"regexp_replace({variant}, '(?is),?\\s*personali[sz]\\w*\\s*:.*', '')"
    values = f"regexp_replace(regexp_replace({chosen}, '^[^:,]*:\\s*', ''), ',[^:,]*:\\s*', ' / ', 'g')"
    return f"CASE WHEN {variant} NOT IN ({literals(NO_VARIANT)}) THEN nullif({values}, '') END"
