"""The lines of a proposal, which the operator can edit or untick."""

import re
from decimal import Decimal

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from enclave.approvals.changes import Editable, Effect, Line
from enclave.base import formats
from enclave.ui.theme import tabular
from enclave.ui.widgets import column, label, row, set_tone

# Commas are refused: "1,500" could mean 1.5 or 1500, and a wrong guess would cost money.
_NUMBER = re.compile(r"[0-9]{1,9}(\.[0-9]{0,4})?|\.[0-9]{1,4}")
_LONGEST_TYPED = 999_999_999


class LineEditor(QFrame):
    edited = Signal()

    def __init__(self, line: Line, currency: str | None) -> None:
        super().__init__()
        self.line = line
        self._currency = currency
        what = line.editable.caption if line.editable else ""
        self._tick = QCheckBox(self)
        self._tick.setChecked(True)
        self._tick.setAccessibleName(f"Include {line.label}")
        self._field = QLineEdit(_as_typed(line), self, alignment=Qt.AlignmentFlag.AlignRight)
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
        self._tick.setVisible(line.is_optional)
        self._field.setVisible(line.editable is not None)
        self._tick.toggled.connect(self._update)
        self._field.textChanged.connect(self._update)
        self._update()

    @property
    def included(self) -> bool:
        return self._tick.isChecked()

    @property
    def value(self) -> Decimal | None:
        """None while what is typed cannot be used."""
        if not (field := self.line.editable):
            return self.line.value
        if not _NUMBER.fullmatch(typed := self._field.text().strip()):
            return None
        value = Decimal(typed)
        return value if field.least <= value <= field.most and not (field.is_whole and value % 1) else None

    @property
    def effect(self) -> Effect | None:
        return self.line.effect(self.value) if self.included and self.value is not None else None

    def _update(self) -> None:
        effect, unusable = self.effect, self.included and self.value is None
        after = effect.after if effect else "unchanged"
        warnings = effect.warnings if effect else ()
        if unusable and self.line.editable:
            after, warnings = "?", (f"Type {_wanted(self.line.editable)}, or untick the line.",)
        self._change.setText(f"{self.line.before}  →  {after}" if self.line.before else after)
        self._cost.setText(formats.money(effect.cost, self._currency) if effect and effect.cost is not None else "")
        self._warnings.setText("\n".join(f"⚠ {warning}" for warning in warnings))
        self._warnings.setVisible(bool(warnings))
        self._field.setEnabled(self.included)
        set_tone(self._field, "bad" if unusable else None)
        self.edited.emit()


def _as_typed(line: Line) -> str:
    is_in_cents = line.editable and line.editable.is_money and line.value == round(line.value, 2)
    return f"{line.value:.2f}" if is_in_cents else f"{line.value.normalize():f}"


def _wanted(field: Editable) -> str:
    least = "above zero" if 0 < field.least < 1 else f"of {formats.number(field.least)} or more"
    most = f" and at most {formats.number(field.most)}" * (field.most < _LONGEST_TYPED)
    return f"a whole number {least}{most}" if field.is_whole else f"a number {least}{most}, like 12 or 12.50"
