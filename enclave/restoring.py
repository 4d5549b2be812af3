"""Restores a store from a backup, or resets the demo."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from enclave import forecasting
from enclave.approvals import proposals
from enclave.approvals.standing import StandingRules
from enclave.base import clock, formats, scratch
from enclave.base.errors import EnclaveError
from enclave.privacy.budget import Extra
from enclave.privacy.limits import Limits
from enclave.store import Reader, Store, StoreDamaged, Topic, Writer, backups, quote
from enclave.store.bulk import ONE_OF, as_json

# These keep their current contents. A restore must not erase the log of what agents were given, refill their budget, or
# share again what has been made private since the backup.
_CARRIED_TABLES = ("calls", "proposals", "conversation_entries", "column_sharing", "board_shared_texts")
_CARRIED_DOCUMENTS = (Limits, Extra)

_RECORDS = {
    "customers": "Customers added or changed since",
    "product_records": "Products added or changed since",
    "stock_movements": "Stock counts, receipts and adjustments since",
    "restock_orders": "Restock orders raised or changed since",
    "supplier_records": "Suppliers added or changed since",
    "forecast_overrides": "Forecasts overruled since",
    "purchase_order_notes": "Notes on purchase orders",
    "(SELECT kind, address FROM connections)": "Connections made since",
    "offers": "Price list items added or changed since",
    "board_versions": "Changes to your boards",
}
_DOCUMENTS = {
    "profile": "The shop's name and currency",
    "purchasing_rules": "The purchasing rules",
    "delivery": "The delivery details",
    "cart": "The cart at the purchasing desk",
}


def losses(store: Store, source: Path) -> list[str]:
    """Lists, for the operator, what would be lost by restoring the copy at `source`."""
    with _working_copy(store, source) as earlier, earlier.read() as then:
        try:
            with store.read() as now:
                return _losses(now, then)
        except StoreDamaged:
            _losses(then, then)  # raises if it is the copy that is damaged
            return ["Whatever has changed since. The shop's file is damaged, so that cannot be listed."]


def _losses(now: Reader, then: Reader) -> list[str]:
    lost = [*_lost_orders(now, then)]
    for table, words in _RECORDS.items():
        query = f"SELECT hash(t) FROM {table} t"
        if count := len(set(now.values(query)) - set(then.values(query))):
            lost.append(f"{words}: {count:,}")
    documents = "SELECT key, body FROM documents"
    changed = {key for key, _ in set(now.rows(documents)) - set(then.rows(documents))}
    return lost + [words for key, words in _DOCUMENTS.items() if key in changed]


def restore(store: Store, source: Path) -> None:
    """Replaces the store with the copy at `source`. It takes a backup first, so that the restore can be undone."""
    with _working_copy(store, source) as earlier, store.writing_alone():
        with store.read() as now, earlier.write() as db:
            _carry_forward(now, db)
            _void_approvals(db)
            forecasting.follow(db)
        earlier.close()
        with store.released() as path:
            backups.take(path, "restore")
            earlier.path.replace(path)
            backups.drop_oldest(path)
    store.changed.publish(frozenset(Topic) - {Topic.SCREEN})


def replace_damaged(path: Path, backup: backups.Backup) -> Path:
    """Replaces a store that cannot be opened with a backup. Returns the path that the damaged file was moved to.

    Unlike `restore`, it cannot keep the current log and privacy settings.
    """
    aside = path.with_name(f"{path.name}.damaged-{clock.now():%Y%m%dT%H%M%S}")
    with _copy_beside(path, backup.path) as copy:
        with Store(copy) as earlier, earlier.write() as db:
            _void_approvals(db)
        for ending in ("", ".wal"):
            if (file := Path(f"{path}{ending}")).exists():
                file.rename(f"{aside}{ending}")
        copy.rename(path)
    return aside


@contextmanager
def _copy_beside(path: Path, source: Path) -> Iterator[Path]:
    try:
        with scratch.folder(path.parent) as folder:
            copy = shutil.copyfile(source, folder / "earlier.duckdb")
            copy.chmod(0o600)
            yield copy
    except OSError as error:
        raise EnclaveError(f"{source.name} cannot be restored: {error.strerror}.", "failed") from error


@contextmanager
def _working_copy(store: Store, source: Path) -> Iterator[Store]:
    """Opens a temporary copy of `source`, because opening may migrate a store, and the backup must stay unchanged."""
    with _copy_beside(store.path, source) as copy, Store(copy) as earlier:
        yield earlier


def _lost_orders(now: Reader, then: Reader) -> Iterator[str]:
    query = "SELECT count(*), max(order_date), sum(hash(order_id, order_date, product_id, status, amount)) FROM orders"
    (lines, last_day, digest), (lines_then, last_day_then, digest_then) = now.row(query), then.row(query)
    if lines and digest != digest_then:
        yield (
            f"Orders imported since: there are {formats.counted(lines, 'line')} up to {formats.day(last_day)} now, "
            + (f"and were {lines_then:,} up to {formats.day(last_day_then)}" if lines_then else "and were none")
        )


def _carry_forward(now: Reader, db: Writer) -> None:
    for table in _CARRIED_TABLES:
        db.cursor.register("carried", now.arrow(f"SELECT * FROM {quote(table)}"))
        db.execute(f"DELETE FROM {quote(table)}")
        db.execute(f"INSERT INTO {quote(table)} BY NAME SELECT * FROM carried")
    for document in _CARRIED_DOCUMENTS:
        db.save(now.load(document))
    withheld = now.values("SELECT product_id FROM product_records WHERE name_private")
    db.execute(f"UPDATE product_records SET name_private = true WHERE product_id {ONE_OF}", [as_json(withheld)])


def _void_approvals(db: Writer) -> None:
    from enclave.purchasing import gate  # slow to load, and the window's menus import this module

    proposals.cancel_open(db)
    db.save(StandingRules())
    gate.withdraw(db)
    # Stock changes that were waiting in the backup may have been sent since. A NULL base makes each a conflict, which
    # the operator must settle.
    db.execute("UPDATE listed_stock SET base = NULL WHERE product_id IN (SELECT product_id FROM unsent_stock)")
