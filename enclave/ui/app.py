"""Starts the application, and moves it from one shop's window to another's."""

import gc
import signal
import sys
import threading
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from enclave.base.errors import EnclaveError
from enclave.runtime.link.holder import Holder
from enclave.runtime.link.taking import take_over
from enclave.runtime.loop import ToolLoop
from enclave.store import StoreDamaged
from enclave.store.demo import own_demo
from enclave.ui.context import readable
from enclave.ui.garbage import GarbageCollector
from enclave.ui.prompts import inform
from enclave.ui.shops import offer_repair
from enclave.ui.startup import has_screen, prepare_qt, yield_to_the_window
from enclave.ui.theme import theme
from enclave.ui.window import Window


class Launcher(QObject):
    """There is one window, and each shop that is opened gets a new one."""

    def __init__(self, loop: ToolLoop) -> None:
        super().__init__()
        self.window: Window | None = None
        self._loop = loop
        self.garbage = GarbageCollector(self)

    def show(self, holder: Holder) -> Window:
        theme()
        earlier = self.window
        self.window = window = Window(self._loop, holder)
        window.context.store_wanted.connect(self.switch)
        window.closed.connect(lambda: self._forget(window))
        if earlier:
            window.restoreGeometry(earlier.saveGeometry())
        window.show()
        if earlier:
            earlier.close()
        return window

    def complain(self, error: BaseException) -> None:
        logged = readable(error)
        if self.window:
            self.window.context.complain(logged)

    def close(self) -> None:
        if self.window:
            self.window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # pages must go before their profile

    def _forget(self, window: Window) -> None:
        if self.window is window:
            self.window = None

    def switch(self, path: Path) -> None:
        if self.window is None or path.resolve() == self.window.context.store.path:
            return
        context = self.window.context

        def opened(holder: Holder | None) -> None:
            if holder:
                self.show(holder)
            else:
                context.tell("That shop is already open in another window.")

        def failed(error: EnclaveError) -> None:
            if isinstance(error, StoreDamaged):
                offer_repair(context, path, error)
            else:
                inform(context.window, "The shop cannot be opened", error.message)

        context.run(context, take(path), opened, failed)


async def take(path: Path) -> Holder | None:
    """Takes a store for a window. If another window has it, that one comes to the front instead."""
    found = await take_over(path, has_window=True)
    if isinstance(found, Holder):
        return found
    await found.request("show_window")
    await found.close()
    return None


def run(path: Path, *, asked_for: bool) -> int:
    """If the last shop no longer opens, the demo does, and its window says why. One that was `asked_for` just fails."""
    with ToolLoop() as loop:
        loop.run(yield_to_the_window())
        try:
            holder = loop.run(take(path))
        except EnclaveError:
            if asked_for:
                raise
            holder = loop.run(take(own_demo()))
        if holder is None:
            print(f"{path} is already open, so its window was brought to the front.")
            return 0
        if not has_screen():
            loop.run(holder.close())
            raise EnclaveError(
                "There is no screen to open the window on. `enclave --help` lists what works without one."
            )
        prepare_qt()
        app = QApplication(sys.argv[:1])
        app.setDesktopFileName("enclave")
        launcher = Launcher(loop)
        sys.excepthook = lambda _, error, __: launcher.complain(error)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: app.exit())  # Python gets to run this at the collector's next tick
        gc.freeze()  # what has been loaded so far stays, so no collection need look at it again
        launcher.show(holder)
        threading.Thread(target=import_module, args=["pyecharts.charts"], daemon=True).start()  # while the page loads
        launcher.switch(path)
        status = app.exec()
        launcher.close()
        return status
