"""The wizard's messages: a banner with a question or a refusal, and the tab of notes. Remedies are buttons."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from enclave.base import formats
from enclave.importing.columns.recognition import MissingColumn
from enclave.importing.log import BadRows
from enclave.ingest.decisions import Answer, Note, Unsettled
from enclave.runtime import import_report
from enclave.ui.importing.review import Review
from enclave.ui.widgets import Part, Slot, button, code_box, column, frame, label, row, scrolling

Choose = Callable[[Mapping[str, object]], object]

_LINES_SHOWN = 2
_ACROSS = 4
# The room for a row of buttons, in pixels, at the wizard's usual size.
_ROW_WIDTH = 680
_LONGEST_LABEL = 60


def banner(review: Review, choose: Choose) -> QWidget | None:
    obstacle = review.obstacle or (review.comparison.question() if review.comparison else None)
    if isinstance(obstacle, Unsettled):
        question = _some([str(bad) for bad in obstacle.rows]) if isinstance(obstacle, BadRows) else obstacle.question
        return frame(column(_words(question), _buttons(obstacle.answers, choose), margin=12), "note", "warn")
    if obstacle:
        text = (
            f"{obstacle.cause} Say below which is which." if isinstance(obstacle, MissingColumn) else obstacle.message
        )
        return frame(column(_words(text), margin=12), "note", "bad")
    notes = [note.text for note in _notes(review)]
    return frame(column(_words(_some(notes)), margin=12), "note") if notes else None


class NotesTab(QWidget):
    def __init__(self, choose: Choose, save: Callable[[str], object]) -> None:
        super().__init__()
        self._choose = choose
        self.text = ""
        self._notes = Slot()
        self._scrolling = scrolling(self._notes)
        self._rows = code_box("Rows that cannot be read")
        saving = row(None, button("Save this list…", lambda: save(self.text)))
        self.setLayout(column(10, self._scrolling, self._rows, saving))

    def show_review(self, review: Review) -> None:
        notes = _notes(review)
        bad_rows = (
            review.obstacle.rows if isinstance(review.obstacle, BadRows) else review.plan.skipped if review.plan else ()
        )
        parts: list[Part] = []
        for note in notes:
            parts += [_words(note.text), *([_buttons(note.remedies, self._choose)] if note.remedies else []), 6]
        self._notes.fill(column(*parts, None))
        self._scrolling.setVisible(bool(notes))
        self._rows.setPlainText("\n".join(map(str, bad_rows)))
        self._rows.setVisible(bool(bad_rows))
        self.text = "".join(f"{line}\n" for line in (*(note.text for note in notes), *bad_rows))


def _notes(review: Review) -> list[Note]:
    return import_report.window_notes(review.plan) if review.plan else []


def _buttons(answers: Sequence[Answer], choose: Choose) -> QGridLayout:
    """As many side by side as fit or, where each has totals to compare, one below the other."""
    grid, buttons = QGridLayout(), [button(a.label[:_LONGEST_LABEL], partial(choose, a.changes)) for a in answers]
    fitting = _ROW_WIDTH // max((each.sizeHint().width() for each in buttons), default=1)
    across = 1 if any(answer.outcome for answer in answers) else min(max(fitting, 1), _ACROSS)
    for place, (answer, pressed) in enumerate(zip(answers, buttons, strict=True)):
        grid.addWidget(pressed, *divmod(place, across))
        if answer.outcome:
            grid.addWidget(label(f"Gives {answer.outcome}", "muted"), place, 1)
    grid.setColumnStretch(_ACROSS, 1)
    return grid


def _some(lines: Sequence[str]) -> str:
    more = [f"{formats.number(len(lines) - _LINES_SHOWN)} more under Notes."] if len(lines) > _LINES_SHOWN else []
    return "\n".join([*lines[:_LINES_SHOWN], *more])


def _words(text: str) -> QLabel:
    words = label(text, wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return words
