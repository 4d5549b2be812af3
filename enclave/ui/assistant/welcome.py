"""The panel before anything has been asked: what Enclave does, and what to click."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QLabel, QLayout, QWidget

from enclave.agents.walkthrough import INVESTIGATION, PURCHASE, Walkthrough
from enclave.ui.assistant.transcript import MARGIN
from enclave.ui.context import Context
from enclave.ui.theme import icon
from enclave.ui.widgets import CardButton, button, column, frame, label, row, scrolling

_PROMISES = (
    ("shield-check", "It gets answers, never rows", "No customer's name or address leaves. Every byte is counted."),
    ("check", "Every change waits for you", "Stock, prices and orders change only when you approve."),
)
_DEMO_QUESTION = "EMEA fell in March. Find the cause and fix it."
_QUESTIONS = (
    "What changed last month, and why?",
    "What should I restock first?",
    "Chart my best and worst products by margin.",
)

Play = Callable[[Walkthrough], object]


def introduction(context: Context, play: Play) -> QWidget:
    """For when there is no model yet."""
    watch = button(INVESTIGATION.invitation, partial(play, INVESTIGATION), "accent")
    watch.setMinimumHeight(36)
    return _page(
        label("Put an AI agent to work", "title", wrap=True),
        label("It finds what changed in your shop and why, charts it, and proposes the fix.", "muted", wrap=True),
        2,
        *(_promise(*promise) for promise in _PROMISES),
        2,
        column(watch, label("A script on this shop's figures. No key needed.", "small", wrap=True), spacing=6),
        2,
        _choice(
            "Set up a model",
            "A hosted one, or one on this computer",
            lambda: context.settings_wanted.emit("Model"),
        ),
        _choice(
            "Connect your own agent",
            "Claude, Codex or a browser",
            lambda: context.settings_wanted.emit("Connect an agent"),
        ),
    )


def suggestions(context: Context, ask: Callable[[str], object], play: Play) -> QWidget:
    questions = ((_DEMO_QUESTION,) if context.profile.is_demo else ()) + _QUESTIONS
    return _page(
        label("What would you like to know?", "heading", wrap=True),
        label("The agent gets answers, never rows, and every change waits for you.", "muted", wrap=True),
        2,
        *(CardButton(text, column(label(text, wrap=True), margin=10), partial(ask, text)) for text in questions),
        2,
        label("Or see a script do it", "small"),
        row(*(button(each.invitation, partial(play, each)) for each in (INVESTIGATION, PURCHASE)), spacing=6),
    )


def _page(*parts: QWidget | QLayout | int) -> QWidget:
    return scrolling(frame(column(*parts, None, spacing=10, margin=MARGIN)))


def _promise(icon_name: str, title: str, text: str) -> QLayout:
    mark = QLabel()
    mark.setPixmap(icon(icon_name).pixmap(18))
    words = column(label(title, "strong", wrap=True), label(text, "small", wrap=True), spacing=1)
    layout = row(column(mark, None), words, spacing=10)
    layout.setStretch(1, 1)
    return layout


def _choice(title: str, text: str, clicked: Callable[[], object]) -> QWidget:
    return CardButton(
        title, column(label(title, "strong"), label(text, "small", wrap=True), spacing=1, margin=9), clicked
    )
