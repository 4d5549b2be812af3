"""Sends waiting changes to a platform. For each, it reads the current value, writes the new one, and reads it back."""

import uuid
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.connections.keys import Keys
from enclave.connections.platform import Fate, NewPrice, NewStock, Page, RemoteItem
from enclave.connections.server import Unanswered
from enclave.inventory import unsent
from enclave.inventory.platform_files import plain_amount
from enclave.inventory.unsent import Unsent
from enclave.runtime.syncing.platform_session import PlatformSession, open_session
from enclave.store import Reader, Store, Topic, Writer, listings

Key = tuple[str | None, str, int | None]

# Products are sent in groups of this size, so that little time passes between reading a value and writing it.
_AT_A_TIME = 25


@dataclass
class Report:
    sent: list[Unsent] = field(default_factory=list)
    # Why each other change was not sent. Changes that were not reached before `stopped_by` happened have no entry.
    problems: dict[Key, str] = field(default_factory=dict)
    stopped_by: str | None = None


@dataclass(frozen=True)
class _Attempt:
    """A row of `send_attempts`, with the platform's ids for the product and the name of the location."""

    platform: str
    product_id: str
    location_id: int
    key: str
    is_count: bool
    before: Decimal
    after: Decimal
    last_entry: int
    started_at: datetime
    remote_id: str
    family: str
    location: str

    @property
    def shelf(self) -> Key:
        return self.platform, self.product_id, self.location_id

    @property
    def change(self) -> NewStock:
        figures = (self.is_count, int(self.before), int(self.after), self.started_at)
        return NewStock(self.family, self.remote_id, self.location, self.key, *figures)


async def look_up(store: Store, platform: str) -> None:
    """Fetches and stores the platform's current values for the products that have changes waiting."""
    async with open_session(store, platform, Keys.from_environment()) as session:
        waiting = await session.read(unsent.every)
        await _refresh(session, {each.family for each in waiting if each.platform == platform and each.family})


async def settle_attempts(session: PlatformSession) -> None:
    """Finds out what became of changes that got no answer. It sends nothing."""
    if attempts := await session.read(lambda db: _attempts(db, session.connection.name)):
        await _refresh(session, {each.family for each in attempts.values()})


async def send(store: Store, platform: str, seen: Sequence[Unsent]) -> Report:
    """Sends the changes that the operator has `seen`. Any that has been edited since is not sent."""
    report, families = Report(), list(dict.fromkeys(each.family for each in seen if each.family))
    try:
        async with open_session(store, platform, Keys.from_environment()) as session:
            for start in range(0, len(families), _AT_A_TIME):
                some = families[start : start + _AT_A_TIME]
                await _GroupSender(session, some, report).send([each for each in seen if each.family in some])
    except EnclaveError as error:
        report.stopped_by = error.message
    return report


class _GroupSender:
    """Sends the changes of one group of products, and adds the results to the report."""

    def __init__(self, session: PlatformSession, families: Collection[str], report: Report) -> None:
        self._session, self._families, self._report = session, families, report
        self._name = session.connection.name
        # The idempotency keys of the stock changes that the platform has accepted.
        self._accepted: set[str] = set()

    async def send(self, seen: Sequence[Unsent]) -> None:
        session, problems = self._session, self._report.problems
        items, fates = await _refresh(session, self._families)
        waiting = {each.key: each for each in await session.read(unsent.every)}
        due = []
        for change in seen:
            if not (now := waiting.get(change.key)):
                self._report_outcome(
                    change, items, fates, f"{self._name} no longer has it, or does not track its stock."
                )
            elif why := self._obstacle(change, now):
                problems[change.key] = why
            else:
                due.append(now)
        if not due:
            return
        otherwise = None
        try:
            await self._write(due, items)
            otherwise = f"{self._name} did not take it."
        finally:
            # Even a request that failed may have arrived.
            items, fates = await _refresh(session, self._families, self._accepted)
            for change in (each for each in due if each.key not in problems):
                self._report_outcome(change, items, fates, otherwise)

    def _obstacle(self, seen: Unsent, now: Unsent) -> str | None:
        if now.wanted != seen.wanted:
            return "It was changed here meanwhile. Check it, and send it again."
        if now.is_conflict:
            return now.warning(self._session.currency)
        if now.attempted_at and not self._session.platform.repeats_safely:
            return f"{self._name} may still be working on it. Try again in two minutes."
        if now.kind != "price" and now.ours % 1:
            return f"{self._name} takes only whole units."
        return None

    async def _write(self, due: Sequence[Unsent], items: Mapping[str, RemoteItem]) -> None:
        prices = {each.remote_id or "": each for each in due if each.kind == "price"}
        new = [NewPrice(each.family or "", item, plain_amount(each.ours)) for item, each in prices.items()]
        for item, why in (await self._session.platform.set_prices(new) if new else {}).items():
            self._report.problems[prices[item].key] = why
        for change in (each for each in due if each.kind != "price"):
            await self._write_stock(change, items[change.remote_id or ""])

    async def _write_stock(self, change: Unsent, item: RemoteItem) -> None:
        session, is_first = self._session, not change.attempted_at
        if is_first:
            await session.write(lambda db: _begin_attempt(db, change))
        attempt = (await session.read(lambda db: _attempts(db, self._name)))[change.key]
        try:
            why = await session.platform.set_stock(attempt.change, item)
        except EnclaveError as error:
            # If the client retries, an earlier try may have been applied although the last one failed.
            is_certain = error.code == "refused" or not (
                isinstance(error, Unanswered) or session.platform.repeats_safely
            )
            if is_first and is_certain:
                await session.write(lambda db: _end_attempt(db, attempt, "not_applied"))
            raise
        if why:
            self._report.problems[change.key] = why
            await session.write(lambda db: _end_attempt(db, attempt, "not_applied"))
        else:
            self._accepted.add(attempt.key)

    def _report_outcome(
        self, change: Unsent, items: Mapping[str, RemoteItem], fates: Mapping[Key, Fate], otherwise: str | None
    ) -> None:
        """Reports the change as sent if the platform now has it, or else as a problem with the reason `otherwise`."""
        item = items.get(change.remote_id or "")
        if change.kind == "price":
            is_there = item is not None and item.price == change.ours
        else:
            is_agreed = change.kind == "count" and item is not None and item.stock_at(change.location) == change.ours
            is_there = fates.get(change.key) == "applied" or is_agreed
        if is_there:
            self._report.sent.append(change)
        elif otherwise:
            self._report.problems[change.key] = otherwise


async def _refresh(
    session: PlatformSession, families: Collection[str], accepted: Collection[str] = ()
) -> tuple[dict[str, RemoteItem], dict[Key, Fate]]:
    """Fetches and stores the products' current state, and settles the attempts whose outcome that reveals."""
    found = await session.platform.reader.families(families)
    items = {item.remote_id: item for family in found for item in family.items}
    attempts = (await session.read(lambda db: _attempts(db, session.connection.name))).values()
    fates: dict[Key, Fate] = {}
    for attempt in attempts:
        if not (item := items.get(attempt.remote_id)):
            continue
        if attempt.key not in accepted:
            fates[attempt.shelf] = session.platform.fate(attempt.change, item)
        else:  # if the stock is unchanged, the change was either ignored or cancelled out by sales
            fates[attempt.shelf] = "lost" if item.stock_at(attempt.location) == attempt.before else "applied"

    def settle(db: Writer) -> None:
        for attempt in attempts:
            _end_attempt(db, attempt, fates.get(attempt.shelf, "unknown"))

    deleted = set(families).difference(each.remote_id for each in found)
    await session.keep(Page("", families=found, deleted_families=list(deleted)), settle)
    return items, fates


def _attempts(db: Reader, platform: str) -> dict[Key, _Attempt]:
    query = """
        SELECT a.*, remote_id, family, location FROM send_attempts a
        JOIN platform_listings USING (platform, product_id) JOIN named_locations USING (location_id) WHERE platform = ?
    """
    return {each.shelf: each for each in db.records(_Attempt, query, [platform])}


def _begin_attempt(db: Writer, change: Unsent) -> None:
    """Records an attempt before the request is sent, so that its outcome can be looked up after a crash."""
    shelf = {name: getattr(change, name) for name in ("platform", "product_id", "location_id", "last_entry")}
    figures = {"is_count": change.kind == "count", "before": change.theirs, "after": change.ours}
    db.insert("send_attempts", **shelf, **figures, key=str(uuid.uuid4()), started_at=clock.now())
    db.announce(Topic.PRODUCTS)


def _end_attempt(db: Writer, attempt: _Attempt, fate: Fate) -> None:
    """Closes an attempt, unless its outcome is still unknown. A "lost" one becomes a conflict for the operator."""
    if fate == "unknown":
        return
    if fate == "applied":
        listings.release_stock(db, "FROM send_attempts WHERE key = ?", [attempt.key])
    if fate != "not_applied":
        db.execute(
            "UPDATE listed_stock SET base = ? WHERE platform = ? AND product_id = ? AND location_id = ?",
            [attempt.after if fate == "applied" else None, *attempt.shelf],
        )
    db.execute("DELETE FROM send_attempts WHERE key = ?", [attempt.key])
    db.announce(Topic.PRODUCTS)
