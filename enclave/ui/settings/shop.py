"""Settings > Shop."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from enclave.store import Profile
from enclave.ui.context import Context
from enclave.ui.widgets import column, form, label


class ShopPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._name = QLineEdit(context.profile.name, maxLength=80)
        self._currency = QLineEdit(context.profile.currency or "", maxLength=3, placeholderText="USD, EUR, GBP…")
        self._problem = label(tone="bad", wrap=True)
        file = label(str(context.store.path), wrap=True)
        file.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        fields = form([("Name", self._name), ("Currency", self._currency), ("File", file)])
        note = label("The currency says how amounts are shown. Changing it converts nothing.", "small", wrap=True)
        self.setLayout(column(fields, note, self._problem, None))
        for field in (self._name, self._currency):
            field.editingFinished.connect(self._save)

    def _save(self) -> None:
        name, currency = self._name.text().strip(), self._currency.text().strip().upper() or None
        if not name:
            self._problem.setText("The shop needs a name.")
        elif currency and not re.fullmatch("[A-Z]{3}", currency):
            self._problem.setText("A currency is a code of three letters, such as USD or EUR.")
        else:
            self._problem.clear()
            update = {"name": name, "currency": currency}
            self._context.write(self._context, lambda db: db.save(db.load(Profile).model_copy(update=update)))
