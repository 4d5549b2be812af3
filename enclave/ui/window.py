"""The top-level window. It opens empty, with its page loading, and is then given one shop's `Workspace`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow

from enclave.base import home
from enclave.ui.page.view import PageView
from enclave.ui.theme import app_icon, theme

if TYPE_CHECKING:
    from enclave.ui.workspace import Workspace

STATE_FILE = "window.json"
_FIRST_SIZE = QSize(1440, 900)


class Window(QMainWindow):
    closed = Signal()

    def __init__(self, in_place_of: Window | None = None) -> None:
        theme()
        super().__init__()
        self.setWindowTitle("Enclave")
        self.setWindowIcon(app_icon())
        self.workspace: Workspace | None = None
        saved = QByteArray.fromBase64(home.preference(STATE_FILE, "geometry").encode())
        if not self.restoreGeometry(in_place_of.saveGeometry() if in_place_of else saved):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
        self.page = PageView()
        self.setCentralWidget(self.page)
        self.show()

    def fill(self, workspace: Workspace) -> None:
        """The workspace has taken the page into its own layout by now."""
        self.workspace = workspace
        self.setCentralWidget(workspace)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.page.setFocus()

    def come_forward(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.raise_()
        self.activateWindow()

    def focusNextPrevChild(self, forward: bool) -> bool:
        if self.workspace:
            self.workspace.order_tab_stops()
        return super().focusNextPrevChild(forward)

    def closeEvent(self, event: QCloseEvent) -> None:
        from enclave.ui.window_state import WindowState  # loads pydantic, which the empty window does without

        if self.workspace:
            self.workspace.close_shop()
        WindowState.remember(geometry=bytes(self.saveGeometry().toBase64().data()).decode())
        self.closed.emit()
