"""An open store together with the services that live as long as it does."""

from pathlib import Path
from typing import Self

from enclave.analysis import anomalies
from enclave.approvals import proposals
from enclave.approvals.queue import Approvals
from enclave.purchasing.upkeep import keep_in_step
from enclave.store import Store, Topic, Writer, masks


class Shop:
    def __init__(self, path: Path) -> None:
        self.store = Store(path)
        self.store.before_commit += [_follow_orders, keep_in_step]
        self.approvals = Approvals(self.store)
        try:
            self._tidy_up()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def _tidy_up(self) -> None:
        with self.store.write() as db:
            masks.fill(db)
            anomalies.roll_up(db)
            if proposals.any_waiting(db):  # left so by a crash
                proposals.cancel_waiting(db)


def _follow_orders(db: Writer) -> None:
    if Topic.ORDERS in db.topics:
        masks.fill(db)
        anomalies.roll_up(db)
