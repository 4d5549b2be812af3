"""The dialogs that share a board and open a shared one. Both show all the text that the board contains."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit

from enclave.base import exporting, formats
from enclave.base.errors import EnclaveError
from enclave.board import sharing
from enclave.board.boards import Board
from enclave.board.sharing import Fit, SharedBoard
from enclave.store import Reader
from enclave.ui.context import Context
from enclave.ui.file_dialogs import choose_file, choose_new_file
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import Tone, button, code_box, label, row, set_tone

BOARD_FILES = {"Enclave board": "json"}
_WIDTH, _HEIGHT = 640, 520


class ShareDialog(Dialog):
    def __init__(self, context: Context, board: Board) -> None:
        super().__init__(context.window, "Share this board")
        self._context, self._board = context, board
        self._notes, self._filter = QCheckBox("Include notes"), QCheckBox("Include the filter")
        self._preview = code_box("What is shared")
        self._outcome = label(wrap=True)
        copy = button("Copy link", self._copy, "primary")
        copy.setDefault(True)
        self.lay_out(
            label(
                "This text is all that is shared. It holds no query results: whoever opens it sees their own shop's "
                "figures. Check it for names and amounts that you would not send.",
                "muted",
                wrap=True,
            ),
            self._preview,
            row(self._notes, self._filter, None, spacing=16),
            self._outcome,
            row(button("Close", self.reject), None, button("Save as a file…", self._choose_file), copy),
            width=_WIDTH,
            height=_HEIGHT,
        )
        has_notes = any(card.kind == "note" for card in board.content.cards)
        for choice, applies in ((self._notes, has_notes), (self._filter, bool(board.content.filter))):
            choice.setChecked(True)
            choice.setVisible(applies)
            choice.toggled.connect(self._show)
        self._show()

    def _packed(self) -> SharedBoard:
        return sharing.pack(self._board, notes=self._notes.isChecked(), with_filter=self._filter.isChecked())

    def _show(self) -> None:
        self._preview.setPlainText(sharing.preview(self._packed()))
        self._say("", None)

    def _copy(self) -> None:
        def copy(link: str) -> None:
            QGuiApplication.clipboard().setText(link)
            self._say("Link copied. They paste it into Analytics > Board > Open a shared board.", "good")

        self._context.work(self, self._packed().link, copy, self._refuse)

    def _choose_file(self) -> None:
        choose_new_file(self, self._board.name, BOARD_FILES, self._save)

    def _save(self, path: Path) -> None:
        shared = self._packed()

        def write() -> None:
            with exporting.replacing(path) as draft:
                draft.write_bytes(shared.encoded())

        self._context.work(self, write, lambda _: self._say(f"Saved {path.name}.", "good"), self._refuse)

    def _refuse(self, error: EnclaveError) -> None:
        self._say(error.message, "bad")

    def _say(self, text: str, tone: Tone | None) -> None:
        self._outcome.setText(text)
        set_tone(self._outcome, tone)


class OpenSharedDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Open a shared board")
        self._context = context
        self._shared: SharedBoard | None = None
        self._reading: Future[tuple[SharedBoard, Fit]] | None = None
        self._link = QLineEdit(placeholderText="Paste a board's link", maxLength=2 * sharing.MOST_BYTES + 1)
        self._link.setAccessibleName("Link")
        self._link.textEdited.connect(lambda link: self._read(lambda: sharing.read_link(link)))
        self._preview = code_box("What it holds")
        self._preview.setPlaceholderText("Its titles, notes and queries appear here before anything is added.")
        self._verdict = label("It becomes a new board, and shows your own shop's figures.", wrap=True)
        self._add = button("Add board", self._accept, "primary")
        self._add.setDefault(True)
        self._add.setEnabled(False)
        browse = button("Choose a file…", lambda: choose_file(self, self.windowTitle(), BOARD_FILES, self._read_file))
        answers = row(None, button("Cancel", self.reject), self._add)
        self.lay_out(row(self._link, browse), self._preview, self._verdict, answers, width=_WIDTH, height=_HEIGHT)

    def _read_file(self, path: Path) -> None:
        self._link.clear()
        self._read(lambda: sharing.read_file(path))

    def _read(self, source: Callable[[], SharedBoard]) -> None:
        def check(db: Reader) -> tuple[SharedBoard, Fit]:
            shared = source()
            return shared, sharing.fit(db, shared)

        if self._reading:
            self._reading.cancel()
        self._show(None, "", "Reading…", None)
        self._reading = self._context.read(self, check, lambda found: self._show_fit(*found), self._refuse)

    def _show_fit(self, shared: SharedBoard, fit: Fit) -> None:
        cards, misfits = formats.counted(len(shared.cards), "card"), sum(map(bool, fit.cards))
        verdict = (
            f"{misfits} of {cards} will not work on this shop, and will say why." if misfits else f"{cards} to add."
        )
        if fit.filter:
            verdict += " The filter does not fit this shop, and is left out."
        self._show(shared, sharing.preview(shared, fit), verdict, "warn" if misfits or fit.filter else None)

    def _refuse(self, error: EnclaveError) -> None:
        self._show(None, "", error.message, "bad")

    def _show(self, shared: SharedBoard | None, preview: str, verdict: str, tone: Tone | None) -> None:
        self._shared = shared
        self._add.setEnabled(shared is not None)
        self._preview.setPlainText(preview)
        self._verdict.setText(verdict)
        set_tone(self._verdict, tone)

    def _accept(self) -> None:
        if shared := self._shared:
            self._add.setEnabled(False)
            self._context.write(self, lambda db: sharing.add(db, shared), lambda _: self.accept(), self._refuse)
