"""One page's connection to Python: it runs what the page asks for, and sends back the results."""

import json
import re
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import Any

from PySide6.QtCore import QObject, Signal

from enclave.base import nesting
from enclave.base.callers import Caller
from enclave.base.errors import EnclaveError
from enclave.privacy.replies import plain
from enclave.ui.context import Context, readable
from enclave.ui.page.actions import Handler
from enclave.ui.page.channel import Channel

_REQUEST_ID = re.compile(r'\{"id":(\d{1,15}),')
# The page rounds for itself. Rounded twice, 18.247% would be 18.3% there and 18.2% in a sentence beside it.
_DECIMALS = 10


class Bridge(QObject):
    """Every page gets the tools, as `caller`. Any other action is looked up with `find_handler`."""

    tools_registered = Signal(list)  # the names that the page's modelContext really holds

    def __init__(
        self, context: Context, caller: Caller, channel: Channel, find_handler: Callable[[str], Handler | None]
    ) -> None:
        super().__init__(channel)
        self._context, self._caller = context, caller
        self._own: dict[str, Handler] = {"tools.list": self._list, "tools.call": self._call}
        self._find_handler = find_handler
        self._running: dict[object, Future[str]] = {}
        self.channel = channel
        context.listen(self, context.registry.offer_changed, lambda _: self.announce("tools"))
        channel.listen(self._take)

    def announce(self, event: str, detail: object = None) -> None:
        self.channel.send(json.dumps({"event": event, "detail": plain(detail)}))

    def cancel_all(self) -> None:
        """Cancels the calls of a page that has gone, which closes their approval dialogs."""
        for running in self._running.values():
            running.cancel()
        self._running.clear()

    def _take(self, message: str) -> None:
        try:
            request = json.loads(message)
        except RecursionError:
            if found := _REQUEST_ID.match(message):  # or its caller would wait for ever
                self.channel.send(json.dumps({"id": int(found[1]), "error": nesting.TOO_DEEP, "code": "invalid"}))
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
            self.channel.send(message)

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

    async def _list(self, context: Context, _: Mapping[str, Any]) -> object:
        return [tool.listing for tool in await context.registry.offered()]

    async def _call(self, context: Context, given: Mapping[str, Any]) -> object:
        return (await context.registry.call(str(given.get("name")), given.get("input"), self._caller)).text
