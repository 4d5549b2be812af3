"""The panel itself: it starts and stops the agent, and shows the welcome, a conversation or the history."""

from collections.abc import Coroutine
from concurrent.futures import Future
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from enclave.agents.assistant import endpoint, history, rounds
from enclave.agents.assistant.conversation import BUILT_IN, Conversation, News, Typed
from enclave.agents.assistant.endpoint import Endpoint
from enclave.agents.assistant.history import Asked, Entry, Interrupted, Responded
from enclave.agents.walkthrough import INVESTIGATION, PURCHASE, Walkthrough
from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.store import Reader
from enclave.ui.assistant import welcome
from enclave.ui.assistant.composer import Composer
from enclave.ui.assistant.history import PastConversations
from enclave.ui.assistant.transcript import MARGIN, Transcript
from enclave.ui.context import Context
from enclave.ui.widgets import Slot, button, column, divider, icon_button, label, row

_NO_MODEL = Endpoint(endpoint.OPENAI, "")


class AssistantPanel(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._endpoint = _NO_MODEL
        self._shown: tuple[Conversation, Transcript] | None = None
        self._is_welcoming = True
        self._working: Future[None] | None = None
        self._body = Slot()
        self._who = label(role="small")
        self._new = icon_button("plus", "New conversation", self._welcome)
        self._history = button("History", self._show_history, "quiet")
        self._composer = Composer()
        self._composer.asked.connect(self._ask_typed)
        self._composer.stopped.connect(self._stop)
        self._new.clicked.connect(lambda: self._composer.box.setFocus())
        header, footer = (
            row(8, self._who, None, self._history, self._new, spacing=2, margin=6),
            column(self._composer, margin=MARGIN),
        )
        layout = column(header, divider(), self._body, divider(), footer, spacing=0)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self._welcome()
        context.closing.connect(self._stop)
        context.listen(self, endpoint.changed, lambda _: self._look_up_model())
        self._look_up_model()
        context.read(self, _latest, self._carry_on)

    def _look_up_model(self) -> None:
        def use(found: Endpoint) -> None:
            was_ready, self._endpoint = self._endpoint.is_ready, found
            if self._is_welcoming and found.is_ready != was_ready:
                self._welcome()
            self._show_status()

        def fail(error: EnclaveError) -> None:
            self._context.complain(error)
            use(_NO_MODEL)

        self._context.work(self, endpoint.chosen, use, fail)

    def _welcome(self) -> None:
        if self._endpoint.is_ready:
            self._fill(welcome.suggestions(self._context, self._ask, self._play))
        else:
            self._fill(welcome.introduction(self._context, self._play))
        self._is_welcoming = True

    def _show_history(self) -> None:
        self._fill(
            PastConversations(self._context, lambda key: self._context.read(self, partial(_saved, key), self._reopen))
        )

    def _carry_on(self, latest: tuple[str, list[Entry]] | None) -> None:
        if latest and self._is_welcoming:
            self._reopen(latest)

    def _reopen(self, saved: tuple[str, list[Entry]]) -> None:
        if not self._working:
            self._open(Conversation(self._context.registry, *saved))
            self._show_state()

    def _open(self, conversation: Conversation) -> Conversation:
        def hear(news: News) -> None:
            transcript.add(news)
            if not isinstance(news, Typed):
                self._show_status()

        transcript = Transcript(conversation)
        self._context.listen(transcript, conversation.news, hear)
        self._fill(transcript, (conversation, transcript))
        return conversation

    def _fill(self, content: QWidget, shown: tuple[Conversation, Transcript] | None = None) -> None:
        self._shown, self._is_welcoming = shown, False
        self._who.setText((shown[0].caller if shown else BUILT_IN).name)
        self._body.fill(content)
        self._show_status()

    def _ask_typed(self, question: str) -> None:
        if self._endpoint.is_ready:
            self._composer.box.clear()
            self._ask(question)
        else:
            self._context.settings_wanted.emit("Model")

    def _ask(self, question: str) -> None:
        self._composer.box.setFocus()
        if self._shown and self._shown[0].opening.base_url == self._endpoint.base_url:
            conversation = self._shown[0]
        else:
            title = " ".join(question.split())
            conversation = self._open(Conversation.new(self._context.registry, title, self._endpoint.base_url))
        self._start(rounds.answer(conversation, self._endpoint, question))

    def _retry(self, conversation: Conversation) -> None:
        questions = [entry.text for entry in conversation.entries if isinstance(entry, Asked)]
        has_begun = any(isinstance(entry, Responded) for entry in conversation.entries)
        if not self._endpoint.is_ready:
            self._context.settings_wanted.emit("Model")
        elif questions and not has_begun and conversation.opening.base_url != self._endpoint.base_url:
            self._ask(questions[-1])  # the address was wrong, and has been put right
        else:
            self._start(rounds.answer(conversation, self._endpoint))

    def _play(self, walkthrough: Walkthrough) -> None:
        self._start(walkthrough.play(self._open(Conversation.new(self._context.registry, walkthrough.title))))

    def _start(self, turn: Coroutine[Any, Any, None]) -> None:
        self._working = self._context.run(self, turn)
        self._working.add_done_callback(lambda _: self._context.post(self, self._finish))
        self._show_state()

    def _stop(self) -> None:
        if self._working:
            self._working.cancel()

    def _finish(self) -> None:
        self._working = None
        self._show_state()

    def _show_state(self) -> None:
        working = self._working is not None
        self._composer.show_working(working)
        self._new.setEnabled(not working)
        self._history.setEnabled(not working)
        if self._shown:
            conversation, transcript = self._shown
            transcript.ending.fill(row(label("Working…", "small")) if working else self._next_steps(conversation))

    def _next_steps(self, conversation: Conversation) -> QLayout:
        if conversation.opening.base_url is None:
            other = PURCHASE if conversation.opening.title == INVESTIGATION.title else INVESTIGATION
            return row(button(other.invitation, partial(self._play, other)), None)
        match conversation.entries[-1]:
            case Responded(calls=[]):
                return row()
            case Interrupted(by_operator=False):
                settings = button("Model settings", lambda: self._context.settings_wanted.emit("Model"), "quiet")
                return row(button("Try again", partial(self._retry, conversation)), settings, None)
        return row(button("Continue", partial(self._retry, conversation)), None)

    def _show_status(self) -> None:
        model = self._endpoint
        lines = [f"{model.model} {model.whereabouts}" if model.is_ready else "Asking needs a model"]
        if self._shown:
            conversation = self._shown[0]
            tokens = f" · {formats.counted(conversation.tokens, 'token')}" if conversation.tokens else ""
            lines.append(f"{formats.size(conversation.bytes)} of replies{tokens}")
        self._composer.status.setText("\n".join(lines))


def _saved(conversation_id: str, db: Reader) -> tuple[str, list[Entry]]:
    return conversation_id, history.entries(db, conversation_id)


def _latest(db: Reader) -> tuple[str, list[Entry]] | None:
    return next((_saved(heading.conversation_id, db) for heading in history.headings(db)), None)
