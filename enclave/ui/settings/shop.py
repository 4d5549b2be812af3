"""Settings > Shop."""

import re

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from enclave.base.errors import EnclaveError
from enclave.store import Profile
from enclave.ui.context import Context
from enclave.ui.widgets import Problem, column, form, label

_LONGEST_ADDRESS = 500


class ShopPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._name = QLineEdit(context.profile.name, maxLength=80)
        self._currency = QLineEdit(context.profile.currency or "", maxLength=3, placeholderText="USD, EUR, GBP…")
        self._address = QPlainTextEdit(context.profile.address, tabChangesFocus=True)
        self._address.setFixedHeight(76)
        self._contact = QLineEdit(context.profile.contact, maxLength=200, placeholderText="An email or a phone number")
        self._problem = Problem()
        file = label(str(context.store.path), wrap=True)
        file.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        fields = form(
            [
                ("Name", self._name),
                ("Currency", self._currency),
                ("Address", self._address),
                ("Contact", self._contact),
                ("File", file),
            ]
        )
        note = label(
            "The currency says how amounts are shown. Changing it converts nothing. The address and the contact "
            "go on your purchase orders.",
            "small",
            wrap=True,
        )
        self.setLayout(column(fields, note, self._problem, None))
        for field in (self._name, self._currency, self._contact):
            field.editingFinished.connect(self._save)
        self._pause = QTimer(self, singleShot=True, interval=400)
        self._pause.timeout.connect(self._save)
        self._address.textChanged.connect(self._pause.start)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._pause.isActive():
            self._save()

    def _save(self) -> None:
        try:
            profile = profile_from(self._name.text(), self._currency.text(), self._context.profile)
        except EnclaveError as error:
            self._problem.setText(error.message)
            return
        self._problem.setText("")
        self._pause.stop()
        details = {
            "address": self._address.toPlainText().strip()[:_LONGEST_ADDRESS],
            "contact": self._contact.text().strip(),
        }
        self._context.write(self._context, lambda db: db.save(profile.model_copy(update=details)))


def profile_from(name: str, currency: str, earlier: Profile) -> Profile:
    """The profile with a name and a currency as the operator typed them."""
    name, currency = name.strip(), currency.strip().upper()
    if not name:
        raise EnclaveError("The shop needs a name.")
    if currency and not re.fullmatch("[A-Z]{3}", currency):
        raise EnclaveError("A currency is a code of three letters, such as USD or EUR.")
    return earlier.model_copy(update={"name": name, "currency": currency or None})
