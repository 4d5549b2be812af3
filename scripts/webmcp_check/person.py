"""The person at Enclave's window, who has only its menus and buttons."""

import json
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from enclave.ui.approval.dialog import ApprovalDialog
from enclave.ui.workspace import Workspace

T = TypeVar("T")

PATIENCE_SECONDS = 60


class Person(QObject):
    """Made on the window's thread, and used from another."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._window = workspace, workspace.window()
        self._opened = ""
        # Takes the place of the default browser, which may not be Chromium.
        QDesktopServices.setUrlHandler("http", self, "take_url")  # type: ignore[arg-type]  # the stub says bytes

    @Slot(QUrl)
    def take_url(self, url: QUrl) -> None:
        self._opened = url.toString()

    def open_in_browser(self) -> str:
        self.choose("Open in browser")
        return until("an address to open", lambda: self._opened)

    def choose(self, entry: str) -> None:
        def trigger() -> None:
            actions = self._window.findChildren(QAction)
            next(action for action in actions if action.text().replace("&", "") == entry).trigger()

        self._do(trigger)

    def dialog_title(self) -> str | None:
        return self._do(lambda: dialog.windowTitle() if (dialog := _dialog()) else None)

    def click(self, name: str, *, in_dialog: bool = True) -> None:
        """Clicks with the mouse, once the button is visible and enabled."""

        def attempt() -> bool:
            place = _dialog() if in_dialog else self._window
            for button in place.findChildren(QPushButton) if place else ():
                if button.accessibleName() == name and button.isEnabled() and button.isVisible():
                    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
                    return True
            return False

        until(f"the {name} button", lambda: self._do(attempt))

    def run_in_embedded_page(self, function: str) -> Any:
        def evaluate(script: str) -> Any:
            value: Future[Any] = Future()
            self._do(lambda: self._workspace.page.page().runJavaScript(script, 0, value.set_result))
            return value.result(PATIENCE_SECONDS)

        until("the embedded page's tools", lambda: self._do(lambda: self._workspace.tools.names))
        # Qt does not wait for a promise.
        evaluate(f"void ({function.strip().rstrip(';')})().then(found => window.found = JSON.stringify(found))")
        return json.loads(until("the embedded page's answer", lambda: evaluate("window.found ?? ''")))

    def _do(self, work: Callable[[], T]) -> T:
        """Runs `work` on the window's thread, and waits for its result."""
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        self._workspace.context.post(self, run)
        return outcome.result(PATIENCE_SECONDS)


def until(what: str, find: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Timed out waiting for {what}.")
        time.sleep(0.02)
    return found


def _dialog() -> ApprovalDialog | None:
    dialog = QApplication.activeModalWidget()
    return dialog if isinstance(dialog, ApprovalDialog) else None
