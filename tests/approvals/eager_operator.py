"""Opens the window on a store, and clicks Approve on every dialog as fast as it can."""

import sys
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from enclave.runtime.link.taking import take_for_window
from enclave.runtime.loop import ToolLoop
from enclave.ui.app import Launcher
from enclave.ui.approval import dialog
from enclave.ui.startup import prepare_qt


def click():
    front = QApplication.activeModalWidget()
    for button in front.findChildren(QPushButton) if front else []:
        if button.accessibleName() == "Approve":
            QTest.mouseClick(button, Qt.MouseButton.LeftButton)


dialog.INERT_MS = 0
prepare_qt()
app, loop = QApplication(sys.argv[:1]), ToolLoop()
launcher = Launcher(loop)
launcher.show(loop.run(take_for_window(Path(sys.argv[1]))))
timer = QTimer(interval=2)
timer.timeout.connect(click)
timer.start()
print("ready", flush=True)
app.exec()
