"""Whether the tools are being served to a browser, and the pages that are connected."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices

from enclave.base.errors import EnclaveError
from enclave.ui.context import Context

if TYPE_CHECKING:
    from PySide6.QtWebSockets import QWebSocket

    from enclave.ui.browser.connection import BrowserTransport
    from enclave.ui.browser.server import LoopbackServer


class BrowserLink(QObject):
    """Off until it is opened. Each time that it is turned on, it has a new port and a new secret."""

    changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._server: LoopbackServer | None = None
        self._connections: list[BrowserTransport] = []
        context.closing.connect(self.close)

    @staticmethod
    def of(context: Context) -> BrowserLink:
        return context.findChild(BrowserLink) or BrowserLink(context)

    @property
    def url(self) -> str | None:
        return f"{self._server.url}outside/index.html" if self._server else None

    @property
    def pages(self) -> int:
        return len(self._connections)

    def open(self) -> None:
        from enclave.ui.browser.server import LoopbackServer  # most starts never need Qt's network modules

        if self._server is None:
            try:
                self._server = LoopbackServer(self)
            except EnclaveError as error:
                self._context.complain(error)
                return
            self._server.connected.connect(self._connect)
            self.changed.emit()
        if not QDesktopServices.openUrl(QUrl(self.url or "")):
            self._context.tell("No browser opened. Copy the address from Settings > Connect an agent.")

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
        if self._server:
            self._server.close()
            self._server = None
            self.changed.emit()

    def _connect(self, socket: QWebSocket) -> None:
        from enclave.ui.browser.connection import BrowserTransport

        def forget() -> None:
            self._connections.remove(connection)
            self.changed.emit()

        connection = BrowserTransport(self._context, socket, self)
        connection.closed.connect(forget)
        self._connections.append(connection)
        self._context.told.emit("A browser has connected, and its agent can use the tools.", "accent")
        self.changed.emit()
