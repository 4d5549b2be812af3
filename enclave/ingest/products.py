"""Compares a batch's products with the store's, and writes them. Fields that it leaves empty keep their values."""

from collections.abc import Sequence

from enclave.ingest import identities, listings
from enclave.ingest.batch import Batch
from enclave.ingest.charges import KIND_DECIDED, is_charge
from enclave.ingest.decisions import Decisions
from enclave.ingest.differences import Difference
from enclave.ingest.journal import WORKED_ON, Journal
from enclave.ingest.staging import lent_query, selected
from enclave.store import Reader, Writer, columns
from enclave.store.bulk import ONE_OF, as_json

_FIGURES = {
    **{name: f"TRY_CAST({name} AS DECIMAL(18, 4))" for name in ("price", "unit_cost", "reorder_level", "pack_size")},
    "lead_time_days": "TRY_CAST(ceil(lead_time_days) AS INTEGER)",
}
_APPLIES = "(new.fills_only IS NOT TRUE OR NOT old.listed)"
# An SQL condition for a product whose column the operator has edited. Imports then leave that column alone, until the
# edit is reverted.
_SET_HERE = """product_id IN (
    SELECT product_id FROM product_changes WHERE kind = '{}' GROUP BY 1 HAVING arg_max_null(reverts, change_id) IS NULL
)"""


def compare(db: Reader, batch: Batch, decisions: Decisions) -> list[Difference]:
    if not batch.staging.has_rows(batch.products):
        return []
    found = []
    figures = f"SELECT product_id, fills_only, platform, {', '.join(selected(_FIGURES))} FROM {batch.products}"
    with lent_query(db, batch.staging, figures) as given:
        for figure in _FIGURES:
            typed = f"product_id IN (SELECT product_id FROM edited_figures WHERE figure = '{figure}')"
            overwrites = decisions.overwrite_edits or (figure == "price" and decisions.overwrite_prices)
            new = listings.with_own_prices(batch, given) if figure == "price" else given
            work = "changed here and not yet sent" if figure == "price" else "typed here"
            found += [
                Difference(product_id, name, figure, before, after, work if is_own else None, is_own and not overwrites)
                for product_id, name, before, after, is_own in db.rows(f"""
                    SELECT product_id, name, old.{figure}::DECIMAL(18, 4), new.{figure}::DECIMAL(18, 4),
                           {listings.PRICE_IS_UNSENT if figure == "price" else typed}
                    FROM product_records old JOIN {new} new USING (product_id)
                    WHERE {_APPLIES} AND new.{figure} IS NOT NULL AND new.{figure} IS DISTINCT FROM old.{figure}
                    ORDER BY name, product_id
                """)
            ]
    return found


def newcomers(db: Reader, batch: Batch) -> tuple[int, list[str]]:
    """How many products are new to the store, and the names of those among them that look like charges."""
    every = f"""
        SELECT product_id, coalesce(name, product_id) AS name, is_goods FROM {batch.products}
        UNION ALL SELECT product_id, coalesce(name, product_id), NULL FROM {batch.unlisted}
    """
    with lent_query(db, batch.staging, every) as given:
        new = f"{given} ANTI JOIN product_records USING (product_id)"
        count = db.value(f"SELECT count(DISTINCT product_id) FROM {new}")
        # The patterns are slow to compile, and most batches have no new product.
        charges = f"SELECT name FROM {new} WHERE is_goods IS NULL AND {is_charge('name')} ORDER BY lower(name)"
        return count, db.values(charges) if count else []


def write_listed(db: Writer, batch: Batch, differences: Sequence[Difference], journal: Journal) -> None:
    """Writes the products of a product file or a platform's catalogue."""
    taken = [f"if(product_id {ONE_OF}, NULL, {value}) AS {name}" for name, value in _FIGURES.items()]
    taken.append(f"if({KIND_DECIDED}, NULL, is_goods) AS is_goods")
    taken += [f"if({_SET_HERE.format(name)}, NULL, {name}) AS {name}" for name in ("supplier", "archived")]
    taken.append("TRY_CAST(minimum_quantity AS DECIMAL(18, 4)) AS minimum_quantity")
    kept = [as_json(each.product_id for each in differences if each.kept and each.figure == name) for name in _FIGURES]
    with lent_query(db, batch.staging, f"FROM {batch.products}") as given:
        new = listings.with_own_prices(batch, given)
        db.execute(f"CREATE OR REPLACE TEMP TABLE new AS SELECT * REPLACE ({', '.join(taken)}) FROM {new}", kept)
    stored = {column.name for column in columns.columns(db, "products")}
    for name in batch.private_attributes - stored:
        columns.share(db, "products", name, False)
    described = (
        "name",
        "category",
        "supplier",
        "supplier_sku",
        "minimum_quantity",
        "parent",
        "archived",
        "is_goods",
        *_FIGURES,
    )
    db.execute(f"""
        INSERT INTO product_records (product_id, name, listed)
        SELECT product_id, product_id, false FROM new ANTI JOIN product_records USING (product_id);

        DELETE FROM edited_figures edit USING new JOIN product_records old USING (product_id)
        WHERE edit.product_id = new.product_id AND {_APPLIES}
          AND CASE figure {" ".join(f"WHEN '{name}' THEN new.{name}" for name in _FIGURES)} END IS NOT NULL;

        UPDATE product_records old SET
            {", ".join(f"{name} = coalesce(new.{name}, old.{name})" for name in described)},
            price_from_orders = if(new.price IS NULL, old.price_from_orders, NULL),
            price_unexported = old.price_unexported AND new.price IS NULL,
            ordered_elsewhere = coalesce(new.on_order, old.ordered_elsewhere),
            attributes = coalesce(map_concat(old.attributes, new.attributes), new.attributes, old.attributes),
            listed = true,
            name_private = old.name_private AND (old.listed OR new.name IS NULL)
        FROM new WHERE new.product_id = old.product_id AND {_APPLIES}
    """)
    listings.write(db, batch, differences)
    _merge_by_name(db, journal)


def write_unlisted(db: Writer, batch: Batch, share_names: bool) -> None:
    """Writes the products that occur only in order lines. Call it after the lines are written.

    A name that was private because only one customer bought it becomes public once a second customer has.
    """
    with lent_query(db, batch.staging, f"FROM {batch.unlisted}") as new:
        db.execute(f"""
            UPDATE product_records old
            SET category = coalesce(old.category, new.category), supplier = coalesce(old.supplier, new.supplier)
            FROM {new} new WHERE new.product_id = old.product_id AND NOT old.listed;

            UPDATE product_records SET name_private = false WHERE product_id IN (
                SELECT product_id FROM orders
                JOIN (FROM product_records SEMI JOIN {new} USING (product_id) WHERE name_private AND NOT listed)
                USING (product_id)
                WHERE product = name GROUP BY product_id HAVING min(customer_id) <> max(customer_id));

            INSERT INTO product_records BY NAME
            SELECT product_id, coalesce(name, product_id) AS name, category, supplier, false AS listed,
                   name_private AND {not share_names} AS name_private
            FROM {new} ANTI JOIN product_records USING (product_id)
        """)


def _merge_by_name(db: Writer, journal: Journal) -> None:
    """Merges a product that was known only by name into the listed product with that name and a real SKU."""
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE adopted AS
        SELECT old.product_id AS _old_id, min(new.product_id) AS _new_id
        FROM (FROM product_records WHERE NOT listed AND NOT ({WORKED_ON})) old
        JOIN product_records new ON lower(new.name) = lower(old.name) AND new.listed
        WHERE old.product_id = {identities.product_id_sql("old.name")}
        GROUP BY _old_id HAVING count(*) = 1
    """)
    if db.value("SELECT count(*) FROM adopted"):
        journal.update_lines("product_id = _new_id", "adopted", "product_id = _old_id")
        db.execute("DELETE FROM product_records WHERE product_id IN (SELECT _old_id FROM adopted)")
