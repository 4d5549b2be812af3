"""Tests a new connection's key, and saves or removes connections."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from enclave.base.errors import EnclaveError
from enclave.connections import addresses, keys
from enclave.connections.keys import Keys
from enclave.connections.platform import Account
from enclave.runtime.syncing.platform_session import opened, require_currency
from enclave.store import Profile, Store, Writer, saved_connections
from enclave.store.saved_connections import TITLES, Connection, Kind

NO_KEYRING = "This computer has no keyring, so the key is not kept."


@dataclass(frozen=True)
class Tested:
    """A new connection that has passed its test, and is not saved yet. A folder has no keys and no account."""

    kind: Kind
    address: str
    keys: Keys | None
    account: Account | None

    @property
    def shop_name(self) -> str:
        return " ".join((self.account.name if self.account else "").split())[:80] or "My shop"

    def keep_keys(self) -> bool:
        """Saves the keys.

        Returns False if there is no keyring, in which case they last only as long as this process.
        """
        return not self.keys or keys.keep(self.address, self.keys)


async def tested(kind: Kind, address: str, given: Keys | None) -> Tested:
    address = await asyncio.to_thread(addresses.checked, kind, address)
    if not given:
        return Tested(kind, address, None, None)
    async with opened(kind, address, given) as platform:
        return Tested(kind, address, given, await platform.account())


def add(db: Writer, new: Tested) -> Connection:
    """Connecting to the same address again only renews the key."""
    profile, known = db.load(Profile), saved_connections.every(db)
    if profile.is_demo:
        raise EnclaveError("Your own data never goes into the demo. Connect a new shop.", "refused")
    if new.account:
        require_currency(profile, new.account)
    if not (connection := next((each for each in known if each.address == new.address), None)):
        number = max((each.connection_id for each in known), default=0) + 1
        place = Path(new.address).name if new.kind == "folder" else urlsplit(new.address).netloc
        names = [TITLES[new.kind], f"{TITLES[new.kind]} ({place[:40]})", f"{TITLES[new.kind]} {number}"]
        name = next(name for name in names[new.kind == "folder" :] if name not in (each.name for each in known))
        db.insert("connections", **vars(connection := Connection(number, new.kind, new.address, name)))
    saved_connections.update(db, connection, problem=None, notice=new.account and new.account.notice)
    return connection


def into_new_store(new: Tested, path: Path, name: str) -> Connection:
    profile = Profile(name=name, currency=new.account.currency if new.account else None)
    with Store.create(path, profile) as store, store.write() as db:
        return add(db, new)


def disconnect(store: Store, connection: Connection) -> None:
    with store.write() as db:
        saved_connections.remove(db, connection)
    if connection.kind != "folder":
        keys.forget(connection.address)
