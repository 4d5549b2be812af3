"""The import dialog. It plans again at each correction, and touches the store only when Import is pressed."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QProgressBar, QTabWidget, QWidget

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing.choices import Choices
from enclave.importing.session import Import
from enclave.ingest import sources, writing
from enclave.privacy.limits import Limits
from enclave.runtime import import_report
from enclave.ui.context import Context
from enclave.ui.file_dialogs import choose_new_file
from enclave.ui.importing import notes
from enclave.ui.importing.changes import ChangesTab
from enclave.ui.importing.mapping import MappingTab
from enclave.ui.importing.preview import PreviewTab
from enclave.ui.importing.privacy import PrivacyTab
from enclave.ui.importing.review import Review, review
from enclave.ui.importing.summary import Summary
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import Slot, button, column, label, row

T = TypeVar("T")

_SIZE = (1080, 640)


class ImportWizard(Dialog):
    def __init__(self, context: Context, paths: Sequence[Path]) -> None:
        what = paths[0].name[:80] if len(paths) == 1 else formats.counted(len(paths), "file")
        super().__init__(context.window, f"Import {what}")
        self._context = context
        self._job = Import(paths, lambda step: context.post(self, lambda: self._step.setText(step[:90])))
        # One thread, so that the job's steps never overlap and closing it comes after the last of them.
        self._worker = ThreadPoolExecutor(1, "enclave-wizard")
        self._choices = Choices(recalls_source=True)
        self._review = Review(())
        self._is_planning = self._is_outdated = self._is_storing = self._has_shown_changes = False
        self._build()
        self.finished.connect(self._close_job)
        if not context.profile.is_demo:
            context.read(self, sources.every, lambda found: self._summary.offer_sources([each.name for each in found]))
        context.read(self, lambda db: db.load(Limits).level, self._summary.show_level)
        context.closing.connect(self._abandon)
        self._plan()

    def reject(self) -> None:
        """While the store is being written, the dialog waits to learn whether the cancellation came in time."""
        if self._is_storing:
            self._job.cancel()
        else:
            super().reject()

    def _build(self) -> None:
        self._banner = Slot()
        self._mapping, self._preview, self._privacy = MappingTab(self._choose), PreviewTab(), PrivacyTab()
        self._changes = ChangesTab(self._choose)
        self._notes = notes.NotesTab(self._choose, self._save_notes)
        self._tabs = QTabWidget()
        self._tabs.setAccessibleName("Steps")
        for title, tab in (
            ("Changes", self._changes),
            ("Columns", self._mapping),
            ("Preview", self._preview),
            ("Privacy", self._privacy),
            ("Notes", self._notes),
        ):
            self._tabs.addTab(tab, title)
        self._summary = Summary(self._context.profile, self._choose)
        self._step = label(role="muted")
        self._progress = QProgressBar(minimum=0, maximum=0)
        self._progress.setAccessibleName("Progress")
        self._progress.setFixedWidth(120)
        self._import = button("Import", self._store, "primary")
        layout = column(
            label(self.windowTitle(), "subtitle", wrap=True),
            self._banner,
            row(self._tabs, self._summary, spacing=16),
            row(self._progress, self._step, None, button("Cancel", self.reject), self._import),
            spacing=12,
            margin=20,
        )
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.resize(*_SIZE)
        self._show(self._review)

    def _choose(self, changes: Mapping[str, object]) -> None:
        self._choices = self._choices.and_also(changes)
        self._plan()

    def _plan(self) -> None:
        self._is_outdated = self._is_planning
        if not self._is_planning:
            self._is_planning = True
            choices, store = self._choices, None if self._summary.into_new_shop else self._context.store
            self._work(
                lambda: review(self._job, choices, store),
                self._planned,
                lambda error: self._planned(Review(self._review.layouts, self._review.examples, error)),
            )

    def _planned(self, found: Review) -> None:
        self._is_planning = False
        if self._is_outdated:
            self._plan()
        else:
            self._show(found)

    def _show(self, found: Review) -> None:
        self._review = found
        self._progress.hide()
        self._step.setText("Nothing has changed yet.")
        banner = notes.banner(found, self._choose)
        self._banner.fill(banner or QWidget())
        self._banner.setVisible(banner is not None)
        self._show_changes(found)
        self._mapping.show_review(found, self._choices)
        self._preview.show_review(found)
        self._privacy.show_review(found)
        self._summary.show_review(found, self._choices)
        self._notes.show_review(found)
        self._tabs.setTabVisible(self._tabs.count() - 1, bool(self._notes.text))
        self._tabs.setEnabled(bool(found.layouts))
        self._summary.setEnabled(True)
        self._import.setEnabled(bool(found.comparison and not found.comparison.question()))

    def _show_changes(self, found: Review) -> None:
        """In a shop that has data, the wizard opens on what changes. Later it stays where the operator is."""
        has_changes = bool(found.comparison and not found.comparison.is_first)
        self._changes.show_comparison(found.comparison)
        self._tabs.setTabVisible(0, has_changes)
        if has_changes and not self._choices.columns and not self._has_shown_changes:
            self._tabs.setCurrentIndex(0)
        self._has_shown_changes |= has_changes

    def _store(self) -> None:
        comparison, name = self._review.comparison, self._summary.new_name
        sharing = replace(self._privacy.sharing, level=self._summary.level)
        assert comparison, "Import is enabled only with something to import"
        self._is_storing = True
        for part in (self._banner, self._tabs, self._summary):
            part.setEnabled(False)
        if self._summary.into_new_shop:
            path = import_report.free_store_path(name)
            self._work(
                lambda: writing.into_new_store(comparison, path, name, sharing),
                lambda _: self._done(path),
                self._failed,
            )
        else:
            self._work(lambda: writing.into_store(comparison, self._context.store, sharing), self._done, self._failed)

    def _done(self, new_shop: Path | None) -> None:
        assert self._review.comparison
        self.accept()
        if new_shop:
            self._context.store_wanted.emit(new_shop)
        else:
            self._context.tell(
                f"Imported {self._review.comparison.totals.in_short()}. File > Past imports can undo it."
            )

    def _failed(self, error: EnclaveError) -> None:
        self._is_storing = False
        if error.code == "cancelled":
            self._context.tell(error.message)
            self.reject()
            return
        self._banner.setEnabled(True)
        if error.code == "stale":
            self._context.tell("The shop has changed meanwhile. Check the import again.")
            self._plan()
        else:
            self._show(Review(self._review.layouts, self._review.examples, error))

    def _work(
        self, work: Callable[[], T], then: Callable[[T], object], failed: Callable[[EnclaveError], object]
    ) -> None:
        self._import.setEnabled(False)
        self._progress.show()
        running = self._worker.submit(work)

        async def outcome() -> T:
            return await asyncio.wrap_future(running)

        self._context.run(self, outcome(), then, failed)

    def _save_notes(self, text: str) -> None:
        def save(path: Path) -> None:
            self._context.work(self, lambda: import_report.save(path, text))

        choose_new_file(self, "Import notes", {"Text": "txt"}, save)

    def _abandon(self) -> None:
        self._is_storing = False
        if self.isVisible():
            self.reject()

    def _close_job(self) -> None:
        self._is_outdated = False
        self._job.cancel()
        self._worker.submit(self._job.close)
        self._worker.shutdown(wait=False)
