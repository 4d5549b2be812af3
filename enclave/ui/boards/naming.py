"""Asks for a board's name."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from enclave.base.errors import EnclaveError
from enclave.store import Writer
from enclave.ui.context import Context
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import Problem, form


class NameDialog(Dialog):
    """Stays open until `save` accepts the name."""

    def __init__(self, context: Context, title: str, verb: str, name: str, save: Callable[[Writer, str], None]) -> None:
        super().__init__(context.window, title)
        self._context, self._save = context, save
        self._name = QLineEdit(name, maxLength=120)
        self._name.selectAll()
        self._problem = Problem()
        self.lay_out(form([("Name", self._name)]), self._problem, self.answers(verb, self._submit), width=400)

    def _submit(self) -> None:
        name = self._name.text()
        self._context.write(self, lambda db: self._save(db, name), lambda _: self.accept(), self._refuse)

    def _refuse(self, error: EnclaveError) -> None:
        self._problem.setText(error.message)
