"""One conversation, drawn from top to bottom."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from enclave.agents.assistant.conversation import Calling, Conversation, News, Typed
from enclave.agents.assistant.history import Asked, Called, Interrupted, Narrated, Opening, Responded
from enclave.base.reply import Reply
from enclave.ui.assistant.cards import CallCard
from enclave.ui.assistant.prose import Prose
from enclave.ui.widgets import Slot, Tone, column, frame, label

MARGIN = 14
_SCRIPT_NOTICE = "This is a script, not a model. It calls the real tools, and takes each step from the last reply."


class Transcript(QScrollArea):
    def __init__(self, conversation: Conversation) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Conversation")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._tools = conversation.registry.tools
        self._speech: Prose | None = None
        self._call: CallCard | None = None
        self._entries = column()
        # Under the last entry: "Working…", or buttons such as Continue.
        self.ending = Slot()
        self.setWidget(frame(column(self._entries, self.ending, None, margin=MARGIN)))
        self._at_end = True
        self.verticalScrollBar().valueChanged.connect(self._note_place)
        self.verticalScrollBar().rangeChanged.connect(self._follow)
        for entry in conversation.entries:
            self.add(entry)

    def add(self, news: News) -> None:
        match news:
            case Opening(base_url=None):
                self._add_note(_SCRIPT_NOTICE, "accent")
            case Asked():
                self._add_question(news.text)
            case Typed():
                self._speaking().add_markdown(news.text)
            case Responded() | Narrated():
                if news.text:
                    self._speaking().show_markdown(news.text)
                self._speech = None
            case Calling():
                self._call = self._add_call(news.tool, news.arguments)
            case Called():
                (self._call or self._add_call(news.tool, news.arguments)).answer(Reply(news.reply))
                self._call = None
            case Interrupted():
                if self._call:
                    self._call.abandon()
                self._speech = self._call = None
                self._add_note(news.message, None if news.by_operator else "bad")

    def _speaking(self) -> Prose:
        if self._speech is None:
            self._speech = Prose("The agent says")
            self._entries.addWidget(self._speech)
        return self._speech

    def _add_question(self, text: str) -> None:
        words = Prose("You asked")
        words.setPlainText(text)
        self._entries.addWidget(frame(column(words, margin=10), "note", "accent"))
        self._at_end = True

    def _add_call(self, name: str, arguments: str) -> CallCard:
        card = CallCard(name, self._tools.get(name), arguments)
        card.opened.connect(self._stay)
        self._entries.addWidget(card)
        return card

    def _add_note(self, text: str, tone: Tone | None) -> None:
        words = label(text, tone=tone, wrap=True)
        self._entries.addWidget(frame(column(words, margin=10), "note", tone))

    def _stay(self) -> None:
        self._at_end = False

    def _note_place(self, place: int) -> None:
        self._at_end = place >= self.verticalScrollBar().maximum() - MARGIN

    def _follow(self, _: int, end: int) -> None:
        """Keeps the newest words in sight, unless the operator has scrolled up to read."""
        if self._at_end:
            self.verticalScrollBar().setValue(end)
