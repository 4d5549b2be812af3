"""Starts the application. An empty window opens first, and its page loads while another thread opens the shop.

So this module and the window's import little at the top: no DuckDB, and nothing that needs a shop.
"""

from __future__ import annotations

import gc
import os
import signal
import sys
import threading
from concurrent.futures import Future
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from enclave.base.errors import EnclaveError
from enclave.runtime.link.wire import address_file
from enclave.runtime.loop import ToolLoop
from enclave.ui.page.sandbox import register_scheme
from enclave.ui.window import Window

if TYPE_CHECKING:
    from enclave.runtime.link.holder import Holder
    from enclave.ui.app import Launcher


def run(path: Path, *, asked_for: bool) -> int:
    """If the last shop no longer opens, the demo does, and its window says why. One that was `asked_for` just fails."""
    if not _has_screen():
        raise EnclaveError("There is no screen to open the window on. `enclave --help` lists what works without one.")
    prepare_qt()
    app = QApplication(sys.argv[:1])
    app.setDesktopFileName("enclave")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: app.exit())  # Python gets to run this at the garbage collector's next tick
    with ToolLoop() as loop:
        start = _Start(loop, path, asked_for)
        status = app.exec()
        start.finish()
        return status


async def yield_to_the_window() -> None:
    """Lowers the priority of this thread and of the workers that it starts. Only Linux keeps one for each thread."""
    if sys.platform == "linux":
        os.nice(5)


@cache
def prepare_qt() -> None:
    """What Qt needs to be told before there is an application."""
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")  # Chromium's sandbox refuses to run as root
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QCoreApplication.setApplicationName("Enclave")
    register_scheme()


class _Start(QObject):
    _taken = Signal()

    def __init__(self, loop: ToolLoop, path: Path, asked_for: bool) -> None:
        super().__init__()
        self._loop, self._path = loop, path
        self._launcher: Launcher | None = None
        # No window flashes up for a store that is missing, or that another Enclave may have open.
        self._empty = Window() if path.is_file() and not address_file(path).exists() else None
        self._taken.connect(self._open, Qt.ConnectionType.QueuedConnection)
        self._taking: Future[Holder | None] = loop.submit(_take_first(path, asked_for))
        self._taking.add_done_callback(lambda _: self._taken.emit())
        threading.Thread(target=import_module, args=["pyecharts.charts"], daemon=True).start()

    def finish(self) -> None:
        """After the event loop. Raises the error of a shop that could not be opened."""
        if self._launcher:
            self._launcher.close()
            return
        if self._empty:
            self._empty.deleteLater()
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # a page must go before its profile
        if holder := self._taking.result():  # the operator closed the window before the shop was open
            self._loop.run(holder.close())
        else:
            print(f"{self._path} is already open, so its window was brought to the front.")

    def _open(self) -> None:
        if self._taking.exception() or not (holder := self._taking.result()):
            QApplication.exit()
            return
        from enclave.ui.app import Launcher

        self._launcher = launcher = Launcher(self._loop)
        sys.excepthook = lambda _, error, __: launcher.complain(error)
        gc.freeze()  # what has been loaded so far stays, so no collection need look at it again
        launcher.show(holder, self._empty)
        launcher.switch(self._path)  # says why, if the demo has opened in its place


async def _take_first(path: Path, asked_for: bool) -> Holder | None:
    from enclave.runtime.link.taking import take_for_window
    from enclave.store.demo import own_demo

    await yield_to_the_window()
    try:
        return await take_for_window(path)
    except EnclaveError:
        if asked_for:
            raise
        return await take_for_window(own_demo())


def _has_screen() -> bool:
    """Without one, Qt would abort the process."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
