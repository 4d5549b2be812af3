"""The small widgets that every view is made of. Text given to them is always shown as text."""

import html
from collections.abc import Callable, Iterable
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from enclave.ui.theme import icon

Tone = Literal["accent", "good", "warn", "bad"]
LabelRole = Literal["title", "subtitle", "heading", "strong", "figure", "muted", "small"]
ButtonRole = Literal["primary", "accent", "danger", "quiet", "nav", "card"]
# In a row or a column, None is a stretch and a number is a gap.
Part = QWidget | QLayout | int | None

B = TypeVar("B", bound=QBoxLayout)

VIEW_MARGIN = 20
_INPUT_HEIGHT = 29
_TYPING_PAUSE_MS = 200


def label(text: str = "", role: LabelRole | None = None, *, tone: Tone | None = None, wrap: bool = False) -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setProperty("tone", tone)
    if wrap:
        widget.setWordWrap(True)
        widget.setMinimumWidth(1)  # or one long word would widen the window
    return widget


def button(
    text: str, clicked: Callable[[], object] | None = None, role: ButtonRole | None = None, *, icon_name: str = ""
) -> QPushButton:
    widget = QPushButton(unmnemonic(text))
    widget.setProperty("role", role)
    widget.setAutoDefault(False)
    widget.setAccessibleName(text)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if icon_name:
        widget.setIcon(icon(icon_name))
        widget.setIconSize(QSize(16, 16))
        widget.setText(f" {widget.text()}")
    if clicked:
        widget.clicked.connect(lambda: clicked())
    return widget


def icon_button(icon_name: str, name: str, clicked: Callable[[], object]) -> QPushButton:
    widget = button(name, clicked, "quiet", icon_name=icon_name)
    widget.setText("")
    widget.setToolTip(tooltip(name))
    return widget


def code_box(name: str, text: str = "") -> QPlainTextEdit:
    widget = QPlainTextEdit(text, readOnly=True, tabChangesFocus=True)
    widget.setProperty("role", "code")
    widget.setAccessibleName(name)
    return widget


def name_box(names: Iterable[str], *, editable: bool = True) -> QComboBox:
    """A drop-down list of names. If it is editable, a new name can be typed too."""
    widget = QComboBox(editable=editable, insertPolicy=QComboBox.InsertPolicy.NoInsert, minimumContentsLength=12)
    widget.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    widget.addItems(list(dict.fromkeys(names)))
    return widget


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def form(fields: Iterable[tuple[str, QWidget]]) -> QFormLayout:
    """Each field's caption is also its accessible name."""
    layout = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for caption, field in fields:
        words = label(caption, "muted")
        # Either way, the caption is level with the field's first line.
        if isinstance(field, QLabel):
            for text in (words, field):
                text.setAlignment(Qt.AlignmentFlag.AlignTop)
        else:
            field.setAccessibleName(caption)
            words.setFixedHeight(_INPUT_HEIGHT)
        layout.addRow(words, field)
    return layout


def frame(layout: QLayout, role: Literal["card", "note", "target"] | None = None, tone: Tone | None = None) -> QFrame:
    widget = QFrame()
    widget.setProperty("role", role)
    widget.setProperty("tone", tone)
    widget.setLayout(layout)
    return widget


def view_heading(title: str, summary: QLabel, *buttons: QPushButton) -> QLayout:
    return column(row(label(title, "title"), None, *buttons), summary, spacing=2)


def divider() -> QFrame:
    widget = QFrame()
    widget.setProperty("role", "rule")
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def set_tone(widget: QWidget, tone: Tone | None) -> None:
    widget.setProperty("tone", tone)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so it is always given HTML."""
    return f'<span style="white-space:pre-wrap">{html.escape(text)}</span>' if text else ""


def unmnemonic(text: str) -> str:
    """Escapes "&", which buttons, tabs and menus would take as the mark of a keyboard shortcut."""
    return text.replace("&", "&&")


class Slot(QWidget):
    """A place whose content is replaced as a whole."""

    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self._content: QWidget | None = None
        self.setLayout(self._layout)

    def fill(self, content: QWidget | QLayout) -> None:
        if self._content:
            self._layout.removeWidget(self._content)
            self._content.hide()
            self._content.deleteLater()
        self._content = frame(content) if isinstance(content, QLayout) else content
        self._layout.addWidget(self._content)


class CardButton(QPushButton):
    """A button with more than one line of text."""

    def __init__(self, name: str, content: QLayout, clicked: Callable[[], object]) -> None:
        super().__init__()
        self._content = content
        self.setProperty("role", "card")
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(content)
        self.clicked.connect(lambda: clicked())

    def sizeHint(self) -> QSize:
        return self._content.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._content.minimumSize()


class Problem(QLabel):
    """A form's error message. It is hidden while its text is empty."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("tone", "bad")
        self.setMinimumWidth(1)
        self.hide()

    def setText(self, text: str) -> None:
        super().setText(text)
        self.setVisible(bool(text))


class FittedScrollArea(QScrollArea):
    """As tall as its content, which scrolls once it is taller than `most`."""

    def __init__(self, content: QWidget, most: int) -> None:
        super().__init__(widgetResizable=True)
        self._content, self._most = content, most
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(content)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.setFixedHeight(min(max(self._content.heightForWidth(self.width()), 0), self._most))
        return super().event(event)


class SearchBox(QLineEdit):
    """Emits `searched` once the typing pauses."""

    searched = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__(placeholderText=name, clearButtonEnabled=True)
        self.setProperty("role", "search")
        self.setAccessibleName(name)
        self.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        pause.timeout.connect(lambda: self.searched.emit(self.text().strip()))
        self.textChanged.connect(lambda: pause.start())

    def start_search(self) -> None:
        self.setFocus()
        self.selectAll()


class Placeholder(QWidget):
    """An empty, loading or error state. It says what to do next."""

    def __init__(self, title: str = "", text: str = "", action: QPushButton | None = None) -> None:
        super().__init__()
        self.title, self.text = label(title, "heading", wrap=True), label(text, "muted", wrap=True)
        for part in (self.title, self.text):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.title, self.text, 6, row(None, action, None), None, margin=24))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def say(self, title: str, text: str = "") -> None:
        self.title.setText(title)
        self.text.setText(text)


def _filled(layout: B, parts: Iterable[Part], spacing: int, margin: int) -> B:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, int):
            layout.addSpacing(part)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
