"""The dialog that connects a platform or a folder. It explains how to get a key, and tests it before saving."""

import asyncio
from concurrent.futures import Future
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QTabBar, QWidget

from enclave.base.errors import EnclaveError
from enclave.connections.instructions import INSTRUCTIONS
from enclave.connections.keys import Keys
from enclave.runtime import import_report
from enclave.runtime.syncing import connecting
from enclave.store.saved_connections import Connection, Kind
from enclave.ui.context import Context
from enclave.ui.file_dialogs import choose_folder
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import Problem, Slot, button, column, form, frame, label, row

_TABS: dict[Kind, str] = {"shopify": "Shopify", "woocommerce": "WooCommerce", "folder": "Any other, through a folder"}
_FOLDER = (
    "Save your platform's or your till's exports into one folder. Enclave imports each finished file by itself if it "
    "knows its columns, and asks you about any other."
)
_SAFE = (
    "The key stays in this computer's keyring, or without one only until you quit. No agent can use it, and nothing "
    "is sent to your shop until you click."
)
_NEW_SHOP = " Your shop gets a file of its own, apart from the demo."


class ConnectDialog(Dialog):
    def __init__(self, context: Context, renewing: Connection | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent or context.window, f"New key for {renewing.name}" if renewing else "Connect your shop")
        self._context = context
        self._testing: Future[tuple[Path | None, bool]] | None = None
        self._tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self._tabs.setAccessibleName("Platform")
        for title in _TABS.values():
            self._tabs.addTab(title)
        self._form, self._problem, self._busy = Slot(), Problem(), label(role="muted")
        self._go = button("Connect", self._connect, "primary")
        self._go.setDefault(True)
        answers = row(self._busy, None, button("Cancel", self.reject), self._go)
        self._tabs.setCurrentIndex(list(_TABS).index(renewing.kind) if renewing else 0)
        self._tabs.currentChanged.connect(self._show_form)
        self._show_form()
        self.lay_out(self._tabs, self._form, self._problem, answers, width=700)
        self._address.setFocus()
        if renewing:
            self._tabs.hide()
            self._address.setText(renewing.address)
            self._address.setReadOnly(True)
        self.rejected.connect(lambda: self._testing and self._testing.cancel())

    @property
    def _kind(self) -> Kind:
        return list(_TABS)[self._tabs.currentIndex()]

    def _show_form(self) -> None:
        self._problem.setText("")
        self._address, new_shop = QLineEdit(), _NEW_SHOP * self._context.profile.is_demo
        if not (how := INSTRUCTIONS.get(self._kind)):
            self._address.setAccessibleName("Folder")
            choose = button("Choose…", lambda: choose_folder(self, "Watch", lambda to: self._address.setText(str(to))))
            self._form.fill(column(label(_FOLDER + new_shop, wrap=True), row(self._address, choose), spacing=12))
            return
        self._address.setPlaceholderText(how.example_address)
        self._key, self._secret = QLineEdit(), QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        steps = column(spacing=6, margin=12)
        for number, step in enumerate(how.steps, 1):
            mark, words = label(f"{number}.", "muted"), label(step, wrap=True)
            mark.setAlignment(Qt.AlignmentFlag.AlignTop)
            words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            steps.addLayout(line := row(mark, words))
            line.setStretch(1, 1)
        fields = form([("Shop's address", self._address), (how.key, self._key), (how.secret, self._secret)])
        self._form.fill(column(frame(steps, "card"), fields, label(_SAFE + new_shop, "small", wrap=True), spacing=12))
        self._address.setFocus()

    def _connect(self) -> None:
        try:
            keys = None if self._kind == "folder" else Keys.checked(self._key.text(), self._secret.text())
        except EnclaveError as error:
            self._refuse(error)
            return
        self._wait(True)
        work = _connect(self._context, self._kind, self._address.text(), keys)
        self._testing = self._context.run(self, work, self._done, self._refuse)

    def _wait(self, is_waiting: bool) -> None:
        self._problem.setText("")
        self._busy.setText("Testing the connection…" * is_waiting)
        for part in (self._go, self._tabs):
            part.setEnabled(not is_waiting)

    def _refuse(self, error: EnclaveError) -> None:
        self._wait(False)
        self._problem.setText(error.message)

    def _done(self, result: tuple[Path | None, bool]) -> None:
        context, (new_shop, is_kept) = self._context, result
        self.accept()
        if not is_kept:
            context.tell(f"{connecting.NO_KEYRING} Enclave will ask for it again after a restart.")
        if new_shop:
            context.store_wanted.emit(new_shop)
        else:
            context.sync_wanted.emit()


async def _connect(context: Context, kind: Kind, address: str, keys: Keys | None) -> tuple[Path | None, bool]:
    """The new shop's file, if one was made, and whether the keys will outlast a restart."""
    new, path = await connecting.tested(kind, address, keys), None
    if context.profile.is_demo:
        path = import_report.free_store_path(new.shop_name)
        await asyncio.to_thread(connecting.into_new_store, new, path, new.shop_name)
    else:
        await context.writing(lambda db: connecting.add(db, new))
    return path, await asyncio.to_thread(new.keep_keys)
