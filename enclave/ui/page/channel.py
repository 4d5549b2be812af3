"""One page's QWebChannel. Each page has its own, since a channel broadcasts to all its clients."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWebChannel import QWebChannel


class Channel(QWebChannel):
    """Carries text both ways. A page may load before anything listens, so its messages wait until then."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: list[str] = []
        self.receive: Callable[[str], object] = self._waiting.append
        self._port = Port(self)
        self.registerObject("enclave", self._port)

    def listen(self, receive: Callable[[str], object]) -> None:
        self.receive = receive
        while self._waiting:
            receive(self._waiting.pop(0))

    def send(self, message: str) -> None:
        if self.findChild(Port):  # page script can call its deleteLater
            self._port.received.emit(message)


class Port(QObject):
    """All that page script can reach. Every slot of a published object is callable, so it has just the one."""

    received = Signal(str)

    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self._channel = channel

    @Slot(str)
    def send(self, message: str) -> None:
        self._channel.receive(message)
