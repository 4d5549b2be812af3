"""Syncs while the window is open. The sidebar shows how fresh the data is, and banners show progress and problems."""

from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from enclave.base import clock, formats
from enclave.base.errors import EnclaveError
from enclave.inventory import unsent
from enclave.runtime.syncing import Progress, SyncOutcome
from enclave.store import Reader, Topic, saved_connections
from enclave.store.saved_connections import Connection
from enclave.ui.context import Context
from enclave.ui.notices import Banners
from enclave.ui.widgets import button, column, tooltip

EVERY_MS = 15 * 60_000
_MINUTE_MS = 60_000
# A download changes its folder several times, so a sync waits until the folder has been quiet for this long.
_FOLDER_QUIET_MS = 1500


@dataclass(frozen=True)
class _State:
    connections: list[Connection]
    # The files that need the operator's review, each as its watched folder and its name.
    waiting_files: list[tuple[Connection, str]]


class SyncStatus(QWidget):
    """The sidebar's buttons to connect a shop, to sync it, and to see the changes that wait to be sent."""

    def __init__(self, context: Context, banners: Banners) -> None:
        super().__init__()
        self._context, self._banners = context, banners
        self._state: _State | None = None
        self._is_syncing = False
        self._progress: tuple[QLabel, QProgressBar] | None = None
        self._connect = button("Connect your shop", context.connection_wanted.emit, "nav", icon_name="plug")
        self._sync = button("Sync now", partial(self.sync, tell=True), "nav", icon_name="refresh-cw")
        self._send = button("Changes to send", self._show_unsent, "nav", icon_name="send")
        self.setLayout(column(self._send, self._sync, self._connect, spacing=2))
        for each in (self._send, self._sync):
            each.hide()

        self.timer = QTimer(self, interval=EVERY_MS)
        self.timer.timeout.connect(self.sync)
        self.timer.start()
        ageing = QTimer(self, interval=_MINUTE_MS)
        ageing.timeout.connect(self._show_freshness)
        ageing.start()
        self._folders, quiet = QFileSystemWatcher(self), QTimer(self, singleShot=True, interval=_FOLDER_QUIET_MS)
        self._folders.directoryChanged.connect(lambda: quiet.start())
        quiet.timeout.connect(lambda: self.sync(only="folder"))
        context.changed.connect(lambda topics: quiet.start() if Topic.IMPORTS in topics and self._has_files else None)
        context.sync_wanted.connect(lambda: self.sync(tell=True, again=True))
        context.listen(self, context.syncer.progressed, self._show_progress)
        context.watch(self, {Topic.CONNECTIONS}, _read, self._show)
        context.watch(self, {Topic.PRODUCTS}, unsent.count, self._show_count)

    def sync(self, *, only: str | None = None, tell: bool = False, again: bool = False) -> None:
        """Syncs every connection, or `only` those of one kind. With `tell`, a toast shows the outcome.

        A full sync is skipped while another runs, unless `again` is set, as it is for a connection just added.
        """

        def done(outcomes: list[SyncOutcome]) -> None:
            if said := [f"{each.name}: {each.text}." for each in outcomes if tell and not each.is_failure]:
                self._context.tell(" ".join(said))

        def failed(error: EnclaveError) -> None:
            if error.code == "cancelled":
                self._context.tell("Stopped. The next sync goes on from here.")
            else:
                self._context.complain(error)

        if only or again or not self._is_syncing:
            self._context.run(self, self._context.syncer.sync(only=only), done, failed)

    @property
    def _has_files(self) -> bool:
        return bool(self._state and self._state.waiting_files)

    def _show(self, state: _State) -> None:
        before, self._state = self._state, state
        self._connect.setVisible(not state.connections)
        self._sync.setVisible(bool(state.connections))
        self._show_freshness()
        folders = {each.address for each in state.connections if each.kind == "folder"}
        for path in folders.symmetric_difference(self._folders.directories()):
            (self._folders.addPath if path in folders else self._folders.removePath)(path)
        if _problems(state) != (_problems(before) if before else ""):
            self._show_problems(_problems(state))
        self._show_waiting_file(state)
        unsynced = {each.name for each in before.connections if not each.synced_at} if before else set()
        for each in state.connections:
            if each.name in unsynced and each.synced_at and each.notice:
                self._show_notice(each.notice)
        if before is None and state.connections:
            self.sync(tell=any(each.synced_at is None for each in state.connections))

    def _show_freshness(self) -> None:
        found = self._state.connections if self._state else []
        moments = [each.synced_at for each in found if each.synced_at]
        if self._is_syncing:
            text = "Syncing…"
        else:
            text = f"Synced {ago(min(moments))}" if moments and len(moments) == len(found) else "Not synced yet"
        self._sync.setText(f" {text}")
        self._sync.setAccessibleDescription(text)
        self._sync.setToolTip(
            tooltip("\n".join([*(f"{each.name}: {freshness(each)}" for each in found), "Click to sync now."]))
        )

    def _show_progress(self, step: Progress | None) -> None:
        """Only a long sync gets a banner."""
        self._is_syncing = step is not None
        self._show_freshness()
        platforms = [each for each in self._state.connections if each.kind != "folder"] if self._state else []
        is_first = any(each.synced_at is None and not each.problem for each in platforms)
        if step is None:
            self._banners.take_down("sync")
            self._progress = None
        elif self._progress or is_first or step.share is not None:
            words, bar = self._progress = self._progress or self._put_up_progress()
            words.setText(step.text)
            bar.setMaximum(0 if step.share is None else 100)
            bar.setValue(round(100 * (step.share or 0)))

    def _put_up_progress(self) -> tuple[QLabel, QProgressBar]:
        bar = QProgressBar()
        bar.setAccessibleName("Progress")
        bar.setFixedWidth(160)
        stop = button("Stop", lambda: self._context.run(self, self._context.syncer.stop()))
        return self._banners.put_up("sync", "", bar, stop, tone=None), bar

    def _show_problems(self, text: str) -> None:
        self._banners.take_down("connections")
        if text:
            settings = button("Connections…", lambda: self._context.settings_wanted.emit("Connections"))
            later = button("Later", lambda: self._banners.take_down("connections"), "quiet")
            self._banners.put_up("connections", text, settings, later, tone="warn")

    def _show_notice(self, text: str) -> None:
        """Shows a connection's notice once, after its first sync. It stays in Settings > Connections."""
        files = button("Import…", lambda: self._context.import_wanted.emit([]))
        understood = button("Got it", lambda: self._banners.take_down("notice"), "quiet")
        self._banners.put_up("notice", text, files, understood, tone="warn")

    def _show_waiting_file(self, state: _State) -> None:
        context = self._context
        self._banners.take_down("file to import")
        if not state.waiting_files:
            return
        from enclave.runtime.syncing.folders import pass_over  # the importer is slow to load

        (folder, name), more = state.waiting_files[0], len(state.waiting_files) - 1
        text = f"{formats.shown(name)} in your watched folder needs a look before it is imported."
        text += f" So {'does' if more == 1 else 'do'} {formats.number(more)} more." * (more > 0)
        look = button("Review…", lambda: context.import_wanted.emit([Path(folder.address) / name]))
        skip = button("Skip it", lambda: context.write(self, lambda db: pass_over(db, folder, name)), "quiet")
        self._banners.put_up("file to import", text, look, skip, tone="warn")

    def _show_count(self, count: int) -> None:
        self._send.setVisible(count > 0)
        self._send.setText(f" {formats.counted(count, 'change')} to send" if count < 1000 else " Changes to send")

    def _show_unsent(self) -> None:
        from enclave.ui.connections.unsent import UnsentDialog

        UnsentDialog(self._context).open()


def freshness(connection: Connection) -> str:
    return f"synced {ago(connection.synced_at)}" if connection.synced_at else "not synced yet"


def ago(moment: datetime) -> str:
    minutes = int((clock.now() - moment).total_seconds() // 60)
    if minutes < 60:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    return f"{minutes // 60} h ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"


def _problems(state: _State) -> str:
    return " ".join(f"{each.name} could not be synced. {each.problem}" for each in state.connections if each.problem)


def _read(db: Reader) -> _State:
    found = {each.connection_id: each for each in saved_connections.every(db)}
    files = db.rows("SELECT connection_id, remote_id FROM synced_records WHERE question IS NOT NULL ORDER BY ALL")
    return _State(list(found.values()), [(found[key], name) for key, name in files])
