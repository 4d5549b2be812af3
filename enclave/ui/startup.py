"""What Qt needs to be told before there is an application."""

import os
import sys
from functools import cache

from PySide6.QtCore import QCoreApplication, Qt

from enclave.ui.page.sandbox import register_scheme


def has_screen() -> bool:
    """Without one, Qt would abort the process."""
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


async def yield_to_the_window() -> None:
    """Lowers the priority of this thread and of the workers that it starts. Elsewhere it would be the process's."""
    if sys.platform == "linux":
        os.nice(5)


@cache
def prepare_qt() -> None:
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        os.environ.setdefault("QTWEBENGINE_DISABLE_SANDBOX", "1")  # Chromium's sandbox refuses to run as root
    # Painting a table calls Python thousands of times, and each call waits this long for a thread that is busy.
    sys.setswitchinterval(0.0002)
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    QCoreApplication.setApplicationName("Enclave")
    register_scheme()
