"""Requests that expired unanswered. The operator can still apply them, through the same dialog as any other."""

from PySide6.QtWidgets import QWidget

from enclave.approvals import proposals
from enclave.approvals.proposals import Proposal
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.store import Topic
from enclave.ui.context import Context
from enclave.ui.prompts import Dialog
from enclave.ui.widgets import FittedScrollArea, Slot, button, column, frame, label, row

_SHOWN = 50


class ExpiredDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window, "Expired requests")
        self._context = context
        self._list = Slot()
        words = label("Nothing was changed. Reviewing one shows it again, with today's figures.", "muted", wrap=True)
        self.lay_out(words, FittedScrollArea(self._list, 420), row(None, button("Close", self.reject)), width=620)
        context.watch(self, {Topic.PROPOSALS}, proposals.expired, self._show)

    def _show(self, expired: list[Proposal]) -> None:
        if not expired:
            self.accept()
        self._list.fill(column(*map(self._card, expired[:_SHOWN])))

    def _card(self, proposal: Proposal) -> QWidget:
        words = column(
            label(proposal.title, "strong", wrap=True),
            label(proposal.reason, wrap=True),
            label(f"{proposal.caller}, {formats.moment(proposal.proposed_at)}", "small", wrap=True),
            spacing=2,
        )
        dismiss = button("Dismiss", lambda: self._dismiss(proposal), "quiet")
        layout = row(words, dismiss, button("Review and apply…", lambda: self._review(proposal)), margin=10)
        layout.setStretch(0, 1)
        return frame(layout, "card")

    def _dismiss(self, proposal: Proposal) -> None:
        self._context.write(self, lambda db: proposals.end(db, proposal.proposal_id, "dismissed", was="expired"))

    def _review(self, proposal: Proposal) -> None:
        context = self._context

        def failed(error: EnclaveError) -> None:
            if "proposal_id" not in error.details:  # otherwise WindowOperator reports the outcome
                context.complain(error)

        context.run(context, context.registry.reopen(proposal.proposal_id), failed=failed)
        self.accept()
