"""The page's files and a WebSocket on 127.0.0.1, for whoever has this server's secret address."""

import contextlib
import http.client
import io
import secrets
from collections.abc import Callable
from http import HTTPStatus

from PySide6.QtCore import QObject, QTimer, Signal, Slot
from PySide6.QtNetwork import QAbstractSocket, QHostAddress, QTcpServer, QTcpSocket
from PySide6.QtWebSockets import QWebSocket, QWebSocketServer

from enclave.base.errors import EnclaveError
from enclave.ui.theme.tokens import DARK, LIGHT
from enclave.ui.web_files import web_file

_LONGEST_HEAD = 65_536  # generous, as browsers also send the cookies of other local servers
_LONGEST_MESSAGE = 4_000_000
_TIMEOUT_MS = 10_000
_TOKENS = f"{LIGHT.css()}@media (prefers-color-scheme: dark){{{DARK.css()}}}".encode(), "text/css"


class LoopbackServer(QObject):
    """Listens from when it is made until `close`. Each one has a secret of its own."""

    connected = Signal(QWebSocket)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._token = secrets.token_urlsafe(24)
        self._listener = QTcpServer(self)
        if not self._listener.listen(QHostAddress.SpecialAddress.LocalHost):
            raise EnclaveError(f"Enclave cannot listen on this computer: {self._listener.errorString()}.", "failed")
        self._host = f"127.0.0.1:{self._listener.serverPort()}"
        self._listener.newConnection.connect(self._accept)
        self._upgrader = QWebSocketServer("", QWebSocketServer.SslMode.NonSecureMode, self)
        self._upgrader.newConnection.connect(self._hand_over)

    @property
    def url(self) -> str:
        return f"http://{self._host}/{self._token}/"

    def close(self) -> None:
        self._listener.close()
        self.deleteLater()

    def _accept(self) -> None:
        while socket := self._listener.nextPendingConnection():
            # Nagle's algorithm would add 40 ms to every call.
            socket.setSocketOption(QAbstractSocket.SocketOption.LowDelayOption, 1)
            _PendingRequest(socket, self._answer)

    def _answer(self, pending: "_PendingRequest", head: bytes) -> None:
        socket = pending.socket
        path, is_upgrade = self._admit(head)
        if path is None:
            self._respond(socket, HTTPStatus.FORBIDDEN, b"Use Open in browser in Enclave's window.")
        elif is_upgrade:
            self._upgrader.handleConnection(pending.release())
        elif found := _TOKENS if path == "tokens.css" else web_file(f"/{path}"):
            self._respond(socket, HTTPStatus.OK, *found)
        else:
            self._respond(socket, HTTPStatus.NOT_FOUND, b"Not found.")

    def _admit(self, head: bytes) -> tuple[str | None, bool]:
        """The path after the secret, or None to refuse; and whether a WebSocket is asked for."""
        request, _, fields = head.partition(b"\r\n")
        with contextlib.suppress(ValueError, http.client.HTTPException):
            method, target, _version = request.decode("ascii").split(" ")
            _, token, path = target.partition("?")[0].split("/", 2)
            headers = http.client.parse_headers(io.BytesIO(fields))
            is_upgrade = "Upgrade" in headers
            ours = [f"http://{self._host}"]
            if (
                method == "GET"
                and secrets.compare_digest(token, self._token)
                # Another site's name can be made to resolve to this address.
                and headers.get_all("Host") == [self._host]
                # A browser names no origin when it navigates, and always does for a WebSocket.
                and headers.get_all("Origin", [] if is_upgrade else ours) == ours
            ):
                return path, is_upgrade
        return None, False

    def _respond(self, socket: QTcpSocket, status: HTTPStatus, body: bytes, content_type: str = "text/plain") -> None:
        head = [
            f"HTTP/1.1 {status.value} {status.phrase}",
            f"Content-Type: {content_type}; charset=utf-8",
            f"Content-Length: {len(body)}",
            "Connection: close",
            "Cache-Control: no-store",
            "Referrer-Policy: no-referrer",
            "X-Content-Type-Options: nosniff",
            f"Content-Security-Policy: default-src 'self'; connect-src ws://{self._host}; "
            "form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            # WebMCP asks for these two.
            "Origin-Agent-Cluster: ?1",
            "Permissions-Policy: tools=(self)",
        ]
        socket.readAll()
        socket.write("\r\n".join([*head, "", ""]).encode() + body)
        socket.disconnectFromHost()

    def _hand_over(self) -> None:
        while socket := self._upgrader.nextPendingConnection():
            socket.setMaxAllowedIncomingMessageSize(_LONGEST_MESSAGE)
            self.connected.emit(socket)


class _PendingRequest(QObject):
    """Waits for a request's line and headers, and drops the connection if it is still open after the timeout."""

    def __init__(self, socket: QTcpSocket, answer: Callable[["_PendingRequest", bytes], None]) -> None:
        super().__init__(socket)
        self.socket = socket
        self._answer = answer
        self._timeout = QTimer(self, singleShot=True)
        self._timeout.timeout.connect(self._drop)
        self._timeout.start(_TIMEOUT_MS)
        socket.readyRead.connect(self._read)
        socket.disconnected.connect(self._drop)

    def release(self) -> QTcpSocket:
        self._timeout.stop()
        self.socket.disconnected.disconnect(self._drop)
        return self.socket

    @Slot()
    def _read(self) -> None:
        # Peeked, because a WebSocket's handshake is read again by the server that upgrades it.
        head, blank_line, _ = bytes(self.socket.peek(_LONGEST_HEAD).data()).partition(b"\r\n\r\n")
        if blank_line:
            self.socket.readyRead.disconnect(self._read)
            self._answer(self, head)
        elif len(head) == _LONGEST_HEAD:
            self._drop()

    @Slot()
    def _drop(self) -> None:
        self.socket.deleteLater()
