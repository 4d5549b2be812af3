"""The lines of a proposal, which the operator can edit or untick."""

import re
from decimal import Decimal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from enclave.approvals.changes import Effect, Line, Subject
from enclave.base import formats
from enclave.ui.theme import tabular
from enclave.ui.widgets import column, label, row, set_tone

# No separators: "1,5" and "1,500" must never be guessed at when money hangs on it.
_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]{0,4})?|\.[0-9]{1,4}")
_EDITED = {"restock": ("Quantity", Decimal("0.0001")), "price": ("New price", Decimal("0.01"))}


class LineEditor(QFrame):
    edited = Signal()

    def __init__(self, line: Line, subject: Subject, currency: str | None) -> None:
        super().__init__()
        self.line = line
        self._currency = currency
        self._editable = subject in _EDITED
        what, self._least = _EDITED.get(subject, ("", line.value))
        self._tick = QCheckBox(self)
        self._tick.setChecked(True)
        self._tick.setAccessibleName(f"Include {line.label}")
        self._field = QLineEdit(_as_typed(line.value, subject), self, alignment=Qt.AlignmentFlag.AlignRight)
        self._field.setAccessibleName(f"{what} of {line.label}")
        self._field.setFixedWidth(84)
        self._change, self._cost = label(wrap=True), label()
        self._cost.setFont(tabular(self._cost.font()))
        self._cost.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._cost.setMinimumWidth(0 if line.effect(line.value).cost is None else 84)
        self._warnings = label(tone="warn", wrap=True)
        words = column(label(line.label, "strong", wrap=True), self._change, spacing=2)
        if line.evidence:
            words.addWidget(label(line.evidence, "small", wrap=True))
        words.addWidget(self._warnings)
        layout = row(self._tick, words, label(what, "small"), self._field, self._cost, spacing=10)
        layout.setStretchFactor(words, 1)
        self.setLayout(layout)
        for control in (self._tick, self._field):
            control.setVisible(self._editable)
        self._tick.toggled.connect(self._update)
        self._field.textChanged.connect(self._update)
        self._update()

    @property
    def included(self) -> bool:
        return self._tick.isChecked()

    @property
    def value(self) -> Decimal | None:
        """None while what is typed cannot be used."""
        if not self._editable:
            return self.line.value
        typed = self._field.text().strip()
        return Decimal(typed) if _NUMBER.fullmatch(typed) and Decimal(typed) >= self._least else None

    @property
    def effect(self) -> Effect | None:
        return self.line.effect(self.value) if self.included and self.value is not None else None

    def _update(self) -> None:
        effect, unusable = self.effect, self.included and self.value is None
        after = effect.after if effect else "unchanged"
        warnings = effect.warnings if effect else ()
        if unusable:
            after, warnings = "?", ("Type a number above zero, like 12 or 12.50, or untick the line.",)
        self._change.setText(f"{self.line.before}  →  {after}" if self.line.before else after)
        self._cost.setText(formats.money(effect.cost, self._currency) if effect and effect.cost is not None else "")
        self._warnings.setText("\n".join(f"⚠ {warning}" for warning in warnings))
        self._warnings.setVisible(bool(warnings))
        self._field.setEnabled(self.included)
        set_tone(self._field, "bad" if unusable else None)
        self.edited.emit()


def _as_typed(value: Decimal, subject: Subject) -> str:
    return f"{value:.2f}" if subject == "price" and value == round(value, 2) else f"{value.normalize():f}"
