"""Opens the real window, and times its tables and the stalls of its event loop."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from enclave.runtime.link.taking import take_for_window
from enclave.runtime.loop import ToolLoop
from enclave.ui.app import Launcher
from enclave.ui.startup import prepare_qt, yield_to_the_window
from enclave.ui.table import DataTable
from enclave.ui.workspace import Workspace


@contextmanager
def window_on(store: Path) -> Iterator[Workspace]:
    prepare_qt()
    _app = QApplication([])
    with ToolLoop() as loop:
        loop.run(yield_to_the_window())
        holder = loop.run(take_for_window(store))
        assert holder is not None
        launcher = Launcher(loop)
        yield launcher.show(holder)
        launcher.close()


class Probe:
    def __init__(self) -> None:
        self.longest_stall = 0.0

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

    def reload(self, table: DataTable, action: Callable[[], object]) -> float:
        loads: list[None] = []
        table.loaded.connect(lambda: loads.append(None), Qt.ConnectionType.SingleShotConnection)
        return self.wait(action, lambda: loads)

    def scroll_to(self, table: DataTable, row: int) -> float:
        return self.wait(partial(table.view.verticalScrollBar().setValue, row), partial(table.model.row, row))

    def sort_by(self, table: DataTable, name: str) -> float:
        at = [column.name for column in table.model.columns].index(name)
        return self.reload(
            table, partial(table.view.horizontalHeader().setSortIndicator, at, Qt.SortOrder.DescendingOrder)
        )
