"""Settings > Connections."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from enclave.runtime.syncing import connecting
from enclave.runtime.syncing.in_thread import run_to_completion
from enclave.store import Topic, saved_connections
from enclave.store.saved_connections import Connection
from enclave.ui.connections.connect import ConnectDialog
from enclave.ui.connections.syncing import freshness
from enclave.ui.context import Context
from enclave.ui.prompts import confirm
from enclave.ui.widgets import Slot, button, column, frame, label, row

_ABOUT = (
    "Enclave brings in what is new at launch, and every 15 minutes while its window is open. It sends prices and stock "
    "back only when you click."
)


class ConnectionsPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._cards = Slot()
        add = button("Connect your shop…", lambda: ConnectDialog(context, parent=self).open(), "primary")
        self.setLayout(column(label(_ABOUT, "muted", wrap=True), self._cards, row(add, None), None, spacing=12))
        context.watch(self, {Topic.CONNECTIONS}, saved_connections.every, self._show)

    def _show(self, found: Sequence[Connection]) -> None:
        self._cards.fill(column(*map(self._card, found)))

    def _card(self, connection: Connection) -> QWidget:
        context = self._context
        buttons = [button("Sync now", context.sync_wanted.emit)]
        if connection.kind != "folder":
            buttons.append(button("Read everything again", partial(self._read_again, connection)))
            buttons.append(button("New key…", lambda: ConnectDialog(context, connection, self).open()))
        leave = button("Disconnect…", partial(self._disconnect, connection), "danger")
        for each in (*buttons, leave):
            each.setAccessibleName(f"{each.text().rstrip('…')}: {connection.name}")
        lines = [
            label(connection.name, "heading", wrap=True),
            label(f"{connection.address} · {freshness(connection)}", "muted", wrap=True),
            *(label(text, tone="bad", wrap=True) for text in filter(None, [connection.problem])),
            *(label(text, tone="warn", wrap=True) for text in filter(None, [connection.notice, *connection.remarks])),
        ]
        return frame(column(*lines, 6, row(*buttons, None, leave), spacing=4, margin=12), "card")

    def _read_again(self, connection: Connection) -> None:
        context = self._context
        reset = context.syncer.in_turn(lambda: context.writing(lambda db: saved_connections.read_again(db, connection)))
        context.run(context, reset, lambda _: context.sync_wanted.emit())

    def _disconnect(self, connection: Connection) -> None:
        context = self._context

        async def disconnect() -> None:
            await context.syncer.stop()
            await context.syncer.in_turn(
                lambda: run_to_completion(lambda: connecting.disconnect(context.store, connection))
            )

        text = "All that it has brought stays in this shop." + " Its key is removed from this computer." * (
            connection.kind != "folder"
        )
        confirm(self, f"Disconnect {connection.name}?", text, "Disconnect", lambda: context.run(context, disconnect()))
