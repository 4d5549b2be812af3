"""Questions to the operator. None of them blocks: each calls back once it is answered."""

from collections.abc import Callable

import shiboken6
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QBoxLayout, QDialog, QLayout, QWidget

from enclave.base.errors import EnclaveError
from enclave.store import Writer
from enclave.ui.context import Context
from enclave.ui.widgets import ButtonRole, Problem, button, column, label, row

# Reads a form on the window's thread, and returns the write to run. That may return a message for the operator.
Prepare = Callable[[], Callable[[Writer], str | None]]


class Dialog(QDialog):
    """Deleted once closed. Show it with `open()`, never `exec()`."""

    _fits_content = False

    def __init__(self, parent: QWidget | None, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(self, *parts: QWidget | QLayout, width: int = 460, height: int | None = None) -> None:
        """Without a `height`, it stays as tall as its content."""
        self.setLayout(column(label(self.windowTitle(), "subtitle", wrap=True), *parts, spacing=14, margin=20))
        self.setMinimumWidth(width)
        self.resize(width, height or self.heightForWidth(width))
        self._fits_content = height is None

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show) and self._fits_content:
            self.setFixedHeight(self.heightForWidth(self.width()))
        return handled

    def answers(
        self, verb: str, accept: Callable[[], object], role: ButtonRole = "primary", keep: str = "Cancel"
    ) -> QBoxLayout:
        """The row with Cancel and the action's button. Enter presses the action's, if its role is "primary"."""
        do = button(verb, accept, role)
        do.setDefault(role == "primary")
        return row(None, button(keep, self.reject), do)


def confirm(
    parent: QWidget, title: str, text: str, verb: str, then: Callable[[], object], keep: str = "Cancel"
) -> None:
    dialog = Dialog(parent, title)
    dialog.lay_out(label(text, wrap=True), dialog.answers(verb, dialog.accept, "danger", keep))
    dialog.accepted.connect(lambda: then())
    dialog.open()


def inform(parent: QWidget | None, title: str, text: str) -> Dialog:
    dialog = Dialog(parent, title)
    words = label(text, wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    close = button("Close", dialog.accept, "primary")
    close.setDefault(True)
    dialog.lay_out(words, row(None, close))
    dialog.open()
    return dialog


class SavingDialog(Dialog):
    """A form that is saved in one transaction. If that fails, it stays open and shows the error in `problem`."""

    def __init__(self, context: Context, title: str, parent: QWidget | None = None) -> None:
        super().__init__(parent or context.window, title)
        self.context = context
        self.problem = Problem()

    def saving(self, verb: str, prepare: Prepare) -> QBoxLayout:
        """The row with Cancel and a button that calls `save`."""
        return self.answers(verb, lambda: self.save(prepare))

    def save(self, prepare: Prepare) -> None:
        focused = self.focusWidget()

        def finish(message: str | None) -> None:
            if message:
                self.context.tell(message)
            self.accept()

        def refuse(error: EnclaveError) -> None:
            self.setEnabled(True)
            self.problem.setText(error.message)
            if focused and shiboken6.isValid(focused):  # a grid deletes its editor once the typing ends
                focused.setFocus()

        try:
            write = prepare()
        except EnclaveError as error:
            refuse(error)
        else:
            self.setEnabled(False)
            self.context.write(self, write, finish, refuse)
