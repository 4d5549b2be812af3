"""Puts a shop into a window, and moves the application from one shop to another."""

import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication

from enclave.base.errors import EnclaveError
from enclave.runtime.link.holder import Holder
from enclave.runtime.link.taking import take_for_window
from enclave.runtime.loop import ToolLoop
from enclave.store import StoreDamaged
from enclave.ui.context import readable
from enclave.ui.garbage import GarbageCollector
from enclave.ui.prompts import inform
from enclave.ui.shops import offer_repair
from enclave.ui.window import Window
from enclave.ui.workspace import Workspace


class Launcher(QObject):
    """There is one window, and each shop that is opened gets a new one."""

    def __init__(self, loop: ToolLoop) -> None:
        super().__init__()
        self.window: Window | None = None
        self._loop = loop
        self.garbage = GarbageCollector(self)
        # Painting a table calls Python thousands of times, and each call waits this long for a thread that is busy.
        sys.setswitchinterval(0.0002)

    def show(self, holder: Holder, empty: Window | None = None) -> Workspace:
        earlier = self.window
        self.window = window = empty or Window(in_place_of=earlier)
        window.fill(workspace := Workspace(window, self._loop, holder))
        workspace.context.store_wanted.connect(self.switch)
        window.closed.connect(lambda: self._forget(window))
        if earlier:
            earlier.close()
        return workspace

    @property
    def workspace(self) -> Workspace | None:
        return self.window.workspace if self.window else None

    def complain(self, error: BaseException) -> None:
        logged = readable(error)
        if self.workspace:
            self.workspace.context.complain(logged)

    def close(self) -> None:
        if self.window:
            self.window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # pages must go before their profile

    def _forget(self, window: Window) -> None:
        if self.window is window:
            self.window = None

    def switch(self, path: Path) -> None:
        if self.workspace is None or path.resolve() == self.workspace.context.store.path:
            return
        context = self.workspace.context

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

        context.run(context, take_for_window(path), opened, failed)
