"""A real MCP client, while the real window opens, asks and closes."""

import asyncio
import time

import pytest

from enclave.approvals.operator import Patience
from enclave.runtime.loop import ToolLoop
from enclave.ui.approval.dialog import ApprovalDialog
from tests.mcp_client import connected


class Client:
    """Runs beside the window. Each call gives a future."""

    def __init__(self, loop, store, mode):
        self._loop, self._done = loop, asyncio.Event()
        self.progress = []
        ready = asyncio.Event()

        async def stay():
            async with connected(store, name="Claude", mode=mode) as self._client:
                ready.set()
                await self._done.wait()

        self._staying = loop.submit(stay())
        loop.run(ready.wait())

    def begin(self, tool, **arguments):
        async def note(_progress, _total, message):
            self.progress.append(message)

        async def call():
            return (await self._client.call_tool(tool, arguments, progress_callback=note)).structured_content

        return self._loop.submit(call())

    def propose(self):
        product_id = self.begin("list_low_stock").result()["products"][0]["product_id"]
        return self.begin("create_restock_order", lines=[{"product_id": product_id, "quantity": 10}], reason="Low.")

    def leave(self):
        self._loop.soon(self._done.set)
        self._staying.result()


@pytest.fixture(params=["legacy", "2026-07-28"])
def client(request, demo_path):
    with ToolLoop() as loop:
        client = Client(loop, demo_path, request.param)
        yield client
        client.leave()


def test_a_client_carries_on_as_the_window_opens_asks_and_closes(client, app_on, demo_path):
    assert client.propose().result()["code"] == "no_operator"
    app = app_on(demo_path)

    withdrawn = client.propose()
    app.sees("Claude (MCP) asks", app.dialog(ApprovalDialog))
    withdrawn.cancel()
    app.until(lambda: not app.dialogs())

    approved = client.propose()
    assert app.dialog(ApprovalDialog).question.deadline <= time.monotonic() + 50
    app.until(lambda: "Waiting for the operator. Nothing has changed yet." in client.progress)
    app.approve()
    app.until(approved.done)
    assert approved.result()["orders"][0]["id"] == "RS-1042"

    with app.store.write() as db:
        db.save(Patience(mcp_seconds=0.2))
    expired = client.propose()
    app.until(expired.done)
    assert expired.result()["code"] == "expired"

    app.launcher.close()
    assert client.begin("list_restock_orders", status="open").result()["count"] == 1
