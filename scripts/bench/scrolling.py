"""Scrolls, sorts and filters the real Orders view, and reports the event loop's longest stall.

Usage: scrolling.py STORE
"""

import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from enclave.orders import Selection
from enclave.runtime.loop import ToolLoop
from enclave.ui.app import Launcher, take
from enclave.ui.orders import OrdersView
from enclave.ui.startup import prepare_qt, yield_to_the_window

STEPS, STEP_ROWS = 150, 173


class Probe:
    def __init__(self, orders: OrdersView) -> None:
        self.table = orders.table
        self.longest_stall = 0.0
        self.loads = 0
        self.table.loaded.connect(self._count_load)

    def wait(self, action: Callable[[], object], done: Callable[[], object]) -> float:
        """Seconds from the action until it is done. The action itself counts as a stall."""
        started = beat = time.perf_counter()
        loop, timer = QEventLoop(), QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)

        def tick() -> None:
            nonlocal beat
            self.longest_stall = max(self.longest_stall, time.perf_counter() - beat)
            beat = time.perf_counter()
            if done():
                loop.quit()

        timer.timeout.connect(tick)
        timer.start()
        action()
        loop.exec()
        return time.perf_counter() - started

    def reload(self, action: Callable[[], object]) -> float:
        before = self.loads
        return self.wait(action, lambda: self.loads > before)

    def scroll_to(self, row: int) -> float:
        return self.wait(partial(self.table.view.verticalScrollBar().setValue, row), partial(self.table.model.row, row))

    def _count_load(self) -> None:
        self.loads += 1


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(orders: OrdersView) -> str:
    probe = Probe(orders)
    probe.reload(lambda: None)
    rows, memory = orders.table.model.rowCount(), []
    probe.longest_stall = 0
    for half in range(2):
        for step in range(half * STEPS, (half + 1) * STEPS):
            probe.scroll_to(step * STEP_ROWS)
        memory.append(peak_megabytes())
    revenue = [column.name for column in orders.table.model.columns].index("revenue")
    by_revenue = partial(orders.table.view.horizontalHeader().setSortIndicator, revenue, Qt.SortOrder.DescendingOrder)
    times = {
        "jump to the middle": probe.scroll_to(rows // 2),
        "next page": probe.scroll_to(rows // 2 + 400),
        "sort": probe.reload(by_revenue),
        "jump when sorted": probe.scroll_to(rows // 2),
        "filter": probe.reload(partial(orders.filters.select, Selection(region="North", status="returned"))),
        "search": probe.reload(partial(orders.filters.select, Selection(text="N12345"))),
    }
    return (
        f"longest stall {1000 * probe.longest_stall:.0f} ms; peak memory {memory[0]:.0f} MB after "
        f"{STEPS * STEP_ROWS:,} rows, {memory[1]:.0f} MB after twice that, {peak_megabytes():.0f} MB at the end; "
        + ", ".join(f"{what} {seconds:.2f} s" for what, seconds in times.items())
    )


def main() -> None:
    prepare_qt()
    _app = QApplication([])
    with ToolLoop() as loop:
        loop.run(yield_to_the_window())
        holder = loop.run(take(Path(sys.argv[1])))
        assert holder is not None
        launcher = Launcher(loop)
        window = launcher.show(holder)
        window.show_view("orders")
        orders = window.native_views["orders"]
        assert isinstance(orders, OrdersView)
        print(measure(orders))
        launcher.close()


if __name__ == "__main__":
    main()
