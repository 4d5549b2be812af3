"""The list of earlier conversations."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLayout

from enclave.agents.assistant import history
from enclave.agents.assistant.history import Heading
from enclave.base import formats
from enclave.store import Topic
from enclave.ui.assistant.transcript import MARGIN
from enclave.ui.context import Context
from enclave.ui.prompts import confirm
from enclave.ui.widgets import CardButton, Placeholder, Slot, button, column, frame, icon_button, label, row, scrolling

_AT_A_TIME = 50
_LONGEST_TITLE = 100


class PastConversations(Slot):
    def __init__(self, context: Context, open_conversation: Callable[[str], object]) -> None:
        super().__init__()
        self._context, self._open = context, open_conversation
        self._shown = _AT_A_TIME
        self.fill(Placeholder(text="Loading…"))
        context.watch(self, {Topic.CONVERSATIONS}, history.headings, self._show)

    def _show(self, headings: list[Heading]) -> None:
        if not headings:
            self.fill(Placeholder("No conversations yet", "They are kept here, in the shop's own file."))
            return
        layout = column(*map(self._entry, headings[: self._shown]), spacing=6, margin=MARGIN)
        if len(headings) > self._shown:
            layout.addWidget(button("Show older ones", partial(self._show_more, headings), "quiet"))
        layout.addStretch(1)
        self.fill(scrolling(frame(layout)))

    def _show_more(self, headings: list[Heading]) -> None:
        self._shown += _AT_A_TIME
        self._show(headings)

    def _entry(self, heading: Heading) -> QLayout:
        title = heading.title if len(heading.title) <= _LONGEST_TITLE else f"{heading.title[:_LONGEST_TITLE]}…"
        words = column(label(title, wrap=True), label(formats.moment(heading.last_at), "small"), spacing=1, margin=9)
        card = CardButton(title, words, partial(self._open, heading.conversation_id))
        layout = row(card, icon_button("x", f"Delete {title}", partial(self._delete, heading)), spacing=2)
        layout.setStretch(0, 1)
        return layout

    def _delete(self, heading: Heading) -> None:
        confirm(
            self._context.window,
            "Delete this conversation?",
            "Its calls stay in the activity log, and whatever it put on the board stays there.",
            "Delete",
            lambda: self._context.write(self._context, lambda db: history.delete(db, heading.conversation_id)),
        )
