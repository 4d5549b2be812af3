"""The dialog that a write tool blocks on. Only its Approve button, or Alt+A, ever approves."""

import math
import time
from decimal import Decimal

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout, QLineEdit, QWidget

from enclave.approvals.operator import Approval, Question, Refusal
from enclave.base import formats
from enclave.ui.approval.lines import LineEditor
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import button, column, divider, form, frame, label, row, scrolling

# Approve is disabled for this long at first, so that a key or click meant for another window cannot approve.
INERT_MS = 500
_WIDTH, _TALLEST = 700, 660
# A reason or a proposal of up to this many lines fits without scrolling.
_FEW_LINES = 4


class ApprovalDialog(Dialog):
    decided = Signal(object)  # an Approval or a Refusal
    rule_wanted = Signal()

    def __init__(self, parent: QWidget, question: Question) -> None:
        super().__init__(parent, f"Approval needed: {question.preview.title}")
        self.question = question
        self._armed = False
        preview, by_agent = question.preview, question.caller.way != "operator"
        self._lines = [LineEditor(line, question.currency) for line in preview.lines]
        self._total, self._countdown = label(role="heading"), label(role="muted")
        self._warned = label(tone="warn")
        self._note = QLineEdit(self, placeholderText="A note for the agent, if you decline", maxLength=500)
        self._note.setAccessibleName("Note for the agent")
        self._note.setVisible(by_agent)
        self._approve = button("Approve", self._approved, "accent")
        self._approve.setText("Approve  (Alt+A)")
        self._approve.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Enter and Space press only a focused button
        QShortcut(QKeySequence("Alt+A"), self, self._approve.click, autoRepeat=False)

        waiting = "The agent is waiting. Nothing has changed yet." if by_agent else "Nothing has changed yet."
        status = frame(row(label(waiting, "strong", tone="accent"), None, self._countdown, margin=10), "note", "accent")
        heading = label(self.windowTitle(), "title", wrap=True)
        self._details = frame(self._lay_out_details())
        totals = row(self._note, self._warned, self._total, spacing=24)
        self._total.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        layout = column(heading, status, scrolling(self._details), divider(), totals, spacing=12, margin=20)
        layout.addLayout(self._lay_out_buttons(by_agent))
        self.setLayout(layout)
        self.resize(_WIDTH, min(self._details.heightForWidth(_WIDTH - 40) + 250, _TALLEST))
        for line in self._lines:
            line.edited.connect(self._update)
        ticker = QTimer(self, interval=250)
        ticker.timeout.connect(self._update)
        ticker.start()
        self._update()

    def present(self) -> None:
        """Modal to the whole application, so that it also stands above Settings or the import wizard."""
        self.setModal(True)
        self.show()
        self.setFocus()  # on no control, so that stray keys edit nothing
        self.raise_()
        self.activateWindow()
        inert = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        inert.timeout.connect(self._arm)
        inert.start(INERT_MS)

    def withdraw(self) -> None:
        """Closes without a decision."""
        self.done(0)

    def reject(self) -> None:
        self._decide(Refusal(self._note.text().strip()))

    def _lay_out_details(self) -> QLayout:
        question = self.question
        asks = "You are asked to confirm" if question.caller.way == "operator" else f"{question.caller.name} asks"
        layout = column(label(asks, "muted", wrap=True), spacing=8)
        if question.reason:
            layout.addWidget(label(_compacted(question.reason), wrap=True))
        for warning in question.preview.warnings:
            layout.addWidget(frame(row(label(f"⚠ {warning}", tone="warn", wrap=True), margin=8), "note", "warn"))
        for line in self._lines:
            layout.addWidget(divider())
            layout.addWidget(line)
        if question.preview.facts:
            layout.addWidget(divider())
            layout.addLayout(form((name, label(value, wrap=True)) for name, value in question.preview.facts))
        layout.addStretch(1)
        layout.setContentsMargins(0, 0, 6, 0)
        return layout

    def _lay_out_buttons(self, by_agent: bool) -> QLayout:
        decline = button("Decline", self.reject)
        decline.setText("Decline  (Esc)")
        layout = row(None, decline, self._approve)
        if by_agent:
            stop = button("Decline all and stop this agent", lambda: self._decide(Refusal(stop_caller=True)), "danger")
            layout.insertWidget(0, stop)
            if self.question.preview.scope:
                layout.insertWidget(1, button("Standing approval…", self.rule_wanted.emit, "quiet"))
        return layout

    def _arm(self) -> None:
        self._armed = True
        self._update()

    def _chosen(self) -> dict[str, Decimal] | None:
        """The ticked lines' values by key. None if one of them is invalid, or if every line is unticked."""
        included = [editor for editor in self._lines if editor.included]
        chosen = {editor.line.key: editor.value for editor in included if editor.value is not None}
        return chosen if len(chosen) == len(included) and (chosen or not self._lines) else None

    def _update(self) -> None:
        minutes, seconds = divmod(max(math.ceil(self.question.deadline - time.monotonic()), 0), 60)
        self._countdown.setText(f"Expires in {minutes}:{seconds:02}")
        effects = [effect for editor in self._lines if (effect := editor.effect)]
        known = [effect.cost for effect in effects if effect.cost is not None]
        total = formats.money(sum(known), self.question.currency)
        is_partial = len(known) < sum(editor.line.has_cost for editor in self._lines if editor.effect)
        self._total.setText(f"Total {'at least ' * is_partial}{total}")
        self._total.setVisible(bool(known))
        warned = sum(bool(effect.warnings) for effect in effects)
        self._warned.setText(f"⚠ Warnings on {formats.counted(warned, 'line')}")
        self._warned.setVisible(warned > 0 and len(self._lines) > _FEW_LINES)
        self._approve.setEnabled(self._armed and self._chosen() is not None)

    def _approved(self) -> None:
        if (chosen := self._chosen()) is not None:
            self._decide(Approval(chosen))

    def _decide(self, decision: Approval | Refusal) -> None:
        self.decided.emit(decision)
        self.done(0)


def _compacted(reason: str) -> str:
    """An agent must not be able to push the change itself out of sight with line breaks."""
    return reason if len(reason.splitlines()) <= _FEW_LINES else " ".join(reason.split())
