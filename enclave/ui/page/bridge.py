"""One page's connection to Python, over a QWebChannel of its own, since a channel broadcasts to all its clients."""

import json
import re
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWebChannel import QWebChannel

from enclave.base import nesting
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import plain
from enclave.ui.context import Context, readable
from enclave.ui.page.actions import Handler

_REQUEST_ID = re.compile(r'\{"id":(\d{1,15}),')
# The page rounds for itself. Rounded twice, 18.247% would be 18.3% there and 18.2% in a sentence beside it.
_DECIMALS = 10


class Port(QObject):
    """All that page script can reach. Every slot of a published object is callable, so it has just the one."""

    received = Signal(str)

    def __init__(self, bridge: "Bridge") -> None:
        super().__init__(bridge)
        self._bridge = bridge

    @Slot(str)
    def send(self, message: str) -> None:
        self._bridge.take(message)


class Bridge(QObject):
    """Every page gets the tools, as `caller`. Any other action is looked up with `find_handler`."""

    tools_registered = Signal(list)  # the names that the page's modelContext really holds

    def __init__(
        self, context: Context, caller: Caller, parent: QObject, find_handler: Callable[[str], Handler | None]
    ) -> None:
        super().__init__(parent)
        self._context, self._caller = context, caller
        self._own: dict[str, Handler] = {"tools.list": self._list, "tools.call": self._call}
        self._find_handler = find_handler
        self._running: dict[object, Future[str]] = {}
        self._port = Port(self)
        self.channel = QWebChannel(self)
        self.channel.registerObject("enclave", self._port)
        context.listen(self, context.registry.offer_changed, lambda _: self.announce("tools"))

    def announce(self, event: str, detail: object = None) -> None:
        self._send(json.dumps({"event": event, "detail": plain(detail)}))

    def cancel_all(self) -> None:
        """For a page that has gone: the dialogs of its calls close."""
        for running in self._running.values():
            running.cancel()
        self._running.clear()

    def take(self, message: str) -> None:
        try:
            request = json.loads(message)
        except RecursionError:
            if found := _REQUEST_ID.match(message):  # or its caller would wait for ever
                self._send(json.dumps({"id": int(found[1]), "error": nesting.TOO_DEEP, "code": "invalid"}))
            return
        except ValueError:
            return
        match request:
            case {"id": int(number), "action": str(action), "args": dict(given)}:
                self._begin(number, action, given)
            case {"cancel": int(number)} if number in self._running:
                self._running.pop(number).cancel()
            case {"registered": list(names)}:
                self.tools_registered.emit([name for name in names if isinstance(name, str)])

    def _begin(self, number: int, action: str, given: Mapping[str, Any]) -> None:
        def answer(message: str) -> None:
            self._running.pop(number, None)
            self._send(message)

        def fail(error: EnclaveError) -> None:
            answer(json.dumps({"id": number, "error": error.message, "code": error.code}))

        async def encoded() -> str:
            return json.dumps({"id": number, "result": plain(await work, _DECIMALS)})

        try:
            if not (handler := self._own.get(action) or self._find_handler(action)):
                raise EnclaveError("This page has no such action.", "refused")
            work = handler(self._context, given)
        except Exception as error:
            fail(readable(error))
        else:
            self._running[number] = self._context.run(self, encoded(), answer, fail)

    def _send(self, message: str) -> None:
        if self.findChild(Port):  # page script can call its deleteLater
            self._port.received.emit(message)

    async def _list(self, context: Context, _: Mapping[str, Any]) -> object:
        return [tool.listing for tool in await context.registry.offered()]

    async def _call(self, context: Context, given: Mapping[str, Any]) -> object:
        return (await context.registry.call(str(given.get("name")), given.get("input"), self._caller)).text
