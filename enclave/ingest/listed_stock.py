"""Stores a connected platform's stock, without undoing changes that are waiting to be sent to that platform."""

from collections.abc import Iterator
from contextlib import contextmanager

from enclave.ingest.batch import Batch
from enclave.ingest.staging import lent_query
from enclave.store import Writer, ledger, listings, literal
from enclave.store.locations import MAIN

_SHELF = "(product_id, location_id)"


@contextmanager
def following(db: Writer, batch: Batch, platform: str) -> Iterator[None]:
    """Wrap it around the writing of the batch's rows, and call `ledger.derive` afterwards."""
    own, first_entry = f"platform = {literal(platform)}", ledger.next_entry(db)
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE waiting AS
        SELECT *, stock AS counted FROM unsent_stock LEFT JOIN stock_balances USING {_SHELF} WHERE {own};
        CREATE OR REPLACE TEMP TABLE waiting_entries AS SELECT entry FROM unsent_movements WHERE {own}
    """)
    yield
    with lent_query(db, batch.staging, f"FROM {batch.counts}") as counts:
        db.execute(f"""
            CREATE OR REPLACE TEMP TABLE read_stock AS
            SELECT product_id, coalesce(location_id, {MAIN}) AS location_id, stock::DECIMAL(18, 4) AS stock, counted_on
            FROM {counts} c LEFT JOIN named_locations l ON lower(l.location) = lower(c.location)
        """)
    _stop_tracking_dropped_locations(db, own)
    # A waiting count that the platform already has need not be sent. The operator may have typed it there too.
    agreed = f"FROM waiting JOIN read_stock r USING {_SHELF} WHERE is_count AND counted = r.stock"
    listings.release_stock(db, agreed)
    db.execute(f"DELETE FROM waiting WHERE {_SHELF} IN (SELECT {_SHELF} {agreed})")
    _note_stock(db, platform)
    _keep_waiting_changes(db, first_entry)


def _stop_tracking_dropped_locations(db: Writer, own: str) -> None:
    db.execute(f"""
        INSERT INTO stock_movements BY NAME
        SELECT product_id, location_id, platform, 'count' AS kind, counted_on AS day,
               {ledger.next_entry(db) - 1} + row_number() OVER () AS entry
        FROM listed_stock JOIN (SELECT DISTINCT product_id, counted_on FROM read_stock) USING (product_id)
        ANTI JOIN read_stock USING {_SHELF} WHERE {own}
    """)


def _note_stock(db: Writer, platform: str) -> None:
    """Updates `listed_stock`, including the `base` against which conflicts are detected.

    For a waiting receipt the base follows the platform's stock down, since sales do not conflict with a receipt. For a
    waiting count the base stays as it was.
    """
    own = f"platform = {literal(platform)}"
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE noted AS
        SELECT {literal(platform)} AS platform, product_id, location_id, r.stock,
               CASE WHEN last_entry IS NULL THEN r.stock WHEN is_count OR base IS NULL THEN base
                    ELSE least(base, r.stock) END AS base
        FROM read_stock r LEFT JOIN waiting USING {_SHELF} LEFT JOIN (FROM listed_stock WHERE {own}) USING {_SHELF}
        WHERE r.stock IS NOT NULL;

        DELETE FROM listed_stock WHERE {own} AND product_id IN (SELECT product_id FROM read_stock);
        INSERT INTO listed_stock BY NAME FROM noted
    """)


def _keep_waiting_changes(db: Writer, first_entry: int) -> None:
    """Keeps the platform's new counts from superseding changes that have not been sent yet.

    Where a count is waiting or a send is unanswered, the platform's count is dropped. Waiting receipts and adjustments
    are moved to after the platform's count, so that they are added to it.
    """
    db.execute(f"""
        DELETE FROM stock_movements WHERE entry >= {first_entry} AND quantity IS NOT NULL AND {_SHELF} IN (
            SELECT {_SHELF} FROM waiting WHERE is_count UNION SELECT {_SHELF} FROM send_attempts);

        UPDATE stock_movements m SET day = greatest(m.day, moved.day), entry = new_entry FROM (
            SELECT old.entry, fresh.day,
                   {ledger.next_entry(db) - 1} + row_number() OVER (ORDER BY old.day, old.entry) AS new_entry
            FROM stock_movements old SEMI JOIN waiting_entries USING (entry) SEMI JOIN waiting USING {_SHELF}
            JOIN (FROM stock_movements WHERE entry >= {first_entry} AND quantity IS NOT NULL) fresh USING {_SHELF}
        ) moved WHERE m.entry = moved.entry
    """)
