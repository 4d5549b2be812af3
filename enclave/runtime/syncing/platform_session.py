"""An authenticated session with a connected platform, which can store the pages that it reads."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import aclosing, asynccontextmanager, closing
from dataclasses import dataclass, replace
from typing import TypeVar

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.connections import batches, keys
from enclave.connections.keys import Keys
from enclave.connections.platform import Account, Page, Platform
from enclave.connections.shopify import Shopify
from enclave.connections.woocommerce import WooCommerce
from enclave.ingest import syncs
from enclave.ingest.staging import Staging
from enclave.runtime.syncing import in_thread
from enclave.store import Profile, Reader, Store, Writer, saved_connections
from enclave.store.saved_connections import Connection, Kind

T = TypeVar("T")

_PLATFORMS: dict[Kind, Callable[[str, Keys, str], Platform]] = {"shopify": Shopify, "woocommerce": WooCommerce}


@dataclass
class PlatformSession:
    store: Store
    connection: Connection
    platform: Platform
    account: Account
    currency: str | None

    async def read(self, work: Callable[[Reader], T]) -> T:
        return await in_thread.read(self.store, work)

    async def write(self, work: Callable[[Writer], object]) -> None:
        await in_thread.write(self.store, work)

    async def keep(self, page: Page, first: Callable[[Writer], object] = lambda _: None) -> None:
        """Stores a page and its position in one transaction. `first` runs at the start of that transaction."""
        await in_thread.run_to_completion(lambda: self._keep(page, first))

    def _keep(self, page: Page, first: Callable[[Writer], object]) -> None:
        if not page.has_changes:
            self._commit(page, first, None)
            return
        # The shop and this computer may be on different days. The platform's stock is dated on the later one, so that
        # it is never older than the shop's latest sales, or than a receipt that was entered here.
        today = max(self.account.today, clock.today())
        with closing(Staging(lambda _: None)) as staging, staging.explaining():
            with self.store.read() as db:
                changes = batches.changes(db, staging, _current(db, self.connection.name), page, self.currency, today)
            self._commit(page, first, changes)

    def _commit(self, page: Page, first: Callable[[Writer], object], changes: syncs.Changes | None) -> None:
        with self.store.write() as db:
            now = _current(db, self.connection.name)
            if page.position and now.position != self.connection.position:
                raise EnclaveError("The shop was restored or reset during the sync. Sync again.", "stale")
            first(db)
            if changes:
                syncs.write(db, now, changes)
            remarks, position = list(dict.fromkeys(now.remarks + page.remarks)), page.position or now.position
            saved_connections.update(db, now, position=position, remarks=remarks, notice=self.account.notice)
        self.connection = replace(self.connection, position=position, remarks=remarks)


@asynccontextmanager
async def open_session(store: Store, name: str, spare: Keys | None = None) -> AsyncIterator[PlatformSession]:
    def read(db: Reader) -> tuple[Connection, Profile, int]:
        return _current(db, name), db.load(Profile), sum(each.kind != "folder" for each in saved_connections.every(db))

    connection, profile, platform_count = await in_thread.read(store, read)
    # With several platforms, the spare key goes only to the kind that it is for. WooCommerce's keys start with "ck_".
    fits = spare and (platform_count == 1 or spare.key.startswith("ck_") == (connection.kind == "woocommerce"))
    if not (found := await asyncio.to_thread(keys.kept, connection.address) or (spare if fits else None)):
        raise EnclaveError(
            f"The key for {name} is not in this computer's keyring. Enter it again in Settings > Connections, or set "
            "ENCLAVE_KEY and ENCLAVE_SECRET.",
            "refused",
        )
    async with opened(connection.kind, connection.address, found, connection.position) as platform:
        account = await platform.account()
        require_currency(profile, account)
        yield PlatformSession(store, connection, platform, account, profile.currency or account.currency)


def opened(kind: Kind, address: str, found: Keys, position: str = "{}") -> aclosing[Platform]:
    return aclosing(_PLATFORMS[kind](address, found, position))


def require_currency(profile: Profile, account: Account) -> None:
    if profile.currency and account.currency not in (None, profile.currency):
        raise EnclaveError(
            f"That shop sells in {account.currency}, and this one counts in {profile.currency}. Make a new shop."
        )


def _current(db: Reader, name: str) -> Connection:
    if connection := saved_connections.named(db, name):
        return connection
    raise EnclaveError(f"{name} has been disconnected.", "cancelled")
