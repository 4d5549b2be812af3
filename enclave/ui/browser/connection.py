"""One page in an outside browser: QWebChannel over its WebSocket. It gets the tools, and none of the views' data."""

from typing import Any

from PySide6.QtCore import QJsonDocument, QObject, Signal
from PySide6.QtWebChannel import QWebChannelAbstractTransport
from PySide6.QtWebSockets import QWebSocket

from enclave.base.callers import Caller
from enclave.purchasing.desk import wants_order_form
from enclave.store import Topic
from enclave.ui.context import Context
from enclave.ui.page.bridge import Bridge
from enclave.ui.page.channel import Channel

BROWSER_AGENT = Caller("Agent in your browser", "browser")


class BrowserTransport(QWebChannelAbstractTransport):
    closed = Signal()

    def __init__(self, context: Context, socket: QWebSocket, parent: QObject) -> None:
        super().__init__(parent)
        self._socket = socket
        self._takes_orders = False
        socket.setParent(self)
        self._bridge = Bridge(context, BROWSER_AGENT, Channel(self), {"order_form.shown": self._is_form_shown}.get)
        self._bridge.channel.connectTo(self)
        socket.textMessageReceived.connect(self._receive)
        socket.disconnected.connect(self.close)
        context.watch(self, {Topic.DESK}, wants_order_form, self._show_form)

    def sendMessage(self, message: dict[str, Any]) -> None:
        if self._socket.isValid():
            text = QJsonDocument(message).toJson(QJsonDocument.JsonFormat.Compact).toStdString()
            self._socket.sendTextMessage(text)

    def close(self) -> None:
        """Runs whichever side ends the connection. It cancels the page's calls, which closes their dialogs."""
        self._socket.disconnected.disconnect(self.close)
        self._socket.textMessageReceived.disconnect(self._receive)
        self._bridge.cancel_all()
        self._socket.close()
        self.closed.emit()
        self.deleteLater()

    def _receive(self, text: str) -> None:
        if (message := QJsonDocument.fromJson(text.encode(errors="replace"))).isObject():
            self.messageReceived.emit(message.object(), self)

    async def _is_form_shown(self, *_: object) -> bool:
        return self._takes_orders

    def _show_form(self, takes_orders: bool) -> None:
        if takes_orders != self._takes_orders:
            self._takes_orders = takes_orders
            self._bridge.announce("order_form", takes_orders)
