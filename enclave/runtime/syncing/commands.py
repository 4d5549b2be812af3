"""Runs `enclave connect` and `enclave sync` in the process that holds the store. A window asks before it connects."""

import asyncio
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from enclave.approvals.changes import Approved, Origin, Preview
from enclave.base.callers import COMMAND_LINE
from enclave.connections.keys import Keys
from enclave.runtime.syncing import connecting, in_thread
from enclave.runtime.syncing.connecting import Tested
from enclave.runtime.syncing.syncer import Syncer
from enclave.shop import Shop
from enclave.store import Profile, Reader, Writer
from enclave.store.saved_connections import TITLES


@dataclass(frozen=True)
class _NewConnection:
    new: Tested
    reason: str = "enclave connect"

    def preview(self, db: Reader) -> Preview:
        facts = ((TITLES[self.new.kind], self.new.address), ("From now on", "What it has comes into this shop"))
        return Preview("Connect this shop", None, (), facts)

    def apply(self, db: Writer, approved: Approved, origin: Origin) -> Mapping[str, object]:
        connecting.add(db, self.new)
        return {}


async def serve(shop: Shop, syncer: Syncer, message: Mapping[str, Any], *, needs_approval: bool = True) -> object:
    """For `sync`, returns the outcomes. For `connect`, returns notes for the operator, or None if this is the demo."""
    given = Keys.checked(*message["keys"]) if message["keys"] else None
    if message["op"] == "sync":
        return [asdict(each) for each in await syncer.sync(spare=given)]
    if await in_thread.read(shop.store, lambda db: db.load(Profile).is_demo):
        return None
    new = await connecting.tested(message["kind"], message["address"], given)
    if needs_approval:
        await shop.approvals.ask(_NewConnection(new), COMMAND_LINE, lambda _db, _done: None)
    else:
        await in_thread.write(shop.store, lambda db: connecting.add(db, new))
    return await asyncio.to_thread(finish, new)


def finish(new: Tested) -> list[str]:
    """Saves a new connection's keys, and returns notes for the operator."""
    notes = [] if new.keep_keys() else [f"{connecting.NO_KEYRING} Set ENCLAVE_KEY and ENCLAVE_SECRET for each sync."]
    return notes + ([new.account.notice] if new.account and new.account.notice else [])
