"""Writes a batch's customers. What the batch leaves empty stays as it is."""

from enclave.ingest import identities
from enclave.ingest.batch import CUSTOMERS, EXTRA, Batch
from enclave.ingest.journal import Journal
from enclave.ingest.staging import lent, selected
from enclave.store import Writer, columns, masks, quote

_THEIRS = "customer_id IN (SELECT customer_id FROM new_customers)"


def write(db: Writer, batch: Batch, journal: Journal, *, is_first: bool) -> None:
    """After the batch's lines. `is_first` says that the store was empty before the batch."""
    extras = batch.extra_columns("customers")
    types = {column.name: column.type for column in columns.columns(db, "customers")}
    fields = {name: name for name in CUSTOMERS} | {name: f"{quote(EXTRA + name)}::{types[name]}" for name in extras}
    with lent(db, batch.staging.stream(f"SELECT {', '.join(selected(fields))} FROM {batch.customers}")) as new:
        if is_first:  # there may be millions, and nothing to compare them with
            with journal.watching("customers"):
                db.execute(f"INSERT INTO customers BY NAME FROM {new}")
            return
        db.execute(f"CREATE OR REPLACE TEMP TABLE new_customers AS FROM {new}")
    _announce_regrouped(db, ["segment", *map(quote, extras)])
    details = [quote(name) for name in fields if name != "customer_id"]
    with journal.watching("customers", _THEIRS):
        db.execute(f"""
            UPDATE customers old SET {", ".join(f"{name} = coalesce(new.{name}, old.{name})" for name in details)}
            FROM new_customers new WHERE new.customer_id = old.customer_id
            AND ({" OR ".join(f"coalesce(new.{name}, old.{name}) IS DISTINCT FROM old.{name}" for name in details)})
        """)
        db.execute("INSERT INTO customers BY NAME FROM new_customers ANTI JOIN customers USING (customer_id)")
    _adopt_by_email(db, journal)
    _place_lines(journal)


def _announce_regrouped(db: Writer, groupings: list[str]) -> None:
    """A customer's segment, or a column like it, says in which slices all their earlier orders lie."""
    differs = " OR ".join(f"coalesce(new.{name}, old.{name}) IS DISTINCT FROM old.{name}" for name in groupings)
    regrouped = f"SELECT customer_id FROM new_customers new LEFT JOIN customers old USING (customer_id) WHERE {differs}"
    db.announce_orders(db.values(f"SELECT DISTINCT order_date FROM orders WHERE customer_id IN ({regrouped})"))


def _place_lines(journal: Journal) -> None:
    """Customers may arrive before or after their orders. A line with no region or country takes its customer's."""
    for place in ("region", "country"):
        known = f"(SELECT customer_id AS _id, {place} AS _place FROM customers WHERE _place IS NOT NULL AND {_THEIRS})"
        journal.update_lines(f"{place} = _place", known, "_id = customer_id", f"{place} IS NULL")


def _adopt_by_email(db: Writer, journal: Journal) -> None:
    """Orders that gave only an email belong to the customer with that email, once a batch brings their id."""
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
