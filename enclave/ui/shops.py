"""The File menu's work: making, opening and restoring shops."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtWidgets import QComboBox, QLineEdit, QMenu

from enclave import restoring
from enclave.base import formats, home
from enclave.base.errors import EnclaveError
from enclave.store import Profile, Store, backups
from enclave.store.demo import ORIGINAL, own_demo, own_demo_path
from enclave.ui.context import Context
from enclave.ui.file_dialogs import choose_file, choose_new_file
from enclave.ui.prompts import Dialog, confirm, inform
from enclave.ui.settings.shop import profile_from
from enclave.ui.widgets import Problem, button, form, label, row, unmnemonic

T = TypeVar("T")

STORE_FILES = {"Enclave store": "duckdb"}

_KEPT = (
    "The log, today's budget and your privacy settings stay as they are now. Every approval is voided, standing "
    "ones too. The store is backed up first, so you can take this back."
)


def open_shop(context: Context) -> None:
    choose_file(context.window, "Open a shop", STORE_FILES, context.store_wanted.emit)


def fill_recent_menu(context: Context, menu: QMenu) -> None:
    menu.clear()
    shops = {path: name for path, name in home.recent_shops().items() if path != own_demo_path()}
    for path, name in shops.items():
        if path != context.store.path:
            # Shops with the same name, such as a shop and its copy, are told apart by their paths.
            title = f"{name}\t{path}" if list(shops.values()).count(name) > 1 else name
            menu.addAction(unmnemonic(title), partial(context.store_wanted.emit, path))
    demo = menu.addAction("The demo shop", lambda: context.work(context, own_demo, context.store_wanted.emit))
    demo.setEnabled(context.store.path != own_demo_path())


def new_shop(context: Context) -> None:
    dialog = Dialog(context.window, "New shop")
    name, currency = QLineEdit(maxLength=80), QLineEdit(maxLength=3, placeholderText="USD, EUR, GBP… (optional)")
    problem = Problem()

    def create(path: Path, profile: Profile) -> None:
        context.work(context, lambda: Store.create(path, profile).close(), lambda _: context.store_wanted.emit(path))

    def choose_its_file() -> None:
        try:
            profile = profile_from(name.text(), currency.text(), Profile())
        except EnclaveError as error:
            problem.setText(error.message)
            return
        dialog.accept()
        choose_new_file(context.window, profile.name, STORE_FILES, lambda path: create(path, profile))

    words = label("Each shop is one file, with its own currency, rules and log.", "muted", wrap=True)
    fields = form([("Name", name), ("Currency", currency)])
    dialog.lay_out(words, fields, problem, dialog.answers("Choose its file…", choose_its_file))
    dialog.open()


def save_elsewhere(context: Context) -> None:
    """For a shop whose file has gone from its place. The window then moves to the new file."""

    def save(path: Path) -> None:
        context.tell(f"Saving {path.name}…")
        context.work(context, lambda: context.store.save_as(path), lambda _: context.store_wanted.emit(path))

    choose_new_file(context.window, f"{context.profile.name} (saved)", STORE_FILES, save)


def restore_backup(context: Context) -> None:
    found = backups.newest_first(context.store.path)
    if not found:
        inform(
            context.window,
            "No backups yet",
            "Enclave makes one before a large import, an upgrade, a restore, and removing a source.",
        )
        return
    sources = [(f"Before the {backup.occasion} of {formats.moment(backup.taken_at)}", backup.path) for backup in found]
    RestoreDialog(context, "Restore a backup", "Restore", sources).open()


def reset_demo(context: Context) -> None:
    RestoreDialog(context, "Reset the demo", "Reset", [("The demo as it came", ORIGINAL)]).open()


def offer_repair(context: Context, path: Path, error: EnclaveError) -> None:
    """For a store that would not open because it is damaged."""
    found = backups.newest_first(path)
    if not found:
        inform(context.window, "The shop cannot be opened", error.message)
        return

    def repair() -> None:
        context.work(
            context, lambda: restoring.replace_damaged(path, found[0]), lambda _: context.store_wanted.emit(path)
        )

    text = (
        f"{error.message}\n\nThe newest backup is from {formats.moment(found[0].taken_at)}. Whatever happened since, "
        "the log included, is only in the damaged file, which is kept beside it."
    )
    confirm(context.window, "The shop cannot be opened", text, "Restore the backup", repair)


class RestoreDialog(Dialog):
    """Lists what would be lost before it lets the operator go on."""

    def __init__(self, context: Context, title: str, verb: str, sources: list[tuple[str, Path]]) -> None:
        super().__init__(context.window, title)
        self._context = context
        self._source = QComboBox()
        for words, path in sources:
            self._source.addItem(words, path)
        self._losses = label(wrap=True)
        self._go = button(verb, self._restore, "danger")
        answers = row(None, button("Cancel", self.reject), self._go)
        choice = form([("Go back to", self._source)])
        self.lay_out(choice, self._losses, label(_KEPT, "muted", wrap=True), answers, width=540)
        self._source.currentIndexChanged.connect(self._compare)
        self._compare()

    def _compare(self) -> None:
        source: Path = self._source.currentData()

        def show(lost: list[str]) -> None:
            if source == self._source.currentData():
                listed = "".join(f"\n•  {loss}" for loss in lost)
                self._losses.setText(
                    f"You would lose:{listed}" if lost else "No orders, products or boards would be lost."
                )
                self._go.setEnabled(True)

        self._losses.setText("Comparing…")
        self._work(lambda: restoring.losses(self._context.store, source), show)

    def _restore(self) -> None:
        source: Path = self._source.currentData()

        def done(_: object) -> None:
            self._context.told.emit("The shop has been restored.", "good")
            self.accept()

        self._losses.setText("Restoring…")
        self._source.setEnabled(False)
        self._work(lambda: restoring.restore(self._context.store, source), done)

    def _work(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        def failed(error: EnclaveError) -> None:
            self._losses.setText(error.message)
            self._source.setEnabled(True)

        self._go.setEnabled(False)
        self._context.work(self, work, then, failed)
