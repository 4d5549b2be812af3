"""Opens a window, prints "shown" when it is on the screen and "drawn" when its page is, and quits.

Usage: launch_probe.py window [ARGS], for Enclave's Overview, or launch_probe.py bare, for an empty QWebEngine window.
"""

import os
import sys

if sys.argv[1:2] == ["window"]:
    import enclave.ui  # noqa: F401 (it loads Qt its own way)

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWebEngineWidgets import QWebEngineView
from PySide6.QtWidgets import QApplication

PATIENCE_MS = 120_000


class FirstExposure(QObject):
    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Expose:
            window.removeEventFilter(self)
            print("shown", flush=True)
        return False


def quit_when(condition: str) -> None:
    def answered(holds: object) -> None:
        if holds and poll.isActive():
            poll.stop()
            print("drawn", flush=True)
            QApplication.exit(0)

    def look() -> None:
        for window in QApplication.topLevelWidgets():
            for view in [window] if isinstance(window, QWebEngineView) else window.findChildren(QWebEngineView):
                view.page().runJavaScript(f"Boolean({condition})", 0, answered)

    for window in QApplication.topLevelWidgets():
        window.windowHandle().installEventFilter(FirstExposure(window))
    poll = QTimer(QApplication.instance(), interval=10)
    poll.timeout.connect(look)
    poll.start()
    QTimer.singleShot(PATIENCE_MS, lambda: QApplication.exit(1))


def window() -> None:
    from enclave.cli import main

    run_events = QApplication.exec

    def watch_and_run(_: QApplication) -> int:
        quit_when("document.querySelector('.kpi') && document.querySelector('.plot svg')")
        return run_events()

    QApplication.exec = watch_and_run  # type: ignore[method-assign, assignment]
    main()


def bare() -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.environ["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
    app = QApplication([])
    view = QWebEngineView()
    view.setHtml("<p>Drawn</p>")
    view.resize(1280, 720)
    view.show()
    quit_when("document.querySelector('p')")
    sys.exit(app.exec())


if __name__ == "__main__":
    {"window": window, "bare": bare}[sys.argv.pop(1)]()
