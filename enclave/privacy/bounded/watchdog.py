"""Watches a query from another thread, and stops it when it takes too much time, memory or disk."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from enclave.base.errors import EnclaveError
from enclave.store import Reader

TIME_LIMIT_SECONDS: float = 10
MOST_SPILLED = 500_000_000
TOO_LARGE = "The query's result is too large. Select fewer columns, or shorten long text with left(name, 80)."
POLL_SECONDS = 0.02

# A query may always use this much more memory, even in a process that is near its limit, as during a large import.
MEMORY_HEADROOM = 250_000_000


class TooMuchWork(EnclaveError):
    def __init__(self, problem: str) -> None:
        super().__init__(f"{problem} Narrow it, or aggregate before joining.", "refused")


def reason_to_stop(db: Reader, deadline: float) -> EnclaveError | None:
    if db.interrupted.is_set():
        return EnclaveError("The query was cancelled.", "cancelled")
    if time.monotonic() > deadline:
        return TooMuchWork(f"The query was stopped after {TIME_LIMIT_SECONDS:g} seconds.")
    return None


@contextmanager
def watching(
    db: Reader, deadline: float, pid: int, most_memory: int, spill: Path, stop: Callable[[], object]
) -> Iterator[None]:
    """Watches process `pid` and the folder `spill` while the block runs.

    Once a limit is passed, it calls `stop` again and again until the block ends. The error that this causes in the
    block is replaced by one that names the limit.
    """
    process, ended = psutil.Process(pid), threading.Event()
    most_memory = max(most_memory, process.memory_info().rss + MEMORY_HEADROOM)
    most_spilled = _bytes_in(spill) + MOST_SPILLED
    reason: EnclaveError | None = None

    def excess() -> EnclaveError | None:
        if process.memory_info().rss > most_memory or _bytes_in(spill) > most_spilled:
            return TooMuchWork("The query needs too much memory.")
        return None

    def watch() -> None:
        nonlocal reason
        while not ended.wait(POLL_SECONDS):
            with suppress(psutil.NoSuchProcess):
                if reason := reason or reason_to_stop(db, deadline) or excess():
                    stop()

    thread = threading.Thread(target=watch, name="enclave-watchdog", daemon=True)
    thread.start()
    try:
        yield
    except Exception:
        if found := reason or reason_to_stop(db, deadline):
            raise found from None
        raise
    finally:
        ended.set()
        thread.join()


def _bytes_in(folder: Path) -> int:
    total = 0
    for file in folder.glob("*"):
        with suppress(OSError):  # DuckDB removes them as it goes
            total += file.stat().st_size
    return total
