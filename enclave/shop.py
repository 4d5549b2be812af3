"""An open store together with the services that live as long as it does."""

import logging
import threading
from datetime import timedelta
from pathlib import Path
from typing import Self

import duckdb

from enclave import forecasting
from enclave.analysis import rollup
from enclave.approvals import proposals
from enclave.approvals.queue import Approvals
from enclave.base import clock
from enclave.base.errors import EnclaveError
from enclave.customers import purchases
from enclave.purchasing.hooks import keep_in_step, read_old_rules_again
from enclave.store import Profile, Store, Topic, Writer, backups, leftovers, masks

_BACKUP_INTERVAL = timedelta(days=7)


class Shop:
    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        self.store.before_commit += [_follow_orders, forecasting.follow, keep_in_step]
        self._catching_up = threading.Thread(target=self._catch_up, name="forecasts")
        self.approvals = Approvals(self.store)
        try:
            self._tidy_up()
            # A current copy, so that the window's thread can read it without a query.
            self.profile = self._read_profile()
            self.store.changed.subscribe(self._follow_profile)
            self._catching_up.start()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()
        self.wait_for_forecasts()

    def wait_for_forecasts(self) -> None:
        """Missing or outdated forecasts are made in the background after opening. Call this outside a transaction."""
        if self._catching_up.is_alive():
            self._catching_up.join()

    def back_up_if_due(self) -> None:
        """Syncs and small imports take no backup, so a shop that only ever gets those is copied once a week."""
        with self.store.read() as db:
            first, last = db.row("""
                SELECT min(moment), max(moment)
                FROM (SELECT imported_at AS moment FROM imports UNION ALL SELECT synced_at FROM connections)
            """)
        since = next((backup.taken_at for backup in backups.newest_first(self.store.path)), first)
        if last and last >= since and clock.now() - since >= _BACKUP_INTERVAL:
            with self.store.backed_up("closing"):
                pass

    def _catch_up(self) -> None:
        try:
            with self.store.read() as reader:
                runs = None if forecasting.is_current(reader) else forecasting.make(reader)
            if runs is not None:
                with self.store.write() as db:
                    if not forecasting.is_current(db):  # a write has made newer ones meanwhile
                        forecasting.save(db, runs)
        except (EnclaveError, duckdb.InterruptException):
            pass  # the store was closed or cannot be written, and the next opening tries again
        except Exception:
            logging.getLogger(__name__).exception("The forecasts could not be made")

    def _read_profile(self) -> Profile:
        with self.store.read() as db:
            return db.load(Profile)

    def _follow_profile(self, topics: frozenset[Topic]) -> None:
        if Topic.SETTINGS in topics:
            self.profile = self._read_profile()

    def _tidy_up(self) -> None:
        leftovers.clear(self.store.path)
        with self.store.write() as db:
            _roll_up(db)
            read_old_rules_again(db)
            if proposals.any_waiting(db):  # only a crash leaves proposals waiting
                proposals.cancel_waiting(db)


def _follow_orders(db: Writer) -> None:
    if Topic.ORDERS in db.topics:
        _roll_up(db)


def _roll_up(db: Writer) -> None:
    masks.fill(db)
    rollup.roll_up(db)
    purchases.roll_up(db)
