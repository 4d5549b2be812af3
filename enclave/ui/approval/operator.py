"""Puts the approval queue's questions to the person at the window."""

import asyncio
import contextlib
from concurrent.futures import Future, InvalidStateError
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from enclave.approvals.operator import Approval, Question, Refusal
from enclave.approvals.queue import ProposalOutcome
from enclave.ui.context import Context

if TYPE_CHECKING:
    from enclave.ui.approval.dialog import ApprovalDialog

_ENDINGS = {
    "approved": "Done: {title}.",
    "stale": "Not applied, because the figures changed while you were deciding: {title}.",
    "cancelled": "{caller} withdrew its request: {title}.",
    "failed": "Not applied, because something went wrong: {title}.",
}


class WindowOperator(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._dialog: ApprovalDialog | None = None
        context.shop.approvals.operator = self
        context.listen(self, context.shop.approvals.ended, self._report)
        context.closing.connect(self._withdraw)

    async def decide(self, question: Question) -> Approval | Refusal:
        decision: Future[Approval | Refusal] = Future()
        self._context.post(self, lambda: self._present(question, decision))
        try:
            return await asyncio.wrap_future(decision)
        finally:
            self._context.post(self, self._withdraw)

    def _present(self, question: Question, decision: Future[Approval | Refusal]) -> None:
        from enclave.ui.approval.dialog import ApprovalDialog  # not worth loading at every launch
        from enclave.ui.approval.rule_dialog import RuleDialog

        def settle(answer: Approval | Refusal) -> None:
            self._dialog = None
            with contextlib.suppress(InvalidStateError):  # the request expired just as it was answered
                decision.set_result(answer)

        self._dialog = dialog = ApprovalDialog(self._context.window, question)
        dialog.decided.connect(settle)
        dialog.rule_wanted.connect(lambda: RuleDialog(self._context, dialog, question.preview).open())
        if self._context.window.isMinimized():
            self._context.window.showNormal()
        dialog.present()
        QApplication.alert(self._context.window)

    def _withdraw(self) -> None:
        if self._dialog:
            self._dialog.withdraw()
            self._dialog = None

    def _report(self, outcome: ProposalOutcome) -> None:
        if outcome.rule:
            rule = outcome.rule.describe(self._context.profile.currency)
            self._context.told.emit(f"{outcome.caller.name}: {outcome.title}. Standing approval: {rule}.", "accent")
        elif outcome.edited:
            self._context.told.emit(f"Done, as you edited it. {outcome.caller.name} is told what you changed.", "good")
        elif outcome.state in _ENDINGS:
            message = _ENDINGS[outcome.state].format(title=outcome.title, caller=outcome.caller.name)
            self._context.told.emit(message, "good" if outcome.state == "approved" else "warn")
