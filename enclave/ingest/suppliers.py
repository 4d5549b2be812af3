"""Writes a batch's suppliers and their offers."""

from enclave.ingest.batch import SUPPLIERS, Batch
from enclave.ingest.journal import Journal
from enclave.ingest.staging import lent_query
from enclave.store import Topic, Writer

_WHOLE_DAYS = "SELECT * REPLACE (TRY_CAST(ceil(lead_time_days) AS INTEGER) AS lead_time_days)"


def write(db: Writer, batch: Batch) -> None:
    """Fields that the batch leaves empty keep their stored values."""
    updates = ", ".join(f"{name} = coalesce(new.{name}, old.{name})" for name in SUPPLIERS if name != "name")
    with lent_query(db, batch.staging, f"{_WHOLE_DAYS} FROM {batch.suppliers}") as new:
        db.execute(f"""
            UPDATE supplier_records old SET {updates} FROM {new} new WHERE lower(new.name) = lower(old.name);
            INSERT INTO supplier_records BY NAME
            FROM {new} WHERE lower(name) NOT IN (SELECT lower(name) FROM supplier_records)
        """)


def write_offers(db: Writer, batch: Batch, journal: Journal) -> None:
    """A supplier's new price list replaces their old one."""
    with lent_query(db, batch.staging, f"{_WHOLE_DAYS} FROM {batch.offers}") as new:
        theirs = f"lower(supplier) IN (SELECT lower(supplier) FROM {new})"
        with journal.watching("offers", theirs):
            db.execute(f"DELETE FROM offers WHERE {theirs}")
            db.execute(f"INSERT INTO offers BY NAME FROM {new}")
    db.announce(Topic.OFFERS)
