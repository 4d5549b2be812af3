"""Writes a batch's customers. Fields that the batch leaves empty keep their stored values."""

from enclave.ingest import identities
from enclave.ingest.batch import CUSTOMERS, EXTRA, Batch
from enclave.ingest.journal import Journal
from enclave.ingest.staging import lent, selected
from enclave.store import Writer, columns, masks, quote

_IN_BATCH = "customer_id IN (SELECT customer_id FROM new_customers)"


def write(db: Writer, batch: Batch, journal: Journal, *, is_first: bool) -> None:
    """Call it after the batch's lines are written. `is_first` means that the store was empty before the batch."""
    extras = batch.extra_columns("customers")
    types = {column.name: column.type for column in columns.columns(db, "customers")}
    fields = {name: name for name in CUSTOMERS} | {name: f"{quote(EXTRA + name)}::{types[name]}" for name in extras}
    with lent(db, batch.staging.stream(f"SELECT {', '.join(selected(fields))} FROM {batch.customers}")) as new:
        if is_first:  # there may be millions, and nothing to compare them with
            with journal.watching("customers"):
                db.execute(f"INSERT INTO customers BY NAME FROM {new}")
            return
        db.execute(f"CREATE OR REPLACE TEMP TABLE new_customers AS FROM {new}")
    _announce_changed_segments(db, ["segment", *map(quote, extras)])
    details = [quote(name) for name in fields if name != "customer_id"]
    with journal.watching("customers", _IN_BATCH):
        db.execute(f"""
            UPDATE customers old SET {", ".join(f"{name} = coalesce(new.{name}, old.{name})" for name in details)}
            FROM new_customers new WHERE new.customer_id = old.customer_id
            AND ({" OR ".join(f"coalesce(new.{name}, old.{name}) IS DISTINCT FROM old.{name}" for name in details)})
        """)
        db.execute("INSERT INTO customers BY NAME FROM new_customers ANTI JOIN customers USING (customer_id)")
    _merge_by_email(db, journal)
    _fill_in_regions(journal)


def _announce_changed_segments(db: Writer, groupings: list[str]) -> None:
    """Marks a customer's earlier orders as changed if their segment or a custom column changes.

    Precomputed totals are grouped by these columns, so those of the orders' days must be made again.
    """
    differs = " OR ".join(f"coalesce(new.{name}, old.{name}) IS DISTINCT FROM old.{name}" for name in groupings)
    regrouped = f"SELECT customer_id FROM new_customers new LEFT JOIN customers old USING (customer_id) WHERE {differs}"
    db.announce_orders(db.values(f"SELECT DISTINCT order_date FROM orders WHERE customer_id IN ({regrouped})"))


def _fill_in_regions(journal: Journal) -> None:
    """Gives a line without a region or country that of its customer, who may be imported before or after it."""
    for place in ("region", "country"):
        known = (
            f"(SELECT customer_id AS _id, {place} AS _place FROM customers WHERE _place IS NOT NULL AND {_IN_BATCH})"
        )
        journal.update_lines(f"{place} = _place", known, "_id = customer_id", f"{place} IS NULL")


def _merge_by_email(db: Writer, journal: Journal) -> None:
    """Merges a customer who was known only by email into the customer with that email and a real id."""
    made_up_id = identities.customer_id_sql("email")
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE adopted_customers AS
        SELECT _old_id, min(_new_id) AS _new_id
        FROM (SELECT customer_id AS _new_id, {made_up_id} AS _old_id FROM new_customers WHERE email IS NOT NULL)
        SEMI JOIN customers ON customer_id = _old_id
        WHERE _new_id <> _old_id GROUP BY _old_id HAVING count(*) = 1
    """)
    if db.value("SELECT count(*) FROM adopted_customers"):
        mask = masks.for_new_line("_new_id", "order_id")
        journal.update_lines(
            f"customer_id = _new_id, {masks.COLUMN} = {mask}", "adopted_customers", "customer_id = _old_id"
        )
        adopted = "customer_id IN (SELECT _old_id FROM adopted_customers)"
        with journal.watching("customers", adopted):
            db.execute(f"DELETE FROM customers WHERE {adopted}")
