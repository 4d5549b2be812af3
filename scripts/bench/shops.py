"""Made-up shops of a given size, kept in a work folder from one run to the next."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

HERE = Path(__file__).parent
ENCLAVE = [sys.executable, "-m", "enclave"]
ORDERS = {"60k": 24_000, "600k": 240_000, "6m": 2_400_000, "60m": 24_000_000}  # about 2.5 lines each
# The yardstick for whatever reads all the orders.
GROUP_BY = "SELECT date_trunc('month', order_date), region, sum(revenue) FROM orders GROUP BY ALL"


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Shops:
    work: Path

    def files(self, size: str) -> Path:
        folder = self.work / size
        if not folder.exists():
            (draft := self.work / "unfinished").mkdir(exist_ok=True)
            with duckdb.connect() as db:
                db.execute(f"SET enable_progress_bar = false; SET VARIABLE orders = {ORDERS[size]}")
                db.execute((HERE / "shop.sql").read_text(encoding="utf-8"))
                for name in ("orders", "products", "customers"):
                    db.view(name).write_csv(str(draft / f"{name}.csv"))
            draft.rename(folder)
        return folder

    def store(self, size: str) -> Path:
        if not self._store(size).exists():
            self.import_afresh(size)
        return self._store(size)

    def import_afresh(self, size: str) -> Cost:
        self._store(size).unlink(missing_ok=True)
        return cost_of([*ENCLAVE, "import", self.files(size), "--store", self._store(size)])

    def next_days(self, size: str, days: int) -> list[Path]:
        """A file for each day after the shop's last: its newest days' lines again, under new order numbers."""
        files = [self.work / f"{size}-day-{day}.csv" for day in range(1, days + 1)]
        with duckdb.connect() as db:
            db.read_csv(str(self.files(size) / "orders.csv")).create("orders")
            for day, file in enumerate(files, 1):
                db.sql(f"""
                    SELECT * REPLACE ('D' || order_id AS order_id, order_date + {days} AS order_date) FROM orders
                    WHERE order_date = (SELECT max(order_date) FROM orders) - {days - day}
                """).write_csv(str(file))
        return files

    def _store(self, size: str) -> Path:
        return self.work / f"{size}.duckdb"


def analyst_queries() -> list[str]:
    return [line for line in (HERE / "queries.sql").read_text(encoding="utf-8").splitlines() if line[:2] != "--"]


def cost_of(command: Sequence[str | Path]) -> Cost:
    """A whole process's time, and its peak resident memory."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)
