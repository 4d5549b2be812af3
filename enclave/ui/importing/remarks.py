"""What the wizard has to say above its tabs: a question with its answers, a refusal, or notes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from enclave.base import formats
from enclave.base.errors import EnclaveError
from enclave.importing.problems import BadRows
from enclave.importing.review import Review
from enclave.ingest.decisions import Unsettled
from enclave.ui.widgets import button, column, frame, label, row

_LINES_SHOWN = 2


def banner(review: Review, choose: Callable[[Mapping[str, object]], object]) -> QWidget | None:
    obstacle = review.obstacle or (review.comparison.question() if review.comparison else None)
    if isinstance(obstacle, Unsettled):
        answers = [button(answer.label, partial(choose, answer.changes)) for answer in obstacle.answers[:4]]
        question = _some([str(bad) for bad in obstacle.rows]) if isinstance(obstacle, BadRows) else obstacle.question
        return frame(column(_words(question), row(*answers, None), margin=12), "note", "warn")
    if obstacle:
        return frame(column(_words(in_window_words(obstacle)), margin=12), "note", "bad")
    if review.plan and (notes := [*_skipped(review), *map(_without_flags, review.plan.notes)]):
        return frame(column(_words(_some(notes)), margin=12), "note")
    return None


def everything(review: Review) -> list[str]:
    """Each note, and each row that cannot be read."""
    if isinstance(review.obstacle, BadRows):
        return [str(bad) for bad in review.obstacle.rows]
    if review.plan is None:
        return []
    return [*map(_without_flags, review.plan.notes), *(f"Skipped: {bad}" for bad in review.plan.skipped)]


def in_window_words(error: EnclaveError) -> str:
    text = _without_flags(error.message)
    return f"{text} Say below which column is which." if "--map" in error.message else text


def _skipped(review: Review) -> list[str]:
    rows = {(bad.table, bad.line) for bad in review.plan.skipped} if review.plan else ()
    return [f"{formats.counted(len(rows), 'row')} will be skipped, as listed under Notes."] if rows else []


def _without_flags(message: str) -> str:
    """A message's last sentence may name a flag of the command line, which here is a control."""
    said, _, last = message.rpartition(". ")
    return f"{said}." if said and "--" in last else message


def _some(lines: Sequence[str]) -> str:
    more = [f"{formats.number(len(lines) - _LINES_SHOWN)} more under Notes."] if len(lines) > _LINES_SHOWN else []
    return "\n".join([*lines[:_LINES_SHOWN], *more])


def _words(text: str) -> QLabel:
    words = label(text, wrap=True)
    words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return words
