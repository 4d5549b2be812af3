"""Reads and updates the table `connections`: the platforms and folders that the shop syncs with."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from enclave.store.access import Reader, Topic, Writer

Kind = Literal["shopify", "woocommerce", "folder"]
TITLES: dict[Kind, str] = {"shopify": "Shopify", "woocommerce": "WooCommerce", "folder": "Folder"}


@dataclass(frozen=True)
class Connection:
    """A row of `connections`. schema/27-connections.sql explains the fields."""

    connection_id: int
    kind: Kind
    address: str
    name: str
    source_id: int | None = None
    position: str = "{}"
    synced_at: datetime | None = None
    problem: str | None = None
    notice: str | None = None
    remarks: list[str] = field(default_factory=list)


def every(db: Reader) -> list[Connection]:
    return db.records(Connection, "FROM connections ORDER BY connection_id")


def named(db: Reader, name: str | None) -> Connection | None:
    return next((each for each in every(db) if each.name == name), None)


def update(db: Writer, connection: Connection, **changes: object) -> None:
    assignments = ", ".join(f"{name} = ?" for name in changes)
    db.execute(
        f"UPDATE connections SET {assignments} WHERE connection_id = ?", [*changes.values(), connection.connection_id]
    )
    db.announce(Topic.CONNECTIONS)


def read_again(db: Writer, connection: Connection) -> None:
    """Resets the connection's position, so that the next sync reads and stores everything again."""
    db.execute("UPDATE synced_records SET digest = '' WHERE connection_id = ?", [connection.connection_id])
    update(db, connection, position="{}", remarks=[])


def remove(db: Writer, connection: Connection) -> None:
    """Deletes the connection. Its orders and products stay, and changes to them can still be exported as files."""
    db.execute(
        """
        UPDATE platform_listings l SET remote_id = NULL, family = NULL,
            takes_stock = (l.platform, l.product_id) IN (SELECT (platform, product_id) FROM listed_stock)
        WHERE platform = ?
        """,
        [connection.name],
    )
    for table in ("listed_stock", "send_attempts"):
        db.execute(f"DELETE FROM {table} WHERE platform = ?", [connection.name])
    for table in ("synced_records", "connections"):
        db.execute(f"DELETE FROM {table} WHERE connection_id = ?", [connection.connection_id])
    db.announce(Topic.CONNECTIONS, Topic.PRODUCTS)
