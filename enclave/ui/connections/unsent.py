"""The one list of prices, counts and receipts that wait to be sent, with a tab for each platform."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QAbstractItemView, QTabBar

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.inventory import platform_files, unsent
from enclave.inventory.platform_files import PlatformFile
from enclave.inventory.unsent import Unsent
from enclave.runtime.syncing.sending import Key, Report
from enclave.store import Reader, Topic, Writer, locations
from enclave.ui.context import Context
from enclave.ui.file_dialogs import choose_new_file
from enclave.ui.prompts import Dialog
from enclave.ui.table.grid import Grid, GridColumn
from enclave.ui.widgets import Problem, Tone, button, label, row, unmnemonic

_UNLISTED = "No platform"
_APOSTROPHES = " First remove the apostrophes that keep cells starting with =, +, - or @ from running as formulas."


class UnsentDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Changes to send")
        self._context = context
        self._every: list[Unsent] = []
        self._platforms: list[str | None] = []
        self._has_locations = False
        # The platforms that have been asked for their present values, and why a change was not sent.
        self._asked: set[str] = set()
        self._problems: dict[Key, str] = {}
        self._doing = ""
        self._tabs = QTabBar(drawBase=False, expanding=False)
        self._tabs.setAccessibleName("Platforms")
        self.grid = Grid("Changes", self._fields())
        self.grid.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._about, self._note, self._problem = label(role="muted", wrap=True), label(wrap=True), Problem()
        self._insist = button("Keep mine", partial(self._settle, unsent.insist))
        self._discard = button("Don't send", partial(self._settle, unsent.discard))
        self._save, self._send = button("Save as a file…", self._choose_files), button("Send", self._start, "primary")
        answers = row(self._discard, self._insist, None, button("Close", self.reject), self._save, self._send)
        self.lay_out(self._tabs, self._about, self.grid, self._note, self._problem, answers, width=1120, height=580)
        self._tabs.currentChanged.connect(self._show_tab)
        self.grid.selectionModel().selectionChanged.connect(self._update)
        self._update()
        context.watch(self, {Topic.PRODUCTS}, _read, self._show)

    def _fields(self) -> list[GridColumn[Unsent]]:
        currency = self._context.profile.currency
        return [
            GridColumn("Product", lambda each: each.name, 320),
            GridColumn("Change", self._what, 170),
            GridColumn("There now", lambda each: each.written(each.theirs, currency), 90, is_figure=True),
            GridColumn("To be", lambda each: each.written(each.ours, currency), 90, is_figure=True),
            GridColumn("Note", self._remark, tone=self._tone),
        ]

    def _what(self, change: Unsent) -> str:
        what = change.kind.capitalize() + f" {formats.signed(change.units or 0)}" * (
            change.kind in ("receipt", "adjustment")
        )
        return what + f" at {change.location}" * bool(change.location and self._has_locations)

    def _remark(self, change: Unsent) -> str:
        problem, warning = self._problems.get(change.key, ""), change.warning(self._context.profile.currency)
        return " ".join(dict.fromkeys(filter(None, (problem, warning))))

    def _tone(self, change: Unsent) -> Tone:
        return "bad" if change.is_conflict or change.key in self._problems else "warn"

    @property
    def _platform(self) -> str | None:
        return self._platforms[self._tabs.currentIndex()] if self._platforms else None

    @property
    def _ready(self) -> list[Unsent]:
        return [each for each in self.grid.cells.rows if not each.is_conflict]

    @property
    def _selected(self) -> list[Unsent]:
        return [self.grid.cells.rows[index.row()] for index in self.grid.selectionModel().selectedRows()]

    def _show(self, found: tuple[list[Unsent], bool]) -> None:
        (self._every, self._has_locations), shown = found, self._platform
        self._tabs.blockSignals(True)
        while self._tabs.count():
            self._tabs.removeTab(0)
        self._platforms = list(dict.fromkeys(each.platform for each in self._every))
        for platform in self._platforms:
            self._tabs.addTab(unmnemonic(platform or _UNLISTED))
        self._tabs.setCurrentIndex(self._platforms.index(shown) if shown in self._platforms else 0)
        self._tabs.blockSignals(False)
        self._show_tab()

    def _show_tab(self) -> None:
        platform = self._platform
        rows = [each for each in self._every if each.platform == platform]
        if [each.key for each in rows] != [each.key for each in self.grid.cells.rows]:
            self.grid.clearSelection()
        self.grid.show_rows(rows)
        if platform and rows[0].remote_id and platform not in self._asked:
            self._asked.add(platform)
            self._busy(f"Asking {platform} what it has now…")
            self._context.run(self, self._context.syncer.look_up(platform), lambda _: self._busy(""), self._fail)
        self._update()

    def _update(self) -> None:
        rows, ready, selected, platform = self.grid.cells.rows, self._ready, self._selected, self._platform
        is_connected, is_idle = bool(rows and rows[0].remote_id), not self._doing
        self._about.setText(self._doing or _about(rows, len(rows) - len(ready)))
        self._note.setText(self._remark(selected[0]) if len(selected) == 1 else "")
        self._note.setVisible(bool(self._note.text()))
        self._insist.setVisible(len(ready) < len(rows))
        self._insist.setEnabled(is_idle and any(each.is_conflict for each in selected))
        self._discard.setEnabled(is_idle and any(not each.attempted_at for each in selected))
        self._save.setEnabled(is_idle and any(not each.attempted_at for each in ready))
        self._send.setVisible(is_connected)
        self._send.setEnabled(is_idle and bool(ready))
        self._send.setText(unmnemonic(f"Send {formats.counted(len(ready), 'change')} to {platform}"))

    def _busy(self, doing: str) -> None:
        self._doing = doing
        self._problem.setText("")
        self._update()

    def _fail(self, error: EnclaveError) -> None:
        self._busy("")
        self._problem.setText(error.message)

    def _settle(self, how: Callable[[Writer, Sequence[Unsent]], None]) -> None:
        chosen = self._selected
        for change in chosen:
            self._problems.pop(change.key, None)
        self._context.write(self, lambda db: how(db, chosen), failed=self._fail)

    def _start(self) -> None:
        """The sending goes on if the dialog is closed."""
        context, platform, changes = self._context, self._platform or "", self._ready

        def tell(report: Report) -> None:
            left = len(changes) - len(report.sent)
            text = f"Sent {formats.counted(len(report.sent), 'change')} to {platform}."
            context.told.emit(
                text + f" {formats.number(left)} could not be sent." * (left > 0), "bad" if left else "good"
            )
            context.post(self, lambda: self._show_report(report))

        self._busy(f"Sending to {platform}…")
        context.run(
            context,
            context.syncer.send(platform, changes),
            tell,
            lambda error: context.post(self, lambda: self._fail(error)),
        )

    def _show_report(self, report: Report) -> None:
        self._problems = report.problems
        self._busy("")
        self._problem.setText(report.stopped_by or "")
        self.grid.viewport().update()

    def _choose_files(self) -> None:
        platform, changes = self._platform, [each for each in self._ready if not each.attempted_at]
        self._context.read(self, lambda db: platform_files.files(db, platform, changes), self._ask_for_file, self._fail)

    def _ask_for_file(self, files: Sequence[PlatformFile], taken: Sequence[Path] = ()) -> None:
        context, file = self._context, files[0]

        def save(path: Path) -> None:
            if path in taken:
                raise EnclaveError("Prices and stock each need a file of their own. Choose another name.")
            file.save(path)
            with context.store.write() as db:
                unsent.mark_sent(db, file.changes)

        def saved(path: Path) -> None:
            message = (
                f"Saved {formats.counted(len(file.changes), 'change')} to {path}, to import into your shop's platform."
            )
            context.tell(message + _APOSTROPHES * file.has_apostrophes)
            if files[1:]:
                self._ask_for_file(files[1:], [*taken, path])

        types = {"Tab-separated text" if file.is_tab_separated else "CSV": file.suffix}
        choose_new_file(
            self,
            file.title,
            types,
            lambda path: context.work(self, lambda: save(path), lambda _: saved(path), self._fail),
        )


def _about(rows: Sequence[Unsent], conflicts: int) -> str:
    if not rows:
        return "Nothing waits to be sent."
    if not (platform := rows[0].platform):
        return "Enclave knows no platform that lists these products, so their file has just SKU, name and price."
    if conflicts:
        held = formats.counted(conflicts, "change is", "changes are")
        return f"{held} held back, as {platform}'s figure has moved. Select and choose Keep mine or Don't send."
    if rows[0].remote_id:
        return f"Each is checked against {platform} before it is sent, and read back afterwards."
    return f"{platform} is not connected. Save these as a file, and import that there."


def _read(db: Reader) -> tuple[list[Unsent], bool]:
    return unsent.every(db), len(locations.names(db)) > 1
