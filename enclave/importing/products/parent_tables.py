"""Joins a table of variants to the separate table of their products."""

from collections.abc import Sequence

from enclave.importing import names
from enclave.importing.products.variants import INHERITED
from enclave.importing.rows.parts import Part
from enclave.ingest.batch import EXTRA
from enclave.ingest.staging import selected
from enclave.store import quote


def joined(parts: Sequence[Part]) -> list[Part]:
    """Each variant inherits from its product's row, which is then no product of its own."""
    found = list(parts)
    for at in (at for at, part in enumerate(parts) if "parent_id" in part.has):
        for other, parents in enumerate(parts):
            if {"product_id", "product"} <= parents.has and not parents.has & {"sku", "parent_id"}:
                found[at] = _inheriting(found[at], parents)
                has_variants = f"product_id IN (SELECT parent_id FROM {parts[at].relation})"
                rest = found[other].as_view(f"FROM {found[other].relation} WHERE ({has_variants}) IS NOT TRUE")
                # As a SKU, the id of a product without variants cannot be mistaken for some variant's.
                found[other] = rest.amended(sku="product_id")
    return found


def _inheriting(variants: Part, parents: Part) -> Part:
    own = {name: f"v.{quote(name)}" for name in variants.has}
    shared = (name for name in parents.has if name in INHERITED or name.startswith(EXTRA))
    columns = own | {name: f"coalesce({own.get(name, 'NULL')}, p.{quote(name)})" for name in shared}
    # A variant's own name may be the whole one, or only its size.
    name, sku = (own.get(field, "NULL::VARCHAR") for field in ("product", "sku"))
    is_whole = f"p.product IS NULL OR contains({name}, p.product)"
    sizes = [cell for column, cell in own.items() if names.matches("attribute.is_size_or_colour", column[len(EXTRA) :])]
    label = f"coalesce({name}, nullif(concat_ws(' / ', {', '.join(sizes) or 'NULL'}), ''), {sku})"
    columns["product"] = f"if({is_whole}, {name}, p.product)"
    columns["variant"] = f"coalesce({own.get('variant', 'NULL')}, if({is_whole}, NULL, {label}))"
    return variants.as_table(f"""
        SELECT {", ".join(selected(columns))} FROM {variants.relation} v
        LEFT JOIN (SELECT DISTINCT ON (product_id) * FROM {parents.relation} ORDER BY position) p
        ON p.product_id = v.parent_id
    """)
