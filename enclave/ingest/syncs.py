"""Writes what a connection has read. The platform is authoritative for its own orders, so nothing is asked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from enclave.base import clock
from enclave.ingest import comparing, journal, listed_stock, overlaps, sources, usual_prices, writing
from enclave.ingest.batch import Batch, SourceName
from enclave.ingest.decisions import Decisions
from enclave.ingest.journal import Unrecorded
from enclave.ingest.sources import Source
from enclave.store import Profile, Reader, Topic, Writer, ledger, literal, saved_connections
from enclave.store.bulk import ONE_OF, as_json, insert_all
from enclave.store.saved_connections import Connection


@dataclass(frozen=True, slots=True)
class Record:
    """A row of synced_records."""

    kind: Literal["order", "family", "file"]
    remote_id: str
    digest: str
    number: str | None = None
    day: date | None = None
    question: str | None = None


@dataclass(frozen=True)
class Changes:
    batch: Batch
    # The orders and products that the batch contains in full. Any of their stored lines or variants that the batch
    # lacks have been removed on the platform.
    records: Sequence[Record]
    # Deleted on the platform.
    deleted: Sequence[Record] = ()
    # Orders that the platform no longer shows. Their lines stay.
    hidden: Sequence[Record] = ()


def records(db: Reader, connection: Connection, kind: str) -> dict[str, Record]:
    query = "SELECT * EXCLUDE (connection_id) FROM synced_records WHERE connection_id = ? AND kind = ?"
    return {row[1]: Record(*row) for row in db.rows(query, [connection.connection_id, kind])}


def remember(db: Writer, connection: Connection, kept: Sequence[Record], forgotten: Sequence[Record] = ()) -> None:
    db.execute(
        f"DELETE FROM synced_records WHERE connection_id = ? AND kind || remote_id {ONE_OF}",
        [connection.connection_id, as_json(each.kind + each.remote_id for each in (*kept, *forgotten))],
    )
    shared = {"connection_id": connection.connection_id}
    insert_all(db, "synced_records", [{name: getattr(each, name) for name in each.__slots__} | shared for each in kept])


def write(db: Writer, connection: Connection, changes: Changes) -> None:
    """Call it in the transaction that saves the connection's position."""
    name, batch, touched = connection.name, changes.batch, [*changes.records, *changes.deleted]
    profile = db.load(Profile)
    if batch.currency and profile.currency is None:
        db.save(profile.model_copy(update={"currency": batch.currency}))
    if any(each.kind == "order" for each in touched):
        source = _source(db, connection, batch)
        batch = replace(batch, source=SourceName(source.name))
        _withdraw_orders(db, connection, source, batch, touched)
    with listed_stock.following(db, batch, name):
        writing.write_rows(db, comparing.compare(db, batch, Decisions()), writing.Sharing(), Unrecorded(db))
    if families := [each.remote_id for each in touched if each.kind == "family"]:
        _withdraw_listings(db, name, batch, families)
    remember(db, connection, changes.records, [*changes.deleted, *changes.hidden])
    ledger.derive(db)


def _source(db: Writer, connection: Connection, batch: Batch) -> Source:
    """The source for the connection's orders.

    Until the first sync completes, it can change: matching orders from files may show that an existing source is this
    shop's, or that the one chosen so far is another shop's. The orders read so far then move with it.
    """
    known = sources.every(db)
    own = next((each for each in known if each.source_id == connection.source_id), None)
    if own and connection.synced_at:
        return own
    named = replace(batch, source=SourceName(own.name if own else connection.name))
    source = overlaps.source_for_connection(db, named, otherwise=f"{connection.name} {connection.connection_id + 1}")
    sources.save(db, source)
    saved_connections.update(db, connection, source_id=source.source_id)
    if own and own.source_id != source.source_id:
        read_so_far = f"SELECT number FROM synced_records WHERE connection_id = {connection.connection_id}"
        db.execute(
            f"UPDATE orders SET source = ? WHERE source = ? AND coalesce(_number, order_id) IN ({read_so_far})",
            [source.name, own.name],
        )
        db.announce_orders(db.values("SELECT DISTINCT order_date FROM orders WHERE source = ?", [source.name]))
        db.execute("DELETE FROM sources WHERE name = $1 AND NOT EXISTS (FROM orders WHERE source = $1)", [own.name])
    return source


def _withdraw_orders(
    db: Writer, connection: Connection, source: Source, batch: Batch, touched: Sequence[Record]
) -> None:
    """Deletes the orders that now have no lines, or have a new number. Writing the batch replaces the others."""
    ids = as_json(each.remote_id for each in touched if each.kind == "order")
    earlier = f"SELECT number FROM synced_records WHERE connection_id = ? AND kind = 'order' AND remote_id {ONE_OF}"
    numbers = {*db.values(earlier, [connection.connection_id, ids]), *(each.number for each in touched if each.number)}
    theirs = f"source = {literal(source.name)} AND coalesce(_number, order_id) {ONE_OF}"
    for table in journal.kept_lines(db):  # or undoing an import would bring back an older copy beside the new one
        db.execute(f"DELETE FROM {table} WHERE {theirs}", [as_json(numbers)])
    gone = numbers - set(batch.staging.values(f"SELECT DISTINCT order_id FROM {batch.lines}"))
    if gone and (days := db.values(f"DELETE FROM orders WHERE {theirs} RETURNING order_date", [as_json(gone)])):
        db.announce_orders(days)
        usual_prices.derive(db)


def _withdraw_listings(db: Writer, platform: str, batch: Batch, families: Sequence[str]) -> None:
    """Removes the listings that the platform no longer has.

    A product that is then on no platform is archived, and its stock is no longer tracked. Its sales stay.
    """
    present = as_json(batch.staging.values(f"SELECT product_id FROM {batch.products}"))
    db.execute(
        f"""
        CREATE OR REPLACE TEMP TABLE withdrawn AS FROM platform_listings
        WHERE platform = ? AND (remote_id IS NULL OR family {ONE_OF}) AND NOT product_id {ONE_OF}
        """,
        [platform, as_json(families), present],
    )
    for table in ("platform_listings", "listed_stock", "send_attempts"):
        db.execute(
            f"DELETE FROM {table} WHERE (platform, product_id) IN (SELECT (platform, product_id) FROM withdrawn)"
        )
    deleted = "(FROM withdrawn ANTI JOIN platform_listings USING (product_id) WHERE remote_id IS NOT NULL)"
    db.execute(f"""
        UPDATE product_records SET archived = true, price_unexported = false
        WHERE product_id IN (SELECT product_id FROM {deleted});

        INSERT INTO stock_movements BY NAME
        SELECT product_id, location_id, platform, 'count' AS kind, greatest(counted_on, DATE '{clock.today()}') AS day,
               {ledger.next_entry(db) - 1} + row_number() OVER () AS entry
        FROM {deleted} JOIN stock_balances USING (product_id)
    """)
    db.announce(Topic.PRODUCTS)
