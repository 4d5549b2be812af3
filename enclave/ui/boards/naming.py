"""Asks for a board's name."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from enclave.store import Writer
from enclave.ui.context import Context
from enclave.ui.prompts import SavingDialog
from enclave.ui.widgets import form


class NameDialog(SavingDialog):
    def __init__(self, context: Context, title: str, verb: str, name: str, save: Callable[[Writer, str], None]) -> None:
        super().__init__(context, title)
        field = QLineEdit(name, maxLength=120)
        field.selectAll()

        def prepare() -> Callable[[Writer], None]:
            typed = field.text()
            return lambda db: save(db, typed)

        self.lay_out(form([("Name", field)]), self.problem, self.saving(verb, prepare), width=400)
